// The inner loops of soft bodies, compiled once for each instruction set.
#pragma once

#include "soft/form/form.h"
#include "soft/point.h"

namespace ooze::soft {

inline constexpr int kMaxLanes = 16;

/// One body's part in a substep of h seconds.
struct Lane {
    Point* points;
    vec3 fall; ///< gravity times h^2
    float size;
    float stiffness;    ///< the spring constant times h^2
    float hardening;    ///< is added to that, times the fourth power of a spring's strain
    float drag;         ///< the damping constant times h, less what `stiffness` damps by itself
    float volume_share; ///< of its error in volume, that is put right
};

/// Vectors side by side, padded with zeros.
struct Bundle {
    static constexpr int kMost = 48;

    void add(vec3 v) {
        x[count] = v.x;
        y[count] = v.y;
        z[count++] = v.z;
    }
    vec3 operator[](int i) const { return {x[i], y[i], z[i]}; }

    int count = 0;
    alignas(64) std::array<float, kMost> x{}, y{}, z{};
};

/// Along a unit axis that points from one set of points to another. Negative if they overlap.
struct Gap {
    vec3 axis;
    float width;
};

struct Kernels {
    int lanes;
    /// Moves the points of up to `lanes` bodies of one form, and applies their springs and volume. What a body gets
    /// does not depend on the others.
    void (*relax)(const Form& form, std::span<const Lane> bodies);
    /// The widest gap along any of the axes, or `best` if that is wider.
    Gap (*widest_along)(const Bundle& axes, const Bundle& from, const Bundle& to, Gap best);
    /// The same, across each edge of `some` and each of `others` at once.
    Gap (*widest_across)(const Bundle& some, const Bundle& others, const Bundle& from, const Bundle& to, Gap best);
};

const Kernels& best_kernels();

} // namespace ooze::soft
