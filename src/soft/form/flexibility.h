#pragma once

#include "soft/form/hull.h"

namespace ooze::soft {

/// The compliance matrix (inverse stiffness) of a network of springs of constant 1. Each point is also anchored by a
/// far weaker spring, so that a network that can fold has a large but finite compliance.
class Flexibility {
public:
    explicit Flexibility(std::span<const vec3> points);

    void add_spring(int a, int b);
    /// Adds a spring that resists a change of volume.
    void add_volume(std::span<const ivec3> faces, double constant);
    /// How far two points part, when a unit force pulls them apart.
    double between(int a, int b) const;
    /// The squared frequency at which the network bounces on a floor, for points of unit mass: a mean over its six
    /// sides, by Rayleigh's method.
    double bounce() const;

private:
    static size_t start_of(size_t row) { return row * (row + 1) / 2; }
    double entry(size_t row, size_t column) const { return matrix_[start_of(max(row, column)) + min(row, column)]; }
    Vector<double> displacement_under(std::span<const dvec3> load) const;
    double work_of(std::span<const dvec3> load) const;
    /// Adds a spring whose unit force would displace the points by `moved`, and its own ends by `compliance`.
    void stiffen(Vector<double> moved, double compliance);

    std::span<const vec3> points_;
    size_t dimension_;
    Vector<double> matrix_; ///< the lower triangle, row by row, since the matrix is symmetric
};

} // namespace ooze::soft
