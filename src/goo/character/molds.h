#pragma once

#include <map>
#include <vector>

#include "geometry/distance_grid.h"
#include "geometry/shapes.h"
#include "goo/character/character.h"

namespace ooze {

struct Mold {
    int number;
    MoldGrid grid;
    Box<float> solid; ///< radii
    float reach;

    void visit(auto& archive) { archive(number, solid, reach), archive.record(grid); }
};

/// The shapes that a world's goo can take, each baked once for bodies of any size.
class Molds {
public:
    /// The number of a mesh's shape; the same mesh always gets the same one.
    int add(const OozeMesh& mesh);
    /// A built-in shape is baked when it is first asked for. Throws for a number that is neither kind.
    const Mold& get(int shape);

    /// To fill with particles: that of a definition whose mold has been got.
    const Shape& shape_of(const Mold& mold, const OozeMesh& mesh);

    /// The array `mold_values`, which only ever grows.
    const std::vector<float>& values() const { return values_; }
    float distance(const Mold& mold, vec3 point) const;
    /// Where a ray from outside, along -direction as stretched half way to the mold's bounds, meets its surface or
    /// comes nearest.
    SocketPlace place_socket(const Mold& mold, vec3 direction) const;
    void visit(auto& archive) { archive(molds_, numbers_, values_); }

private:
    const Mold& keep(int number, Shape shape, const DistanceGrid& baked);

    std::map<int, Mold> molds_;
    std::map<int, Shape> shapes_;     ///< which a snapshot does not hold
    std::map<uint64_t, int> numbers_; ///< by the hash of their triangles
    std::vector<float> values_;
};

} // namespace ooze
