#include "draw/sun_shadow_view.h"

#include "draw/camera.h"
#include "draw/compositor_hook.h"

namespace godot {
namespace {

constexpr int kSunMapSide = 512;
constexpr float kTowardSun = 100, kBeyondSlime = 30; // m

} // namespace

SunShadowView::SunShadowView(Rid scenario, Rid parent_viewport, const std::shared_ptr<SunShadowMap>& map)
    : effect_(CompositorHook::create(CompositorHook::kAfterOpaque,
                                     [map](const Variant& data) {
                                         const EyeCamera camera(data, 0);
                                         *map = {data.call("get_render_scene_buffers").call("get_depth_layer", 0).rid(),
                                                 camera.clip_from_eye * translation(-camera.eye),
                                                 2 / (std::abs(camera.projection[0].x) * kSunMapSide)};
                                     })),
      environment_(Variant::create("Environment")) {
    constexpr int kAlways = 4, kUnshaded = 1;
    const Variant& server = rendering_server();
    compositor_ = {server, server.call("compositor_create")};
    camera_ = {server, server.call("camera_create")};
    viewport_ = {server, server.call("viewport_create")};
    server.call("compositor_set_compositor_effects", *compositor_, Variant::array({effect_.rid()}));
    server.call("camera_set_compositor", *camera_, *compositor_);
    server.call("camera_set_environment", *camera_, environment_.rid());
    server.call("viewport_set_size", *viewport_, kSunMapSide, kSunMapSide);
    server.call("viewport_set_scenario", *viewport_, scenario);
    server.call("viewport_attach_camera", *viewport_, *camera_);
    server.call("viewport_set_debug_draw", *viewport_, kUnshaded);
    server.call("viewport_set_disable_2d", *viewport_, true);
    server.call("viewport_set_update_mode", *viewport_, kAlways);
    server.call("viewport_set_parent_viewport", *viewport_, parent_viewport); // so that the sun's view is drawn first
    server.call("viewport_set_active", *viewport_, true);
}

// The render thread may be in the effect.
SunShadowView::~SunShadowView() {
    guarded([&] {
        viewport_ = {};
        rendering_server().call("force_sync");
    });
}

void SunShadowView::aim(vec3 direction, const GodotAabb& bounds) {
    const mat3 axes = mat3_cast(quatLookAt(direction, std::abs(direction.y) < 0.99f ? vec3(0, 1, 0) : vec3(1, 0, 0)));
    // The view's size and position change in steps, so that shadow edges do not shimmer.
    const float side = std::exp2(std::ceil(std::log2(1.2f * length(bounds.size) + 0.1f))), texel = side / kSunMapSide;
    const vec3 center = axes * (round(bounds.center() * axes / texel) * texel);
    const Variant& server = rendering_server();
    server.call("camera_set_orthogonal", *camera_, side, 0.01, kTowardSun + side + kBeyondSlime);
    server.call("camera_set_transform", *camera_, Transform3D::of(axes, center - direction * (kTowardSun + side / 2)));
}

} // namespace godot
