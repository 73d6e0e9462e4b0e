// The members of StridePlanner for crawlers that climb. Such a crawler walks by its navigation mesh, which is quick
// over long distances, and searches the surfaces where that mesh falls short.
#include "crawl/stride_planner.h"

namespace ooze::crawl {
namespace {

// Points that a search may expand: for a short cut, and when there is no other way.
constexpr int kShortCutExpansions = 1500, kMaxExpansions = 12'000;

} // namespace

void StridePlanner::Climb::serialize(Archive& archive) {
    archive("search", search);
    archive("goal", goal);
    archive("is_short_cut", is_short_cut);
    archive("failed_at", failed_at);
    archive("failed_for", failed_for);
    const auto stored = archive.pass("path", way.path ? std::optional(*way.path) : std::nullopt);
    if (archive.is_loading() && stored) way.path = std::make_shared<HostPath>(*stored);
    archive("distance", way.along);
}

bool StridePlanner::start_search(const NavGoal& goal, const GroundPoint& here, bool is_short_cut,
                                 const LevelProbe& probe) {
    const double radius = dimensions_.agent.radius;
    // A search that has failed is not tried again until the crawler or its goal has moved.
    if (climb_.failed_at && distance(*climb_.failed_at, here.point) < (is_short_cut ? 15 : 3) * radius &&
        distance(climb_.failed_for, goal.point) < (is_short_cut ? 15 : 3) * radius &&
        (is_short_cut || !climb_.is_short_cut))
        return false;
    climb_ = {SurfaceSearch(here, goal, radius, is_short_cut ? kShortCutExpansions : kMaxExpansions, probe),
              {},
              goal.point,
              is_short_cut};
    return true;
}

std::optional<Stride> StridePlanner::climb_toward(NavGoal goal, const GroundPoint& here, CrawlStepContext& context) {
    const LevelProbe& probe = *context.probe;
    const double radius = dimensions_.agent.radius;
    // The goal is the surface nearest to the target, or else the ground under it.
    const auto surface = probe.nearest(goal.point + dvec3(0, 0.01 * radius, 0), 3 * radius);
    if (const auto hit = surface ? surface : probe.cast(goal.point, goal.point - dvec3(0, 100 * radius, 0)))
        goal.point = hit->point + dvec3(hit->normal) * (0.02 * radius);
    const double gap = distance(here.point, goal.point);
    if (distance(goal.point, climb_.goal) > max(2 * radius, 0.3 * gap)) {
        climb_.search.reset();
        climb_.way = {};
    }
    const bool has_arrived = gap <= goal.within + slack() + 0.05 * radius;
    if (climb_.search && !continue_search(goal, here, context)) return rest(status_, 0);
    if (climb_.way.path) {
        const OozeCrawlStatus before = status_;
        const std::optional<Stride> stride = has_arrived ? std::nullopt : along(climb_.way, here, context);
        // The level may have changed since the search.
        const dvec3 lift = dvec3(here.up) * (0.6 * radius);
        const bool is_cut =
            stride && (!probe.touches(stride->to, 1.2 * radius) ||
                       (dot(stride->path->at(stride->along + stride->length, radius).up, here.up) > 0.99f &&
                        probe.cast(here.point + lift, stride->to + lift)));
        if (stride && !is_cut) status_ = OOZE_CRAWL_CRAWLING;
        if (!has_arrived && !is_cut && status_ == OOZE_CRAWL_CRAWLING) return stride;
        climb_.way = {};
        leave_mesh();
        if (!has_arrived) return rest(before, is_cut ? 0.3 : 0);
    }
    if (has_arrived) return rest(OOZE_CRAWL_ARRIVED, 0.3);

    const OozeCrawlStatus before = status_;
    if (here.up.y > 0.7f) {
        const std::optional<Stride> stride = toward(goal, here, context);
        if (link_ || (!stride && rest_seconds_ <= 0) || (!stride && status_ == OOZE_CRAWL_CRAWLING)) return stride;
        if (stride && (!is_on_route_ || navigator_->distance_left() < 2 * gap + 3 * dimensions_.reach)) return stride;
        if (stride) return start_search(goal, here, true, probe) ? rest(before, 0) : stride;
        if (status_ == OOZE_CRAWL_ARRIVED && gap <= goal.within + slack() + 0.5 * radius) return {};
    }
    return start_search(goal, here, false, probe) ? rest(before, 0) : rest(OOZE_CRAWL_BLOCKED, 0.3);
}

bool StridePlanner::continue_search(const NavGoal& goal, const GroundPoint& here, CrawlStepContext& context) {
    const SurfaceSearch::Status status = climb_.search->advance(*context.probe, context.budget);
    if (status == SurfaceSearch::Status::kSearching) return false;
    const bool has_failed = status == SurfaceSearch::Status::kFailed;
    // A far goal is better left to the navigation mesh.
    const bool is_far = distance(here.point, goal.point) > 30 * dimensions_.agent.radius;
    if (!has_failed || !climb_.is_short_cut)
        climb_.way = {std::make_shared<HostPath>(climb_.search->path(*context.probe, is_far)), {}};
    if (has_failed) {
        climb_.failed_at = climb_.way.path ? climb_.way.path->at(climb_.way.path->length(), 0).point : here.point;
        climb_.failed_for = goal.point;
    }
    climb_.search.reset();
    return true;
}

} // namespace ooze::crawl
