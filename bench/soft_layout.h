// Where the soft bodies of the benchmarks start.
#pragma once

#include <ooze/ooze.h>

#include <vector>

#include "stage/handles.h"
#include "stage/vectors.h"

namespace bench {

struct SoftLayout {
    static constexpr float kSize = 0.5f; ///< of a cube's side, or across a sphere

    struct Solid {
        stage::vec3 center, size;
    };
    struct Start {
        stage::vec3 center;
        glm::quat turn;
    };

    /// Just over the ground and far from each other; or else in layers over a bin, turned every way.
    SoftLayout(OozeSoftShape of_shape, int count, bool heaped);

    /// On one thread, with sleep off.
    stage::WorldHandle make_world(std::vector<OozeSoftId>& bodies) const;

    OozeSoftShape shape;
    bool is_heaped;
    std::vector<Solid> solids; ///< the top of the first is at y = 0
    std::vector<Start> starts;
};

} // namespace bench
