// Where the soft bodies of the benchmarks start.
#pragma once

#include <ooze/ooze.h>

#include <vector>

#include "stage/handles.h"
#include "stage/vectors.h"

namespace bench {

struct SoftLayout {
    static constexpr float kSize = 0.5f; ///< a cube's side or a sphere's diameter, m

    struct StaticBox {
        stage::vec3 center, size;
    };
    struct Start {
        stage::vec3 center;
        glm::quat rotation;
    };

    /// Bodies start just above the ground and far apart, or if `heaped`, in layers over a bin with assorted rotations.
    SoftLayout(OozeSoftShape of_shape, int count, bool heaped);

    /// The world runs on one thread, with sleep off.
    stage::WorldHandle make_world(std::vector<OozeSoftId>& bodies) const;

    OozeSoftShape shape;
    bool is_heaped;
    std::vector<StaticBox> solids; ///< static boxes; the top of the first is at y = 0
    std::vector<Start> starts;
};

} // namespace bench
