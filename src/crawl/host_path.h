#pragma once

#include <span>

#include "core/containers.h"
#include "core/math.h"

namespace ooze::crawl {

/// A body's position on a surface, and its up direction there.
struct GroundPoint {
    dvec3 point;
    vec3 up;
};

/// A polyline that the host gives a crawler to follow, over any surface.
class HostPath {
public:
    /// An empty path to load a snapshot into.
    HostPath() = default;
    /// `normals` may be empty.
    HostPath(std::span<const dvec3> points, std::span<const vec3> normals);

    /// Prepends a leg from the body's position to the nearest point of the path's first leg.
    void start_from(const GroundPoint& start);
    double length() const { return knots_.back().distance; }
    /// The distance along the path, within [first, last] metres, at which the path is nearest to `point`.
    double nearest(dvec3 point, double first, double last) const;
    /// The point `distance` metres along the path. Corners are rounded over `rounding` metres to each side.
    GroundPoint at(double distance, double rounding) const;
    void serialize(auto& archive) {
        archive.streams("knots", knots_);
        archive.expect(!knots_.empty());
    }

private:
    struct Knot {
        dvec3 point;
        vec3 up; ///< up direction of the leg that ends at this knot
        double distance;

        void serialize(auto& archive) {
            archive("point", point);
            archive("up", up);
            archive("distance", distance);
        }
    };

    GroundPoint mean_over(double first, double last) const;

    Vector<Knot> knots_;
};

} // namespace ooze::crawl
