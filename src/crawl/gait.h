#pragma once

#include <vector>

#include "core/math.h"

namespace ooze {

inline constexpr double kMaxCrawlSpeed = 1e3;

namespace crawl {

/// A cubic through keys, which overshoots none of them (Fritsch and Butland 1984).
class Curve {
public:
    /// Checks the keys, whose values may stray by `leeway` from 0 to 1. Errors blame `setting`.
    Curve(const OozeCurve& given, std::vector<vec2> otherwise, float leeway, const char* setting);

    float at(float time) const;
    void visit(auto& archive) { archive(keys_, slopes_); }

private:
    std::vector<vec2> keys_;
    std::vector<float> slopes_;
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
    void visit(auto& archive) { archive(stretch_, release_, stretch_share_); }

private:
    Curve stretch_, release_;
    float stretch_share_;
};

} // namespace crawl
} // namespace ooze
