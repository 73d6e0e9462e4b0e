#include "geometry/gait.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.h"

namespace ooze {
namespace {

Vector<vec2> checked_keys(const OozeCurve& given, float margin, const char* setting) {
    constexpr size_t kMaxKeys = 256;
    const auto refuse = [&](const std::string& why) {
        throw Error(OOZE_BAD_ARGUMENT, fmt::format("{} {}", setting, why), setting);
    };
    if (given.key_count < 2 || given.key_count > kMaxKeys)
        refuse(fmt::format("must have from 2 to {} keys, but has {}", kMaxKeys, given.key_count));
    Vector<vec2> keys;
    for (size_t i = 0; i < given.key_count; ++i) {
        const vec2 key(given.keys[2 * i], given.keys[2 * i + 1]);
        if (i > 0 && !(key.x > keys.back().x + 1e-6f))
            refuse(fmt::format("has keys out of order: time {:g} follows {:g}, but times must rise", key.x,
                               keys.back().x));
        if (!(key.y >= -margin && key.y <= 1 + margin))
            refuse(
                fmt::format("has the value {:g}, but values must be from {:g} to {:g}", key.y, 0 - margin, 1 + margin));
        keys.push_back(key);
    }
    if (keys.front() != vec2(0) || keys.back() != vec2(1)) refuse("must start at [0, 0] and end at [1, 1]");
    return keys;
}

} // namespace

MonotoneCurve::MonotoneCurve(const OozeCurve& given, float margin, const char* setting)
    : keys_(checked_keys(given, margin, setting)) {
    const int last = int(keys_.size()) - 1;
    const auto chord = [&](int from) {
        const vec2 change = keys_[clamp(from, 0, last - 1) + 1] - keys_[clamp(from, 0, last - 1)];
        return change.y / change.x;
    };
    for (int i = 0; i <= last; ++i) {
        const float before = chord(i - 1), after = chord(i);
        slopes_.push_back(before * after > 0 ? 2 * before * after / (before + after) : 0);
    }
}

float MonotoneCurve::at(float time) const {
    const auto i =
        size_t(std::ranges::upper_bound(keys_.begin() + 1, keys_.end() - 1, time, {}, &vec2::x) - keys_.begin());
    const vec2 from = keys_[i - 1], change = keys_[i] - from;
    const float t = clamp((time - from.x) / change.x, 0.0f, 1.0f);
    return from.y + change.y * t * t * (3 - 2 * t) +
           change.x * t * (1 - t) * ((1 - t) * slopes_[i - 1] - t * slopes_[i]);
}

Gait::Gait(const OozeCurve& stretch, const OozeCurve& release, float stretch_fraction)
    : stretch_(curve_or_default(stretch, kDefaultStretchKeys), kStretchMargin, "stretch_curve"),
      release_(curve_or_default(release, kDefaultReleaseKeys), 0, "release_curve"),
      stretch_fraction_(stretch_fraction) {}

Gait::GaitSample Gait::at(double phase) const {
    if (phase < stretch_fraction_) return {stretch_.at(float(phase) / stretch_fraction_), 0};
    const float progress = release_.at((float(phase) - stretch_fraction_) / (1 - stretch_fraction_));
    return {1 - progress, progress};
}

} // namespace ooze
