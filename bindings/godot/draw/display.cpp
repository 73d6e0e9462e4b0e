#include "draw/display.h"

#include <algorithm>

#include "draw/compositor_hook.h"

namespace godot {
namespace {

constexpr float kSunShadowRange = 30; // m around the slime nearest the camera that receives sun shadows

/// The viewport's camera, or in the editor the camera of the first 3D view.
Variant camera_of(const Variant& viewport) {
    return (is_editor() ? Variant::singleton("EditorInterface").call("get_editor_viewport_3d") : viewport)
        .call("get_camera_3d");
}

Variant environment_of(const Variant& camera, const Variant& world_3d) {
    for (const Variant& each :
         {camera.is_null() ? Variant() : camera.get("environment"), world_3d.get("environment")}) {
        if (!each.is_null()) return each;
    }
    return world_3d.get("fallback_environment");
}

} // namespace

WorldDisplay::WorldDisplay(GodotRunner& runner, const std::shared_ptr<SharedWorld>& world, Variant world_3d)
    : runner_(runner),
      world_3d_(std::move(world_3d)),
      renderer_(std::make_shared<ViewportRenderer>(runner, world)),
      effects_{CompositorHook::create(CompositorHook::kBeforeTransparent,
                                      [renderer = renderer_](const Variant& data) { renderer->render(data, false); }),
               CompositorHook::create(CompositorHook::kAfterTransparent,
                                      [renderer = renderer_](const Variant& data) { renderer->render(data, true); })},
      compositor_(rendering_server(), rendering_server().call("compositor_create")),
      sky_(runner) {
    rendering_server().call("compositor_set_compositor_effects", *compositor_,
                            Variant::array({effects_[0].rid(), effects_[1].rid()}));
}

WorldDisplay::~WorldDisplay() {
    guarded([&] {
        attach_to_compositors(false);
        runner_.post([renderer = renderer_] { renderer->release(); });
        rendering_server().call("force_sync"); // the render thread may be in the effect
    });
}

void WorldDisplay::add(const Variant& node) {
    if (node.is_a("Light3D")) lights_[node.id()] = node;
    if (node.is_a("Camera3D")) cameras_[node.id()] = node;
    transparent_objects_.add(node);
    if (node.is_a("Camera3D") || node.is_a("WorldEnvironment")) compositor_owners_[node.id()] = node;
}

void WorldDisplay::attach_to_compositors(bool is_on) {
    const Variant& server = rendering_server();
    Rid scene_compositor;
    for (const auto& [id, viewer] : compositor_owners_) {
        const Variant compositor = viewer.get("compositor");
        if (compositor.is_null()) continue;
        const Variant effects = Variant::array();
        for (const Variant& effect : compositor.get("compositor_effects").items()) {
            if (!effect.is_null()) effects.call("push_back", effect.rid());
        }
        for (const Variant& effect : std::span(effects_).first(is_on ? 2 : 0)) effects.call("push_back", effect.rid());
        server.call("compositor_set_compositor_effects", compositor.rid(), effects);
        if (!scene_compositor && viewer.is_a("WorldEnvironment")) scene_compositor = compositor.rid();
    }
    server.call("scenario_set_compositor", world_3d_.get("scenario"),
                scene_compositor || !is_on ? scene_compositor : *compositor_);
}

void WorldDisplay::update_sun_view(FrameLighting& lighting, std::span<const GodotAabb> slimes, vec3 eye,
                                   const Variant& viewport) {
    const SceneLight* sun = lighting.scene_lights.empty() ? nullptr : &lighting.scene_lights[0];
    lighting.has_sun_map = sun != nullptr && sun->light.kind == OOZE_LIGHT_SUN && sun->shadow > 0 &&
                           project_setting("ooze/rendering/receive_sun_shadows").is_true();
    if (!lighting.has_sun_map) return sun_view_.reset();
    if (!sun_view_)
        sun_view_.emplace(world_3d_.get("scenario").rid(), viewport.call("get_viewport_rid").rid(), renderer_->sun_map);

    const GodotAabb nearest =
        std::ranges::min(slimes, {}, [&](const GodotAabb& slime) { return distance(eye, slime.center()); });
    GodotAabb bounds = nearest;
    for (const GodotAabb& slime : slimes) {
        if (distance(slime.center(), nearest.center()) < kSunShadowRange) bounds = bounds.merged(slime);
    }
    sun_view_->aim(load3(sun->light.direction), bounds);
}

void WorldDisplay::update(std::span<const GodotAabb> slimes, uint32_t slime_layers, const Variant& viewport,
                          double seconds) {
    runner_.post([&runner = runner_] { runner.executor().wait_for_last_frame(); });
    attach_to_compositors(!slimes.empty());
    if (slimes.empty()) return sun_view_.reset();

    const Variant camera = camera_of(viewport);
    const vec3 eye = camera.is_null() ? slimes[0].center() : camera.get("global_position").as<vec3>();
    std::vector<Variant> lights;
    for (const auto& [id, light] : lights_) {
        if ((light.get("light_cull_mask").as<uint32_t>() & slime_layers) != 0) lights.push_back(light);
    }
    FrameLighting lighting = {.scene_lights = choose_lights(lights, slimes, eye),
                              .style = project_setting("ooze/rendering/goo_style").integer(),
                              .quality = project_setting("ooze/rendering/quality").integer(),
                              .seconds = seconds};
    for (const auto& [id, viewer] : cameras_) {
        if (!viewer.call("is_current").is_true()) continue;
        lighting.cameras.push_back({viewer.call("get_camera_transform").as<Transform3D>(),
                                    viewer.get("cull_mask").as<uint32_t>(),
                                    viewer.call("get_viewport").get("transparent_bg").is_true()});
    }
    lighting.transparent = transparent_objects_.order_for(slimes, eye);
    if (const bool is_last = lighting.transparent.is_slime_last; std::exchange(is_slime_last_, is_last) != is_last)
        effects_[1].set("enabled", is_last);
    vec4 sun(0);
    if (!lighting.scene_lights.empty() && lighting.scene_lights[0].light.kind == OOZE_LIGHT_SUN)
        sun = {load3(lighting.scene_lights[0].light.direction),
               length(load3(lighting.scene_lights[0].light.intensity))};
    lighting.sky_and_fog = sky_.update(environment_of(camera, world_3d_), sun);
    update_sun_view(lighting, slimes, eye, viewport);
    runner_.post([renderer = renderer_, lighting = std::move(lighting)] { renderer->lighting = lighting; });
}

} // namespace godot
