#include "render/meshes/mesh_picture.h"

#include "crawl/skin.h"
#include "ooze_shaders.h"

namespace ooze::render {

std::vector<SeenMesh> find_seen_meshes(const Subjects& subjects, const HostView& view) {
    std::vector<SeenMesh> seen;
    for (int subject = 0; const MeshSubject& mesh : subjects.meshes) {
        const Box<float> around = crawl::bounds_of(mesh.pose);
        const Box<double> bounds = {mesh.root + dvec3(around.low), mesh.root + dvec3(around.high)};
        const Rect pixels = view.pixels_of(corners_of(bounds));
        if (!pixels.is_empty())
            seen.push_back({subject, pixels, view.pixel_size_at(clamp(view.eye, bounds.low, bounds.high))});
        ++subject;
    }
    return seen;
}

MeshPicture::MeshPicture(gpu::Queue& queue, PassTimer& timer, Skins& skins, ModelBuffers& models,
                         ViewBuffers& view_buffers)
    : queue_(queue),
      timer_(timer),
      skins_(skins),
      models_(models),
      view_buffers_(view_buffers),
      meshes_(queue),
      fragments_(queue) {}

void MeshPicture::draw(const Subjects& subjects, std::span<const SeenMesh> seen, const HostView& view) {
    if (seen.empty()) return;
    MeshList list(subjects, view.eye);
    Rect all;
    for (const SeenMesh& mesh : seen) list.add(mesh.subject, mesh.pixels, mesh.pixel_size), all.include(mesh.pixels);
    timer_.start("upload");
    view_buffers_.upload(view);
    meshes_.assign(list.meshes);
    if (fragments_.reserve(sizeof(Fragment) * (all.end.x - all.first.x) * (all.end.y - all.first.y)))
        queue_.clear(fragments_.id(), 0);
    skins_.update(subjects);

    const OozeViewDef& def = view.def;
    DrawConstants constants = {.end = int(seen.size()), .first_pixel = all.first, .end_pixel = all.end};
    const gpu::Binding fragments = fragments_.write_at(kFragmentsSlot);
    const gpu::Bindings faces = skins_.triangles() + view_buffers_.camera(def.out_depth) +
                                gpu::Bindings{meshes_.read_at(kMeshesSlot), fragments};
    timer_.start("mesh faces");
    for (; constants.pass < 2; ++constants.pass)
        queue_.dispatch(shaders::mesh_raster_comp, faces, constants, min(list.groups, kGroupsAcross),
                        divide_up(list.groups, kGroupsAcross));
    timer_.start("mesh shade");
    queue_.dispatch(shaders::mesh_shade_comp,
                    faces + view_buffers_.lights(view) +
                        gpu::Bindings{skins_.poses(),
                                      models_.vertices.read_at(kRestingSlot),
                                      models_.texels.read_at(kTexelsSlot),
                                      view_buffers_.sky(view),
                                      {kColorSlot, OOZE_GPU_SAMPLE_IMAGE, def.out_color},
                                      {kOutMotionSlot, OOZE_GPU_WRITE_IMAGE, view_buffers_.or_blank(def.out_motion)}},
                    constants, all.tiles().x, all.tiles().y);
    queue_.dispatch(shaders::mesh_commit_comp,
                    {view_buffers_.constants(),
                     fragments,
                     {kOutColorSlot, OOZE_GPU_WRITE_IMAGE, def.out_color},
                     {kOutDepthSlot, OOZE_GPU_WRITE_IMAGE, def.out_depth}},
                    constants, divide_up(all.tiles().x, 2), divide_up(all.tiles().y, 2));
}

} // namespace ooze::render
