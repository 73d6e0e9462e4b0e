#pragma once

#include <memory>

#include "bench/soft_layout.h"

namespace bench {

/// Ooze's own points and springs, for another engine to simulate.
struct SpringModel {
    std::vector<glm::vec3> points;
    std::vector<glm::ivec3> faces;
    std::vector<glm::ivec2> springs;
    float point_mass, spring_constant;
};

/// One physics engine, simulating one SoftLayout.
class Peer {
public:
    virtual ~Peer() = default;

    virtual void step() = 0;
    /// The mean height of all of the bodies' points, in metres.
    virtual double mean_height() const = 0;
};

/// Bullet's soft bodies collide with each other only in a heap.
std::unique_ptr<Peer> make_bullet(const SoftLayout& layout, const SpringModel& spring_model, int iterations);
/// Jolt's soft bodies never collide with each other.
std::unique_ptr<Peer> make_jolt(const SoftLayout& layout, const SpringModel& spring_model, int iterations);

} // namespace bench
