#include "render/goo/shadows.h"

#include <fmt/core.h>

#include "core/error.h"
#include "ooze_shaders.h"
#include "render/bins.h"
#include "render/goo/casters.h"
#include "render/goo/patches.h"

namespace ooze::render {
namespace {

Occluder occluder_of(const Subject& goo, const HostView& view) {
    return {.bounds = goo.drawn_bounds(),
            .radius = goo.radius,
            .spill = 0.5 * goo.radius,
            .reach = 40 * goo.radius,
            .finest = goo.cell_size * (is_splat(goo, view) ? 1.0 : 0.125),
            .texel_pixels = 2,
            .max_side = 256};
}

Occluder occluder_of(const MeshSubject& mesh) {
    const Box<float>& bounds = mesh.likely_bounds;
    return {.bounds = {mesh.root + dvec3(bounds.low), mesh.root + dvec3(bounds.high)},
            .radius = mesh.pose.radius,
            .spill = 0.1 * mesh.pose.radius,
            .reach = 10 * max(mesh.pose.radius, mesh.pose.height),
            .finest = mesh.pose.radius / 24,
            .texel_pixels = 2.5,
            .max_side = 128};
}

/// One light's casters, and their maps end to end.
struct Cast {
    Vector<Caster> casters;
    Vector<ivec4> rectangles;
    Rect shaded;
    int texels = 0, most_tiles = 0;

    void add(Caster caster, int subject) {
        caster.subject = subject;
        caster.first_texel = std::exchange(texels, texels + caster.side * caster.side);
        most_tiles = max(most_tiles, caster.side * caster.side / kTileSize);
        shaded.include({caster.pixels, {caster.pixels.z, caster.pixels.w}});
        casters.push_back(caster);
        rectangles.push_back(caster.pixels);
    }
};

} // namespace

Shadows::Shadows(gpu::Queue& queue, PassTimer& timer, Volume& volume, Skins& skins, ViewBuffers& view_buffers)
    : queue_(queue),
      timer_(timer),
      volume_(volume),
      skins_(skins),
      view_buffers_(view_buffers),
      meshes_(queue),
      casters_(queue),
      photons_(queue),
      tints_(queue),
      bins_(queue) {}

void Shadows::draw(const RenderScene& subjects, const HostView& view, uint32_t light, gpu::Id mask) {
    if (light >= view.lights.size())
        throw Error(OOZE_BAD_ARGUMENT,
                    fmt::format("light is {} but the view has {} lights", light, view.lights.size()));
    if (mask == 0) throw Error(OOZE_BAD_ARGUMENT, "shadows need a mask image");

    // Meshes come first, so that each has the number of its caster.
    Cast cast;
    MeshList meshes(subjects, view.eye);
    for (int mesh = 0; mesh < int(subjects.meshes.size()); ++mesh) {
        const std::optional<Caster> caster = caster_for(occluder_of(subjects.meshes[mesh]), view.lights[light], view);
        if (!caster) continue;
        cast.add(*caster, mesh);
        meshes.add(mesh, {{0, 0}, ivec2(caster->side)}, caster->texel);
    }
    const int mesh_count = int(cast.casters.size()), most_mesh_tiles = std::exchange(cast.most_tiles, 0);
    for (int body = 0; body < int(subjects.bodies.size()); ++body) {
        if (const auto caster = caster_for(occluder_of(subjects.bodies[body], view), view.lights[light], view))
            cast.add(*caster, body);
    }
    if (cast.casters.empty()) return;

    timer_.start("upload");
    view_buffers_.upload(view);
    casters_.assign(cast.casters);
    bins_.assign(bin_by_pixel(cast.rectangles, cast.shaded));
    if (mesh_count > 0) meshes_.assign(meshes.meshes);
    photons_.reserve(cast.texels * sizeof(uvec4));
    tints_.reserve(cast.texels * sizeof(vec4));
    queue_.clear(photons_.id(), 0);
    int count = int(cast.casters.size());
    if (mesh_count > 0) {
        skins_.update(subjects);
        cast_meshes({.end = mesh_count}, most_mesh_tiles, meshes.groups);
    }
    if (count > mesh_count && volume_.update(subjects, view.eye)) {
        DrawConstants constants = volume_.constants(mesh_count, count);
        constants.pass = int(light);
        cast_goo(constants, cast.most_tiles, view);
    } else {
        count = mesh_count;
    }

    timer_.start("tint");
    queue_.dispatch(shaders::tint_comp,
                    view_buffers_.camera(view.def.depth) + gpu::Bindings{casters_.read_at(kCastersSlot),
                                                                         tints_.read_at(kTintsSlot),
                                                                         bins_.read_at(kBinsSlot),
                                                                         {kOutColorSlot, OOZE_GPU_WRITE_IMAGE, mask}},
                    DrawConstants{.end = count, .first_pixel = cast.shaded.first, .end_pixel = cast.shaded.end},
                    divide_up(cast.shaded.tiles().x, 2), divide_up(cast.shaded.tiles().y, 2));
}

void Shadows::cast_goo(const DrawConstants& constants, int most_tiles, const HostView& view) {
    const gpu::Binding all = casters_.read_at(kCastersSlot);
    const int count = constants.end - constants.first;
    timer_.start("photons");
    volume_.place_bubbles();
    queue_.dispatch(shaders::photons_comp,
                    volume_.surface() + view_buffers_.camera(view.def.depth) + view_buffers_.lights(view) +
                        gpu::Bindings{all, volume_.eyes(), photons_.write_at(kPhotonsSlot)},
                    constants, most_tiles * kPhotonsAcrossTexel * kPhotonsAcrossTexel, count);
    queue_.dispatch(shaders::focus_comp, {all, photons_.read_at(kPhotonsSlot), tints_.write_at(kTintsSlot)}, constants,
                    most_tiles, count);
}

void Shadows::cast_meshes(const DrawConstants& constants, int most_tiles, int groups) {
    const gpu::Bindings all = {casters_.read_at(kCastersSlot), meshes_.read_at(kMeshesSlot)};
    timer_.start("mesh shadows");
    queue_.dispatch(shaders::mesh_cast_comp, all + skins_.triangles() + gpu::Bindings{photons_.write_at(kPhotonsSlot)},
                    constants, min(groups, kGroupsAcross), divide_up(groups, kGroupsAcross));
    queue_.dispatch(shaders::mesh_focus_comp,
                    all + gpu::Bindings{photons_.read_at(kPhotonsSlot), tints_.write_at(kTintsSlot)}, constants,
                    min(most_tiles, divide_up(4 * kGroupsToFillGpu, constants.end)), constants.end);
}

} // namespace ooze::render
