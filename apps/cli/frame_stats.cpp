#include "cli/frame_stats.h"

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>

namespace cli {

using namespace stage;
using Raw = JsonText::Raw;

FrameStats::FrameStats(const Simulation& simulation)
    : simulation_(simulation), skins_(simulation.scene().softs.size()) {
    for (const OozeSceneBody& body : simulation.named_bodies()) name(body.body, body.name);
}

void FrameStats::name(OozeBody body, const std::string& name) {
    body_names_[std::bit_cast<std::array<uint32_t, 3>>(body)] = nlohmann::json(name).dump();
}

Raw FrameStats::name_of(const OozeBody& body) const {
    const auto found = body_names_.find(std::bit_cast<std::array<uint32_t, 3>>(body));
    return found != body_names_.end() ? Raw{found->second} : Raw{"null"};
}

void FrameStats::add_extent(const BodyExtent& extent) {
    json_.key("center") << extent.center;
    json_.key("min") << extent.low;
    json_.key("max") << extent.high;
}

void FrameStats::add_goo(size_t index) {
    const OozeGooState state = simulation_.goo(index);
    add_extent({make_vec3(state.min), make_vec3(state.max), make_vec3(state.center)});
    json_.key("velocity") << state.velocity;
    json_.key("volume") << simulation_.surface(index).volume;
    json_.key("grounded") << (state.grounded != 0);
    json_.key("asleep") << (state.asleep != 0);
    json_.key("particles") << state.particle_count;
    json_.key("eyes").open("[");
    for (int eye = 0; eye < state.eye_count; ++eye) json_ << simulation_.socket(index, eye).position;
    json_.close("]");
    json_.key("mass") << state.mass;
    json_.key("ground_normal") << state.ground_normal;
    json_.key("orientation") << state.orientation;
}

void FrameStats::add_soft(size_t index) {
    const OozeSoftState state = simulation_.soft_bodies().state(index);
    SkinMeasures& measures = skins_[index];
    if (state.asleep == 0 || measures.state.asleep == 0 || !std::ranges::equal(state.center, measures.state.center)) {
        const OozeSkin skin = simulation_.soft_bodies().skin(index);
        measures = {state, extent_of_skin(skin), std::abs(volume_of_skin(skin, make_vec3(state.center)))};
    }
    add_extent({measures.extent.low, measures.extent.high, make_vec3(state.center)});
    json_.key("velocity") << state.velocity;
    json_.key("volume") << measures.volume;
    json_.key("grounded") << (state.grounded != 0);
    json_.key("asleep") << (state.asleep != 0);
    json_.key("mass") << state.mass;
    json_.key("orientation") << state.orientation;
}

void FrameStats::add_crawler(size_t index) {
    constexpr std::array kStatuses = {R"("arrived")", R"("crawling")", R"("blocked")"};
    const OozeCrawlerState state = simulation_.crawlers().state(index);
    add_extent(simulation_.extent_of_crawler(index));
    json_.key("state") << Raw{kStatuses.at(state.status)};
    json_.key("root") << state.root;
    json_.key("front") << state.front;
    json_.key("distance") << state.distance;
}

void FrameStats::add_sprite(size_t index) {
    const OozeSpriteState state = simulation_.sprites().state(index);
    add_extent({make_vec3(state.min), make_vec3(state.max), make_vec3(state.center)});
    json_.key("velocity") << state.velocity;
    json_.key("grounded") << (state.grounded != 0);
    json_.key("rippling") << (state.rippling != 0);
    json_.key("frame") << state.frame;
    json_.key("melted") << state.melted;
}

void FrameStats::add_emitter(size_t index) {
    const OozeEmitterState state = simulation_.emitters().state(index);
    add_extent({make_vec3(state.min), make_vec3(state.max), simulation_.emitters().extent_of(index).center});
    json_.key("particles") << state.count;
}

void FrameStats::add_collider(size_t index) {
    const OozeColliderState state = simulation_.collider(index);
    add_extent({make_vec3(state.min), make_vec3(state.max), (make_vec3(state.min) + make_vec3(state.max)) / 2.0});
    json_.key("velocity") << dvec3(simulation_.colliders().memory.states[index].velocity);
    json_.key("orientation") << state.orientation;
    json_.key("impulse") << state.impulse;
    json_.key("angular_impulse") << state.angular_impulse;
    json_.key("swallowed") << (state.swallowed_by.generation != 0);
    if (simulation_.scene().colliders[index].def.shape != OOZE_COLLIDER_CAPSULE) return;
    const OozeWading wading = simulation_.colliders().wading(index);
    json_.key("wading").open("{");
    json_.key("submerged") << wading.submerged;
    json_.key("depth") << wading.depth;
    json_.key("drag") << wading.drag;
    json_.key("lift") << wading.lift;
    json_.key("grip") << wading.grip;
    json_.close("}");
}

void FrameStats::add_bodies() {
    const Scene& scene = simulation_.scene();
    size_t place = 0;
    const auto add = [&](const std::string& name, bool exists, void (FrameStats::*add_fields)(size_t), size_t index) {
        if (place == quoted_names_.size()) quoted_names_.push_back(nlohmann::json(name).dump());
        const Raw quoted = {quoted_names_[place++]};
        if (!exists) return;
        json_.key(quoted).open("{");
        (this->*add_fields)(index);
        json_.close("}");
    };
    const auto add_all = [&](const auto& bodies, void (FrameStats::*add_fields)(size_t)) {
        for (size_t i = 0; i < bodies.size(); ++i) add(bodies[i].name, !bodies[i].name.empty(), add_fields, i);
    };
    json_.open("{");
    for (size_t i = 0; i < scene.goo_names.size(); ++i)
        add(scene.goo_names[i], simulation_.has_goo(i), &FrameStats::add_goo, i);
    add_all(scene.softs, &FrameStats::add_soft);
    add_all(scene.crawlers, &FrameStats::add_crawler);
    add_all(scene.sprites, &FrameStats::add_sprite);
    add_all(scene.emitters, &FrameStats::add_emitter);
    add_all(scene.colliders, &FrameStats::add_collider);
    json_.close("}");
}

void FrameStats::add_events() {
    constexpr std::array kKinds = {"landed",  "touched", "split",         "merged", "reached", "pulled",
                                   "arrived", "blocked", "bubble_popped", "lost",   "footfall"};
    const std::vector<std::string>& goos = simulation_.scene().goo_names;
    for (size_t i = 0; i < goos.size(); ++i) name({OOZE_BODY_GOO, {.goo = simulation_.goo_id(i)}}, goos[i]);
    json_.open("[");
    for (const OozeEvent& event : simulation_.events()) {
        json_.open("{");
        json_.key("kind") << Raw{fmt::format(R"("{}")", kKinds.at(event.kind))};
        json_.key("body") << name_of(event.body);
        json_.key("other") << name_of(event.other);
        json_.key("point") << event.point;
        json_.key("normal") << event.normal;
        json_.key("speed") << event.speed;
        json_.key("impulse") << event.impulse;
        json_.key("size") << event.size;
        json_.close("}");
    }
    json_.close("]");
}

std::string_view FrameStats::bodies() {
    json_.clear();
    add_bodies();
    return json_.view();
}

std::string_view FrameStats::line_of_frame(double render_ms) {
    const OozeWorldStats stats = simulation_.stats();
    json_.clear();
    json_.open("{");
    json_.key("frame") << simulation_.steps();
    json_.key("time") << simulation_.steps() / 60.0;
    json_.key("substeps") << stats.substeps;
    json_.key("sim_ms") << stats.step_ms + stats.soft_ms + stats.crawl_ms + stats.sprite_ms;
    json_.key("render_ms") << render_ms;
    json_.key("bodies");
    add_bodies();
    json_.key("events");
    add_events();
    json_.close("}");
    return json_.view();
}

} // namespace cli
