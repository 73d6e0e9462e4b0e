#pragma once

#include "stage/run/rigid_bodies.h"

namespace stage {

/// A scene's colliders in the library, numbered as in the scene. It does for those with a mass what a game's own
/// physics would: it applies the library's impulses, moves them, and tells the library where they are.
class Props {
public:
    /// For how long one has been slow, and where it was then.
    struct Rest {
        int steps;
        dvec3 place;
    };
    /// What the stage itself remembers of them.
    struct Memory {
        std::vector<RigidState> states;
        std::vector<Rest> rests;
        std::vector<bool> is_edible;
    };

    explicit Props(OozeWorld* world) : world_(world) {}

    /// Makes those of `after` that `before` lacks or has otherwise. Throws BadInput.
    void adopt(const Scene& before, const Scene& after);

    /// Before each step of the library.
    void step();
    /// Before each further call in the time of one step, which would replace the impulses of the call before.
    void keep_impulses();
    OozeResult carry_out(const Event& event);
    OozeResult spit(OozeGooId goo, size_t collider, vec3 velocity);

    OozeColliderId id(size_t collider) const { return ids_[collider]; }
    OozeColliderState state(size_t collider) const;

    Memory memory;

private:
    /// A prop that has long been all but still is held quite still, so that what it lies on can sleep.
    void let_rest(size_t collider, const RigidState& before);
    void offer_to_goo(size_t collider);

    const Scene* scene_ = nullptr;
    OozeWorld* world_;
    std::vector<OozeColliderId> ids_;
    std::vector<std::pair<dvec3, dvec3>> kept_; ///< linear and angular
    std::shared_ptr<const RigidBodies> bodies_; ///< null if none has a mass
};

} // namespace stage
