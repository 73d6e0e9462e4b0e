#pragma once

#include "soft/form/spring_network.h"

namespace ooze::soft {

/// Four points whose signed volume is positive, unless the body has folded there.
using FoldTetrahedron = ivec4;

/// The data that all soft bodies of one mesh share. The points' mean is the origin, and the mesh's longest side is 1.
struct RestShape {
    CollisionHull hull;
    SpringNetwork network;
    /// For each point in turn, the faces around it, and where each point's end. A wedge (a, b, c) stands for the two
    /// faces whose far edges are (a, b) and (b, c), since those need only one cross product. For one face, a is the
    /// point.
    Vector<ivec3> wedges;
    Vector<int> wedge_ends;
    Vector<FoldTetrahedron> corners;
    float volume;
    int caps;     ///< faces that were added, to close holes
    bool is_cage; ///< the hull has fewer points than the mesh
    dvec3 center; ///< `center` and `size` are in the mesh's own units
    double size;

    vec3 from_mesh(vec3 position) const { return (dvec3(position) - center) / size; }

    void serialize(Archive& archive);
};

/// Throws for a mesh that is flat.
RestShape make_rest_shape(TriangleMesh mesh, int max_points);

} // namespace ooze::soft
