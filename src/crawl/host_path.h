#pragma once

#include <span>

#include "core/containers.h"
#include "core/math.h"

namespace ooze::crawl {

/// Where a body is, and which way is up for it.
struct Footing {
    dvec3 point;
    vec3 up;
};

/// A path that a host has handed in, over any surface.
class HostPath {
public:
    /// To be loaded.
    HostPath() = default;
    /// `normals` may be empty.
    HostPath(std::span<const dvec3> points, std::span<const vec3> normals);

    /// Leads in from where a body is, to the nearest point of the path's first leg.
    void start_from(const Footing& start);
    double length() const { return knots_.back().distance; }
    /// The distance along it, from `first` to `last`, at which it is nearest to a point.
    double nearest(dvec3 point, double first, double last) const;
    /// Corners are rounded over `rounding` metres to each side.
    Footing at(double distance, double rounding) const;
    void serialize(auto& archive) { archive(knots_); }

private:
    struct Knot {
        dvec3 point;
        vec3 up; ///< of the leg that ends here
        double distance;

        void serialize(auto& archive) { archive(point, up, distance); }
    };

    Footing mean_over(double first, double last) const;

    Vector<Knot> knots_;
};

} // namespace ooze::crawl
