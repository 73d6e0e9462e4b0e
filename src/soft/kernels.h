// The inner loops of soft bodies, compiled once for each instruction set.
#pragma once

#include "soft/form/rest_shape.h"
#include "soft/mass_point.h"

namespace ooze::soft {

inline constexpr int kMaxLanes = 16;

/// One body's constants for a substep of h seconds.
struct SubstepParams {
    MassPoint* points;
    vec3 fall; ///< gravity times h^2
    float size;
    float stiffness;         ///< the spring constant times h^2
    float hardening;         ///< times the fourth power of a spring's strain, is added to `stiffness`
    float drag;              ///< the damping constant times h, less what `stiffness` damps by itself
    float volume_correction; ///< fraction of the volume error that is corrected
};

/// Vectors as a structure of arrays, padded with zeros.
struct VectorBatch {
    static constexpr int kCapacity = 48;

    void add(vec3 v) {
        x[count] = v.x;
        y[count] = v.y;
        z[count++] = v.z;
    }
    vec3 operator[](int i) const { return {x[i], y[i], z[i]}; }

    int count = 0;
    alignas(64) std::array<float, kCapacity> x{}, y{}, z{};
};

/// The gap between two point sets, along a unit axis from the first to the second. Negative if they overlap.
struct Separation {
    vec3 axis;
    float width;
};

struct SoftKernels {
    int lanes;
    /// Integrates the points of up to `lanes` bodies of one rest shape, and solves their springs and volume. A body's
    /// result does not depend on the others.
    void (*relax)(const RestShape& rest_shape, std::span<const SubstepParams> bodies);
    /// The widest gap along any of the axes, or `best` if it is wider.
    Separation (*widest_along)(const VectorBatch& axes, const VectorBatch& from, const VectorBatch& to,
                               Separation best);
    /// As widest_along(), for the cross product of each edge of `some` with each of `others`.
    Separation (*widest_across)(const VectorBatch& some, const VectorBatch& others, const VectorBatch& from,
                                const VectorBatch& to, Separation best);
};

const SoftKernels& best_kernels();

} // namespace ooze::soft
