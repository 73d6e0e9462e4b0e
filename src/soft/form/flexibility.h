#pragma once

#include "soft/form/hull.h"

namespace ooze::soft {

/// How far a network of springs, each of constant 1, gives to small loads: the inverse of its stiffness matrix. Each
/// point is also tied to its place by a far weaker spring, so a network that can fold gives much, but not without end.
class Flexibility {
public:
    explicit Flexibility(std::span<const vec3> points);

    void add_spring(int a, int b);
    /// A spring against swelling and shrinking.
    void add_volume(std::span<const ivec3> faces, double constant);
    /// How far two points part, when a unit force pulls them apart.
    double between(int a, int b) const;
    /// The squared frequency at which it bounces on a floor, for points of unit mass: a mean over its six sides, by
    /// Rayleigh's method.
    double bounce() const;

private:
    Vector<double> moved_by(std::span<const dvec3> load) const;
    double work_of(std::span<const dvec3> load) const;
    /// Adds a spring, whose unit force would move the points so, and its own ends by `give`.
    void stiffen(Vector<double> moved, double give);

    std::span<const vec3> points_;
    size_t side_;
    Vector<double> matrix_;
};

} // namespace ooze::soft
