#pragma once

#include <span>

#include "stage/handles.h"
#include "stage/scene.h"

namespace stage {

struct Machine {
    OozeBackend backend = OOZE_BACKEND_CPU;
    int threads = 0;
    const OozeGpuRunner* gpu = nullptr;
};

/// A scene, running in the library. Bodies are numbered as in the scene.
class Simulation {
public:
    /// Throws BadInput for what the library refuses. Keeps a reference to the scene.
    Simulation(const Scene& scene, const Machine& machine);

    /// Takes one step, and waits for it.
    void step();

    const Scene& scene() const { return scene_; }
    OozeWorld* world() const { return world_.get(); }
    OozeWorldStats stats() const;
    OozeColliderId collider_id(size_t index) const { return colliders_[index]; }
    OozeColliderState collider(size_t index) const;
    OozeGooState goo(size_t index) const;
    /// Each lasts until it is called again.
    std::span<const OozeParticle> particles(size_t goo) const;
    OozeSurface surface(size_t goo) const;

private:
    const Scene& scene_;
    WorldHandle world_;
    std::vector<OozeColliderId> colliders_;
    std::vector<OozeGooId> goos_;
};

} // namespace stage
