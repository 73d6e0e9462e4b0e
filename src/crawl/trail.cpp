#include "crawl/trail.h"

namespace ooze::crawl {
namespace {

#include "crawl/trail_mark.glsl"

constexpr double kKnotsInWidth = 4;

Box<double> bounds_of(const StoredTrailMark& mark) { return Box<double>{mark.start, mark.start}.grown(mark.radius()); }

bool is_straight(const TrailMark& mark) { return distance(2.0f * mark.control, mark.end) < 1e-4f * mark.span; }

/// Extends `mark` by `next`, if the two form one straight line laid at a steady speed.
bool absorb(StoredTrailMark& mark, const StoredTrailMark& next) {
    constexpr double kLongestSeconds = 1.5;
    TrailMark& shape = mark.shape;
    const vec3 end = shape.end + next.shape.end;
    const bool is_in_line =
        length(cross(next.shape.control, normalize(end))) + length(cross(next.shape.end, normalize(end))) <
        2e-3f * shape.half_width;
    if (!next.joined || !is_straight(shape) || !is_in_line || dot(shape.end, next.shape.end) <= 0 ||
        length(end) > 4 * shape.half_width || next.last_time - mark.first_time > kLongestSeconds ||
        distance(shape.first_up, next.shape.last_up) > 1e-3f || abs(shape.depth / next.shape.depth - 1) > 0.05f)
        return false;
    shape.end = end;
    shape.control = end / 2.0f;
    shape.span += next.shape.span;
    mark.last_time = next.last_time;
    return true;
}

} // namespace

TrailMark StoredTrailMark::seen_from(dvec3 origin, double now) const {
    TrailMark mark = shape;
    mark.start = start - origin;
    mark.first_age = float(now - first_time);
    mark.last_age = float(now - last_time);
    return mark;
}

StoredTrailMark Trail::mark_to(const Tip& tip, const Knot& end, double rise) const {
    const auto half_width = float(settings_.width / 2);
    TrailMark shape = {.half_width = half_width,
                       .control = tip.knot.point - tip.end.point,
                       // Deep enough for rough ground and for the steps crossed, without reaching other floors.
                       .depth = 0.4f * half_width + float(max(rise, tip.rise)),
                       .end = end.point - tip.end.point,
                       .first_up = tip.end.up,
                       .last_up = end.up};
    if (length(cross(shape.control, shape.end)) < 1e-3f * half_width * length(shape.end) &&
        dot(shape.control, shape.end - shape.control) >= 0)
        shape.control = shape.end / 2.0f;
    shape.span = distance_on(shape, 1);
    return {shape, tip.end.point, length_, tip.end.time, end.time, tip.joined};
}

std::optional<StoredTrailMark> Trail::head() const {
    if (!tip_) return {};
    const StoredTrailMark mark = mark_to(*tip_, tip_->maker, 0);
    return mark.shape.span > 1e-4 * settings_.width ? std::optional(mark) : std::nullopt;
}

void Trail::lay(const StoredTrailMark& mark) {
    length_ += mark.shape.span;
    if (marks_.empty() || !absorb(marks_.back(), mark)) marks_.push_back(mark);
    laid_bounds_.include(bounds_of(marks_.back()));
    if (marks_.size() > settings_.max_marks) drop_oldest();
}

void Trail::drop_oldest() {
    marks_.pop_front();
    if (++dropped_count_ > marks_.size() / 4) recompute_bounds();
}

void Trail::recompute_bounds() {
    laid_bounds_ = {};
    dropped_count_ = 0;
    for (const StoredTrailMark& mark : marks_) laid_bounds_.include(bounds_of(mark));
}

Box<double> Trail::bounds() const {
    Box<double> all = laid_bounds_;
    if (!tip_) return all;
    // An upper bound on the growing mark's radius.
    const double radius = distance(tip_->end.point, tip_->knot.point) + distance(tip_->knot.point, tip_->maker.point) +
                          settings_.width + tip_->rise;
    all.include(Box<double>{tip_->end.point, tip_->end.point}.grown(radius));
    return all;
}

void Trail::extend(const GroundPoint& maker, double margin, const LevelProbe& probe, double now) {
    constexpr double kTeleportWidths = 4; // widths in one step, beyond which the maker counts as teleported
    if (tip_ && distance(maker.point, tip_->maker.point) > kTeleportWidths * settings_.width + margin) lift();
    if (tip_) {
        const vec3 moved = project_on_plane(maker.point - tip_->knot.point, tip_->makers_up);
        tip_->maker = {tip_->knot.point + dvec3(project_on_plane(moved, tip_->knot.up)), tip_->knot.up, now};
        if (length(moved) < settings_.width / kKnotsInWidth) return;
    }
    const dvec3 lift = dvec3(maker.up) * margin;
    const std::optional<LevelProbe::Hit> ground = probe.cast(maker.point + lift, maker.point - lift);
    if (!ground) return;
    const Knot knot = {ground->point, dot(ground->normal, maker.up) > 0.5f ? ground->normal : maker.up, now};
    if (!tip_) {
        tip_ = {knot, knot, knot, maker.up};
        return;
    }
    const Knot& last = tip_->knot;
    const Knot middle = {(last.point + knot.point) / 2.0, normalize_or(last.up + knot.up, knot.up),
                         (last.time + now) / 2};
    const double rise = abs(dot(knot.point - last.point, dvec3(middle.up)));
    lay(mark_to(*tip_, middle, rise));
    tip_ = {middle, knot, knot, maker.up, rise, true};
}

void Trail::lift() {
    if (const std::optional<StoredTrailMark> last = head()) lay(*last);
    tip_.reset();
}

void Trail::dry(double now) {
    while (settings_.seconds > 0 && !marks_.empty() && now - marks_.front().last_time >= settings_.seconds)
        drop_oldest();
}

void Trail::append_rungs(double now, Vector<OozeTrailRung>& rungs) const {
    for_each_mark([&](const StoredTrailMark& laid) {
        const TrailMark& mark = laid.shape;
        const int pieces = is_straight(mark) ? 1 : 4;
        for (int i = laid.joined && !rungs.empty() ? 1 : 0; i <= pieces; ++i) {
            const float t = float(i) / float(pieces);
            const dvec3 middle = laid.start + dvec3(point_on(mark, t)), right = right_on(mark, t) * mark.half_width;
            const auto age = float(now - mix(laid.first_time, laid.last_time, t));
            OozeTrailRung& rung =
                rungs.emplace_back(OozeTrailRung{.distance = laid.distance + distance_on(mark, t),
                                                 .freshness = freshness_of(age, float(settings_.seconds)),
                                                 .joined = int(i > 0)});
            store3(middle - right, rung.left);
            store3(middle + right, rung.right);
        }
    });
}

std::optional<OozeTrailHit> Trail::find(dvec3 point, double now) const {
    std::optional<OozeTrailHit> best;
    float min_away = 1;
    for_each_mark([&](const StoredTrailMark& laid) {
        if (distance(point, laid.start) > laid.radius()) return;
        const MarkCoordinates coordinates = mark_coordinates(laid.shape, point - laid.start);
        const double along = laid.distance + distance_on(laid.shape, coordinates.t);
        const auto age = float(now - mix(laid.first_time, laid.last_time, coordinates.t));
        const float freshness = freshness_of(age, float(settings_.seconds));
        // Within one pass of the trail the nearest point wins. Between two passes the later one wins.
        const bool is_later_passing = !best || along - best->distance > settings_.width;
        if (abs(coordinates.height) > 1 || freshness == 0 || coordinates.away > (is_later_passing ? 1 : min_away))
            return;
        min_away = coordinates.away;
        best = {.distance = along, .age = age, .freshness = freshness};
        store3(normalize_or(rate_on(laid.shape, coordinates.t) / laid.shape.half_width, vec3(0)), best->direction);
    });
    return best;
}

} // namespace ooze::crawl
