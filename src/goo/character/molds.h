#pragma once

#include "core/archive.h"
#include "core/compaction.h"
#include "core/containers.h"
#include "geometry/distance_grid.h"
#include "geometry/shapes.h"
#include "goo/character/character.h"

namespace ooze {

struct Mold {
    int number;
    MoldGrid grid;
    Box<float> solid; ///< radii
    float reach;
    uint64_t last_baked = 0; ///< when bake() last returned it, by the count of all calls

    void serialize(auto& archive) {
        archive(number, solid, reach);
        archive.record(grid);
    }
};

/// The shapes that a world's goo can take, each baked once for bodies of any size.
class Molds {
public:
    /// Bakes a mesh, unless the same one has been baked.
    const Mold& bake(const OozeMesh& mesh);
    /// The same for the host, which holds the mold by the number that this returns until it releases that.
    int add(const OozeMesh& mesh);
    void release(int shape);
    /// For a built-in shape, which is baked when it is first asked for, or a number that the host holds.
    const Mold& get(int shape);
    /// The same, or for a mold's own number.
    const Mold& get_stored(int number) { return molds_.contains(number) ? molds_.at(number) : get(number); }
    /// Keeps the built-in molds, those that the host holds, those in `used`, and in a routine cleanup a few more.
    void free_unused(OrderedSet<int> used, Cleanup cleanup);

    /// To fill with particles: that of a definition whose mold has been got.
    const Shape& shape_of(const Mold& mold, const OozeMesh& mesh);

    /// The array `mold_values`.
    const Vector<float>& values() const { return values_; }
    /// Changes whenever that does.
    uint64_t revision() const { return revision_; }
    float distance(const Mold& mold, vec3 point) const;
    /// Where a ray from outside, along -direction as stretched half way to the mold's bounds, meets its surface or
    /// comes nearest.
    SocketPlace place_socket(const Mold& mold, vec3 direction) const;
    void serialize(Archive& archive);

private:
    const Mold& keep(int number, Shape shape, const DistanceGrid& baked);

    int unused_number() const;

    OrderedMap<int, Mold> molds_;
    OrderedMap<int, int> held_; ///< the numbers of molds, by the host's numbers for them
    uint64_t revision_ = 0, bakes_ = 0;
    OrderedMap<int, Shape> shapes_;     ///< which a snapshot does not hold
    OrderedMap<uint64_t, int> numbers_; ///< by the hash of their triangles
    Vector<float> values_;
};

} // namespace ooze
