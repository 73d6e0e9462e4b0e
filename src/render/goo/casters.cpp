#include "render/goo/casters.h"

#include <algorithm>

#include "goo/body.h"

namespace ooze::render {
namespace {

/// The world-space corners of the frustum that the caster's shadow may fall in.
Corners shadow_frustum_of(const Caster& caster, dvec3 eye) {
    Corners corners;
    for (int i = 0; i < 8; ++i) {
        const vec3 sign = 2.0f * vec3(tile_corner(i)) - 1.0f;
        const float behind = sign.z < 0 ? -caster.front : caster.reach;
        const float half = 0.5f * float(caster.side) * caster.texel * (1 + caster.convergence * behind);
        corners[i] =
            eye + dvec3(caster.center + (caster.right * sign.x + caster.up * sign.y) * half + caster.forward * behind);
    }
    return corners;
}

} // namespace

std::optional<Caster> caster_for(const Occluder& occluder, const Light& light, const HostView& view) {
    const Box<double>& bounds = occluder.bounds;
    const dvec3 from_light = bounds.center() - view.eye - dvec3(light.position);
    const double convergence = light.is_sun != 0 ? 0 : 1 / length(from_light);
    // No shadow if the light is inside the body, or if the body is beyond the light's range.
    if (convergence * occluder.radius > 1) return {};
    if (light.is_sun == 0 && (length(from_light) - length(bounds.size()) / 2) * light.inverse_range > 1) return {};

    const dvec3 forward = light.is_sun != 0 ? dvec3(light.direction) : from_light * convergence;
    const dvec3 right = normalize(cross(forward, abs(forward.y) < 0.999 ? dvec3(0, 1, 0) : dvec3(0, 0, 1))),
                up = cross(right, forward);
    const auto extent = [&](dvec3 axis) { return dot(abs(axis), bounds.size()) / 2; };
    const double front = min(extent(forward), 0.95 / max(convergence, 1e-30));
    const double width = 2 * (max(extent(right), extent(up)) + occluder.spill) / max(1 - front * convergence, 0.4);

    // The texel size changes in jumps, and under the sun the map moves by whole texels, or caustics would shimmer.
    const double min_texel = std::max(
        {width / (occluder.max_side - 2),
         min(occluder.texel_pixels * view.pixel_size_at(bounds.center()), occluder.radius / 4), occluder.finest});
    const double texel = occluder.finest * std::exp2(std::ceil(2 * std::log2(min_texel / occluder.finest)) / 2);
    dvec3 center = bounds.center();
    for (const dvec3& axis : {right, up})
        center -= light.is_sun != 0 ? axis * std::remainder(dot(center, axis), texel) : dvec3(0);
    Caster caster = {.center = center - view.eye,
                     .texel = float(texel),
                     .right = right,
                     .convergence = float(convergence),
                     .up = up,
                     .front = float(front),
                     .forward = forward,
                     .reach = float(front + occluder.reach),
                     .side = kTileSide * divide_up(int(width / texel) + 2, kTileSide)};
    const Rect pixels = view.pixels_of(shadow_frustum_of(caster, view.eye));
    caster.pixels = pixels.packed();
    return pixels.is_empty() ? std::nullopt : std::optional(caster);
}

} // namespace ooze::render
