#include "render/shadows.h"

#include <fmt/core.h>

#include "core/error.h"
#include "ooze_shaders.h"
#include "render/patches.h"

namespace ooze::render {
namespace {

constexpr int kMaxSide = 256;
constexpr double kReach = 40;      // radii of the body
constexpr double kSpill = 0.5;     // radii more on each side, for light that is bent outward
constexpr double kTexelPixels = 2; // the least that a texel covers in the picture

/// None if the light does not reach the body, or is within it.
std::optional<Caster> caster_for(const Subject& subject, const Light& light, const HostView& view) {
    const Box<double> bounds = subject.drawn_bounds();
    const dvec3 from_light = bounds.center() - view.eye - dvec3(light.position);
    const double convergence = light.is_sun != 0 ? 0 : 1 / length(from_light);
    if (convergence * subject.radius > 1) return {};
    if (light.is_sun == 0 && (length(from_light) - length(bounds.size()) / 2) * light.inverse_range > 1) return {};

    const dvec3 forward = light.is_sun != 0 ? dvec3(light.direction) : from_light * convergence;
    const dvec3 right = normalize(cross(forward, abs(forward.y) < 0.999 ? dvec3(0, 1, 0) : dvec3(0, 0, 1))),
                up = cross(right, forward);
    const auto extent = [&](dvec3 axis) { return dot(abs(axis), bounds.size()) / 2; };
    const double front = min(extent(forward), 0.95 / max(convergence, 1e-30));
    const double width =
        2 * (max(extent(right), extent(up)) + kSpill * subject.radius) / max(1 - front * convergence, 0.4);

    // The texel changes in jumps, and under the sun the map moves by whole texels, or caustics would crawl.
    const double wanted = std::max({width / (kMaxSide - 2), kTexelPixels * view.pixel_size_at(bounds.center()),
                                    subject.cell_size * (is_splat(subject, view) ? 1.0 : 0.125)});
    const double texel = subject.cell_size * std::exp2(std::ceil(2 * std::log2(wanted / subject.cell_size)) / 2);
    dvec3 center = bounds.center();
    for (const dvec3& axis : {right, up})
        center -= light.is_sun != 0 ? axis * std::remainder(dot(center, axis), texel) : dvec3(0);
    return Caster{.center = center - view.eye,
                  .texel = float(texel),
                  .right = right,
                  .convergence = float(convergence),
                  .up = up,
                  .front = float(front),
                  .forward = forward,
                  .reach = float(front + kReach * subject.radius),
                  .side = kTileSide * divide_up(int(width / texel) + 2, kTileSide)};
}

Corners shadow_of(const Caster& caster, dvec3 eye) {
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

Shadows::Shadows(gpu::Queue& queue, PassTimer& timer, Volume& volume, ViewBuffers& view_buffers)
    : queue_(queue),
      timer_(timer),
      volume_(volume),
      view_buffers_(view_buffers),
      casters_(queue),
      photons_(queue),
      tints_(queue) {}

void Shadows::draw(const Subjects& subjects, const HostView& view, uint32_t light, gpu::Id mask) {
    if (light >= view.lights.size())
        throw Error(OOZE_BAD_ARGUMENT,
                    fmt::format("light is {} but the view has {} lights", light, view.lights.size()));
    if (mask == 0) throw Error(OOZE_BAD_ARGUMENT, "shadows need a mask image");

    std::vector<Caster> casters;
    Rect shaded;
    int texels = 0, most_tiles = 0;
    for (int body = 0; body < int(subjects.bodies.size()); ++body) {
        std::optional<Caster> caster = caster_for(subjects.bodies[body], view.lights[light], view);
        const Rect pixels = caster ? view.pixels_of(shadow_of(*caster, view.eye)) : Rect{};
        if (pixels.is_empty()) continue;
        caster->subject = body;
        caster->first_texel = std::exchange(texels, texels + caster->side * caster->side);
        most_tiles = max(most_tiles, caster->side * caster->side / kTileSize);
        shaded.include(pixels);
        casters.push_back(*caster);
    }
    if (casters.empty()) return;

    timer_.start("upload");
    view_buffers_.upload(view);
    casters_.assign(casters);
    photons_.reserve(texels * sizeof(uvec4));
    tints_.reserve(texels * sizeof(vec4));
    queue_.clear(photons_.id(), 0);
    if (!volume_.update(subjects, view.eye)) return;

    const int count = int(casters.size());
    DrawConstants constants = volume_.constants(0, count);
    constants.pass = int(light);
    constants.first_pixel = shaded.first, constants.end_pixel = shaded.end;
    const gpu::Binding all = casters_.read_at(kCastersSlot);
    const gpu::Bindings camera = view_buffers_.camera(view.def.depth);
    timer_.start("photons");
    volume_.place_bubbles();
    queue_.dispatch(shaders::photons_comp,
                    volume_.surface() + camera + view_buffers_.lights(view) +
                        gpu::Bindings{all, volume_.eyes(), photons_.write_at(kPhotonsSlot)},
                    constants, most_tiles * kPhotonsAcrossTexel * kPhotonsAcrossTexel, count);
    timer_.start("tint");
    queue_.dispatch(shaders::focus_comp, {all, photons_.read_at(kPhotonsSlot), tints_.write_at(kTintsSlot)}, constants,
                    most_tiles, count);
    queue_.dispatch(
        shaders::tint_comp,
        camera + gpu::Bindings{all, tints_.read_at(kTintsSlot), {kOutColorSlot, OOZE_GPU_WRITE_IMAGE, mask}}, constants,
        divide_up(shaded.tiles().x, 2), divide_up(shaded.tiles().y, 2));
}

} // namespace ooze::render
