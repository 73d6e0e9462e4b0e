#pragma once

#include <random>

#include "stage/vectors.h"

namespace test {

/// Seeded numbers that are the same with every standard library, as its distributions are not.
class Random {
public:
    explicit Random(uint32_t seed) : engine_(seed) {}

    double between(double low, double high) { return low + (high - low) * (double(engine_()) / 4294967296.0); }
    double log_between(double low, double high) { return std::exp(between(std::log(low), std::log(high))); }
    int below(size_t limit) { return int(between(0, double(limit))); }
    bool chance(double probability) { return between(0, 1) < probability; }
    glm::dvec3 in_cube() { return {between(-1, 1), between(-1, 1), between(-1, 1)}; }
    glm::dvec3 direction() { return normalize(in_cube()); }

private:
    std::mt19937 engine_;
};

} // namespace test
