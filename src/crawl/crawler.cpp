#include "crawl/crawler.h"

#include <glm/gtc/quaternion.hpp>

namespace ooze::crawl {
namespace {

/// The way of a hop, which is level enough where it is high to clear the ledge.
dvec3 on_hop(const Stride& hop, double progress) {
    const bool falls = hop.to.y <= hop.from.y;
    const dvec3 top = falls ? hop.from : hop.to, span = (falls ? hop.to : hop.from) - top;
    const double t = falls ? progress : 1 - progress, arc = level_length(span) + 0.35 * -span.y;
    return top + span * dvec3(t * (2 - t), t * t, t * (2 - t)) + dvec3(0, arc * t * (1 - t), 0);
}

} // namespace

Crawler::Crawler(const OozeCrawlerDef& def, const Build& build, std::optional<Navigator> navigator, dvec3 root)
    : build_(build),
      gait_(def),
      pilot_(build, std::move(navigator)),
      speed_(def.speed),
      footing_{root, {0, 1, 0}},
      front_(direction_or(flattened(load3(def.facing), footing_.up), {0, 0, 1})),
      forward_(front_) {}

bool Crawler::step(const Probe& probe, Turn& turn) {
    const dvec3 root = footing_.point;
    const double stretch = stretch_;
    const auto shape_before = std::tuple(stride_.has_value(), squeeze_, front_);
    advance(&probe, turn);
    const double fit = stride_ && stride_->width > 0 ? min(0.45 * stride_->width / build_.walker.radius, 1.0) : 1;
    squeeze_ += (fit - squeeze_) * min(6 * kStep * speed_ / build_.reach, 1.0);
    distance_ += distance(footing_.point, root);
    if (const int ground = probe.level().moving().empty() ? -1 : find_ground(probe); ground >= 0) {
        const Collider& solid = probe.level().all()[ground];
        if (solid.moves()) ride([&](dvec3 point) { return solid.carried(point, kStep); });
    }
    last_change_ = vec4(footing_.point - root, stretch_ - stretch);
    turn_front();
    report_status();
    return stride_ || last_change_ != vec4(0) || shape_before != std::tuple(false, squeeze_, front_);
}

// A hop is through the air, and a host's path is fixed in the world.
int Crawler::find_ground(const Probe& probe) const {
    if (stride_ && (stride_->is_hop || stride_->path)) return -1;
    const dvec3 step = dvec3(footing_.up) * build_.walker.climb();
    const dvec3 toe = dvec3(footing_.up) * build_.walker.cell();
    // During a stride over a step, the root may be that far above or below the ground.
    const std::optional<Probe::Hit> ground = probe.cast(footing_.point + (stride_ ? step : toe), footing_.point - step);
    return ground ? ground->collider : -1;
}

void Crawler::ride(const std::function<dvec3(dvec3)>& carried) {
    const dvec3 root = std::exchange(footing_.point, carried(footing_.point));
    for (vec3* way : {&front_, &forward_})
        *way = direction_or(flattened(carried(root + dvec3(*way)) - footing_.point, footing_.up), *way);
    if (!stride_) return;
    stride_->from = carried(stride_->from);
    stride_->to = carried(stride_->to);
}

void Crawler::report_status() {
    const OozeCrawlStatus status = stride_ ? OOZE_CRAWL_CRAWLING : pilot_.status();
    if (std::exchange(reported_, status) != status && status != OOZE_CRAWL_CRAWLING)
        deeds_.emplace_back(status == OOZE_CRAWL_ARRIVED ? OOZE_EVENT_ARRIVED : OOZE_EVENT_BLOCKED, footing_.point);
}

void Crawler::serialize(Archive& archive, const Navigation& navigation) {
    pilot_.serialize(archive, navigation);
    archive(gait_, speed_, face_, footing_.point, footing_.up, front_, forward_, lattice_x_, stride_, phase_,
            full_stretch_, stretch_, squeeze_, drape_, distance_, effort_, snagged_, last_change_, reported_);
}

Drive Crawler::steer(const SeenGoo& goo, const Probe& probe, Turn& turn) {
    const dvec3 foot = goo.foot(footing_.up, probe), velocity = goo.velocity;
    distance_ += distance(std::exchange(footing_.point, foot), foot);
    const double radius = build_.walker.radius;
    advance(nullptr, turn);
    turn_front();
    report_status();
    if (!stride_) return {};

    const vec3 left = flattened(stride_->to - foot, footing_.up);
    const SeenGoo::Ramp ramp = goo.ramp(footing_.up, forward_, build_.walker.step_height, probe);
    const vec3 along = normalize(flattened(forward_, ramp.normal));
    const vec3 stretch = along * float(std::log(1 + max(stretch_, -radius) / (2 * radius)));
    const auto rise = float(10 * clamp(ramp.sunk + 0.3 * radius * snagged_, -0.5 * radius, 0.5 * radius));
    if (stride_->is_last) return {limited(left * 6.0f, float(speed_)), stretch, ramp.normal, rise};
    // Its centre moves by half of the stretch and by all of the pull. Goo is heavy, so it surges only half as much.
    const auto center_at = [&](double phase) {
        const Gait::Moment moment = gait_.at(clamp(phase, 0.0, 1.0));
        return moment.progress + moment.stretch * full_stretch_ / (2 * stride_->length);
    };
    const double surge = 0.5 + 0.5 * (center_at(phase_ + 0.05) - center_at(phase_ - 0.05)) / 0.1;
    const vec3 heading = direction_or(left + forward_ * float(build_.reach), forward_);
    const double shortfall = 1 - dot(velocity, dvec3(along)) / max(speed_, 1e-9);
    snagged_ = ramp.normal == vec3(0) ? 0 : clamp(snagged_ + 4 * kStep * clamp(shortfall - 0.3, -0.2, 1.0), 0.0, 1.0);
    effort_ = clamp(effort_ + kStep * clamp(shortfall, -1.0, 1.0) * 0.6, 0.75, 1.5);
    return {heading * float(speed_ * surge * effort_), stretch, ramp.normal, rise};
}

void Crawler::advance(const Probe* probe, Turn& turn) {
    constexpr int kMostStrides = 16;
    double seconds = kStep;
    for (int strides = 0; strides < kMostStrides && (stride_ || start_stride(probe, turn)) && stride_; ++strides) {
        const double fall_seconds = sqrt(2 * stride_->length / kEarthGravity);
        const double rate =
            stride_->is_hop ? 1 / (0.25 + 2 * fall_seconds) : speed_ / max(stride_->length, 0.3 * build_.reach);
        const bool was_pulling = gait_.is_pulling(phase_);
        phase_ += seconds * rate;
        if (!was_pulling && gait_.is_pulling(phase_)) deeds_.emplace_back(OOZE_EVENT_REACHED, stride_->to);
        place_on(*stride_, min(phase_, 1.0));
        if (phase_ < 1) return;
        deeds_.emplace_back(OOZE_EVENT_PULLED, stride_->to);
        seconds = (phase_ - 1) / rate;
        phase_ = 0;
        stride_.reset();
        turn.crowd.claims[turn.self] = claim();
    }
}

bool Crawler::start_stride(const Probe* probe, Turn& turn) {
    if (speed_ == 0) return false;
    stride_ = pilot_.next_stride(footing_, build_.reach / speed_, turn);
    turn.crowd.claims[turn.self] = claim();
    if (!stride_) return false;
    forward_ = direction_or(flattened((stride_->to - stride_->from) / build_.reach, footing_.up), front_);
    double edge = build_.overshoot * min(stride_->length, 1.05 * build_.reach);
    // The body fits at its reach point, but a greater stretch than that must not enter a wall.
    if (probe != nullptr && edge > stride_->length + build_.front && !stride_->path) {
        const dvec3 chest = stride_->to + dvec3(0, build_.walker.climb() + 0.3 * build_.walker.height, 0);
        if (const auto wall = probe->cast(chest, chest + dvec3(forward_) * (edge - stride_->length)))
            edge = stride_->length + max(distance(wall->point, chest), build_.front);
    }
    full_stretch_ = max(edge - build_.front, 0.0);
    return true;
}

void Crawler::place_on(const Stride& stride, double phase) {
    const Gait::Moment moment = gait_.at(phase);
    stretch_ = moment.stretch * full_stretch_;
    dvec3 root = stride.is_hop ? on_hop(stride, moment.progress) : mix(stride.from, stride.to, double(moment.progress));
    drape_ = stride.is_hop ? max(12 * abs(moment.progress - 0.5) - 5, 0.0) : 1;
    if (stride.path) {
        const double along = stride.along + moment.progress * stride.length;
        root = stride.path->at(along, build_.walker.radius).point;
        set_up(stride.path->at(along + stretch_ / 2, 1.7 * build_.walker.radius + 0.7 * stretch_).up);
    } else if (footing_.up != vec3(0, 1, 0)) {
        set_up(phase < 1 ? direction_or(mix(footing_.up, vec3(0, 1, 0), 0.2f), {0, 1, 0}) : vec3(0, 1, 0));
    }
    if (!build_.is_steered) footing_.point = root;
}

void Crawler::set_up(vec3 up) {
    const glm::quat tilt(std::exchange(footing_.up, up), up);
    for (vec3* axis : {&front_, &forward_, &lattice_x_}) *axis = normalize(flattened(tilt * *axis, up));
}

void Crawler::turn_front() {
    const vec3 up = footing_.up;
    const vec3 wanted = !stride_ && face_ ? direction_or(flattened(*face_ - footing_.point, up), front_)
                        : stride_         ? forward_
                                          : front_;
    if (wanted == front_) return;
    const float angle = atan(dot(cross(front_, wanted), up), dot(front_, wanted));
    // Most of any turn is made while it stretches.
    const auto share = float(clamp(stride_ ? 7 * kStep * speed_ / build_.reach : 0, 0.12, 1.0));
    front_ = abs(angle) < 1e-3f ? wanted : normalize(flattened(turned(front_, up * (angle * share)), up));
}

Claim Crawler::claim() const {
    const dvec3 to = stride_ ? footing_.point + dvec3(limited(stride_->to - footing_.point, 1.1f * float(build_.reach)))
                             : footing_.point;
    return {footing_.point, to, build_.walker.radius, pilot_.status(), pilot_.goal_or(footing_.point)};
}

OozeCrawlerState Crawler::state() const {
    OozeCrawlerState state = {.distance = distance_,
                              .stretch = float(stretch_),
                              .phase = float(phase_),
                              .radius = float(build_.walker.radius),
                              .status = stride_ ? OOZE_CRAWL_CRAWLING : pilot_.status()};
    store3(footing_.point, state.root);
    store3(stride_ ? stride_->to : footing_.point, state.reach_point);
    store3(front_, state.front);
    store3(footing_.up, state.up);
    return state;
}

Pose Crawler::pose(const Model& model) const {
    const Walker& walker = build_.walker;
    const dvec3 root = footing_.point, cell = floor(root / Probe::kCell);
    const double longest = 2 * walker.radius + max(build_.overshoot * build_.reach - build_.front, 0.0);
    const double spacing = longest / (kDrapeSide - 5.5);
    const auto first_node = [&](dvec3 axis) {
        const double at = dot(root, axis), middle = at + dot(dvec3(forward_), axis) * stretch_ / 2;
        return (std::floor(middle / spacing) + 1 - 0.5 * kDrapeSide) * spacing - at;
    };
    const bool walks = stride_ && !stride_->is_hop && !stride_->path;
    const bool is_on_path = stride_ && stride_->path;
    return {.model_base = {model.bounds.center().x, model.bounds.low.y, model.bounds.center().z},
            .scale = float(walker.radius / model.girth),
            .up = footing_.up,
            .height = float(walker.height),
            .front = front_,
            .edge = float(build_.front),
            .forward = forward_,
            .stretch = float(stretch_),
            .stride_from = walks ? stride_->from - root : dvec3(0),
            .squeeze = float(squeeze_),
            .stride_to = walks ? stride_->to - root : dvec3(0),
            .drape = float(drape_),
            .lattice_x = lattice_x_,
            .spacing = float(spacing),
            .first_node = {first_node(lattice_x_), first_node(cross(lattice_x_, footing_.up))},
            // In a vent it keeps off the roof, and in a corner the ground is steep on both sides.
            .step_height = float(squeeze_ < 0.95 ? 0.3 * squeeze_ * walker.height : walker.step_height),
            .steepest = float(squeeze_ < 0.95 ? 0
                              : is_on_path    ? 1.5
                                              : std::tan(glm::radians(min(walker.max_slope, 60.0)))),
            .root_cell = cell,
            .radius = float(walker.radius),
            .root_fraction = root / Probe::kCell - cell,
            .cell_size = float(Probe::kCell),
            .mask = walker.mask};
}

} // namespace ooze::crawl
