#pragma once

#include "sprite/waves.h"

namespace ooze::sprite {

/// Drives one sprite's waves, and estimates whether any are left. It never reads the waves, so never waits for a GPU.
class WaveDriver {
public:
    /// `speed` is in frame widths per second. Amplitude decays as exp(-`decay` t).
    WaveDriver(float speed, float decay) : speed_(speed), decay_(decay) {}

    /// `pixel` must be a visible pixel of the frame.
    void poke(const Sheets& sheets, const SpriteFrame& frame, vec2 pixel, float strength);
    /// `change` is a change in the sprite's velocity, in frame widths per second.
    void shake_by(vec2 change);

    bool is_still() const { return pokes_.empty() && amplitude_ < kStill; }
    /// Appends this step's sources, and returns the step's job with its slot unset.
    WaveJob step(const Sheets& sheets, const SpriteFrame& frame, Vector<WaveSource>& sources);
    void serialize(auto& archive) {
        archive.streams("pokes", pokes_);
        archive("jolt", velocity_change_);
        archive("amplitude", amplitude_);
    }

private:
    static constexpr float kStill = 2e-3f; // cells

    struct Poke {
        ivec2 cell;
        vec2 center;
        float strength;
        int age = 0;         ///< steps
        int first_link = -1; ///< identifies the frame for which `reached` was computed
        uvec2 reached{0};

        void serialize(auto& archive) {
            archive("cell", cell);
            archive("center", center);
            archive("strength", strength);
            archive("age", age);
            archive("first_link", first_link);
            archive("reached", reached);
        }
    };

    float speed_, decay_;
    Vector<Poke> pokes_;
    vec2 velocity_change_{0};
    float amplitude_ = 0; ///< cells; an approximate upper bound
};

} // namespace ooze::sprite
