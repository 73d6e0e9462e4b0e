#pragma once

#include "core/archive.h"
#include "core/compaction.h"
#include "core/containers.h"
#include "geometry/distance_grid.h"
#include "geometry/shapes.h"
#include "goo/character/ball_rig.h"
#include "goo/character/character.h"

namespace ooze {

/// A shape that goo holds itself in, as a grid of signed distances. Lengths are in radii of the body.
struct Mold {
    int number;
    MoldGrid grid;
    Box<float> solid; ///< bounds of the shape, in radii
    float reach;
    dvec3 mesh_origin{0};    ///< the mold's centre, in its mesh's coordinates
    double mesh_unit = 0;    ///< the mesh's length of one radius; 0 if that is not known
    Vector<RigBall> balls{}; ///< only for a skinned mold
    int bone_count = 0;
    uint64_t last_baked = 0; ///< the count of bake() calls when bake() last returned this mold

    void serialize(auto& archive) {
        archive("number", number);
        archive("solid_bounds", solid);
        archive("reach", reach);
        archive("low", grid.low);
        archive("points_per_radius", grid.points_per_radius);
        archive("size", grid.size);
        archive("first_value", grid.first);
        archive("mesh_origin", mesh_origin);
        archive("mesh_unit", mesh_unit);
        archive.streams("balls", balls);
        archive("bone_count", bone_count);
    }
};

/// Says where a socket is, on a mold of any shape.
struct SocketRay {
    /// The ray runs in toward the centre from this direction, stretched half way to the proportions of the mold's
    /// bounds.
    vec3 direction;
    /// The ray runs along -Z instead. Then x and y of `direction` are a place in the mold's bounds, from -1 to 1, and z
    /// is a further offset along X, in radii.
    bool is_from_front = false;
};

/// The shapes that a world's goo can take, each baked once for bodies of any size.
class MoldLibrary {
public:
    /// Bakes a mesh, unless the same one has been baked. A rig that has bones makes the mold skinned.
    const Mold& bake(const OozeMesh& mesh, const OozeRig& rig = {});
    /// Bakes a mesh for the host. The shape number that is returned keeps the mold alive until release().
    int add(const OozeMesh& mesh, const OozeRig& rig = {});
    void release(int shape);
    /// `shape` is a built-in shape, which is baked on first use, or a number from add().
    const Mold& get(int shape);
    /// For a mold's own number, as a snapshot has it.
    const Mold& get_stored(int number) const;
    /// Frees every mold that is not built in, held by the host or listed in `used`. A routine cleanup spares the most
    /// recent few.
    void free_unused(OrderedSet<int> used, Cleanup cleanup);

    /// The shape to fill with particles. `mesh` is the mesh that `mold` was baked from, if any.
    const ImplicitShape& shape_of(const Mold& mold, const OozeMesh& mesh);

    /// The array `mold_values`.
    const Vector<float>& values() const { return values_; }
    /// Changes whenever values() has been modified.
    uint64_t revision() const { return revision_; }
    float distance(const Mold& mold, vec3 point) const;
    /// Where a socket's ray meets the mold's surface, or comes nearest.
    SocketPose place_socket(const Mold& mold, const SocketRay& ray) const;
    void serialize(Archive& archive);
    /// For an empty library. Saves the molds of `source` that have these numbers, or loads those that were saved.
    void serialize_some(Archive& archive, const MoldLibrary& source, const OrderedSet<int>& numbers);
    /// This library's equal of another library's mold, which is copied if there is none.
    const Mold& adopt(const Mold& mold, const MoldLibrary& source);

private:
    const Mold& copy(const Mold& mold, const MoldLibrary& source, int number);
    const Mold& keep(int number, ImplicitShape shape, const DistanceGrid& baked);

    int unused_number() const;

    OrderedMap<int, Mold> molds_;
    OrderedMap<int, int> mold_of_shape_; ///< maps the host's shape numbers to mold numbers
    uint64_t revision_ = 0, bake_count_ = 0;
    OrderedMap<int, ImplicitShape> shapes_;  ///< by mold number; not saved in snapshots
    OrderedMap<uint64_t, int> mold_of_hash_; ///< maps the hash of a mesh's triangles to its mold number
    Vector<float> values_;
};

} // namespace ooze
