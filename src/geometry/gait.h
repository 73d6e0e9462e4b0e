#pragma once

#include <span>

#include "core/containers.h"
#include "core/math.h"

namespace ooze {

inline constexpr float kDefaultStretchKeys[] = {0, 0, 0.1f, 0.06f, 0.5f, 0.68f, 0.85f, 0.98f, 1, 1};
inline constexpr float kDefaultReleaseKeys[] = {0, 0, 0.12f, 0.04f, 0.5f, 0.56f, 0.85f, 0.96f, 1, 1};
inline constexpr float kStretchMargin = 0.5f;

inline OozeCurve curve_or_default(const OozeCurve& given, std::span<const float> default_keys) {
    return given.keys != nullptr ? given : OozeCurve{default_keys.data(), default_keys.size() / 2};
}

/// A cubic spline that overshoots none of its keys (Fritsch and Butland 1984).
class MonotoneCurve {
public:
    /// Checks the keys, whose values may lie up to `margin` outside [0, 1]. Errors name `setting`.
    MonotoneCurve(const OozeCurve& given, float margin, const char* setting);

    float at(float time) const;
    void serialize(auto& archive) {
        archive("keys", keys_);
        archive("slopes", slopes_);
        archive.expect(keys_.size() >= 2 && slopes_.size() == keys_.size());
    }

private:
    Vector<vec2> keys_;
    Vector<float> slopes_;
};

/// The timing of a stride: the body stretches forward, and then pulls its root after.
class Gait {
public:
    /// Fractions, from 0 to 1, of the full stretch and of the stride's length.
    struct GaitSample {
        float stretch, progress;
    };

    Gait(const OozeCurve& stretch, const OozeCurve& release, float stretch_fraction);

    /// `phase` is the elapsed fraction of the stride's duration.
    GaitSample at(double phase) const;
    float stretch_fraction() const { return stretch_fraction_; }
    bool is_pulling(double phase) const { return phase >= stretch_fraction_; }
    void serialize(auto& archive) {
        archive("stretch", stretch_);
        archive("release", release_);
        archive("stretch_fraction", stretch_fraction_);
    }

private:
    MonotoneCurve stretch_, release_;
    float stretch_fraction_;
};

} // namespace ooze
