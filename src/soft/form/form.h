#pragma once

#include "soft/form/network.h"

namespace ooze::soft {

/// Four points whose signed volume is positive, unless the body has folded there.
using Corner = ivec4;

/// What all bodies of one mesh share. Its points' mean is the origin, and its mesh's longest side is 1.
struct Form {
    Hull hull;
    Network network;
    Vector<Corner> corners;
    float volume;
    int caps;     ///< faces that were added, to close holes
    bool is_cage; ///< its points are fewer than the mesh's
    dvec3 center; ///< these two are in the mesh's own units
    double size;

    vec3 from_mesh(vec3 position) const { return (dvec3(position) - center) / size; }

    void serialize(auto& archive) {
        archive(hull, network.bounce, network.in_teams, corners, volume, caps, is_cage, center, size);
        archive.records(network.springs);
    }
};

/// Throws for a mesh that is flat.
Form make_form(Patch mesh, int max_points);

} // namespace ooze::soft
