#pragma once

#include <algorithm>
#include <functional>
#include <glm/gtc/quaternion.hpp>
#include <optional>

#include "core/archive.h"
#include "core/id_pool.h"
#include "level/level.h"
#include "world/coupling/added_mass_filter.h"

namespace ooze {

/// The world's state for one collider, apart from the shape and motion that the level holds.
struct ColliderState {
    /// A timed move from one pose to another. Times are the host's, in seconds.
    struct TimedMove {
        dvec3 from, to;
        glm::dquat from_rotation, to_rotation;
        double start, end;
        bool extrapolates; ///< the move continues an earlier one, so a step that outlasts it extrapolates

        std::pair<dvec3, glm::dquat> pose_at(double time) const;
        void serialize(Archive& archive) {
            archive("from", from);
            archive("to", to);
            archive("from_orientation", from_rotation);
            archive("to_orientation", to_rotation);
            archive("start", start);
            archive("end", end);
            archive("continues", extrapolates);
        }
    };
    /// Present while goo holds the collider, or has just spat it out.
    struct SwallowedState {
        OozeGooId by;
        dvec3 anchor;               ///< offset from the goo's centre, in goo radii
        std::optional<dvec3> spit;  ///< a launch velocity that has yet to be applied, m/s
        std::optional<int> leaving; ///< the maximum steps until the collider is solid again

        void serialize(Archive& archive) {
            archive("goo", by);
            archive("offset", anchor);
            archive("spit_velocity", spit);
            archive("leaving_steps", leaving);
        }
    };

    OozeColliderId id;
    uint32_t layers;
    double mass;
    dvec3 center_of_mass, inertia; ///< in the collider's own frame
    std::optional<TimedMove> timed_move{};
    std::optional<SwallowedState> swallowed{};
    AddedMassFilter added_mass{};
    /// Impulses from slime. `settled` is from the steps of the current call, `deferred` belongs to time that the host
    /// has yet to reach, and `impulse` is what the last call reported to the host.
    SpatialVector settled{}, deferred{}, impulse{};
    /// In kg of grounded slime pressing on the collider, summed over the steps of this call.
    double grounded_mass = 0;
    /// See ooze_collider_set_surface_motion(). Each step moves the collider by this, and then puts it back.
    SpatialVector surface_motion{};
    std::optional<std::pair<dvec3, glm::dquat>> pose_before_step{};
    bool is_active = false; ///< see HostColliders::for_each_active()

    /// Whether a step has nothing to do for the collider.
    bool is_idle() const;

    void serialize(Archive& archive) {
        archive("id", id);
        archive("layers", layers);
        archive("mass", mass);
        archive("center_of_mass", center_of_mass);
        archive("inertia", inertia);
        archive("glide", timed_move);
        archive("swallowed", swallowed);
        archive("added_mass", added_mass);
        archive("pending_impulse", deferred);
        archive("impulse", impulse);
        archive("surface_motion", surface_motion);
    }
};

/// The host's colliders, with the same indices as in the level.
class HostColliders {
public:
    /// Called with the region where a collider has appeared or vanished or, if `has_jumped` is false, has only started
    /// or stopped.
    using Disturb = std::function<void(const Box<double>&, uint32_t layers, bool has_jumped)>;

    /// An instantaneous rigid motion of one collider.
    struct Jump {
        int index;
        dvec3 pivot, shift;
        glm::dquat rotation;

        dvec3 moved(dvec3 point) const { return pivot + shift + rotation * (point - pivot); }
        dvec3 moved_back(dvec3 point) const { return pivot + conjugate(rotation) * (point - shift - pivot); }
    };

    HostColliders(Level& level, Disturb disturb) : level_(level), disturb_(std::move(disturb)) {}

    OozeColliderId add(const OozeColliderDef& def);
    void remove(OozeColliderId id);
    void close_gaps();
    /// `spin` is in radians per second. set_motion() and teleport() both cancel a timed move.
    void set_motion(int index, dvec3 velocity, dvec3 spin);
    void set_surface_motion(int index, dvec3 velocity, dvec3 spin);
    void teleport(int index, dvec3 position, const glm::dquat& rotation);
    void move_to(int index, dvec3 position, std::optional<glm::dquat> rotation, double now, double seconds);
    /// Call after a change to a collider's layers, or to whether the collider is swallowed.
    void update_layers(int index);

    /// Call before and after each step. `time` is the end of the step, in seconds.
    void begin_step(double time);
    void end_step(double time);
    /// For a call that starts at world time `now` and drops `dropped` seconds: advances the timed moves through the
    /// dropped time, and returns the jumps that the colliders must take.
    Vector<Jump> drop_time(double now, double dropped);
    void take_jump(const Jump& jump);
    /// Whether the collider has a timed move. False for a negative index.
    bool has_timed_move(int index) const { return index >= 0 && states_[index].timed_move.has_value(); }
    /// Call at the end of World::step(). Impulses are reported as the host's time passes, so that a steady load is
    /// steady at any frame rate. `ahead` is the fraction that the host has yet to reach: of the steps just taken or, if
    /// there were none, of the deferred impulse.
    void end_call(bool has_stepped, double ahead);

    bool has(OozeColliderId id) const { return ids_.has(id); }
    int live_count() const { return ids_.count(); }
    int index_of(OozeColliderId id) const { return ids_.dense_index_of(id); }
    /// The count includes the gaps that removals have left.
    int count() const { return int(states_.size()); }
    /// Makes the collider active.
    ColliderState& operator[](int index) {
        if (!std::exchange(states_[index].is_active, true)) active_.push_back(index);
        return states_[index];
    }
    /// Visits in rising order the colliders that may not be idle, so that a still level adds nothing to a step. One
    /// that becomes active meanwhile is left out.
    void for_each_active(const auto& visit) {
        if (!std::ranges::is_sorted(active_)) std::ranges::sort(active_);
        for (size_t i = 0, end = active_.size(); i < end; ++i) visit(int(active_[i]));
    }
    /// The vector from a collider's position to its centre of mass, in world axes.
    dvec3 offset_of(int index) const { return level_.collider(index).orientation * states_[index].center_of_mass; }
    /// A collider's velocity as the host sees it. A step may move the collider faster to catch up.
    SpatialVector motion_of(int index) const;
    MassProperties mass_properties_of(int index) const;
    void serialize(Archive& archive) {
        archive("bodies", states_);
        archive("ids", ids_);
        archive.expect(count() == ids_.count() && states_.size() + level_.planes().size() == level_.all().size());
        for (int index = 0; index < count(); ++index) archive.expect(ids_.is_at((*this)[index].id, index));
    }

private:
    void drive(int index, dvec3 velocity, dvec3 spin);

    Level& level_;
    Disturb disturb_;
    double step_start_ = 0;
    Vector<ColliderState> states_;
    Vector<int> active_;
    IdPool<OozeColliderId> ids_{"collider"};
};

} // namespace ooze
