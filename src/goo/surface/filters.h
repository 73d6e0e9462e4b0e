// The filters of surface_rules.glsl on the CPU.
#pragma once

#include <array>
#include <glm/gtc/type_ptr.hpp>

#include "core/math.h"

namespace ooze {

#include "goo/surface/surface_rules.glsl"

/// A row of nodes, filtered along one axis in three ways.
template <int kCount>
struct FilteredNodes {
    std::array<float, kCount> blur, slope, bend;
};

/// The taps are `stride` floats apart. The filters are symmetric, or antisymmetric for the slope.
template <int kCount>
SHARED FilteredNodes<kCount> filter_nodes(const float* in, ptrdiff_t stride) {
    FilteredNodes<kCount> out; // NOLINT(cppcoreguidelines-pro-type-member-init)
    FOR_UNROLLED (x, kCount) {
        const float a = in[x], b = in[x + stride], c = in[x + 2 * stride], d = in[x + 3 * stride],
                    e = in[x + 4 * stride];
        out.blur[x] = kBlurTaps[0] * (a + e) + kBlurTaps[1] * (b + d) + kBlurTaps[2] * c;
        out.slope[x] = kSlopeTaps[3] * (d - b + e - a);
        out.bend[x] = kBendTaps[0] * (a + e) + kBendTaps[2] * c;
    }
    static_assert(kSlopeTaps[3] == kSlopeTaps[4] && kBendTaps[1] == 0);
    return out;
}

/// The value of surface_field(), which needs only the Hessian's trace.
inline float surface_value(vec4 fill, float bend, float fill_scale) {
    mat3 hessian(0);
    hessian[0].x = bend;
    return surface_field(fill, hessian, fill_scale).w;
}

/// The cubic B-spline at the four nodes around a point, and its slope.
SHARED std::array<vec4, 2> cubic_weights(float f) {
    const float g = 1 - f;
    return {vec4(g * g * g, 4 + f * f * (3 * f - 6), 4 + g * g * (3 * g - 6), f * f * f) * (1.0f / 6),
            vec4(-g * g, f * (3 * f - 4), g * (4 - 3 * g), f * f) * 0.5f};
}

/// The gradient and the value in a cube of nodes that is `side` across. `first` is the lowest of the 64 nodes used.
SHARED vec4 cubic_in_cube(const float* first, ptrdiff_t side, vec3 fraction) {
    const auto x = cubic_weights(fraction.x), y = cubic_weights(fraction.y), z = cubic_weights(fraction.z);
    vec4 row(0), along_y(0), along_z(0);
    FOR_UNROLLED (k, 4) {
        vec4 layer(0), sloped(0);
        FOR_UNROLLED (j, 4) {
            const vec4 nodes = glm::make_vec4(first + side * (j + side * k));
            layer += nodes * y[0][j];
            sloped += nodes * y[1][j];
        }
        row += layer * z[0][k];
        along_y += sloped * z[0][k];
        along_z += layer * z[1][k];
    }
    return {dot(row, x[1]), dot(along_y, x[0]), dot(along_z, x[0]), dot(row, x[0])};
}

} // namespace ooze
