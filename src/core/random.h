#pragma once

#include <cstdint>
#include <random>

namespace ooze {

/// The same numbers on every platform, which the standard's distributions do not promise.
class Random {
public:
    explicit Random(uint32_t seed) : engine_(seed) {}

    float between(float low, float high) { return low + (high - low) * float(engine_() >> 8) * 0x1p-24f; }

private:
    std::mt19937 engine_;
};

} // namespace ooze
