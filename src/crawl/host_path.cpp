#include "crawl/host_path.h"

#include <algorithm>

namespace ooze::crawl {

HostPath::HostPath(std::span<const dvec3> points, std::span<const vec3> normals) {
    knots_.push_back({points[0], normals.empty() ? vec3(0, 1, 0) : normals[0], 0});
    for (size_t i = 1; i < points.size(); ++i) {
        const dvec3 leg = points[i] - knots_.back().point;
        if (glm::length(leg) < 1e-9) continue;
        // A point in a corner may carry either surface's normal, or their mean. The component along the leg belongs to
        // the other surface, and is removed.
        const vec3 up = normals.empty()
                            ? vec3(0, 1, 0)
                            : normalize_or(project_on_plane(normals[i - 1] + normals[i], normalize(leg)), normals[i]);
        knots_.push_back({points[i], up, knots_.back().distance + glm::length(leg)});
    }
}

void HostPath::start_from(const GroundPoint& start) {
    if (knots_.size() > 1) {
        const dvec3 leg = knots_[1].point - knots_[0].point;
        knots_[0].point += leg * clamp(dot(start.point - knots_[0].point, leg) / dot(leg, leg), 0.0, 1.0);
    }
    knots_.insert(knots_.begin(), {start.point, start.up, 0});
    for (size_t i = 1; i < knots_.size(); ++i)
        knots_[i].distance = knots_[i - 1].distance + distance(knots_[i].point, knots_[i - 1].point);
}

GroundPoint HostPath::mean_over(double first, double last) const {
    GroundPoint sum = {dvec3(0), vec3(0)};
    double weights = 0;
    auto to = std::ranges::upper_bound(knots_.begin() + 1, knots_.end() - 1, first, {}, &Knot::distance);
    for (bool has_more = true; has_more && to != knots_.end(); has_more = to++->distance < last) {
        const Knot& from = to[-1];
        const double low = max(first, from.distance), high = min(last, to->distance), weight = max(high - low, 1e-12);
        const double fraction = ((low + high) / 2 - from.distance) / max(to->distance - from.distance, 1e-12);
        sum.point += weight * mix(from.point, to->point, clamp(fraction, 0.0, 1.0));
        sum.up += float(weight) * to->up;
        weights += weight;
    }
    return {sum.point / weights, normalize_or(sum.up / float(weights), to[-1].up)};
}

double HostPath::nearest(dvec3 point, double first, double last) const {
    constexpr int kSamples = 48;
    std::pair<double, double> best = {std::numeric_limits<double>::infinity(), 0};
    for (int i = 0; i <= kSamples; ++i) {
        const double along = clamp(mix(first, last, double(i) / kSamples), 0.0, length());
        best = std::min(best, {distance(mean_over(along, along).point, point), along});
    }
    return best.second;
}

GroundPoint HostPath::at(double distance, double rounding) const {
    const double half = clamp(min(distance, length() - distance), 0.0, rounding);
    return {mean_over(distance - half / 2, distance + half / 2).point, mean_over(distance - half, distance + half).up};
}

} // namespace ooze::crawl
