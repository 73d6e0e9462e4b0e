#pragma once

#include <map>
#include <vector>

#include "geometry/shapes.h"
#include "goo/character/character.h"

namespace ooze {

struct Mold {
    Shape shape;
    MoldGrid grid;
    Box<float> solid; ///< radii
    float reach;
};

/// The shapes that a world's goo can take, each baked once for bodies of any size.
class Molds {
public:
    /// The number of a mesh's shape; the same mesh always gets the same one.
    int add(const OozeMesh& mesh);
    /// A built-in shape is baked when it is first asked for. Throws for a number that is neither kind.
    const Mold& get(int shape);

    /// The array `mold_values`, which only ever grows.
    const std::vector<float>& values() const { return values_; }
    float distance(const Mold& mold, vec3 point) const;
    /// Where a ray from outside, along -direction as stretched half way to the mold's bounds, meets its surface or
    /// comes nearest.
    SocketPlace place_socket(const Mold& mold, vec3 direction) const;

private:
    const Mold& bake(int number, Shape shape);

    std::map<int, Mold> molds_;
    std::map<size_t, int> numbers_; ///< by the hash of their triangles
    std::vector<float> values_;
};

} // namespace ooze
