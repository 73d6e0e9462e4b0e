#pragma once

#include <map>

#include "draw/viewport_renderer.h"

namespace godot {

/// Hooks a world into Godot's compositor, and passes the scene's lights and sky to the renderer. Main thread only.
class WorldDisplay {
public:
    WorldDisplay(GodotRunner& runner, const std::shared_ptr<SharedWorld>& world, Variant world_3d);
    WorldDisplay(const WorldDisplay&) = delete;
    WorldDisplay& operator=(const WorldDisplay&) = delete;
    ~WorldDisplay();

    void add(const Variant& node);
    void remove(ObjectId node) {
        lights_.erase(node);
        compositor_owners_.erase(node);
        cameras_.erase(node);
        transparent_objects_.remove(node);
    }
    /// Call before each frame. `viewport` is any viewport that shows the slime. With no slime, nothing is drawn.
    /// `slime_layers` are all the render layers that slime is on.
    void update(std::span<const GodotAabb> slimes, uint32_t slime_layers, const Variant& viewport, double seconds);

private:
    /// Appends the effect to every compositor in use, or removes it. The user's Compositor resources are not changed.
    void attach_to_compositors(bool is_on);
    void update_sun_view(FrameLighting& lighting, std::span<const GodotAabb> slimes, vec3 eye, const Variant& viewport);

    GodotRunner& runner_;
    Variant world_3d_;
    std::shared_ptr<ViewportRenderer> renderer_;
    std::array<Variant, 2> effects_; ///< before and after the transparent objects
    OwnedRid compositor_;            ///< used when the scene has no compositor
    std::map<ObjectId, Variant> lights_, cameras_;
    std::map<ObjectId, Variant> compositor_owners_; ///< cameras and WorldEnvironments, which may have compositors
    TransparentObjects transparent_objects_;
    bool is_slime_last_ = true;
    SkyBaker sky_;
    std::optional<SunShadowView> sun_view_;
};

} // namespace godot
