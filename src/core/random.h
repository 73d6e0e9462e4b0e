#pragma once

#include <cstdint>
#include <random>

namespace ooze {

/// Random numbers that are the same on every platform, which the standard distributions do not guarantee.
class Random {
public:
    explicit Random(uint32_t seed) : seed_(seed), engine_(seed) {}

    float between(float low, float high) {
        if (draw_count_++ == kMaxDrawsPerSeed) {
            engine_.seed(seed_ = uint32_t(engine_()));
            draw_count_ = 1;
        }
        return low + (high - low) * float(engine_() >> 8) * 0x1p-24f;
    }

    void serialize(auto& archive) {
        archive("seed", seed_);
        archive("drawn", draw_count_);
        if (!archive.is_loading()) return;
        archive.expect(draw_count_ <= kMaxDrawsPerSeed);
        engine_.seed(seed_);
        engine_.discard(draw_count_);
    }

private:
    /// The engine's state is not portable, so loading replays the draws. Reseeding bounds the cost of the replay.
    static constexpr uint32_t kMaxDrawsPerSeed = 1 << 18;

    uint32_t seed_, draw_count_ = 0;
    std::mt19937 engine_;
};

} // namespace ooze
