#pragma once

#include <functional>
#include <optional>

#include "core/archive.h"
#include "core/id_pool.h"
#include "level/level.h"
#include "world/coupling/added_mass_filter.h"

namespace ooze {

/// What the world knows of a collider, besides its shape and motion.
struct Prop {
    /// A way from one pose to another. Times are the host's, in seconds.
    struct Glide {
        dvec3 from, to;
        glm::dquat from_turn, to_turn;
        double start, end;
        bool goes_on; ///< it follows on from another, so a step that outlasts it takes it further

        std::pair<dvec3, glm::dquat> pose_at(double time) const;
        void serialize(Archive& archive) { archive(from, to, from_turn, to_turn, start, end, goes_on); }
    };
    /// While goo holds it, or has just spat it out.
    struct Swallowed {
        OozeGooId by;
        dvec3 seat;                 ///< from the goo's centre, in its radii
        std::optional<dvec3> spit;  ///< the velocity that it is yet to be given
        std::optional<int> leaving; ///< steps until it is solid again, at the latest

        void serialize(Archive& archive) { archive(by, seat, spit, leaving); }
    };

    OozeColliderId id;
    uint32_t layers;
    double mass;
    dvec3 center_of_mass, inertia; ///< in its own frame
    std::optional<Glide> glide{};
    std::optional<Swallowed> swallowed{};
    AddedMassFilter added_mass{};
    /// From slime: in the steps of this call, what the host's time has yet to reach, and what the last call handed
    /// over.
    SpatialVector settled{}, unpaid{}, impulse{};
    double grounded_mass = 0; ///< kg of slime on the ground that has pressed on it, summed over the steps of this call

    void serialize(Archive& archive) {
        archive(id, layers, mass, center_of_mass, inertia, glide, swallowed, added_mass, unpaid, impulse);
    }
};

/// The host's colliders, numbered as in the level.
class Colliders {
public:
    /// Is told where a collider has come or gone; or with false, only where one has started or stopped.
    using Disturb = std::function<void(const Box<double>&, uint32_t layers, bool has_jumped)>;

    /// A rigid motion of one collider, which takes no time.
    struct Jump {
        int index;
        dvec3 pivot, shift;
        glm::dquat turn;

        dvec3 moved(dvec3 point) const { return pivot + shift + turn * (point - pivot); }
        dvec3 moved_back(dvec3 point) const { return pivot + conjugate(turn) * (point - shift - pivot); }
    };

    Colliders(Level& level, Disturb disturb) : level_(level), disturb_(std::move(disturb)) {}

    OozeColliderId add(const OozeColliderDef& def);
    void remove(OozeColliderId id);
    void close_gaps();
    /// The spin is in radians a second. Both end a glide.
    void set_motion(int index, dvec3 velocity, dvec3 spin);
    void teleport(int index, dvec3 position, const glm::dquat& turn);
    void move_to(int index, dvec3 position, std::optional<glm::dquat> turn, double now, double seconds);
    /// After a change to its layers, or to whether it is swallowed.
    void show(int index);

    /// Around each step, which ends at `time`.
    void aim(double time);
    void land(double time);
    /// For a call that starts at the world's time `now` and drops some seconds: glides lose those, and the colliders
    /// are to take these jumps.
    Vector<Jump> drop_time(double now, double dropped);
    void take_jump(const Jump& jump);
    /// False for a negative index.
    bool is_gliding(int index) const { return index >= 0 && props_[index].glide.has_value(); }
    /// After each call.
    /// Impulses are handed over as the host's time passes, so that a steady load is steady at any frame rate. Of the
    /// steps just taken, or with none of what was unpaid, `ahead` is the share that it has yet to reach.
    void end_call(bool has_stepped, double ahead);

    bool has(OozeColliderId id) const { return ids_.has(id); }
    int live_count() const { return ids_.count(); }
    int index_of(OozeColliderId id) const { return ids_.place_of(id); }
    /// With the gaps that removals have left.
    int count() const { return int(props_.size()); }
    Prop& operator[](int index) { return props_[index]; }
    /// From its position to its centre of mass.
    dvec3 offset_of(int index) const { return level_.collider(index).orientation * props_[index].center_of_mass; }
    /// As the host has it, which a step may have to outrun to catch up.
    SpatialVector motion_of(int index) const;
    MassProperties mass_properties_of(int index) const;
    void serialize(Archive& archive) { archive(props_, ids_); }

private:
    void drive(int index, dvec3 velocity, dvec3 spin);

    Level& level_;
    Disturb disturb_;
    double step_start_ = 0;
    Vector<Prop> props_;
    IdPool<OozeColliderId> ids_{"collider"};
};

} // namespace ooze
