#include "sprite/sprite_trail.h"

namespace ooze::sprite {

void SpriteTrail::step(dvec3 foot, bool touches) {
    constexpr size_t kMaxSegments = 256;
    ++step_count_;
    while (!segments_.empty() && (segments_.size() >= kMaxSegments || freshness_at(segments_.front().end_step) <= 0))
        segments_.pop_front();
    if (!touches) return;
    if (segments_.empty() || segments_.back().end_step != step_count_ - 1) {
        segments_.push_back({foot, foot, step_count_, step_count_, double(step_count_)});
        return;
    }
    // A segment is extended while the foot keeps its velocity, so that age varies linearly along the segment.
    TrailSegment& last = segments_.back();
    const int steps = step_count_ - last.start_step;
    if (steps == 1) stride_ = foot - last.start;
    if (distance(foot, last.start + stride_ * double(steps)) <= slack_) {
        last.end = foot;
        last.end_step = step_count_;
        if (distance(foot, last.start) == 0) last.start_step = step_count_;
    } else {
        stride_ = foot - last.end;
        segments_.push_back(
            {last.end, foot, last.end_step, step_count_, last.distance + distance(last.start, last.end)});
    }
}

} // namespace ooze::sprite
