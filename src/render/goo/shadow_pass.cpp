#include "render/goo/shadow_pass.h"

#include <fmt/format.h>

#include "core/error.h"
#include "render/bins.h"
#include "render/goo/casters.h"
#include "render/goo/patches.h"

namespace ooze::render {
namespace {

Occluder occluder_of(const RenderGoo& goo, const HostView& view) {
    constexpr std::array<double, 3> kTexelPixels = {2.5, 1, 0.7};
    constexpr std::array<int, 3> kMaxSides = {128, 288, 512};
    Box<double> bounds = goo.drawn_bounds();
    for (const StringRing& ring : goo.rings) bounds.include(ring.center);
    return {.bounds = bounds,
            .radius = goo.radius,
            .spill = 0.4 * goo.radius,
            .reach = 40 * goo.radius,
            .finest = goo.cell_size * (is_splat(goo, view) ? 1.0 : 1.0 / 16),
            .texel_pixels = kTexelPixels[detail_of(goo, view)],
            .max_side = kMaxSides[detail_of(goo, view)]};
}

Occluder occluder_of(const RenderMesh& mesh) {
    const Box<float>& bounds = mesh.likely_bounds;
    return {.bounds = {mesh.root + dvec3(bounds.low), mesh.root + dvec3(bounds.high)},
            .radius = mesh.pose.radius,
            .spill = 0.1 * mesh.pose.radius,
            .reach = 10 * max(mesh.pose.radius, mesh.pose.height),
            .finest = mesh.pose.radius / 24,
            .texel_pixels = 2.5,
            .max_side = 128};
}

/// One light's casters, whose maps lie end to end in one buffer.
struct CasterList {
    Vector<Caster> casters;
    Vector<ivec4> rectangles;
    Rect shaded;
    int texels = 0, max_tiles = 0;

    void add(Caster caster, int scene_index) {
        caster.scene_index = scene_index;
        caster.first_texel = std::exchange(texels, texels + caster.side * caster.side);
        max_tiles = max(max_tiles, caster.side * caster.side / kTileSize);
        shaded.include({caster.pixels, {caster.pixels.z, caster.pixels.w}});
        casters.push_back(caster);
        rectangles.push_back(caster.pixels);
    }
};

} // namespace

ShadowPass::ShadowPass(gpu::Queue& queue, PassTimer& timer, GooVolume& volume, MeshDeformer& deformer,
                       ViewBuffers& view_buffers)
    : queue_(queue),
      timer_(timer),
      volume_(volume),
      deformer_(deformer),
      view_buffers_(view_buffers),
      meshes_(queue),
      casters_(queue),
      photons_(queue),
      bins_(queue) {}

// The host's own shadows and ground may change unseen, so a map is traced again now and then.
bool ShadowPass::TracedMap::can_keep(const TracedMap& old) const {
    constexpr int kMaxAge = 8;
    // A moving body's map may be laid out a little differently each time, and the old layout then serves.
    return shape != 0 && shape == old.shape && old.age < kMaxAge && caster.first_texel == old.caster.first_texel &&
           caster.detail == old.caster.detail && std::abs(caster.texel / old.caster.texel - 1) < 0.5f &&
           distance(origin, old.origin) < 0.25 * caster.side * caster.texel &&
           distance(caster.forward, old.caster.forward) < 1e-5f &&
           std::abs(caster.convergence - old.caster.convergence) <= 1e-4f * caster.convergence;
}

void ShadowPass::draw(const RenderScene& render_scene, const HostView& view, uint32_t light, gpu::Id mask) {
    if (light >= view.lights.size())
        throw Error(OOZE_BAD_ARGUMENT,
                    fmt::format("light is {} but the view has {} lights", light, view.lights.size()));
    if (mask == 0) throw Error(OOZE_BAD_ARGUMENT, "shadows need a mask image");

    // Meshes come first, so that a mesh and its caster have the same index.
    CasterList caster_list;
    MeshList meshes(render_scene, view.eye);
    for (int mesh = 0; mesh < int(render_scene.meshes.size()); ++mesh) {
        const std::optional<Caster> caster =
            caster_for(occluder_of(render_scene.meshes[mesh]), view.lights[light], view);
        if (!caster || render_scene.meshes[mesh].is_hidden) continue;
        caster_list.add(*caster, mesh);
        meshes.add(mesh, {{0, 0}, ivec2(caster->side)}, caster->texel);
    }
    const int mesh_count = int(caster_list.casters.size()), max_mesh_tiles = std::exchange(caster_list.max_tiles, 0);
    while (maps_.size() <= light) maps_.emplace_back(queue_);
    LightMaps& maps = maps_[light];
    const Vector<TracedMap> before = std::exchange(maps.traced, {});
    Vector<DrawnRing> rings;
    int small_casters = 0;
    for (int body = 0; body < int(render_scene.bodies.size()); ++body) {
        const RenderGoo& goo = render_scene.bodies[body];
        auto caster = goo.is_hidden ? std::nullopt : caster_for(occluder_of(goo, view), view.lights[light], view);
        if (!caster) continue;
        caster->detail = detail_of(goo, view);
        caster->first_ring = int(rings.size());
        for (const StringRing& ring : goo.rings)
            rings.push_back(
                {.center = ring.center - view.eye, .radius = ring.radius, .patch_number = ring.joins_next ? 0 : -1});
        caster->end_ring = int(rings.size());
        small_casters = max(small_casters, int(goo.rings.size()) + (caster->detail != kLowDetail ? goo.particles : 0));
        caster->first_texel = caster_list.texels;
        TracedMap map = {goo.rings.empty() ? traced_shape_of(goo, view, render_scene.seconds, 0) : 0, *caster,
                         dvec3(caster->center) + view.eye, goo.center};
        const size_t number = maps.traced.size();
        const bool is_kept = number < before.size() && map.can_keep(before[number]);
        if (is_kept) {
            const TracedMap& old = before[number];
            map = {old.shape, old.caster, old.center + map.origin - old.origin, map.origin, old.age + 1};
            map.caster.center = map.center - view.eye;
            map.caster.pixels = caster->pixels;
        }
        map.caster.is_kept = int(is_kept);
        caster_list.add(map.caster, body);
        maps.traced.push_back(map);
    }
    if (caster_list.casters.empty()) return;

    timer_.start("upload");
    if (maps.tints.reserve(caster_list.texels * sizeof(vec4))) {
        for (Caster& caster : caster_list.casters) caster.is_kept = 0;
    }
    const bool is_all_kept = std::ranges::all_of(std::span(caster_list.casters).subspan(mesh_count), &Caster::is_kept);
    view_buffers_.upload(view);
    casters_.assign(caster_list.casters);
    bins_.assign(bin_by_pixel(caster_list.rectangles, caster_list.shaded));
    if (mesh_count > 0) meshes_.assign(meshes.meshes);
    photons_.reserve(caster_list.texels * sizeof(uvec4));
    if (!is_all_kept || mesh_count > 0) queue_.clear(photons_.id(), 0);
    if (!rings.empty() || rings_.id() == 0) rings_.assign(rings);
    int count = int(caster_list.casters.size());
    if (mesh_count > 0) {
        deformer_.update(render_scene);
        cast_meshes({.end = mesh_count}, max_mesh_tiles, meshes.groups, maps.tints);
    }
    if (count > mesh_count && volume_.update(render_scene, view.eye)) {
        DrawConstants constants = volume_.constants(mesh_count, count);
        constants.pass = int(light);
        if (!is_all_kept) cast_goo(constants, caster_list.max_tiles, small_casters, view, maps.tints);
    } else {
        count = mesh_count;
        maps.traced.clear();
    }

    timer_.start("tint");
    queue_.dispatch(
        shaders::tint_comp,
        gpu::join(view_buffers_.camera(view.def.depth), casters_.read_at(slot::casters),
                  maps.tints.read_at(slot::tints), bins_.read_at(slot::bins), gpu::write_image(slot::mask, mask)),
        DrawConstants{.end = count, .first_pixel = caster_list.shaded.first, .end_pixel = caster_list.shaded.end},
        divide_up(caster_list.shaded.tiles().x, 2), divide_up(caster_list.shaded.tiles().y, 2));
}

void ShadowPass::cast_goo(const DrawConstants& constants, int max_tiles, int small_casters, const HostView& view,
                          gpu::Buffer& tints) {
    const auto bindings = casters_.read_at(slot::casters);
    const int count = constants.end - constants.first;
    timer_.start("photons");
    volume_.place_bubbles();
    queue_.dispatch(shaders::photons_comp,
                    gpu::join(volume_.surface(), volume_.dyes(), volume_.flows(), volume_.points(),
                              rings_.read_at(slot::rings), view_buffers_.camera(view.def.depth),
                              view_buffers_.lights(view), bindings, volume_.eyes(), photons_.write_at(slot::photons)),
                    constants, max_tiles + min(divide_up(small_casters, kTileSize), kGroupsToFillGpu), count);
    queue_.dispatch(shaders::blur_photons_comp,
                    gpu::join(bindings, photons_.read_at(slot::photons), tints.write_at(slot::tints)), constants,
                    max_tiles, count);
}

void ShadowPass::cast_meshes(const DrawConstants& constants, int max_tiles, int groups, gpu::Buffer& tints) {
    const auto bindings = gpu::join(casters_.read_at(slot::casters), meshes_.read_at(slot::meshes));
    timer_.start("mesh shadows");
    queue_.dispatch(shaders::mesh_cast_comp,
                    gpu::join(bindings, deformer_.triangles(), photons_.write_at(slot::photons)), constants,
                    min(groups, kGroupsAcross), divide_up(groups, kGroupsAcross));
    queue_.dispatch(shaders::mesh_caustics_comp,
                    gpu::join(bindings, photons_.read_at(slot::photons), tints.write_at(slot::tints)), constants,
                    min(max_tiles, divide_up(4 * kGroupsToFillGpu, constants.end)), constants.end);
}

} // namespace ooze::render
