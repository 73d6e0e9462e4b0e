#include "stage/export/gltf_writer.h"

#include <fmt/format.h>

namespace stage {
namespace {

class GltfWriter {
public:
    explicit GltfWriter(const Bake& bake) : frame_nodes_(bake.steps().size()) {
        for (const int step : bake.steps()) times_.push_back(float(step * OOZE_STEP_SECONDS));
        Json roots = Json::array();
        for (const BakedBody* body : bake.bodies())
            roots.push_back(body->is_goo ? add_flipbook(*body) : add_morphs(*body));
        animate_flipbooks();
        file.add("scenes", {{"nodes", roots}});
        file.add("animations", {{"name", "ooze"}, {"channels", channels_}, {"samplers", samplers_}});
    }

    GlbBuilder file;

private:
    using Json = GlbBuilder::Json;
    using Use = GlbBuilder::Use;
    static constexpr float kHiddenScale = 1e-5f; // a scale of 0 has no inverse, which some engines complain of

    Json attributes_of(const std::vector<vec3>& positions, const std::vector<vec3>& normals) {
        return {{"POSITION", file.add_vectors(positions, Use::kVertices)},
                {"NORMAL", file.add_vectors(normals, Use::kVertices)}};
    }

    Json node_of(const std::string& name, const Json& primitive, dvec3 center) {
        return {{"name", name},
                {"mesh", file.add("meshes", {{"primitives", Json::array({primitive})}})},
                {"translation", {center.x, center.y, center.z}}};
    }

    /// Goo has different triangles in each frame, so each frame is a node, scaled to almost nothing in the other
    /// frames.
    size_t add_flipbook(const BakedBody& body) {
        const size_t material = add_material(file, body);
        Json children = Json::array();
        for (size_t number = 0; number < times_.size(); ++number) {
            const BakedFrame& frame = body.frames[number];
            if (frame.indices.empty()) continue;
            Json attributes = attributes_of(frame.positions, frame.normals);
            if (body.has_colors) attributes["COLOR_0"] = file.add_colors(frame.colors);
            Json node = node_of(
                fmt::format("{}-{:04}", body.name, number + 1),
                {{"attributes", attributes}, {"indices", file.add_indices(frame.indices)}, {"material", material}},
                frame.center);
            node["scale"] = std::vector(3, number == 0 ? 1 : kHiddenScale);
            children.push_back(frame_nodes_[number].emplace_back(file.add("nodes", node)));
        }
        return file.add("nodes", {{"name", body.name}, {"children", children}});
    }

    /// A mesh with fixed triangles has a morph target for each frame after the first.
    size_t add_morphs(const BakedBody& body) {
        const BakedFrame& first = body.frames[0];
        Json primitive = {{"attributes", attributes_of(first.positions, first.normals)},
                          {"indices", file.add_indices(body.indices)},
                          {"material", add_material(file, body)}};
        primitive["attributes"]["TEXCOORD_0"] = file.add_vectors(body.uvs, Use::kVertices);
        std::vector<vec3> centers = {first.center};
        for (BakedFrame frame : std::span(body.frames).subspan(1)) {
            for (size_t i = 0; i < frame.positions.size(); ++i) {
                frame.positions[i] -= first.positions[i];
                frame.normals[i] -= first.normals[i];
            }
            primitive["targets"].push_back(attributes_of(frame.positions, frame.normals));
            centers.emplace_back(frame.center);
        }
        const size_t node = file.add("nodes", node_of(body.name, primitive, first.center)), targets = times_.size() - 1;
        if (!time_accessor_) {
            time_accessor_ = file.add_floats(times_, 1, Use::kAnimation);
            std::vector<float> weights(times_.size() * targets);
            for (size_t target = 0; target < targets; ++target) weights[(target + 1) * targets + target] = 1;
            if (targets > 0) weight_accessor_ = file.add_floats(weights, 1, Use::kAnimation);
        }
        animate(node, "translation", *time_accessor_, file.add_vectors(centers, Use::kAnimation), "LINEAR");
        if (targets > 0) animate(node, "weights", *time_accessor_, weight_accessor_, "LINEAR");
        return node;
    }

    void animate(size_t node, const char* path, size_t times, size_t values, const char* interpolation) {
        channels_.push_back({{"sampler", samplers_.size()}, {"target", {{"node", node}, {"path", path}}}});
        samplers_.push_back({{"input", times}, {"output", values}, {"interpolation", interpolation}});
    }

    /// A flipbook switches meshes half way between two frames, so that a player which samples at the frame times sees
    /// exactly one mesh.
    void animate_flipbooks() {
        for (size_t frame = 0; frame < times_.size(); ++frame) {
            if (frame_nodes_[frame].empty()) continue;
            std::vector<float> times = {0};
            std::vector<vec3> scales = {vec3(frame == 0 ? 1 : kHiddenScale)};
            const auto add_switch = [&](size_t to, float scale) {
                times.push_back(std::lerp(times_[to - 1], times_[to], 0.45f));
                scales.emplace_back(scale);
            };
            if (frame > 0) add_switch(frame, 1);
            if (frame + 1 < times_.size()) add_switch(frame + 1, kHiddenScale);
            if (times_.size() > 1) {
                times.push_back(times_.back());
                scales.push_back(scales.back());
            }
            const size_t input = file.add_floats(times, 1, Use::kAnimation),
                         output = file.add_vectors(scales, Use::kAnimation);
            for (const size_t node : frame_nodes_[frame]) animate(node, "scale", input, output, "STEP");
        }
    }

    std::vector<float> times_;
    std::vector<std::vector<size_t>> frame_nodes_; ///< the flipbooks' nodes of each frame
    std::optional<size_t> time_accessor_;
    size_t weight_accessor_ = 0;
    Json channels_, samplers_;
};

} // namespace

size_t add_material(GlbBuilder& file, const BakedBody& body) {
    const vec4 color = body.has_colors ? vec4(1) : body.color;
    GlbBuilder::Json material = {{"name", body.name},
                                 {"pbrMetallicRoughness",
                                  {{"baseColorFactor", {color.r, color.g, color.b, color.a}},
                                   {"metallicFactor", 0},
                                   {"roughnessFactor", body.roughness}}},
                                 {"alphaMode", color.a < 1 ? "BLEND" : "OPAQUE"}};
    const auto extend = [&](const char* extension, const char* key, float value) {
        file.use_extension(extension);
        material["extensions"][extension][key] = value;
    };
    if (body.is_goo) {
        extend("KHR_materials_transmission", "transmissionFactor", body.transmission);
        extend("KHR_materials_volume", "thicknessFactor", body.thickness);
        extend("KHR_materials_ior", "ior", body.ior);
    }
    return file.add("materials", material);
}

void check_gltf_frames(int frames) {
    constexpr int kMaxFrames = 1000; // the morph weights grow with the square of the frame count
    if (frames > kMaxFrames)
        throw BadInput(
            fmt::format("--gltf would hold {} frames, but takes at most {}; raise --every", frames, kMaxFrames));
}

std::string encode_gltf(const Bake& bake) { return GltfWriter(bake).file.finish(); }

} // namespace stage
