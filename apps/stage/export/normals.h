#pragma once

#include <span>
#include <vector>

#include "stage/vectors.h"

namespace stage {

/// Vertex normals, blurred to hide the grain of the particles in a goo's surface, as the renderer does.
inline std::vector<vec3> smooth_normals(std::span<const vec3> positions, std::span<const uint32_t> indices) {
    std::vector<vec3> normals(positions.size());
    for (int round = 0; round < 5; ++round) {
        std::vector<vec3> sums(normals.size());
        for (size_t i = 0; i < indices.size(); i += 3) {
            const uint32_t a = indices[i], b = indices[i + 1], c = indices[i + 2];
            const vec3 area = cross(positions[b] - positions[a], positions[c] - positions[a]);
            for (const uint32_t corner : {a, b, c})
                sums[corner] += round == 0 ? area : normals[a] + normals[b] + normals[c];
        }
        for (size_t i = 0; i < sums.size(); ++i)
            normals[i] = dot(sums[i], sums[i]) > 1e-36f ? normalize(sums[i]) : vec3(0, 1, 0);
    }
    return normals;
}

} // namespace stage
