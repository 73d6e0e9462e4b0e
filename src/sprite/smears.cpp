#include "sprite/smears.h"

namespace ooze::sprite {

void Smears::step(dvec3 foot, bool touches) {
    constexpr size_t kMost = 256;
    ++steps_;
    while (!smears_.empty() && (smears_.size() >= kMost || freshness_at(smears_.front().end_step) <= 0))
        smears_.pop_front();
    if (!touches) return;
    if (smears_.empty() || smears_.back().end_step != steps_ - 1) {
        smears_.push_back({foot, foot, steps_, steps_, double(steps_)});
        return;
    }
    // A piece lasts while the foot keeps its velocity, so that age runs evenly along it.
    Smear& last = smears_.back();
    const int steps = steps_ - last.start_step;
    if (steps == 1) stride_ = foot - last.start;
    if (distance(foot, last.start + stride_ * double(steps)) <= slack_) {
        last.end = foot;
        last.end_step = steps_;
        if (distance(foot, last.start) == 0) last.start_step = steps_;
    } else {
        stride_ = foot - last.end;
        smears_.push_back({last.end, foot, last.end_step, steps_, last.distance + distance(last.start, last.end)});
    }
}

} // namespace ooze::sprite
