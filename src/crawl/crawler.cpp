#include "crawl/crawler.h"

#include <glm/gtc/quaternion.hpp>

namespace ooze::crawl {
namespace {

/// A point on a hop's arc. The arc is flat enough near its high end to clear the ledge.
dvec3 on_hop(const Stride& hop, double progress) {
    const bool falls = hop.to.y <= hop.from.y;
    const dvec3 top = falls ? hop.from : hop.to, span = (falls ? hop.to : hop.from) - top;
    const double t = falls ? progress : 1 - progress, arc = horizontal_length(span) + 0.35 * -span.y;
    return top + span * dvec3(t * (2 - t), t * t, t * (2 - t)) + dvec3(0, arc * t * (1 - t), 0);
}

} // namespace

Crawler::Crawler(const OozeCrawlerDef& def, const CrawlerDimensions& dimensions, std::unique_ptr<Navigator> navigator,
                 dvec3 root)
    : dimensions_(dimensions),
      gait_(def.stretch_curve, def.release_curve, def.stretch_share),
      stride_planner_(dimensions, std::move(navigator)),
      speed_(def.speed),
      footing_{root, {0, 1, 0}},
      front_(normalize_or(project_on_plane(load3(def.facing), footing_.up), {0, 0, 1})),
      forward_(front_) {}

bool Crawler::step(const LevelProbe& probe, CrawlStepContext& context) {
    const dvec3 root = footing_.point;
    const double stretch = stretch_;
    const auto shape_before = std::tuple(stride_.has_value(), squeeze_, front_);
    advance(&probe, context);
    const double fit = stride_ && stride_->width > 0 ? min(0.45 * stride_->width / dimensions_.agent.radius, 1.0) : 1;
    squeeze_ += (fit - squeeze_) * min(6 * kStep * speed_ / dimensions_.reach, 1.0);
    distance_ += distance(footing_.point, root);
    slide(probe, context);
    if (const int ground = probe.level().moving().empty() ? -1 : find_ground(probe); ground >= 0) {
        const Collider& collider = probe.level().all()[ground];
        if (collider.moves())
            move_with_ground([&](dvec3 point) { return collider.attached_point_after(point, kStep); });
    }
    last_change_ = vec4(footing_.point - root, stretch_ - stretch);
    turn_front();
    report_status();
    return stride_ || last_change_ != vec4(0) || shape_before != std::tuple(false, squeeze_, front_);
}

// A crawler has no ground during a hop, which is through the air, or on a host's path, which is fixed in the world.
int Crawler::find_ground(const LevelProbe& probe) const {
    if (stride_ && (stride_->is_hop || stride_->path)) return -1;
    const dvec3 step = dvec3(footing_.up) * dimensions_.agent.climb();
    const dvec3 toe = dvec3(footing_.up) * dimensions_.agent.cell();
    // During a stride over a step, the root may be a step's height above or below the ground.
    const std::optional<LevelProbe::Hit> ground =
        probe.cast(footing_.point + (stride_ ? step : toe), footing_.point - step);
    return ground ? ground->collider : -1;
}

void Crawler::move_with_ground(const std::function<dvec3(dvec3)>& new_position_of) {
    const dvec3 root = std::exchange(footing_.point, new_position_of(footing_.point));
    for (vec3* direction : {&front_, &forward_})
        *direction = normalize_or(
            project_on_plane(new_position_of(root + dvec3(*direction)) - footing_.point, footing_.up), *direction);
    if (!stride_) return;
    stride_->from = new_position_of(stride_->from);
    stride_->to = new_position_of(stride_->to);
}

void Crawler::report_status() {
    const OozeCrawlStatus status = stride_ ? OOZE_CRAWL_CRAWLING : stride_planner_.status();
    if (std::exchange(reported_, status) != status && status != OOZE_CRAWL_CRAWLING)
        pending_events_.emplace_back(status == OOZE_CRAWL_ARRIVED ? OOZE_EVENT_ARRIVED : OOZE_EVENT_BLOCKED,
                                     footing_.point);
}

void Crawler::serialize(Archive& archive) {
    archive("gait", gait_);
    archive("speed", speed_);
    archive("face", face_);
    archive("root", footing_.point);
    archive("up", footing_.up);
    archive("front", front_);
    archive("forward", forward_);
    archive("lattice_x", lattice_x_);
    archive("stride", stride_);
    archive("phase", phase_);
    archive("full_stretch", full_stretch_);
    archive("stretch", stretch_);
    archive("squeeze", squeeze_);
    archive("drape", drape_);
    archive("distance", distance_);
    archive("effort", effort_);
    archive("snagged", snagged_);
    archive("last_change", last_change_);
    archive("slide_velocity", slide_velocity_);
    serialize_status(archive, "reported_status", reported_);
    archive.expect(std::isfinite(length(footing_.point)));
    archive.object("pilot", [&] { stride_planner_.serialize(archive, footing_.point); });
}

GooSteering Crawler::steer(const ObservedGoo& goo, const LevelProbe& probe, CrawlStepContext& context) {
    const dvec3 foot = goo.foot(footing_.up, probe), velocity = goo.velocity;
    distance_ += distance(std::exchange(footing_.point, foot), foot);
    const double radius = dimensions_.agent.radius;
    advance(nullptr, context);
    turn_front();
    report_status();
    if (!stride_) return {};

    const vec3 left = project_on_plane(stride_->to - foot, footing_.up);
    const ObservedGoo::Ramp ramp = goo.ramp(footing_.up, forward_, dimensions_.agent.step_height, probe);
    const vec3 along = normalize(project_on_plane(forward_, ramp.normal));
    const vec3 stretch = along * float(std::log(1 + max(stretch_, -radius) / (2 * radius)));
    const auto rise = float(10 * clamp(ramp.sunk + 0.3 * radius * snagged_, -0.5 * radius, 0.5 * radius));
    if (stride_->is_last) return {limit_length(left * 6.0f, float(speed_)), stretch, ramp.normal, rise};
    // The goo's centre moves by half of the stretch and by all of the pull. Goo is heavy, so the surge in speed is
    // halved.
    const auto center_at = [&](double phase) {
        const Gait::GaitSample sample = gait_.at(clamp(phase, 0.0, 1.0));
        return sample.progress + sample.stretch * full_stretch_ / (2 * stride_->length);
    };
    const double surge = 0.5 + 0.5 * (center_at(phase_ + 0.05) - center_at(phase_ - 0.05)) / 0.1;
    const vec3 heading = normalize_or(left + forward_ * float(dimensions_.reach), forward_);
    const double shortfall = 1 - dot(velocity, dvec3(along)) / max(speed_, 1e-9);
    snagged_ = ramp.normal == vec3(0) ? 0 : clamp(snagged_ + 4 * kStep * clamp(shortfall - 0.3, -0.2, 1.0), 0.0, 1.0);
    effort_ = clamp(effort_ + kStep * clamp(shortfall, -1.0, 1.0) * 0.6, 0.75, 1.5);
    return {heading * float(speed_ * surge * effort_), stretch, ramp.normal, rise};
}

void Crawler::advance(const LevelProbe* probe, CrawlStepContext& context) {
    constexpr int kMaxStrides = 16;
    double seconds = kStep;
    for (int strides = 0; strides < kMaxStrides && (stride_ || start_stride(probe, context)) && stride_; ++strides) {
        const double fall_seconds = sqrt(2 * stride_->length / kEarthGravity);
        const double rate =
            stride_->is_hop ? 1 / (0.25 + 2 * fall_seconds) : speed_ / max(stride_->length, 0.3 * dimensions_.reach);
        const bool was_pulling = gait_.is_pulling(phase_);
        phase_ += seconds * rate;
        if (!was_pulling && gait_.is_pulling(phase_)) pending_events_.emplace_back(OOZE_EVENT_REACHED, stride_->to);
        move_along(*stride_, min(phase_, 1.0));
        if (phase_ < 1) return;
        pending_events_.emplace_back(OOZE_EVENT_PULLED, stride_->to);
        seconds = (phase_ - 1) / rate;
        phase_ = 0;
        stride_.reset();
        context.grid.reservations[context.self] = reservation();
    }
}

bool Crawler::start_stride(const LevelProbe* probe, CrawlStepContext& context) {
    if (speed_ == 0) return false;
    stride_ = stride_planner_.next_stride(footing_, dimensions_.reach / speed_, context);
    context.grid.reservations[context.self] = reservation();
    if (!stride_) return false;
    forward_ = normalize_or(project_on_plane((stride_->to - stride_->from) / dimensions_.reach, footing_.up), front_);
    double edge = dimensions_.overshoot * min(stride_->length, 1.05 * dimensions_.reach);
    // The body fits at its reach point, but a stretch beyond the reach point must not enter a wall.
    if (probe != nullptr && edge > stride_->length + dimensions_.front && !stride_->path) {
        const dvec3 chest = stride_->to + dvec3(0, dimensions_.agent.climb() + 0.3 * dimensions_.agent.height, 0);
        if (const auto wall = probe->cast(chest, chest + dvec3(forward_) * (edge - stride_->length)))
            edge = stride_->length + max(distance(wall->point, chest), dimensions_.front);
    }
    full_stretch_ = max(edge - dimensions_.front, 0.0);
    return true;
}

void Crawler::move_along(const Stride& stride, double phase) {
    const Gait::GaitSample sample = gait_.at(phase);
    stretch_ = sample.stretch * full_stretch_;
    dvec3 root = stride.is_hop ? on_hop(stride, sample.progress) : mix(stride.from, stride.to, double(sample.progress));
    drape_ = stride.is_hop ? max(12 * abs(sample.progress - 0.5) - 5, 0.0) : 1;
    if (stride.path) {
        const double along = stride.along + sample.progress * stride.length;
        root = stride.path->at(along, dimensions_.agent.radius).point;
        set_up_direction(stride.path->at(along + stretch_ / 2, 1.7 * dimensions_.agent.radius + 0.7 * stretch_).up);
    } else if (footing_.up != vec3(0, 1, 0)) {
        set_up_direction(phase < 1 ? normalize_or(mix(footing_.up, vec3(0, 1, 0), 0.2f), {0, 1, 0}) : vec3(0, 1, 0));
    }
    if (!dimensions_.is_steered) footing_.point = root;
}

void Crawler::set_up_direction(vec3 up) {
    const glm::quat tilt(std::exchange(footing_.up, up), up);
    for (vec3* axis : {&front_, &forward_, &lattice_x_}) *axis = normalize(project_on_plane(tilt * *axis, up));
}

void Crawler::turn_front() {
    const vec3 up = footing_.up;
    const vec3 wanted = !stride_ && face_ ? normalize_or(project_on_plane(*face_ - footing_.point, up), front_)
                        : stride_         ? forward_
                                          : front_;
    if (wanted == front_) return;
    const float angle = atan(dot(cross(front_, wanted), up), dot(front_, wanted));
    // The crawler completes most of a turn during the stretch phase.
    const auto fraction = float(clamp(stride_ ? 7 * kStep * speed_ / dimensions_.reach : 0, 0.12, 1.0));
    front_ = abs(angle) < 1e-3f ? wanted : normalize(project_on_plane(rotate_by(front_, up * (angle * fraction)), up));
}

StrideReservation Crawler::reservation() const {
    const dvec3 to =
        stride_ ? footing_.point + dvec3(limit_length(stride_->to - footing_.point, 1.1f * float(dimensions_.reach)))
                : footing_.point;
    return {footing_.point, to, dimensions_.agent.radius, stride_planner_.status(),
            stride_planner_.goal_or(footing_.point)};
}

OozeCrawlerState Crawler::state() const {
    OozeCrawlerState state = {.distance = distance_,
                              .stretch = float(stretch_),
                              .phase = float(phase_),
                              .radius = float(dimensions_.agent.radius),
                              .status = stride_ ? OOZE_CRAWL_CRAWLING : stride_planner_.status()};
    store3(footing_.point, state.root);
    store3(stride_ ? stride_->to : footing_.point, state.reach_point);
    store3(front_, state.front);
    store3(footing_.up, state.up);
    return state;
}

CrawlerPose Crawler::pose(const Model& model) const {
    const NavAgent& agent = dimensions_.agent;
    const dvec3 root = footing_.point, cell = floor(root / LevelProbe::kCell);
    const double longest = 2 * agent.radius + max(dimensions_.overshoot * dimensions_.reach - dimensions_.front, 0.0);
    const double spacing = longest / (kDrapeSide - 5.5);
    const auto first_node = [&](dvec3 axis) {
        const double at = dot(root, axis), middle = at + dot(dvec3(forward_), axis) * stretch_ / 2;
        return (std::floor(middle / spacing) + 1 - 0.5 * kDrapeSide) * spacing - at;
    };
    const bool walks = stride_ && !stride_->is_hop && !stride_->path;
    const bool is_on_path = stride_ && stride_->path;
    return {.model_base = {model.bounds.center().x, model.bounds.low.y, model.bounds.center().z},
            .scale = float(agent.radius / model.horizontal_radius),
            .up = footing_.up,
            .height = float(agent.height),
            .front = front_,
            .edge = float(dimensions_.front),
            .forward = forward_,
            .stretch = float(stretch_),
            .stride_from = walks ? stride_->from - root : dvec3(0),
            .squeeze = float(squeeze_),
            .stride_to = walks ? stride_->to - root : dvec3(0),
            .drape = float(drape_),
            .lattice_x = lattice_x_,
            .spacing = float(spacing),
            .first_node = {first_node(lattice_x_), first_node(cross(lattice_x_, footing_.up))},
            // In a vent the body must not drape onto the roof. In a corner of a path the ground is steep on both sides.
            .step_height = float(squeeze_ < 0.95 ? 0.3 * squeeze_ * agent.height : agent.step_height),
            .steepest = float(squeeze_ < 0.95 ? 0
                              : is_on_path    ? 1.5
                                              : std::tan(glm::radians(min(agent.max_slope, 60.0)))),
            .root_cell = cell,
            .radius = float(agent.radius),
            .root_fraction = root / LevelProbe::kCell - cell,
            .cell_size = float(LevelProbe::kCell),
            .mask = agent.mask};
}

} // namespace ooze::crawl
