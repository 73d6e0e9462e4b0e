#include "stage/export/bake.h"

#include <algorithm>

#include "stage/goo_mesh.h"

namespace stage {
namespace {

void add_skin(BakedBody& body, const OozeSkin& skin) {
    BakedFrame& frame = body.frames.back();
    frame.center = extent_of_skin(skin).center;
    for (size_t i = 0; i < skin.vertex_count; ++i) {
        const vec3 normal = make_vec3(skin.normals + 3 * i);
        frame.positions.emplace_back(make_vec3(skin.positions + 3 * i) - frame.center);
        frame.normals.push_back(normal != vec3(0) ? normalize(normal) : vec3(0, 1, 0));
        if (body.frames.size() == 1) body.uvs.push_back(glm::make_vec2(skin.uvs + 2 * i));
    }
    if (body.frames.size() == 1) body.indices.assign(skin.indices, skin.indices + 3 * skin.triangle_count);
}

} // namespace

Bake::Bake(const Scene& scene, OozeMeshDetail detail) : detail_(detail) {
    const vec4 teal(0.1f, 0.7f, 0.6f, 1);
    for (const std::string& name : scene.goo_names) bodies_.push_back({name, true});
    for (const SceneSoft& soft : scene.softs)
        bodies_.push_back({soft.name, false, soft.def.color[3] > 0 ? min(glm::make_vec4(soft.def.color), 1.0f) : teal});
    for (const SceneCrawler& crawler : scene.crawlers) {
        if (crawler.goo.empty()) bodies_.push_back({crawler.name, false, teal});
    }
    if (bodies_.empty())
        scene.world_source.refuse("",
                                  "there is nothing to bake: the scene needs a [[goo]], a [[soft]] or a [[crawler]]");
}

void Bake::add_goo(BakedBody& body, const Simulation& simulation, size_t goo) const {
    GooMesh mesh;
    mesh.read(simulation.world(), simulation.goo_id(goo), detail_);
    if (mesh.indices.empty()) return;
    // The length of goo through which the mean absorption gives the colour of the goo's state.
    const vec3 mean = make_vec3(simulation.goo(goo).color), absorption = make_vec3(mesh.info.absorption);
    const float path =
        -std::log(std::min({mean.r, mean.g, mean.b})) / std::max({absorption.r, absorption.g, absorption.b, 1e-6f});
    for (vec3& color : mesh.absorptions) color = exp(-path * color);
    if (body.thickness == 0) {
        body.color = vec4(mean, 1);
        body.ior = mesh.info.ior;
        body.roughness = std::max(mesh.info.roughness, 0.03f);
        body.thickness = std::ranges::max(mesh.thicknesses);
        body.transmission = std::exp(-mesh.info.scattering * body.thickness / 2);
    }
    body.has_colors = body.has_colors || mesh.info.has_colors != 0 || distance(mean, vec3(body.color)) > 0.05f;
    body.frames.back() = {make_vec3(mesh.info.center), std::move(mesh.positions),   std::move(mesh.normals),
                          std::move(mesh.velocities),  std::move(mesh.absorptions), std::move(mesh.indices)};
}

void Bake::add_frame(const Simulation& simulation, int step) {
    constexpr size_t kMaxVertices = 40'000'000;
    if (steps_.empty()) first_step_ = step;
    steps_.push_back(step - first_step_);
    for (BakedBody& each : bodies_) each.frames.emplace_back();
    const Scene& scene = simulation.scene();
    auto body = bodies_.begin();
    for (size_t goo = 0; goo < scene.goo_names.size(); ++goo, ++body) {
        if (simulation.has_goo(goo)) add_goo(*body, simulation, goo);
    }
    for (size_t soft = 0; soft < scene.softs.size(); ++soft) add_skin(*body++, simulation.soft_bodies().skin(soft));
    for (size_t crawler = 0; crawler < scene.crawlers.size(); ++crawler) {
        if (scene.crawlers[crawler].goo.empty()) add_skin(*body++, simulation.crawlers().skin(crawler));
    }
    for (const BakedBody& each : bodies_) vertices_ += each.frames.back().positions.size();
    if (vertices_ > kMaxVertices)
        throw BadInput("the bake would pass 40 million vertices; bake fewer frames, raise --every, or lower --detail");
}

std::vector<const BakedBody*> Bake::bodies() const {
    std::vector<const BakedBody*> shown;
    for (const BakedBody& body : bodies_) {
        if (std::ranges::any_of(body.frames, [](const BakedFrame& frame) { return !frame.positions.empty(); }))
            shown.push_back(&body);
    }
    if (shown.empty()) throw BadInput("there is nothing to bake: the goo is too thin for its cells to have a surface");
    return shown;
}

} // namespace stage
