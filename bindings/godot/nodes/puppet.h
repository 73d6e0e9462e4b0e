// A goo over a network. The authority sends its motion when dead reckoning no longer predicts it, and a puppet steers
// its own goo along that prediction.
#pragma once

#include <optional>

#include "device/shared_world.h"

namespace godot {

/// The bytes of `sync_state`. Each 16-bit number is a half float.
struct SyncPacket {
    vec3 position;
    std::array<uint16_t, 3> velocity, move;
    std::array<uint16_t, 3> goal; ///< the velocity that the goo is expected to settle at on the ground
    uint16_t cube_root_of_mass;
    std::array<int8_t, 3> front;
    uint8_t shape, expression, is_grounded;
    uint16_t unused;

    static SyncPacket of(const OozeGooState& state, vec3 slip);
    /// Where the goo should be after `seconds`, and its velocity there.
    std::pair<vec3, vec3> predict(float seconds, vec3 gravity) const;
};

class SyncSender {
public:
    /// The bytes stay the same until a new packet is due. `now` is in seconds.
    const Variant& bytes(const OozeGooState& state, vec3 gravity, double now);

private:
    SyncPacket sent_{};
    Variant bytes_;
    vec3 slip_{0}; ///< the recent mean of the velocity less the wanted one, as against a wall or on a platform
    double seen_at_ = 0, sent_at_ = 0, allowance_ = 0; ///< the allowance is in packets, as of `sent_at_`
};

class Puppet {
public:
    /// Throws for bytes that are not a packet.
    void receive(const Variant& bytes);
    const Variant& bytes() const { return bytes_; }
    /// Call before each tick. Returns whether the goo was teleported or resized.
    bool steer(SharedWorld& world, OozeGooId goo, const OozeGooState& state, vec3 gravity, float seconds,
               float latency);

private:
    Variant bytes_ = Variant::bytes(nullptr, 0);
    std::optional<SyncPacket> packet_;
    float age_ = 0;                      ///< seconds since the packet arrived
    std::array<vec3, 2> last_changes_{}; ///< of velocity, which a state from the GPU does not show yet
};

} // namespace godot
