#pragma once

#include "sprite/waves.h"

namespace ooze::sprite {

/// What drives one sprite's waves, and whether any are left. It never looks at them, so it never waits for a GPU.
class Ripples {
public:
    /// Frame sides a second, and the rate at which the amplitude's logarithm falls.
    Ripples(float speed, float decay) : speed_(speed), decay_(decay) {}

    /// At a place that shows, in pixels.
    void poke(const Sheets& sheets, const Frame& frame, vec2 place, float strength);
    /// A change in its velocity, in frame sides a second.
    void jolt(vec2 change);

    bool is_still() const { return pokes_.empty() && amplitude_ < kStill; }
    /// Adds this step's sources, and returns its job but for the slot.
    WaveJob step(const Sheets& sheets, const Frame& frame, Vector<Source>& sources);
    void serialize(auto& archive) { archive(pokes_, jolt_, amplitude_); }

private:
    static constexpr float kStill = 2e-3f; // cells

    struct Poke {
        ivec2 cell;
        vec2 center;
        float strength;
        int age = 0;         ///< steps
        int first_link = -1; ///< of the frame that `reached` is for
        uvec2 reached{0};

        void serialize(auto& archive) { archive(cell, center, strength, age, first_link, reached); }
    };

    float speed_, decay_;
    Vector<Poke> pokes_;
    vec2 jolt_{0};
    float amplitude_ = 0; ///< cells; about the most that it can be
};

} // namespace ooze::sprite
