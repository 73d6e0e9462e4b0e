#include "goo/character/controls.h"

#include <fmt/format.h>

#include "core/error.h"

namespace ooze {
namespace {

constexpr double kReadbackDelay = 3.5 * kStep; // seconds until the host sees the effect of a command
constexpr double kPokeSeconds = 0.18, kSolidifySeconds = 0.5, kMergeSeconds = 1.2, kStirSeconds = 2.4;

/// Splits a position into a cell and a fraction of a cell, since one float would lose precision far from the origin.
void split_position(dvec3 point, double cell_size, ivec3& cell, vec3& fraction) {
    const dvec3 cells = clamp(point / cell_size, -1e9, 1e9);
    cell = floor(cells);
    fraction = cells - floor(cells);
}

} // namespace

GooControls::GooControls(const OozeGooDef& def, const MoldLibrary& molds, const Mold& mold, uint32_t seed)
    : handling_(handling_of(def)), morph_(mold), gait_(def), expression_(seed), plane_point_(load3(def.position)) {
    if (def.eyes != 0) add_eyes(def, molds);
}

// The eyes stand in a row, from the body's left to its right.
void GooControls::add_eyes(const OozeGooDef& def, const MoldLibrary& molds) {
    constexpr vec3 kBrow(0, 0.43f, 0.9076f);
    const auto spacing = float(given_or(def.eye_spacing, (def.eye_count > 2 ? 2.5 : 3.423) * def.eye_size));
    const bool is_placed = def.eye_place[0] != OOZE_FROM_PRESET || def.eye_place[1] != OOZE_FROM_PRESET;
    const vec2 place(given_or(def.eye_place[0], 0), given_or(def.eye_place[1], 0));
    for (; eye_count_ < def.eye_count; ++eye_count_) {
        const float aside = spacing * (float(def.eye_count - 1) / 2 - float(eye_count_));
        morph_.add_socket(molds, {is_placed ? vec3(place, aside) : rotate_by(kBrow, {0, aside, 0}), is_placed});
    }
}

void GooControls::tune(const GooHandling& handling, const GooGait& gait, dvec3 center) {
    if (std::exchange(handling_, handling).plane_normal != handling.plane_normal) plane_point_ = center;
    gait_.tune(gait);
}

void GooControls::replace_sockets(const OozeGooDef& def, const MoldLibrary& molds) {
    morph_.clear_sockets();
    eye_count_ = 0;
    if (def.eyes != 0) add_eyes(def, molds);
    wake();
}

void GooControls::retune(const GooControls& other) {
    const double hold = handling_.hold;
    tune(other.handling_, other.gait_, other.plane_point_);
    handling_.hold = hold;
}

void GooControls::pose(std::span<const float> matrices) {
    const Mold* mold = morph_.pose().mold();
    if (mold == nullptr)
        throw Error(OOZE_BAD_ARGUMENT, "the goo's shape has no rig; create it with one, or morph to a skinned shape");
    if (matrices.size() != size_t(16) * mold->bone_count) {
        throw Error(
            OOZE_BAD_ARGUMENT,
            fmt::format("the pose has {} bones, but the goo's rig has {}", matrices.size() / 16, mold->bone_count),
            "count");
    }
    morph_.pose().set(matrices);
}

GooControls GooControls::twin(uint32_t seed) const {
    GooControls twin = *this;
    twin.crawl({});
    twin.hands_ = {};
    twin.transient_ = {};
    twin.kick(transient_.kick);
    twin.expression_ = Expression(seed);
    return twin;
}

void GooControls::absorb(const GooControls& other, double fraction) {
    kick(fraction * (other.transient_.kick - transient_.kick));
    transient_.merge_seconds = kMergeSeconds;
    melt(kMergeSeconds + kSolidifySeconds);
}

void GooControls::stir(dvec3 axis) {
    transient_.stir_axis = axis;
    transient_.stir_seconds = kStirSeconds;
    melt(kStirSeconds + 0.2);
}

void GooControls::wake() { transient_.busy_seconds = max(transient_.busy_seconds, 0.25); }

void GooControls::expect_surge(double speed, double delay) {
    transient_.surge = max(transient_.surge, speed);
    transient_.surge_seconds = max(transient_.surge_seconds, delay + kReadbackDelay);
    wake();
}

void GooControls::move(dvec3 velocity) {
    if (velocity == move_) return;
    if (velocity == dvec3(0) && !transient_.is_steered) transient_.jolt -= move_;
    move_ = velocity;
    if (velocity != dvec3(0) && !transient_.has_turned) heading_ = normalize(velocity);
    wake();
}

void GooControls::crawl(const Crawl& crawl) {
    transient_.is_steered = true;
    move(crawl.velocity);
    crawl_ = crawl;
}

void GooControls::turn(dvec3 direction) {
    transient_.has_turned = true;
    if (std::exchange(heading_, normalize(direction)) != normalize(direction)) wake();
}

void GooControls::jump(double speed) {
    transient_.jump = speed;
    expect_surge(speed, handling_.jump_buffer);
}

void GooControls::kick(dvec3 change_of_velocity) {
    transient_.kick += change_of_velocity;
    transient_.jolt += change_of_velocity;
    if (change_of_velocity != dvec3(0)) expect_surge(length(transient_.kick), 0);
}

void GooControls::nudge(dvec3 change_of_velocity, double gentle) {
    transient_.kick += change_of_velocity;
    if (length(change_of_velocity) > gentle) expect_surge(length(transient_.kick), 0);
}

void GooControls::poke(dvec3 point, double strength) {
    transient_.poke_point = point;
    transient_.poke_strength = strength;
    transient_.poke_seconds = kPokeSeconds;
    melt(kPokeSeconds + kSolidifySeconds);
}

void GooControls::grab(int hand, dvec3 point) { hands_[hand] = {kHandGrabs, point, point}; }

void GooControls::drag(int hand, dvec3 point) {
    if (hands_[hand].state == kHandAway)
        throw Error(OOZE_BAD_ARGUMENT, "the goo must be grabbed before it is dragged", "drag");
    hands_[hand].target = point;
}

void GooControls::release(int hand) {
    if (std::exchange(hands_[hand].state, kHandAway) != kHandAway) wake();
}

void GooControls::set_gravity(std::optional<dvec3> gravity) {
    if (std::exchange(gravity_, gravity) != gravity) wake();
}

void GooControls::set_hold(double hold) {
    if (std::exchange(handling_.hold, hold) != hold) wake();
}

void GooControls::morph(const MoldLibrary& molds, const Mold& target, double seconds) {
    morph_.start(molds, target, seconds);
}

int GooControls::add_socket(const MoldLibrary& molds, vec3 direction) {
    if (socket_count() == kSockets)
        throw Error(OOZE_BAD_ARGUMENT, fmt::format("a goo has at most {} sockets, its eyes included", kSockets));
    wake();
    return morph_.add_socket(molds, {direction});
}

void GooControls::melt(double seconds) {
    transient_.melt_seconds = max(transient_.melt_seconds, seconds);
    wake();
}

dvec3 GooControls::requested_velocity(vec3 up) const {
    const dvec3 velocity = climber_.carried(move_, up), normal = handling_.plane_normal;
    return velocity - normal * dot(velocity, normal);
}

float GooControls::posed_weight() const {
    return morph_.pose().mold() != nullptr ? morph_.weight_of_mold(morph_.pose().mold()->number) : 0;
}

bool GooControls::prepare(const GooBody& body, const GooMotion& motion, dvec3 world_gravity, const LevelProbe& probe,
                          bool is_asleep) {
    if (is_asleep && transient_.busy_seconds == 0) return false;
    const vec3 up = up_for(world_gravity);
    const bool is_free = !transient_.is_steered && !(carries(0) && hands_[0].state != kHandAway);
    if (handling_.climbs && is_free)
        climber_.update({motion.center, body.radius, project_on_plane(move_, handling_.plane_normal), up}, probe);
    else
        climber_ = Climber(up);
    if (transient_.jump > 0) climber_.let_go();

    ripple_jolt_ = transient_.jolt * (-0.05 / std::sqrt(kEarthGravity * body.radius));
    if (transient_.poke_seconds == kPokeSeconds)
        ripple_jolt_ += normalize_or((transient_.poke_point - motion.center) / body.radius, up) *
                        float(0.1 * std::sqrt(transient_.poke_strength));

    // A crawler or a pose brings its own gait.
    const bool walks = is_free && handling_.hold > 0 && posed_weight() == 0;
    const dvec3 gravity = climber_.gravity_for(gravity_or(world_gravity));
    const vec3 own_up = normalize_or(-gravity, up);
    return gait_.advance({walks ? project_on_plane(requested_velocity(up), own_up) : vec3(0), own_up, body.radius,
                          length(gravity), handling_.acceleration, motion.grounded, !climber_.clings()});
}

GooCommands GooControls::goo_commands(const GooBody& body, dvec3 world_gravity) const {
    const double cell = body.cell_size;
    const Hand carrier = carries(0) ? hands_[0] : Hand{};
    const double merging = smoothstep(0.0, kMergeSeconds, transient_.merge_seconds);
    const bool pokes = transient_.poke_seconds > 0, is_held = carrier.state != kHandAway;
    const bool melts = handling_.hold > 0 && (morph_.is_under_way() || transient_.melt_seconds > 0);
    const vec3 up = up_for(world_gravity);
    GooCommands goo_commands = passive_commands(body, gravity_or(world_gravity));
    Intent& intent = goo_commands.direction.intent;
    goo_commands.gravity = climber_.gravity_for(goo_commands.gravity);
    intent.cling = vec3(goo_commands.gravity / cell) - intent.gravity;
    intent.gravity = goo_commands.gravity / cell;
    intent.move = requested_velocity(up) / cell;
    gait_.apply(intent, normalize_or(-goo_commands.gravity, up), cell);
    intent.jiggle = float(handling_.hold > 0 ? handling_.jiggle : 0);
    intent.jolt = ripple_jolt_;
    intent.stance = handling_.hold > 0 ? posed_weight() * morph_.pose().stance() * intent.radius : 0;
    intent.plane_normal = handling_.plane_normal;
    split_position(plane_point_, cell, intent.plane_cell, intent.plane_fraction);
    goo_commands.plane_point = plane_point_;
    // A mold keeps its goo together, so only plain goo needs walls.
    if (handling_.plane_normal != vec3(0) && (handling_.plane_thickness > 0 || handling_.hold == 0))
        goo_commands.plane_thickness =
            max(handling_.plane_thickness > 0 ? handling_.plane_thickness : 2 * body.radius, 3 * cell);
    intent.stretch = crawl_.stretch;
    intent.slope = crawl_.slope;
    intent.rise = float(crawl_.rise / cell);
    intent.heading = climber_.carried(heading_, up);
    intent.hold = float(handling_.hold * (1 - 0.8 * merging));
    intent.kick = transient_.kick / cell;
    intent.jump = float(transient_.jump / cell);
    intent.hand = carrier.state;
    split_position(carrier.grabbed, cell, intent.hand_cell, intent.hand_fraction);
    intent.hand_target = (carrier.target - carrier.grabbed) / cell;
    split_position(transient_.poke_point, cell, intent.poke_cell, intent.poke_fraction);
    intent.poke = pokes ? float(transient_.poke_strength) : 0;
    intent.acceleration = float(handling_.acceleration / cell);
    intent.air_control = float(handling_.air_control);
    intent.squash = float(handling_.squash);
    intent.melt = !melts ? 0.0f : morph_.is_under_way() ? 1.0f : float(min(transient_.melt_seconds / 0.2, 1.0));
    intent.melt *= float(1 - merging);
    // The stirring waits for the neck to widen, and its axis wanders a little, so that the spiral is uneven.
    const double stirring =
        smoothstep(0.0, 0.5, transient_.stir_seconds) * (1 - smoothstep(0.0, 0.6, transient_.merge_seconds));
    intent.stir = rotate_by(transient_.stir_axis, vec3(0.03f, 0.06f, 0) * float(transient_.stir_seconds - 1)) *
                  float(melts ? 14 * stirring : 0);
    intent.log2_thin = float(std::log2(min(melted_viscosity(body) / max(body.material.viscosity, 1e-9), 1.0)));
    intent.jump_buffer = float(handling_.jump_buffer);
    intent.jump_grace = float(handling_.jump_grace);
    intent.socket_count = socket_count();
    goo_commands.direction.mold = morph_.blend();
    for (int i = 0; i < socket_count(); ++i) goo_commands.direction.sockets[i] = morph_.socket(i);

    const double fall_speed = cell * std::sqrt(intent.weight * intent.radius);
    const double pose_speed = handling_.hold > 0 ? morph_.pose().top_speed() * body.radius : 0;
    goo_commands.surge = transient_.surge + (is_held ? fall_speed : 0);
    goo_commands.min_speed =
        max(1.2 * cell * (length(intent.move) + intent.hop) + pose_speed, pokes || melts ? fall_speed : 0);
    goo_commands.reach = handling_.hold > 0 ? morph_.reach() * body.radius * exp(length(crawl_.stretch)) : 0;
    goo_commands.is_busy =
        transient_.busy_seconds > 0 || move_ != dvec3(0) || pokes || is_held || melts || pose_speed > 0;
    for (int number = 0; const Hand& hand : hands_) {
        if (!carries(number++) && hand.state != kHandAway)
            goo_commands.add_grip({hand.grabbed, hand.velocity(), max(0.45 * body.radius, 2.5 * cell), true});
    }
    return goo_commands;
}

void GooControls::advance(const GooBody& body, bool has_face) {
    if (morph_.is_under_way()) melt(kSolidifySeconds);
    morph_.advance(kStep, float(3 * std::sqrt(kEarthGravity / body.radius)));
    for (int number = 0; Hand & hand : hands_) {
        if (hand.state == kHandGrabs) hand.state = kHandHolds;
        if (!carries(number++)) hand.grabbed += hand.velocity() * kStep;
    }
    TransientCommands& commands = transient_;
    commands.kick = commands.jolt = dvec3(0);
    commands.is_steered = false;
    commands.jump = 0;
    commands.has_turned = false;
    for (double* left : {&commands.poke_seconds, &commands.surge_seconds, &commands.melt_seconds,
                         &commands.busy_seconds, &commands.merge_seconds, &commands.stir_seconds})
        *left = max(*left - kStep, 0.0);
    if (commands.surge_seconds == 0) commands.surge = 0;
    const bool is_idle = commands.busy_seconds == 0 && move_ == dvec3(0) && handling_.hold > 0;
    expression_.advance(is_idle && has_face && !gait_.glides(), body.radius);
}

void GooControls::serialize(Archive& archive, MoldLibrary& molds) {
    archive.object("morph", [&] { morph_.serialize(archive, molds); });
    archive("hold", handling_.hold);
    archive("squash", handling_.squash);
    archive("acceleration", handling_.acceleration);
    archive("air_control", handling_.air_control);
    archive("jump_buffer", handling_.jump_buffer);
    archive("jump_grace", handling_.jump_grace);
    archive("jiggle", handling_.jiggle);
    archive("climbs", handling_.climbs);
    archive("plane_normal", handling_.plane_normal);
    archive("plane_thickness", handling_.plane_thickness);
    archive("plane_point", plane_point_);
    if (archive.is_loading() && archive.pass("eyes", false)) eye_count_ = 2; // as version 1 has it
    archive("eye_count", eye_count_);
    archive.expect(eye_count_ >= 0 && eye_count_ <= socket_count());
    archive("gait", gait_);
    archive("climber", climber_);
    archive("jolt", transient_.jolt);
    archive("gravity", gravity_);
    archive("move", move_);
    archive("heading", heading_);
    hands_[0].serialize(archive);
    archive("hand_1", hands_[1]);
    archive("hand_2", hands_[2]);
    archive("hand_3", hands_[3]);
    archive("stir_axis", transient_.stir_axis);
    archive("stir_seconds", transient_.stir_seconds);
    archive("merge_seconds", transient_.merge_seconds);
    expression_.serialize(archive);
    archive("velocity_change", transient_.kick);
    archive("poke_point", transient_.poke_point);
    archive("jump_speed", transient_.jump);
    archive("poke_strength", transient_.poke_strength);
    archive("surge", transient_.surge);
    archive("poke_seconds", transient_.poke_seconds);
    archive("surge_seconds", transient_.surge_seconds);
    archive("melt_seconds", transient_.melt_seconds);
    archive("busy_seconds", transient_.busy_seconds);
    archive("has_turned", transient_.has_turned);
    archive.object("crawl", [&] {
        archive("velocity", crawl_.velocity);
        archive("stretch", crawl_.stretch);
        archive("slope", crawl_.slope);
        archive("rise", crawl_.rise);
    });
}

} // namespace ooze
