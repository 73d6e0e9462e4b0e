#pragma once

#include "device/runner.h"

namespace godot {

/// What surrounds slime, as the library's view takes it.
struct Surroundings {
    std::array<vec3, 9> harmonics{};
    OozeGpuId panorama = 0;
    vec3 fog_color{0};
    float fog_density = 0;
};

/// Godot shows its sky to an extension only by baking it, which stalls the GPU. So that is done when it has changed.
class Sky {
public:
    explicit Sky(Runner& runner) : runner_(runner) {}
    Sky(const Sky&) = delete;
    Sky& operator=(const Sky&) = delete;
    ~Sky();

    /// Once a frame. `sun` is whatever tells of a change in the sun, which a sky's shader may draw.
    const Surroundings& update(const Value& environment, vec4 sun);

private:
    void fill(vec3 color);
    bool bake(const Value& environment);
    void upload(std::span<const vec4> pixels);

    Runner& runner_;
    Surroundings now_;
    ObjectId environment_ = 0;
    uint32_t stamp_ = 0;
    int frames_to_wait_ = 0;
    bool is_due_ = false;
};

} // namespace godot
