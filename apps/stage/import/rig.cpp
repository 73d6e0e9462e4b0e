// Posing follows the glTF 2.0 specification: sections 3.7.2.2 (morph targets), 3.7.3 (skins) and Appendix C (keys).
#include "stage/import/rig.h"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

namespace stage {
namespace {

using glm::dmat3;

dvec3 scale_of(const dmat3& linear) { return {length(linear[0]), length(linear[1]), length(linear[2])}; }

/// The keys' value at a time. A rotation's is not normalised.
std::vector<double> sample_channel(const Rig::Channel& channel, double time) {
    const std::vector<float>& times = channel.times;
    const bool is_cubic = channel.interpolation == Rig::Interpolation::kCubicSpline;
    const size_t stride = channel.values.size() / times.size();
    const size_t width = is_cubic ? stride / 3 : stride;
    const auto passed = size_t(std::ranges::upper_bound(times, time) - times.begin());
    const size_t before = std::max<size_t>(passed, 1) - 1;
    const size_t after = std::min(passed, times.size() - 1);
    const double span = times[after] - times[before];
    const double t = span > 0 && channel.interpolation != Rig::Interpolation::kStep ? (time - times[before]) / span : 0;
    const float* from = &channel.values[before * stride];
    const float* to = &channel.values[after * stride];

    if (channel.path == Rig::Path::kRotation && !is_cubic) {
        const dquat rotation = slerp(dquat(from[3], from[0], from[1], from[2]), dquat(to[3], to[0], to[1], to[2]), t);
        return {rotation.x, rotation.y, rotation.z, rotation.w};
    }
    std::vector<double> value(width);
    for (size_t i = 0; i < width; ++i) {
        if (is_cubic) {
            value[i] = glm::mix<double>(from[width + i], to[width + i], t * t * (3 - 2 * t)) +
                       span * t * (1 - t) * ((1 - t) * from[2 * width + i] - t * to[i]);
        } else {
            value[i] = glm::mix<double>(from[i], to[i], t);
        }
    }
    return value;
}

std::vector<dmat4> world_transforms(const std::vector<Rig::Node>& nodes) {
    const auto local_of = [](const Rig::Node& node) { return node.matrix * node.trs.matrix(); };
    std::vector<dmat4> worlds;
    worlds.reserve(nodes.size());
    for (const Rig::Node& node : nodes) {
        const dmat4 parent = node.parent < 0 ? dmat4(1) : worlds[node.parent];
        const dmat4 local = local_of(node);
        dmat4& world = worlds.emplace_back(parent * local);
        if (node.parent < 0 || node.scale_inheritance == Rig::ScaleInheritance::kWhole) continue;
        // The parent's scale still moves the node's origin, but is undone before the node's rotation.
        const bool is_scaled = node.scale_inheritance == Rig::ScaleInheritance::kAlongOwnAxes;
        const dvec3 scale = max(scale_of(is_scaled ? parent : local_of(nodes[node.parent])), 1e-30);
        const dmat4 linear = glm::scale(glm::scale(parent, 1.0 / scale) * local, is_scaled ? scale : dvec3(1));
        world = {linear[0], linear[1], linear[2], world[3]};
    }
    return worlds;
}

/// A transform, as it acts on points, on normals and on winding.
struct VertexTransform {
    explicit VertexTransform(const dmat4& matrix)
        : for_points(matrix),
          for_normals(transpose(inverse(dmat3(matrix)))),
          handedness(determinant(dmat3(matrix)) < 0 ? -1 : 1) {}

    dvec3 point(vec3 position) const { return for_points * glm::dvec4(position, 1); }

    dmat4 for_points;
    dmat3 for_normals;
    double handedness;
};

vec3 unit_or_zero(dvec3 normal) {
    const double size = length(normal);
    return std::isnormal(size) ? vec3(normal / size) : vec3(0);
}

/// Appends `count` values: the base's or else `fill`, plus the morph targets' offsets.
template <class T>
void append_morphed(std::vector<T> Vertices::*attribute, T fill, const Rig::Primitive& primitive,
                    const std::vector<float>& weights, std::vector<T>& values) {
    const std::vector<T>& base = primitive.vertices.*attribute;
    const size_t first = values.size();
    values.insert(values.end(), base.begin(), base.end());
    values.resize(first + primitive.vertices.positions.size(), fill);
    for (size_t target = 0; target < std::min(weights.size(), primitive.targets.size()); ++target) {
        if (weights[target] == 0 || base.empty()) continue;
        const std::vector<T>& offsets = primitive.targets[target].offsets.*attribute;
        for (size_t i = 0; i < offsets.size(); ++i) values[first + i] += weights[target] * offsets[i];
    }
}

/// Moves an instance's vertices into the world, and returns whether that mirrors them.
bool place_vertices(const Rig& rig, const Rig::Instance& instance, const std::vector<dmat4>& worlds,
                    std::span<vec3> positions, std::span<vec3> normals) {
    struct Blend {
        dvec3 position{0}, normal{0};
        double weight = 0;
    };
    std::vector<Blend> blends;
    double handedness = 0;
    if (instance.skin >= 0) {
        std::vector<VertexTransform> joints;
        joints.reserve(rig.skins[instance.skin].size());
        for (const Rig::Joint& joint : rig.skins[instance.skin])
            joints.emplace_back(worlds[joint.node] * joint.inverse_bind * instance.transform);
        blends.resize(positions.size());
        for (const Rig::Influence& influence : rig.primitives[instance.primitive].influences) {
            const VertexTransform& joint = joints[influence.joint];
            const double weight = influence.weight;
            Blend& blend = blends[influence.vertex];
            blend.position += weight * joint.point(positions[influence.vertex]);
            blend.normal += weight * (joint.for_normals * dvec3(normals[influence.vertex]));
            blend.weight += weight;
            handedness += weight * joint.handedness;
        }
    }
    const VertexTransform rigid(worlds[instance.node] * instance.transform);
    for (size_t i = 0; i < positions.size(); ++i) {
        const bool is_skinned = !blends.empty() && blends[i].weight > 0;
        positions[i] = is_skinned ? blends[i].position / blends[i].weight : rigid.point(positions[i]);
        normals[i] = unit_or_zero(is_skinned ? blends[i].normal : rigid.for_normals * dvec3(normals[i]));
        if (!is_skinned) handedness += rigid.handedness;
    }
    return handedness < 0;
}

} // namespace

dmat4 Trs::matrix() const { return glm::scale(glm::translate(dmat4(1), translation) * mat4_cast(rotation), scale); }

void Rig::Node::decompose() {
    if (matrix == dmat4(1)) return;
    const dmat3 linear(matrix);
    const dvec3 scale = max(scale_of(linear), 1e-30) * (determinant(linear) < 0 ? -1.0 : 1.0);
    trs = {matrix[3], normalize(quat_cast(dmat3(glm::scale(matrix, 1.0 / scale)))), scale};
    matrix = dmat4(1);
}

std::vector<Rig::Node> Rig::sample(const Clip& clip, double time) const {
    std::vector<Node> posed = nodes;
    for (const Channel& channel : clip.channels) {
        const std::vector<double> value = sample_channel(channel, time);
        Node& node = posed[channel.node];
        switch (channel.path) {
            case Path::kTranslation: node.trs.translation = make_vec3(value.data()); break;
            case Path::kRotation: node.trs.rotation = normalize(dquat(value[3], value[0], value[1], value[2])); break;
            case Path::kScale: node.trs.scale = make_vec3(value.data()); break;
            case Path::kMorphWeights:
                node.morph_weights.resize(std::max(node.morph_weights.size(), channel.first_target + value.size()));
                std::ranges::copy(value, node.morph_weights.data() + channel.first_target);
        }
    }
    return posed;
}

void Rig::list_bones(std::vector<uint32_t>& bones, std::vector<float>& weights) const {
    for (const Instance& instance : instances) {
        const Primitive& primitive = primitives[instance.primitive];
        const size_t first = weights.size();
        bones.resize(first + 4 * primitive.vertices.positions.size(), uint32_t(instance.node));
        weights.resize(bones.size());
        for (const Influence& influence :
             instance.skin >= 0 ? std::span(primitive.influences) : std::span<const Influence>()) {
            float* own = &weights[first + size_t(4) * influence.vertex];
            float* least = std::min_element(own, own + 4);
            if (influence.weight <= *least) continue;
            *least = influence.weight;
            bones[size_t(least - weights.data())] = uint32_t(skins[instance.skin][influence.joint].node);
        }
        for (size_t i = first; i < weights.size(); i += 4) weights[i] = weights[i] > 0 ? weights[i] : 1;
    }
}

std::vector<glm::mat4> Rig::bone_matrices(const std::vector<Node>& posed) const {
    const std::vector<dmat4> rest = world_transforms(nodes), now = world_transforms(posed);
    std::vector<glm::mat4> matrices(nodes.size(), glm::mat4(1));
    for (size_t i = 0; i < nodes.size(); ++i) {
        if (std::isnormal(determinant(rest[i]))) matrices[i] = now[i] * inverse(rest[i]);
    }
    return matrices;
}

Mesh Rig::pose(const std::vector<Node>& posed) const {
    const std::vector<dmat4> worlds = world_transforms(posed);
    const bool has_colors =
        std::ranges::any_of(primitives, [](const Primitive& primitive) { return !primitive.vertices.colors.empty(); });
    Mesh mesh;
    for (const Instance& instance : instances) {
        const Primitive& primitive = primitives[instance.primitive];
        const std::vector<float>& weights = posed[instance.node].morph_weights;
        const auto first = uint32_t(mesh.positions.size());
        append_morphed(&Vertices::positions, vec3(0), primitive, weights, mesh.positions);
        append_morphed(&Vertices::normals, vec3(0), primitive, weights, mesh.normals);
        append_morphed(&Vertices::uvs, vec2(0), primitive, weights, mesh.uvs);
        if (has_colors) append_morphed(&Vertices::colors, vec4(1), primitive, weights, mesh.colors);
        const bool is_mirrored = place_vertices(*this, instance, worlds, std::span(mesh.positions).subspan(first),
                                                std::span(mesh.normals).subspan(first));
        mesh.parts.push_back({primitive.indices.size() / 3, primitive.material});
        for (size_t i = 0; i < primitive.indices.size(); i += 3) {
            // A mirrored instance would otherwise be inside out.
            for (const int corner : {0, is_mirrored ? 2 : 1, is_mirrored ? 1 : 2})
                mesh.indices.push_back(first + primitive.indices[i + corner]);
        }
    }
    return mesh;
}

} // namespace stage
