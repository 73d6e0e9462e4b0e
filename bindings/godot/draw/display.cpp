#include "draw/display.h"

#include <algorithm>

#include "draw/effect.h"

namespace godot {
namespace {

constexpr float kShadedReach = 30; // m from the slime that is nearest the camera

/// In the editor, that of its first 3D view.
Value camera_of(const Value& viewport) {
    return (is_editor() ? Value::singleton("EditorInterface").call("get_editor_viewport_3d") : viewport)
        .call("get_camera_3d");
}

Value environment_of(const Value& camera, const Value& world_3d) {
    for (const Value& each : {camera.is_null() ? Value() : camera.get("environment"), world_3d.get("environment")}) {
        if (!each.is_null()) return each;
    }
    return world_3d.get("fallback_environment");
}

} // namespace

Display::Display(Runner& runner, const std::shared_ptr<World>& world, Value world_3d)
    : runner_(runner),
      world_3d_(std::move(world_3d)),
      painter_(std::make_shared<Painter>(runner, world)),
      effect_(Effect::create(Effect::kBeforeTransparent,
                             [painter = painter_](const Value& data) { painter->paint(data); })),
      compositor_(rendering_server(), rendering_server().call("compositor_create")),
      sky_(runner) {
    rendering_server().call("compositor_set_compositor_effects", *compositor_, Value::array({effect_.rid()}));
}

Display::~Display() {
    guarded([&] {
        join_compositors(false);
        runner_.post([painter = painter_] { painter->retire(); });
        rendering_server().call("force_sync"); // the render thread may be in the effect
    });
}

void Display::add(const Value& node) {
    if (node.is_a("Light3D")) lights_[node.id()] = node;
    if (node.is_a("Camera3D") || node.is_a("WorldEnvironment")) viewers_[node.id()] = node;
}

void Display::join_compositors(bool is_on) {
    const Value server = rendering_server();
    Rid of_scene;
    for (const auto& [id, viewer] : viewers_) {
        const Value compositor = viewer.get("compositor");
        if (compositor.is_null()) continue;
        const Value effects = Value::array();
        for (const Value& effect : compositor.get("compositor_effects").items()) {
            if (!effect.is_null()) effects.call("push_back", effect.rid());
        }
        if (is_on) effects.call("push_back", effect_.rid());
        server.call("compositor_set_compositor_effects", compositor.rid(), effects);
        if (!of_scene && viewer.is_a("WorldEnvironment")) of_scene = compositor.rid();
    }
    server.call("scenario_set_compositor", world_3d_.get("scenario"), of_scene || !is_on ? of_scene : *compositor_);
}

void Display::update_sun_view(Lighting& lighting, std::span<const Aabb> slimes, vec3 eye, const Value& viewport) {
    const Lamp* sun = lighting.lamps.empty() ? nullptr : &lighting.lamps[0];
    lighting.has_sun_map = sun != nullptr && sun->light.kind == OOZE_LIGHT_SUN && sun->shadow > 0 &&
                           project_setting("ooze/rendering/receive_sun_shadows").is_true();
    if (!lighting.has_sun_map) return sun_view_.reset();
    if (!sun_view_)
        sun_view_.emplace(world_3d_.get("scenario").rid(), viewport.call("get_viewport_rid").rid(), painter_->sun_map);

    const Aabb nearest = std::ranges::min(slimes, {}, [&](const Aabb& slime) { return distance(eye, slime.center()); });
    Aabb bounds = nearest;
    for (const Aabb& slime : slimes) {
        if (distance(slime.center(), nearest.center()) < kShadedReach) bounds = bounds.merged(slime);
    }
    sun_view_->aim(load3(sun->light.direction), bounds);
}

void Display::update(std::span<const Aabb> slimes, const Value& viewport, double seconds) {
    join_compositors(!slimes.empty());
    if (slimes.empty()) return sun_view_.reset();

    const Value camera = camera_of(viewport);
    const vec3 eye = camera.is_null() ? slimes[0].center() : camera.get("global_position").as<vec3>();
    std::vector<Value> lights;
    for (const auto& [id, light] : lights_) lights.push_back(light);
    Lighting lighting = {.lamps = choose_lamps(lights, slimes, eye),
                         .style = project_setting("ooze/rendering/goo_style").integer(),
                         .seconds = seconds};
    vec4 sun(0);
    if (!lighting.lamps.empty() && lighting.lamps[0].light.kind == OOZE_LIGHT_SUN)
        sun = {load3(lighting.lamps[0].light.direction), length(load3(lighting.lamps[0].light.intensity))};
    lighting.surroundings = sky_.update(environment_of(camera, world_3d_), sun);
    update_sun_view(lighting, slimes, eye, viewport);
    runner_.post([painter = painter_, lighting = std::move(lighting)] { painter->lighting = lighting; });
}

} // namespace godot
