#pragma once

#include "device/world.h"
#include "draw/camera.h"
#include "draw/lights.h"
#include "draw/overlay.h"
#include "draw/sky.h"
#include "draw/sun_view.h"

namespace godot {

/// What the main thread has found out for a frame.
struct Lighting {
    std::vector<Lamp> lamps;
    Surroundings surroundings;
    bool has_sun_map = false; ///< of the first lamp
    int style = OOZE_GOO_AUTO;
    double seconds = 0; ///< simulated so far
};

/// Draws a world into each viewport that shows it. For the render thread.
class Painter {
public:
    Painter(Runner& runner, std::shared_ptr<World> world) : runner_(runner), world_(std::move(world)) {}

    void paint(const Value& data);
    /// Frees what it has made.
    void retire();

    Lighting lighting;
    const std::shared_ptr<SunMap> sun_map = std::make_shared<SunMap>();

private:
    /// The plugin's images for one viewport, which Godot keeps and resizes.
    struct Canvas {
        explicit Canvas(const Value& buffers);
        ivec2 size;
        OozeGpuId before, color, depth, mask, motion;
    };

    void paint_view(const Value& buffers, const Camera& camera, int view);
    void cast_shadows(const Canvas& canvas, const OozeViewDef& def);
    void recall_previous(const Value& buffers, const Camera& camera, int view, OozeViewDef& def) const;
    void dispatch(const OozeGpuShader& shader, std::initializer_list<OozeGpuBinding> bindings, ivec2 size,
                  std::span<const std::byte> constants = {});

    Runner& runner_;
    std::shared_ptr<World> world_;
    std::optional<Overlay> picture_, motion_;
    OozeGpuId scene_buffer_ = 0;
};

} // namespace godot
