#pragma once

#include "device/runner.h"

namespace godot {

/// The sky and fog around slime, in the form that OozeViewDef takes.
struct SkyAndFog {
    std::array<vec3, 9> harmonics{};
    OozeGpuId panorama = 0;
    vec3 fog_color{0};
    float fog_density = 0;
};

/// An extension can read Godot's sky only by baking it, which stalls the GPU, so the sky is baked only after a change.
class SkyBaker {
public:
    explicit SkyBaker(GodotRunner& runner) : runner_(runner) {}
    SkyBaker(const SkyBaker&) = delete;
    SkyBaker& operator=(const SkyBaker&) = delete;
    ~SkyBaker();

    /// Call once per frame. `sun` is any value that changes with the sun, since a sky shader may draw the sun.
    const SkyAndFog& update(const Variant& environment, vec4 sun);

private:
    /// Makes the sky one uniform colour.
    void fill(vec3 color);
    bool bake(const Variant& environment);
    void upload(std::span<const vec4> pixels);

    GodotRunner& runner_;
    SkyAndFog current_;
    ObjectId environment_ = 0;
    uint32_t sky_hash_ = 0;
    int frames_to_wait_ = 0;
    bool needs_bake_ = false;
    bool has_drawn_ = false; ///< since the last update; the editor updates without drawing
    SignalConnection frames_{rendering_server(), "frame_post_draw", [this](Arguments) { has_drawn_ = true; }};
};

} // namespace godot
