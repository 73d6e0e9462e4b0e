#pragma once

#include "device/shared_world.h"
#include "draw/camera.h"
#include "draw/fullscreen_pass.h"
#include "draw/lights.h"
#include "draw/sky.h"
#include "draw/sun_shadow_view.h"
#include "draw/transparent_objects.h"

namespace godot {

/// What a Camera3D and its viewport ask of the picture. A RenderData does not name its camera, but has its pose.
struct CameraOptions {
    Transform3D transform;
    uint32_t cull_mask = OOZE_ALL_LAYERS;
    bool has_clear_background = false;
};

/// The lighting that the main thread has gathered for a frame.
struct FrameLighting {
    std::vector<SceneLight> scene_lights;
    SkyAndFog sky_and_fog;
    bool has_sun_map = false; ///< whether the first light has a shadow map
    int style = OOZE_GOO_AUTO, quality = OOZE_DRAW_MEDIUM;
    double seconds = 0; ///< simulated time
    std::vector<CameraOptions> cameras;
    TransparentOrder transparent;
};

/// Draws a world into each viewport that shows it. Render thread only.
class ViewportRenderer {
public:
    ViewportRenderer(GodotRunner& runner, std::shared_ptr<SharedWorld> world)
        : runner_(runner), world_(std::move(world)) {}

    void render(const Variant& data, bool is_after_transparent);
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

    void render_view(const Variant& buffers, const ViewImages& images, const EyeCamera& camera,
                     const CameraOptions& options, int view);
    /// Transparent objects have no depth, so the pixels that they changed within each of `inside` get that box's.
    void copy_from_scene(const Variant& buffers, const ViewImages& images, const EyeCamera& camera,
                         const CameraOptions& options, int view, std::span<const GodotAabb> inside);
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
