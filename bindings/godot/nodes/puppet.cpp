#include "nodes/puppet.h"

#include <cstring>
#include <glm/gtc/packing.hpp>

#include "nodes/presets.h"

namespace godot {
namespace {

constexpr float kLongestPrediction = 0.5f, kSettlingSeconds = 0.12f;
constexpr float kSlowestLaunch = 1; // m/s
static_assert(sizeof(SyncPacket) == 40);

std::array<uint16_t, 3> packed_halves(vec3 vector) {
    return {glm::packHalf1x16(vector.x), glm::packHalf1x16(vector.y), glm::packHalf1x16(vector.z)};
}

vec3 unpacked_halves(const std::array<uint16_t, 3>& halves) {
    return {glm::unpackHalf1x16(halves[0]), glm::unpackHalf1x16(halves[1]), glm::unpackHalf1x16(halves[2])};
}

float width_of(const OozeGooState& state) {
    return state.cell_size * std::cbrt(0.75f * float(state.particle_count) / glm::pi<float>());
}

vec3 front_of(const OozeGooState& state) { return Quaternion{glm::make_vec4(state.orientation)}.matrix()[2]; }

} // namespace

SyncPacket SyncPacket::of(const OozeGooState& state, vec3 slip) {
    const vec3 front = round(127.0f * front_of(state)), normal = load3(state.ground_normal);
    const vec3 goal = load3(state.move) + slip;
    vec3 velocity = load3(state.velocity);
    // On the ground, motion along its normal is wobble, which a puppet has by itself, unless it is a launch.
    if (dot(velocity, normal) < kSlowestLaunch) velocity -= normal * dot(velocity, normal);
    return {load3(state.center) + load3(state.drift),
            packed_halves(velocity),
            packed_halves(load3(state.move)),
            packed_halves(goal - normal * dot(goal, normal)),
            glm::packHalf1x16(float(std::cbrt(state.mass))),
            {int8_t(front.x), int8_t(front.y), int8_t(front.z)},
            uint8_t(state.shape),
            uint8_t(state.expression),
            uint8_t(state.grounded)};
}

std::pair<vec3, vec3> SyncPacket::predict(float seconds, vec3 gravity) const {
    const float time = std::min(seconds, kLongestPrediction);
    const vec3 start = unpacked_halves(velocity), end = unpacked_halves(goal);
    const float moving = seconds < kLongestPrediction ? 1 : 0;
    const bool is_launched = dot(start - end, gravity) < -kSlowestLaunch * length(gravity);
    if (is_grounded == 0 || is_launched)
        return {position + (start + gravity * (time / 2)) * time, (start + gravity * time) * moving};
    const float left = std::exp(-time / kSettlingSeconds);
    return {position + end * time + (start - end) * (kSettlingSeconds * (1 - left)), mix(end, start, left) * moving};
}

const Variant& SyncSender::bytes(const OozeGooState& state, vec3 gravity, double now) {
    constexpr double kPacketsPerSecond = 13, kBurst = 10;
    constexpr double kReserve = 4; // packets that are kept for a new command or a large error
    constexpr float kSmallError = 0.05f, kLargeError = 0.13f; // of the width, as foreseen for kLookahead
    constexpr float kLookahead = 0.05f, kSlipSeconds = 1;     // s
    const auto age = float(now - sent_at_);
    const double allowance = std::min(allowance_ + kPacketsPerSecond * age, kBurst);
    const float weight = 1 - std::exp(float(std::min(std::exchange(seen_at_, now) - now, 0.0)) / kSlipSeconds);
    if (state.grounded != 0) slip_ = mix(slip_, load3(state.velocity) - load3(state.move), weight);
    const SyncPacket packet = SyncPacket::of(state, slip_);
    vec3 offset = sent_.predict(age + kLookahead, gravity).first - packet.predict(kLookahead, gravity).first;
    const vec3 normal = load3(state.ground_normal);
    if (sent_.is_grounded != 0 && dot(load3(state.velocity), normal) < kSlowestLaunch)
        offset -= normal * dot(offset, normal);
    const float error = length(offset) / width_of(state);
    const bool is_urgent =
        error > kLargeError || distance(unpacked_halves(packet.move), unpacked_halves(sent_.move)) > width_of(state);
    const bool has_changed =
        error > kSmallError || packet.shape != sent_.shape || packet.expression != sent_.expression ||
        packet.cube_root_of_mass != sent_.cube_root_of_mass ||
        distance(load3(packet.front.data()), load3(sent_.front.data())) > (allowance > kBurst - 2 ? 20.0f : 70.0f);
    const bool is_due = (is_urgent && allowance >= 1) || (has_changed && allowance >= 1 + kReserve);
    if (!bytes_.is_null() && !is_due && age >= 0) return bytes_;
    allowance_ = bytes_.is_null() || age < 0 ? kBurst : allowance - 1;
    sent_ = packet;
    sent_at_ = now;
    return bytes_ = Variant::bytes(&sent_, sizeof sent_);
}

void Puppet::receive(const Variant& bytes) {
    SyncPacket packet{};
    if (bytes.span<uint8_t>().size() != sizeof packet) throw GodotError("the bytes are not the sync_state of a goo");
    std::memcpy(&packet, bytes.span<uint8_t>().data(), sizeof packet);
    const vec3 size =
        abs(packet.position) / 1e7f + (abs(unpacked_halves(packet.velocity)) + abs(unpacked_halves(packet.move)) +
                                       abs(unpacked_halves(packet.goal))) /
                                          1e3f;
    if (!all(lessThan(size, vec3(1))) || !std::isfinite(glm::unpackHalf1x16(packet.cube_root_of_mass)))
        throw GodotError("the sync_state has a number that is out of range");
    // A synchronizer that always replicates sends the same packet many times.
    if (packet_ && bytes.hash() == bytes_.hash()) return;
    packet_ = packet;
    bytes_ = bytes;
    age_ = 0;
}

bool Puppet::steer(SharedWorld& world, OozeGooId goo, const OozeGooState& state, vec3 gravity, float seconds,
                   float latency) {
    // A nudge is spread over a step, so gains of 1 and 1.5 would close any error in two steps. These are a little less.
    constexpr float kPositionGain = 0.8f, kVelocityGain = 1.35f, kStepSeconds = OOZE_STEP_SECONDS;
    constexpr float kSlack = 0.01f; // of the width
    if (!packet_ || state.particle_count == 0) return false;
    const auto [position, velocity] = packet_->predict(age_ + latency, gravity);
    age_ += seconds;
    const float width = width_of(state);
    vec3 error = position - load3(state.center) - load3(state.drift);
    if (length(error) > 2 * width + 0.1f * length(velocity)) {
        world.call(ooze_goo_teleport, goo, Doubles(position), Floats(velocity));
        last_changes_ = {};
        return true;
    }

    const vec3 normal = packet_->is_grounded != 0 ? load3(state.ground_normal) : vec3(0);
    const bool is_rising = dot(velocity, normal) > kSlowestLaunch;
    const auto along_ground = [&](vec3 vector) { return is_rising ? vector : vector - normal * dot(vector, normal); };
    error = along_ground(error);
    const vec3 closing =
        length(error) > kSlack * width ? error * (kPositionGain / std::max(seconds, kStepSeconds)) : vec3(0);
    const vec3 unseen = load3(state.drift) != vec3(0) ? last_changes_[0] + last_changes_[1] : vec3(0);
    const vec3 change = (along_ground(velocity - load3(state.velocity) - unseen) * kVelocityGain + closing) *
                        std::min(seconds / kStepSeconds, 1.0f);
    const vec3 move = unpacked_halves(packet_->move), front = load3(packet_->front.data());
    const bool is_resting = move == vec3(0) && closing == vec3(0) && length(velocity) < width;
    last_changes_ = {is_resting ? vec3(0) : change, last_changes_[0]};
    if (dot(front, front_of(state)) < 0.99f * length(front) || move != vec3(0))
        world.call(ooze_goo_turn, goo, Floats(front + 1e-3f));
    world.call(ooze_goo_move, goo, Floats(move));
    world.call(ooze_goo_nudge, goo, Floats(last_changes_[0] * float(state.mass)));

    if (packet_->shape != state.shape && packet_->shape < OOZE_SHAPE_MESH)
        world.call(ooze_goo_morph, goo, packet_->shape, 0.0f);
    if (packet_->expression != state.expression) world.call(ooze_goo_set_expression, goo, packet_->expression);
    const float growth = std::pow(glm::unpackHalf1x16(packet_->cube_root_of_mass), 3.0f) / float(state.mass) - 1;
    if (std::abs(growth) < 0.01f || growth <= -1) return false;
    world.call(ooze_goo_grow, goo, std::clamp(growth, -0.5f, 1.0f) * volume_of(world, goo));
    return true;
}

} // namespace godot
