#pragma once

#include "world/bodies/colliders.h"
#include "world/bodies/goos.h"
#include "world/bodies/softs.h"

namespace ooze {

/// Passes pushes between goo, soft bodies and the host's rigid bodies. Goo meets a soft body as a collider.
class Coupling {
public:
    Coupling(Level& level, Colliders& colliders, Goos& goos, Softs& softs)
        : level_(level), colliders_(colliders), goos_(goos), softs_(softs) {}

    /// In each step, in this order.
    void before_goo();
    void before_softs();
    void after_softs();
    /// After a call that took some steps, `elapsed` seconds of the host's after the last such, of which it dropped
    /// some.
    void settle(int steps, double elapsed, double dropped);

    void serialize(Archive& archive) { archive(visitors_); }

private:
    /// A soft body near goo.
    struct Visitor {
        AddedMassFilter added_mass;
        dvec3 last_impulse{0}; ///< while it was awake
        int collider = -1;     ///< its number in Level::met_by_goo(), if it has one in this step
        bool is_near = false;

        void serialize(Archive& archive) { archive(added_mass, last_impulse); }
    };

    /// The pad's impulse and arm are filled in. `grounded_mass` is the slime's, or 0 if that is in the air.
    void press_collider(const Load& load, double grounded_mass, const std::function<ContactPatch()>& make_patch);
    void press_with_goo(int goo, const Load& load);
    bool is_movable(const OozeBody& name) const;
    void invite_guests();
    /// Applies impact_impulse() to each goo, and to the soft bodies or else the rigid ones that are about to hit it.
    /// Returns whether any was slowed.
    bool limit_impacts(OozeBodyKind kind, double seconds);
    /// Adds expelling_impulse() to a pad, and gives the goo the opposite.
    void expel(int goo, const Collider& body, double body_mass, ContactPatch& patch);
    void push_soft(int soft, Visitor& visitor);
    void refund(const AddedMassFilter& added_mass);

    Level& level_;
    Colliders& colliders_;
    Goos& goos_;
    Softs& softs_;
    ScratchPool scratch_;
    OrderedMap<uint64_t, Visitor> visitors_; ///< by the bits of their ids
};

} // namespace ooze
