#pragma once

#include "stage/run/bullet_physics.h"

namespace stage {

/// A scene's colliders in the library, numbered as in the scene. For colliders with a mass this class acts as a game's
/// physics engine: it applies the library's impulses, moves the colliders, and reports their poses to the library.
class SceneColliders {
public:
    /// The number of steps for which a collider has been slow, and its position when it became slow.
    struct RestTimer {
        int steps;
        dvec3 position;
    };
    /// The colliders' state that the library does not hold, with one item for each collider.
    struct Memory {
        std::vector<RigidState> states;
        std::vector<RestTimer> rest_timers;
        std::vector<bool> is_edible;
    };

    explicit SceneColliders(OozeWorld* world) : world_(world) {}

    /// Creates the colliders of `after` that are new or changed since `before`. Throws BadInput.
    void apply_scene(const Scene& before, const Scene& after);

    /// Gives the scene's goos the sockets that its colliders ask for. Call once.
    void add_sockets(std::span<const OozeGooId> goos);
    /// Puts those colliders where their sockets are drawn.
    void follow_sockets();

    /// Advances the rigid bodies. Call before each step of the library.
    void step();
    /// Adds up the library's impulses. Call before each further ooze_world_step() within one step, which would
    /// overwrite them.
    void accumulate_impulses();
    OozeResult apply_event(const Event& event);
    OozeResult spit(OozeGooId goo, size_t collider, vec3 velocity);

    OozeColliderId id(size_t collider) const { return ids_[collider]; }
    OozeColliderState state(size_t collider) const;
    /// For a capsule.
    OozeWading wading(size_t collider) const;

    Memory memory;

private:
    /// Freezes a collider that has long been almost still, so that the body under the collider can sleep.
    void freeze_if_resting(size_t collider, const RigidState& before);
    void swallow_if_touching_goo(size_t collider);

    struct Socket {
        size_t collider;
        OozeGooId goo;
        int32_t number;
    };

    std::vector<Socket> sockets_;
    const Scene* scene_ = nullptr;
    OozeWorld* world_;
    std::vector<OozeColliderId> ids_;
    std::vector<std::pair<dvec3, dvec3>> impulses_; ///< linear (N s) and angular (N m s)
    std::shared_ptr<const BulletPhysics> physics_;  ///< null if no collider has a mass
};

} // namespace stage
