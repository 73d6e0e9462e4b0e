// The definition of goo's surface, for the picture and the mesh alike: the fill is blurred, corrected at thin and sharp
// parts, filtered by a cubic B-spline, and cut at one half. Compiles as GLSL and as C++. Cells.
#ifndef OOZE_GOO_SURFACE_RULES_GLSL
#define OOZE_GOO_SURFACE_RULES_GLSL
#include "core/shared.glsl"

CONSTANT float kSurfaceLevel = 0.5f;
CONSTANT float kFaintestFill = 0.004f; // a blurred fill below this is left as it is
CONSTANT float kContactGap = 0.35f;    // two bodies that are nearer than this have no air between them
CONSTANT float kWettingGap = 0.12f;    // and so have a body and a collider
CONSTANT float kDropRadius = 0.31f;    // a sphere of one particle's volume

// Filters of five taps, all with a variance of one cell squared.
CONSTANT float kBlurTaps[5] = {1.0f / 16, 4.0f / 16, 6.0f / 16, 4.0f / 16, 1.0f / 16};
CONSTANT float kSlopeTaps[5] = {-1.0f / 6, -1.0f / 6, 0.0f, 1.0f / 6, 1.0f / 6};
CONSTANT float kBendTaps[5] = {0.25f, 0.0f, -0.5f, 0.0f, 0.25f};
CONSTANT float kNodeVariance = 1.42f;    // of the particles' stencil and the blur
CONSTANT float kSurfaceVariance = 1.75f; // of those and the cubic filter

// The fill as a fraction of the space that colliders leave free. The surface then runs a little way into a collider,
// which cuts it, instead of leaving a dark film of air.
SHARED float wetted_fill(float fill, float solid) {
    return min(fill / max(1.0f - solid, 0.15f), 1.15f - 0.15f * solid);
}

// The factor on the fill that gives a ball back what the filters take from it, less `lent` cells all over.
SHARED float fill_scale_for(float radius, float lent) {
    const float kSlope = 0.3f; // of the fill at the surface
    return 0.5f / (0.5f - min(kSlope * kSurfaceVariance / radius, 0.2f) + min(kSlope * lent, 0.05f));
}

// The blurred fill with the filters' effect undone to first order. `bend` is its Laplacian.
SHARED float deblurred(float fill, float bend) { return fill - 0.5f * kSurfaceVariance * bend; }

// Only what is more curved than the whole body is deblurred, since deblurring also brings back the particles' grain.
SHARED float bulk_fill(float fill, float sharp, float fill_scale) {
    return max(fill * fill_scale, sharp - 0.045f * smoothstep(0.0f, 0.2f, fill));
}

// Deblurring does not deepen the inside.
SHARED float capped_bulk(float bulk, float scaled_fill) { return min(bulk, max(scaled_fill, 0.8f)); }

// At a node of a bell curve, the square of the distance from the crest in standard deviations, and the number of axes
// along which the curve is narrow.
SHARED float crest_offset_squared(float fill, float slope_squared) {
    return min(kNodeVariance * slope_squared / (fill * fill), 8.0f);
}
SHARED float thin_axes_of(float fill, float bend, float offset_squared) {
    return offset_squared - kNodeVariance * bend / fill;
}

// Where this is not above zero, the field is bulk_fill(). It bounds surface_field()'s exponential by the inverse of a
// series, and the sharpness by a line.
SHARED float room_for_lift(float bulk, float offset_squared, float thin_axes) {
    float decay = clamp(3.2f - 1.75f * thin_axes, 0.38f, 1.45f) * offset_squared;
    return 0.8f * smoothstep(0.3f, 0.65f, thin_axes) - bulk * (1.0f + decay * (1.0f + decay * (0.5f + decay / 6.0f)));
}

// The value (w) and the gradient of the field at a node, from those of the blurred fill.
// A sheet, strand or blob under a cell thick blurs to a bell curve that never reaches the surface level. The curve's
// slope and Laplacian give a node's distance from the crest, and the number of thin axes. The curve is replaced with a
// taller one, whose surface is about a cell across wherever it lies on the grid. Its optical depth, and its mesh, stay
// true.
SHARED vec4 surface_field(vec4 fill, mat3 hessian, float fill_scale) {
    if (fill.w < kFaintestFill) return fill;
    vec3 slope = vec3(fill);
    float bend = hessian[0].x + hessian[1].y + hessian[2].z;
    float bulk = bulk_fill(fill.w, deblurred(fill.w, bend), fill_scale);
    if (bulk >= 0.8f) return vec4(slope * fill_scale, capped_bulk(bulk, fill.w * fill_scale));
    float offset_squared = crest_offset_squared(fill.w, dot(slope, slope));
    float thin_axes = thin_axes_of(fill.w, bend, offset_squared);
    float sharpness = 0.0f, lifted = 0.0f;
    if (room_for_lift(bulk, offset_squared, thin_axes) > 0.0f) {
        sharpness = 1.45f * exp2(-1.2f * log2(clamp(thin_axes, 1.0f, 3.0f)));
        // Goo that is too sparse is left to be drawn as drops. A sheet lasts longest, down to one particle per cell.
        float crest = fill.w * exp(0.5f * offset_squared) * mix(2.2f, 1.0f, smoothstep(1.2f, 1.9f, thin_axes));
        lifted = 0.8f * exp(-sharpness * offset_squared) * smoothstep(0.04f, 0.11f, crest) *
                 smoothstep(0.3f, 0.65f, thin_axes);
    }
    // Half the gradient of the squared slope of log(fill), negated. It points across a film, even where the film
    // tapers.
    vec3 across = (slope * (dot(slope, slope) / fill.w) - hessian * slope) / (fill.w * fill.w);
    if (lifted > bulk) return vec4(across * (2.0f * kNodeVariance * sharpness * lifted), lifted);
    float deblurring = smoothstep(0.0f, 0.05f, bulk - fill.w * fill_scale);
    return vec4(slope * (bulk / fill.w) + across * (deblurring * kSurfaceVariance * fill.w), bulk);
}

#endif
