#include "crawl/pilot.h"

#include "core/error.h"

namespace ooze::crawl {
namespace {

constexpr double kRestSeconds = 0.3, kGiveWaySeconds = 0.1;
/// Two that cannot pass, as in a narrow corridor, start to squeeze by each other after this long.
constexpr double kPatienceSeconds = 2;
/// For so long it waits for the tiles to show a change in the level, before it reports that it is blocked.
constexpr double kDoubtSeconds = 0.5;
constexpr double kForesight = 2.5; // strides

Stride straight(dvec3 from, dvec3 to) { return {from, to, distance(from, to)}; }

} // namespace

void Stride::serialize(Archive& archive) {
    archive(from, to, length, is_last, is_hop, width, along);
    const auto stored = archive.pass(path ? std::optional(*path) : std::nullopt);
    if (archive.is_loading() && stored) path = std::make_shared<HostPath>(*stored);
}

void Pilot::serialize(Archive& archive, const Navigation& navigation) {
    if (navigator_) navigator_->serialize(archive, navigation);
    archive(status_, rested_for_, rest_seconds_, stride_seconds_, hindered_seconds_, side_, link_, link_strides_);
    const auto kind = archive.pass(uint8_t(orders_.index()));
    if (archive.is_loading() && kind == 1) orders_ = Goal{};
    if (archive.is_loading() && kind == 2) orders_ = Following{std::make_shared<HostPath>(), {}};
    if (Goal* goal = std::get_if<Goal>(&orders_)) archive(goal->point, goal->within);
    if (Following* following = std::get_if<Following>(&orders_)) archive(*following->path, following->along);
}

Pilot::Pilot(const Build& build, std::optional<Navigator> navigator)
    : build_(build), navigator_(std::move(navigator)) {}

void Pilot::go_to(const Goal& goal) {
    if (!navigator_)
        throw Error(OOZE_BAD_ARGUMENT, "a crawler needs navigates on to go to a target; hand it a path instead",
                    "target");
    if (!std::holds_alternative<Goal>(orders_) || distance(goal.point, rested_for_) > build_.walker.radius) {
        status_ = OOZE_CRAWL_CRAWLING;
        rest_seconds_ = min(rest_seconds_, kGiveWaySeconds);
    }
    orders_ = goal;
}

void Pilot::follow(HostPath path) {
    orders_ = Following{std::make_shared<HostPath>(std::move(path)), {}};
    status_ = OOZE_CRAWL_CRAWLING;
    rest_seconds_ = 0;
    leave_mesh();
}

void Pilot::stop() {
    orders_ = {};
    rest_seconds_ = 0;
    leave_mesh();
}

void Pilot::drop_navigator() {
    leave_mesh();
    navigator_.reset();
}

void Pilot::leave_mesh() {
    if (navigator_) navigator_->leave_mesh();
}

dvec3 Pilot::goal_or(dvec3 otherwise) const {
    const Goal* goal = std::get_if<Goal>(&orders_);
    return goal != nullptr ? goal->point : otherwise;
}

std::nullopt_t Pilot::rest(OozeCrawlStatus status, double seconds) {
    status_ = status;
    rest_seconds_ = seconds;
    if (status != OOZE_CRAWL_CRAWLING) {
        rested_for_ = goal_or(rested_for_);
        hindered_seconds_ = 0;
    }
    return std::nullopt;
}

// One that has stopped does not start again for a trifle.
double Pilot::slack() const {
    return build_.walker.radius * ((build_.is_steered ? 0.3 : 0.03) + (status_ == OOZE_CRAWL_CRAWLING ? 0 : 0.4));
}

std::optional<Stride> Pilot::next_stride(const Footing& here, double seconds, Turn& turn) {
    if ((rest_seconds_ -= OOZE_STEP_SECONDS) > 0) return {};
    stride_seconds_ = seconds;
    if (link_) {
        if (distance(here.point, link_->to) > 2 * slack() && --link_strides_ > 0)
            return through_link(*link_, here, turn);
        link_.reset();
        leave_mesh();
    }
    if (const Goal* goal = std::get_if<Goal>(&orders_)) return toward(*goal, here, turn);
    if (Following* following = std::get_if<Following>(&orders_)) return along(*following, here, turn);
    return rest(OOZE_CRAWL_ARRIVED, kRestSeconds);
}

std::optional<Stride> Pilot::toward(const Goal& goal, const Footing& here, Turn& turn) {
    const double radius = build_.walker.radius;
    const Navigator::Tracking tracking =
        navigator_ ? navigator_->track(here.point, radius * (build_.is_steered ? 1.5 : 0.3), build_.reach, turn.budget)
                   : Navigator::Tracking::kLost;
    if (tracking == Navigator::Tracking::kWaiting) return rest(status_, 0);
    if (tracking == Navigator::Tracking::kLost) return rest(OOZE_CRAWL_BLOCKED, kRestSeconds);
    // The ground has changed under it, as when a door shuts on it.
    if (!build_.is_steered && navigator_->has_settled_anew()) {
        const dvec3 refuge = navigator_->position();
        if (level_length(refuge - here.point) > 0.3 * radius || abs(refuge.y - here.point.y) > build_.walker.climb()) {
            status_ = OOZE_CRAWL_CRAWLING;
            return Stride{here.point, refuge, distance(here.point, refuge), false, here.point.y > refuge.y + radius};
        }
    }
    switch (navigator_->advise(goal, slack(), turn.budget)) {
        case Navigator::Advice::kWait: return rest(status_, 0);
        case Navigator::Advice::kArrived: return rest(OOZE_CRAWL_ARRIVED, kRestSeconds);
        case Navigator::Advice::kBlockedSoFar:
            hindered_seconds_ += kStep;
            if (status_ == OOZE_CRAWL_CRAWLING && hindered_seconds_ < kDoubtSeconds) return rest(status_, 0);
            [[fallthrough]];
        case Navigator::Advice::kBlocked: return rest(OOZE_CRAWL_BLOCKED, kRestSeconds);
        case Navigator::Advice::kGoOn: return round_others(goal, here.point, turn);
        case Navigator::Advice::kTakeLink: break;
    }
    link_ = navigator_->take_link();
    link_strides_ = 40 + int(min(4 * distance(link_->from, link_->to) / build_.reach, 1e8));
    status_ = OOZE_CRAWL_CRAWLING;
    return through_link(*link_, here, turn);
}

std::optional<Stride> Pilot::through_link(const Link& link, const Footing& here, Turn& turn) {
    const double left = distance(here.point, link.to);
    const bool hops = link.width == 0 && !build_.is_steered;
    Stride stride =
        straight(here.point, mix(here.point, link.to, hops ? 1 : 1 / std::ceil(left / build_.reach + 1e-9)));
    stride.is_hop = hops;
    stride.width = link.width;
    const std::optional<Stride> allowed = if_free(stride, turn);
    link_strides_ += int(!allowed);
    return allowed;
}

std::optional<Stride> Pilot::along(Following& following, const Footing& here, Turn& turn) {
    const double radius = build_.walker.radius;
    HostPath& path = *following.path;
    if (!following.along) path.start_from(here);
    double done = following.along.value_or(0);
    if (build_.is_steered) done = path.nearest(here.point, done - 2 * build_.reach, done + build_.reach);
    following.along = done;
    const double left = path.length() - done;
    if (left <= slack()) return rest(OOZE_CRAWL_ARRIVED, kRestSeconds);
    const double length = left <= 1.05 * build_.reach ? left : min(left / 2, build_.reach);
    Stride stride = {here.point, path.at(done + length, radius).point, length, length == left};
    stride.path = following.path;
    stride.along = done;
    std::optional<Stride> allowed = if_free(stride, turn);
    if (allowed) following.along = done + length;
    return allowed;
}

const Claim* Pilot::in_the_way(dvec3 from, dvec3 to, const Turn& turn) const {
    const Claim stride = {from, to, build_.walker.radius}, standing = {from, from, 0};
    const double room = clamp(2 - hindered_seconds_ / kPatienceSeconds, 0.0, 1.0);
    for (const Claim* other : turn.near) {
        const double gap = gap_between(stride, *other);
        // One that is already too near may move off.
        if (gap < room * (stride.radius + other->radius) && gap < 0.999 * gap_between(standing, *other)) return other;
    }
    return nullptr;
}

std::optional<Stride> Pilot::if_free(const Stride& stride, Turn& turn) {
    turn.crowd.find_near(stride.from, min(stride.length, kForesight * build_.reach) + build_.walker.radius, turn.self,
                         turn.near);
    if (in_the_way(stride.from, stride.to, turn) != nullptr) {
        hindered_seconds_ += kGiveWaySeconds;
        return rest(OOZE_CRAWL_CRAWLING, kGiveWaySeconds);
    }
    hindered_seconds_ = max(hindered_seconds_ - stride_seconds_, 0.0);
    return stride;
}

std::optional<Stride> Pilot::round_others(const Goal& goal, dvec3 here, Turn& turn) {
    const dvec3 wish = navigator_->reach_point(build_.reach);
    if (!navigator_->is_mesh_current_at(wish)) return rest(status_, 0);
    const vec3 ahead = flattened(wish - here, {0, 1, 0});
    const double foresight = clamp(navigator_->distance_left() / build_.reach, 1.0, kForesight);
    turn.crowd.find_near(here, foresight * build_.reach + build_.walker.radius, turn.self, turn.near);
    double urgency = 1;
    const auto attempt = [&](double degrees, double strides) -> std::optional<Stride> {
        const dvec3 offset = degrees == 0 ? wish - here : dvec3(turned(ahead, {0, -glm::radians(degrees), 0}));
        if (in_the_way(here, here + offset * strides, turn) != nullptr) return {};
        const std::optional<dvec3> to = degrees == 0 ? wish : navigator_->ground_toward(here + offset);
        if (!to || (degrees != 0 && in_the_way(here, *to, turn) != nullptr)) return {};
        if (degrees != 0 && !navigator_->is_mesh_current_at(*to)) return {};
        side_ = degrees != 0 ? glm::sign(degrees) : turn.near.empty() ? 1 : side_;
        hindered_seconds_ = max(hindered_seconds_ + stride_seconds_ * (abs(degrees) > 60 ? urgency : -0.5), 0.0);
        status_ = OOZE_CRAWL_CRAWLING;
        Stride stride = straight(here, *to);
        stride.is_last = degrees == 0 && navigator_->distance_left() <= 1.05 * build_.reach;
        return stride;
    };
    // A slight turn now, for a clear way ahead; or any room to go forward; or else a step aside.
    for (const double strides : {foresight, 1.0}) {
        for (const double degrees : {0, 20, 40, -20, -40, 60, -60}) {
            if (auto stride = attempt(side_ * degrees, strides)) return stride;
        }
    }
    // Those who come late to a goal gather round it.
    const Claim* other = in_the_way(here, wish, turn);
    if (other != nullptr && other->status != OOZE_CRAWL_CRAWLING &&
        distance(other->goal, goal.point) < build_.walker.radius + other->radius)
        return rest(other->status, kRestSeconds);
    // In the open a jam sorts itself out, given time.
    const dvec3 aside = cross(normalize(ahead + 1e-9f), vec3(0, 2 * build_.walker.radius, 0));
    if (navigator_->ground_toward(here + aside) || navigator_->ground_toward(here - aside)) urgency = 0.15;
    for (const double degrees : {85, 110, -85, -110}) {
        if (auto stride = attempt(side_ * degrees, 1)) return stride;
    }
    hindered_seconds_ += urgency * kGiveWaySeconds;
    return rest(OOZE_CRAWL_CRAWLING, kGiveWaySeconds);
}

} // namespace ooze::crawl
