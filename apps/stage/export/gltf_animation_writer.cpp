#include "stage/export/gltf_animation_writer.h"

#include <fmt/format.h>

#include "stage/export/normals.h"

namespace stage {
namespace {

using Use = GlbBuilder::Use;

constexpr int kMaxFrames = 1000;      // the morph weights grow with the square of the frame count
constexpr float kHiddenScale = 1e-5f; // a scale of 0 has no inverse, which some engines complain of
const vec4 kDefaultColor(0.1f, 0.7f, 0.6f, 1);

} // namespace

GltfAnimationWriter::GltfAnimationWriter(const Scene& scene, int frames)
    : scene_(scene), flipbooks_(scene.goo_names.size()) {
    if (scene.goos.empty() && scene.softs.empty() && scene.crawlers.empty())
        scene.world_source.refuse("",
                                  "there is nothing to bake: the scene needs a [[goo]], a [[soft]] or a [[crawler]]");
    if (frames > kMaxFrames)
        throw BadInput(
            fmt::format("--gltf would hold {} frames, but takes at most {}; raise --every", frames, kMaxFrames));
}

size_t GltfAnimationWriter::add_material(const std::string& name, vec4 color) {
    color = min(color, 1.0f);
    return file_.add(
        "materials",
        {{"name", name},
         {"pbrMetallicRoughness",
          {{"baseColorFactor", {color.r, color.g, color.b, color.a}}, {"metallicFactor", 0}, {"roughnessFactor", 0.1}}},
         {"alphaMode", color.a < 1 ? "BLEND" : "OPAQUE"}});
}

void GltfAnimationWriter::add_flipbook_frame(const Simulation& simulation, size_t goo) {
    const OozeSurface surface = simulation.surface(goo);
    if (surface.triangle_count == 0) return;
    const OozeGooState state = simulation.goo(goo);
    Flipbook& flipbook = flipbooks_[goo];
    if (flipbook.nodes.empty())
        flipbook.material = add_material(scene_.goo_names[goo], vec4(make_vec3(state.color), 0.8f));
    std::vector<vec3> positions(surface.vertex_count);
    for (size_t i = 0; i < positions.size(); ++i)
        positions[i] = make_vec3(surface.positions + 3 * i) - make_vec3(state.center);
    const std::span indices(surface.indices, 3 * surface.triangle_count);
    const Json primitive = {{"attributes",
                             {{"POSITION", file_.add_vectors(positions, Use::kVertices)},
                              {"NORMAL", file_.add_vectors(smooth_normals(positions, indices), Use::kVertices)}}},
                            {"indices", file_.add_indices(indices)},
                            {"material", flipbook.material}};
    const float scale = times_.size() == 1 ? 1 : kHiddenScale;
    const size_t node = file_.add("nodes", {{"name", fmt::format("{}-{:04}", scene_.goo_names[goo], times_.size())},
                                            {"mesh", file_.add("meshes", {{"primitives", Json::array({primitive})}})},
                                            {"translation", state.center},
                                            {"scale", {scale, scale, scale}}});
    flipbook.nodes.push_back(node);
    frame_nodes_.back().push_back(node);
}

void GltfAnimationWriter::add_pose(size_t number, const std::string& name, const OozeSkin& skin, vec4 color) {
    const dvec3 center = extent_of_skin(skin).center;
    std::vector<vec3> positions(skin.vertex_count), normals(skin.vertex_count);
    for (size_t i = 0; i < positions.size(); ++i) {
        const vec3 normal = make_vec3(skin.normals + 3 * i);
        positions[i] = make_vec3(skin.positions + 3 * i) - center;
        normals[i] = normal != vec3(0) ? normalize(normal) : vec3(0, 1, 0);
    }
    const bool is_first = number == morphed_meshes_.size();
    if (is_first) morphed_meshes_.push_back({name, {}, positions, normals});
    MorphedMesh& body = morphed_meshes_[number];
    body.centers.emplace_back(center);
    for (size_t i = 0; i < positions.size() && !is_first; ++i) {
        positions[i] -= body.first_positions[i];
        normals[i] -= body.first_normals[i];
    }
    Json attributes = {{"POSITION", file_.add_vectors(positions, Use::kVertices)},
                       {"NORMAL", file_.add_vectors(normals, Use::kVertices)}};
    if (!is_first) return body.primitive["targets"].push_back(attributes);
    attributes["TEXCOORD_0"] = file_.add_floats({skin.uvs, 2 * skin.vertex_count}, 2, Use::kVertices);
    body.primitive = {{"attributes", attributes},
                      {"indices", file_.add_indices({skin.indices, 3 * skin.triangle_count})},
                      {"material", add_material(name, color)}};
}

void GltfAnimationWriter::add_frame(const Simulation& simulation, double seconds) {
    start_ = start_.value_or(seconds);
    times_.push_back(float(seconds - *start_));
    frame_nodes_.emplace_back();
    for (size_t goo = 0; goo < flipbooks_.size(); ++goo) {
        if (simulation.has_goo(goo)) add_flipbook_frame(simulation, goo);
    }
    size_t number = 0;
    for (const SceneSoft& soft : scene_.softs) {
        add_pose(number, soft.name, simulation.soft_bodies().skin(number),
                 soft.def.color[3] > 0 ? glm::make_vec4(soft.def.color) : kDefaultColor);
        ++number;
    }
    for (size_t i = 0; i < scene_.crawlers.size(); ++i) {
        if (scene_.crawlers[i].goo.empty())
            add_pose(number++, scene_.crawlers[i].name, simulation.crawlers().skin(i), kDefaultColor);
    }
}

void GltfAnimationWriter::animate(size_t node, const char* path, size_t times, size_t values,
                                  const char* interpolation) {
    channels_.push_back({{"sampler", samplers_.size()}, {"target", {{"node", node}, {"path", path}}}});
    samplers_.push_back({{"input", times}, {"output", values}, {"interpolation", interpolation}});
}

// A flipbook switches meshes half way between two frames, so that a player which samples at the frame times sees
// exactly one mesh.
void GltfAnimationWriter::animate_flipbooks() {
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
        const size_t input = file_.add_floats(times, 1, Use::kAnimation),
                     output = file_.add_vectors(scales, Use::kAnimation);
        for (const size_t node : frame_nodes_[frame]) animate(node, "scale", input, output, "STEP");
    }
}

std::string GltfAnimationWriter::finish() {
    Json roots = Json::array();
    animate_flipbooks();
    for (size_t goo = 0; goo < flipbooks_.size(); ++goo) {
        if (!flipbooks_[goo].nodes.empty())
            roots.push_back(file_.add("nodes", {{"name", scene_.goo_names[goo]}, {"children", flipbooks_[goo].nodes}}));
    }
    const size_t targets = times_.size() - 1, times = file_.add_floats(times_, 1, Use::kAnimation);
    std::vector<float> weights(times_.size() * targets);
    for (size_t target = 0; target < targets; ++target) weights[(target + 1) * targets + target] = 1;
    const bool morphs = targets > 0 && !morphed_meshes_.empty();
    const size_t weight_accessor = morphs ? file_.add_floats(weights, 1, Use::kAnimation) : 0;
    for (const MorphedMesh& body : morphed_meshes_) {
        const vec3 start = body.centers[0];
        const size_t node =
            file_.add("nodes", {{"name", body.name},
                                {"mesh", file_.add("meshes", {{"primitives", Json::array({body.primitive})}})},
                                {"translation", {start.x, start.y, start.z}}});
        roots.push_back(node);
        animate(node, "translation", times, file_.add_vectors(body.centers, Use::kAnimation), "LINEAR");
        if (morphs) animate(node, "weights", times, weight_accessor, "LINEAR");
    }
    if (roots.empty()) throw BadInput("there is nothing to bake: the goo is too thin for its cells to have a surface");
    file_.add("scenes", {{"nodes", roots}});
    file_.add("animations", {{"name", "ooze"}, {"channels", channels_}, {"samplers", samplers_}});
    return file_.finish();
}

} // namespace stage
