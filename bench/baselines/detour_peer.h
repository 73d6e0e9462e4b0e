// Recast and Detour as their own sample uses them: one navigation mesh for a whole level, with Detour's search and
// crowd.
#pragma once

#include <DetourNavMeshQuery.h>

#include <optional>

#include "stage/import/mesh.h"

namespace bench {

class DetourPeer {
public:
    struct Agent {
        float radius, height, step_height, max_slope;
    };

    DetourPeer(const stage::Mesh& level, const Agent& agent);

    /// The polygon nearest to a point, and the point on it.
    std::pair<dtPolyRef, glm::vec3> nearest(glm::vec3 point) const;
    /// The corners of Detour's path, if there is a path.
    std::optional<std::vector<glm::vec3>> path(glm::vec3 from, glm::vec3 to) const;

    dtNavMesh mesh;

private:
    Agent agent_;
    dtNavMeshQuery query_;
    dtQueryFilter filter_;
};

} // namespace bench
