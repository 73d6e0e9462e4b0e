#pragma once

#include "device/shared_world.h"
#include "draw/camera.h"
#include "draw/fullscreen_pass.h"
#include "draw/lights.h"
#include "draw/sky.h"
#include "draw/sun_shadow_view.h"

namespace godot {

/// The lighting that the main thread has gathered for a frame.
struct FrameLighting {
    std::vector<SceneLight> scene_lights;
    SkyAndFog sky_and_fog;
    bool has_sun_map = false; ///< whether the first light has a shadow map
    int style = OOZE_GOO_AUTO, quality = OOZE_DRAW_MEDIUM;
    double seconds = 0; ///< simulated time
};

/// Draws a world into each viewport that shows it. Render thread only.
class ViewportRenderer {
public:
    ViewportRenderer(GodotRunner& runner, std::shared_ptr<SharedWorld> world)
        : runner_(runner), world_(std::move(world)) {}

    void render(const Variant& data);
    /// Frees the renderer's GPU resources and releases the world.
    void release();

    FrameLighting lighting;
    const std::shared_ptr<SunShadowMap> sun_map = std::make_shared<SunShadowMap>();

private:
    /// The plugin's images for one viewport, which Godot keeps and resizes.
    struct ViewImages {
        explicit ViewImages(const Variant& buffers);
        ivec2 size;
        OozeGpuId before, color, depth, mask, motion;
    };

    void render_view(const Variant& buffers, const EyeCamera& camera, int view);
    void cast_shadows(const ViewImages& images, const OozeViewDef& def);
    void set_previous_view(const Variant& buffers, const EyeCamera& camera, int view, OozeViewDef& def) const;
    void dispatch(const OozeGpuShader& shader, std::initializer_list<OozeGpuBinding> bindings, ivec2 size,
                  std::span<const std::byte> constants = {});

    GodotRunner& runner_;
    std::shared_ptr<SharedWorld> world_;
    std::optional<FullscreenPass> color_pass_, motion_pass_;
    OozeGpuId scene_buffer_ = 0;
};

} // namespace godot
