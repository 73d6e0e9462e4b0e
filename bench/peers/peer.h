#pragma once

#include <memory>

#include "bench/soft_layout.h"

namespace bench {

/// Ooze's own points and springs, for another engine to simulate.
struct Recipe {
    std::vector<glm::vec3> points;
    std::vector<glm::ivec3> faces;
    std::vector<glm::ivec2> springs;
    float point_mass, spring_constant;
};

/// One engine, with one layout in it.
class Peer {
public:
    virtual ~Peer() = default;

    virtual void step() = 0;
    /// Of all the bodies' points.
    virtual double mean_height() const = 0;
};

/// Its soft bodies collide with each other only in a heap.
std::unique_ptr<Peer> make_bullet(const SoftLayout& layout, const Recipe& recipe, int iterations);
/// Its soft bodies never collide with each other.
std::unique_ptr<Peer> make_jolt(const SoftLayout& layout, const Recipe& recipe, int iterations);

} // namespace bench
