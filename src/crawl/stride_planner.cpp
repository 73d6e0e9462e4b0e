#include "crawl/stride_planner.h"

#include "core/error.h"

namespace ooze::crawl {
namespace {

constexpr double kRestSeconds = 0.3, kGiveWaySeconds = 0.1;
/// Two crawlers that cannot pass, as in a narrow corridor, start to squeeze by each other after this long.
constexpr double kPatienceSeconds = 2;
/// How long a crawler waits for the tiles to show a change in the level before reporting that it is blocked.
constexpr double kRebuildWaitSeconds = 0.5;
constexpr double kLookaheadStrides = 2.5; // how far ahead a crawler looks for others, in strides

Stride straight(dvec3 from, dvec3 to) { return {from, to, distance(from, to)}; }

} // namespace

void serialize_status(Archive& archive, const char* name, OozeCrawlStatus& status) {
    const int number = archive.pass(name, int(status));
    archive.expect(number >= OOZE_CRAWL_ARRIVED && number <= OOZE_CRAWL_BLOCKED);
    status = OozeCrawlStatus(number);
}

void Stride::serialize(Archive& archive) {
    archive("from", from);
    archive("to", to);
    archive("length", length);
    archive("is_last", is_last);
    archive("is_hop", is_hop);
    archive("width", width);
    archive("path_distance", along);
    const auto stored = archive.pass("path", path ? std::optional(*path) : std::nullopt);
    if (archive.is_loading() && stored) path = std::make_shared<HostPath>(*stored);
}

void StridePlanner::serialize(Archive& archive, dvec3 root) {
    if (navigator_) navigator_->serialize(archive, dimensions_.agent, root);
    serialize_status(archive, "status", status_);
    archive("rest_goal", rested_for_);
    archive("rest_seconds", rest_seconds_);
    archive("stride_seconds", stride_seconds_);
    archive("hindered_seconds", blocked_seconds_);
    archive("side", side_);
    archive("link", link_);
    archive("link_strides", link_strides_);
    if (dimensions_.climbs) archive("climb", climb_);
    if (archive.is_loading() && archive.has("goal")) command_ = NavGoal{};
    if (archive.is_loading() && archive.has("following")) command_ = Following{std::make_shared<HostPath>(), {}};
    if (NavGoal* goal = std::get_if<NavGoal>(&command_)) {
        archive.expect(navigator_ != nullptr);
        archive.object("goal", [&] {
            archive("point", goal->point);
            archive("within", goal->within);
        });
    }
    if (Following* following = std::get_if<Following>(&command_)) {
        archive.object("following", [&] {
            archive("path", *following->path);
            archive("distance", following->along);
        });
    }
}

StridePlanner::StridePlanner(const CrawlerDimensions& dimensions, std::unique_ptr<Navigator> navigator)
    : dimensions_(dimensions), navigator_(std::move(navigator)) {}

void StridePlanner::go_to(const NavGoal& goal) {
    if (!navigator_)
        throw Error(OOZE_BAD_ARGUMENT,
                    "a crawler needs navigates on to go to a target; turn navigates on, or give the crawler a path",
                    "target");
    if (!std::holds_alternative<NavGoal>(command_) || distance(goal.point, rested_for_) > dimensions_.agent.radius) {
        status_ = OOZE_CRAWL_CRAWLING;
        rest_seconds_ = min(rest_seconds_, kGiveWaySeconds);
    }
    command_ = goal;
}

void StridePlanner::follow(HostPath path) {
    command_ = Following{std::make_shared<HostPath>(std::move(path)), {}};
    climb_ = {};
    status_ = OOZE_CRAWL_CRAWLING;
    rest_seconds_ = 0;
    leave_mesh();
}

void StridePlanner::stop() {
    command_ = {};
    climb_ = {};
    rest_seconds_ = 0;
    leave_mesh();
}

void StridePlanner::drop_navigator() {
    leave_mesh();
    navigator_.reset();
}

void StridePlanner::leave_mesh() {
    if (navigator_) navigator_->leave_mesh();
}

dvec3 StridePlanner::goal_or(dvec3 otherwise) const {
    const NavGoal* goal = std::get_if<NavGoal>(&command_);
    return goal != nullptr ? goal->point : otherwise;
}

std::nullopt_t StridePlanner::rest(OozeCrawlStatus status, double seconds) {
    status_ = status;
    rest_seconds_ = seconds;
    if (status != OOZE_CRAWL_CRAWLING) {
        rested_for_ = goal_or(rested_for_);
        blocked_seconds_ = 0;
    }
    return std::nullopt;
}

// The arrival tolerance in metres. It is larger for a crawler that has stopped, so that a tiny gap does not restart the
// crawler.
double StridePlanner::slack() const {
    return dimensions_.agent.radius *
           ((dimensions_.is_steered ? 0.3 : 0.03) + (status_ == OOZE_CRAWL_CRAWLING ? 0 : 0.4));
}

std::optional<Stride> StridePlanner::next_stride(const GroundPoint& here, double seconds, CrawlStepContext& context) {
    if ((rest_seconds_ -= OOZE_STEP_SECONDS) > 0) return {};
    stride_seconds_ = seconds;
    if (link_) {
        if (distance(here.point, link_->to) > 2 * slack() && --link_strides_ > 0)
            return through_link(*link_, here, context);
        link_.reset();
        leave_mesh();
    }
    if (const NavGoal* goal = std::get_if<NavGoal>(&command_))
        return dimensions_.climbs ? climb_toward(*goal, here, context) : toward(*goal, here, context);
    if (Following* following = std::get_if<Following>(&command_)) return along(*following, here, context);
    return rest(OOZE_CRAWL_ARRIVED, kRestSeconds);
}

std::optional<Stride> StridePlanner::toward(const NavGoal& goal, const GroundPoint& here, CrawlStepContext& context) {
    const double radius = dimensions_.agent.radius;
    is_on_route_ = false;
    const Navigator::Tracking tracking =
        navigator_ ? navigator_->track(here.point, radius * (dimensions_.is_steered ? 1.5 : 0.3), dimensions_.reach,
                                       context.budget)
                   : Navigator::Tracking::kLost;
    if (tracking == Navigator::Tracking::kWaiting) return rest(status_, 0);
    if (tracking == Navigator::Tracking::kLost) return rest(OOZE_CRAWL_BLOCKED, kRestSeconds);
    // The ground has changed under the crawler, as when a door shuts on it.
    if (!dimensions_.is_steered && navigator_->take_has_relocated()) {
        const dvec3 safe_point = navigator_->position();
        if (horizontal_length(safe_point - here.point) > 0.3 * radius ||
            abs(safe_point.y - here.point.y) > dimensions_.agent.climb()) {
            status_ = OOZE_CRAWL_CRAWLING;
            return Stride{here.point, safe_point, distance(here.point, safe_point), false,
                          here.point.y > safe_point.y + radius};
        }
    }
    switch (navigator_->advise(goal, slack(), context.budget)) {
        case Navigator::Advice::kWait: return rest(status_, 0);
        case Navigator::Advice::kArrived: return rest(OOZE_CRAWL_ARRIVED, kRestSeconds);
        case Navigator::Advice::kBlockedSoFar:
            blocked_seconds_ += kStep;
            if (status_ == OOZE_CRAWL_CRAWLING && blocked_seconds_ < kRebuildWaitSeconds) return rest(status_, 0);
            [[fallthrough]];
        case Navigator::Advice::kBlocked: return rest(OOZE_CRAWL_BLOCKED, kRestSeconds);
        case Navigator::Advice::kContinue: is_on_route_ = true; return avoid_others(goal, here.point, context);
        case Navigator::Advice::kTakeLink: break;
    }
    link_ = navigator_->take_link();
    link_strides_ = 40 + int(min(4 * distance(link_->from, link_->to) / dimensions_.reach, 1e8));
    status_ = OOZE_CRAWL_CRAWLING;
    return through_link(*link_, here, context);
}

std::optional<Stride> StridePlanner::through_link(const NavLink& link, const GroundPoint& here,
                                                  CrawlStepContext& context) {
    const double left = distance(here.point, link.to);
    const bool hops = link.width == 0 && !dimensions_.is_steered;
    Stride stride =
        straight(here.point, mix(here.point, link.to, hops ? 1 : 1 / std::ceil(left / dimensions_.reach + 1e-9)));
    stride.is_hop = hops;
    stride.width = link.width;
    const std::optional<Stride> allowed = if_unblocked(stride, context);
    link_strides_ += int(!allowed);
    return allowed;
}

std::optional<Stride> StridePlanner::along(Following& following, const GroundPoint& here, CrawlStepContext& context) {
    const double radius = dimensions_.agent.radius;
    HostPath& path = *following.path;
    if (!following.along) path.start_from(here);
    double done = following.along.value_or(0);
    if (dimensions_.is_steered) done = path.nearest(here.point, done - 2 * dimensions_.reach, done + dimensions_.reach);
    following.along = done;
    const double left = path.length() - done;
    if (left <= slack()) return rest(OOZE_CRAWL_ARRIVED, kRestSeconds);
    const double length = left <= 1.05 * dimensions_.reach ? left : min(left / 2, dimensions_.reach);
    Stride stride = {here.point, path.at(done + length, radius).point, length, length == left};
    stride.path = following.path;
    stride.along = done;
    std::optional<Stride> allowed = if_unblocked(stride, context);
    if (allowed) following.along = done + length;
    return allowed;
}

const StrideReservation* StridePlanner::find_blocker(dvec3 from, dvec3 to, const CrawlStepContext& context) const {
    const StrideReservation stride = {from, to, dimensions_.agent.radius}, standing = {from, from, 0};
    const double room = clamp(2 - blocked_seconds_ / kPatienceSeconds, 0.0, 1.0);
    for (const StrideReservation* other : context.near) {
        const double gap = gap_between(stride, *other);
        // A crawler that is already too near may move away.
        if (gap < room * (stride.radius + other->radius) && gap < 0.999 * gap_between(standing, *other)) return other;
    }
    return nullptr;
}

std::optional<Stride> StridePlanner::if_unblocked(const Stride& stride, CrawlStepContext& context) {
    context.grid.find_near(stride.from,
                           min(stride.length, kLookaheadStrides * dimensions_.reach) + dimensions_.agent.radius,
                           context.self, context.near);
    if (find_blocker(stride.from, stride.to, context) != nullptr) {
        blocked_seconds_ += kGiveWaySeconds;
        return rest(OOZE_CRAWL_CRAWLING, kGiveWaySeconds);
    }
    blocked_seconds_ = max(blocked_seconds_ - stride_seconds_, 0.0);
    return stride;
}

std::optional<Stride> StridePlanner::avoid_others(const NavGoal& goal, dvec3 here, CrawlStepContext& context) {
    const dvec3 preferred = navigator_->reach_point(dimensions_.reach);
    if (!navigator_->is_mesh_current_at(preferred)) return rest(status_, 0);
    const vec3 ahead = project_on_plane(preferred - here, {0, 1, 0});
    const double lookahead = clamp(navigator_->distance_left() / dimensions_.reach, 1.0, kLookaheadStrides);
    context.grid.find_near(here, lookahead * dimensions_.reach + dimensions_.agent.radius, context.self, context.near);
    double urgency = 1;
    const auto attempt = [&](double degrees, double strides) -> std::optional<Stride> {
        const dvec3 offset = degrees == 0 ? preferred - here : dvec3(rotate_by(ahead, {0, -glm::radians(degrees), 0}));
        if (find_blocker(here, here + offset * strides, context) != nullptr) return {};
        const std::optional<dvec3> to = degrees == 0 ? preferred : navigator_->ground_toward(here + offset);
        if (!to || (degrees != 0 && find_blocker(here, *to, context) != nullptr)) return {};
        if (degrees != 0 && !navigator_->is_mesh_current_at(*to)) return {};
        side_ = degrees != 0 ? glm::sign(degrees) : context.near.empty() ? 1 : side_;
        blocked_seconds_ = max(blocked_seconds_ + stride_seconds_ * (abs(degrees) > 60 ? urgency : -0.5), 0.0);
        status_ = OOZE_CRAWL_CRAWLING;
        Stride stride = straight(here, *to);
        stride.is_last = degrees == 0 && navigator_->distance_left() <= 1.05 * dimensions_.reach;
        return stride;
    };
    // In order of preference: a slight turn that clears the way ahead, any room to go forward, or a step aside.
    for (const double strides : {lookahead, 1.0}) {
        for (const double degrees : {0, 20, 40, -20, -40, 60, -60}) {
            if (auto stride = attempt(side_ * degrees, strides)) return stride;
        }
    }
    // Crawlers that come late to a shared goal gather around the earlier ones.
    const StrideReservation* other = find_blocker(here, preferred, context);
    if (other != nullptr && other->status != OOZE_CRAWL_CRAWLING &&
        distance(other->goal, goal.point) < dimensions_.agent.radius + other->radius)
        return rest(other->status, kRestSeconds);
    // In open ground a jam clears by itself, so the crawler is slower to squeeze past.
    const dvec3 aside = cross(normalize(ahead + 1e-9f), vec3(0, 2 * dimensions_.agent.radius, 0));
    if (navigator_->ground_toward(here + aside) || navigator_->ground_toward(here - aside)) urgency = 0.15;
    for (const double degrees : {85, 110, -85, -110}) {
        if (auto stride = attempt(side_ * degrees, 1)) return stride;
    }
    blocked_seconds_ += urgency * kGiveWaySeconds;
    return rest(OOZE_CRAWL_CRAWLING, kGiveWaySeconds);
}

} // namespace ooze::crawl
