#pragma once

#include <span>

#include "core/containers.h"
#include "core/math.h"

namespace ooze {

inline constexpr double kMaxCrawlSpeed = 1e3;

namespace crawl {

inline constexpr float kUsualStretch[] = {0, 0, 0.1f, 0.06f, 0.5f, 0.68f, 0.85f, 0.98f, 1, 1};
inline constexpr float kUsualRelease[] = {0, 0, 0.12f, 0.04f, 0.5f, 0.56f, 0.85f, 0.96f, 1, 1};
inline constexpr float kStretchLeeway = 0.5f;

inline OozeCurve or_usual(const OozeCurve& given, std::span<const float> usual) {
    return given.keys != nullptr ? given : OozeCurve{usual.data(), usual.size() / 2};
}

/// A cubic through keys, which overshoots none of them (Fritsch and Butland 1984).
class Curve {
public:
    /// Checks the keys, whose values may stray by `leeway` from 0 to 1. Errors blame `setting`.
    Curve(const OozeCurve& given, float leeway, const char* setting);

    float at(float time) const;
    void serialize(auto& archive) { archive(keys_, slopes_); }

private:
    Vector<vec2> keys_;
    Vector<float> slopes_;
};

/// Reach, and then pull.
class Gait {
public:
    /// Each from 0 to 1.
    struct Moment {
        float stretch, progress;
    };

    explicit Gait(const OozeCrawlerDef& def);

    /// `phase` is the share of a stride's time.
    Moment at(double phase) const;
    bool is_pulling(double phase) const { return phase >= stretch_share_; }
    void serialize(auto& archive) { archive(stretch_, release_, stretch_share_); }

private:
    Curve stretch_, release_;
    float stretch_share_;
};

} // namespace crawl
} // namespace ooze
