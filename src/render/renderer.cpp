#include "render/renderer.h"

#include "core/error.h"
#include "ooze_shaders.h"

namespace ooze {

using namespace render;

namespace {

/// Whether goo must be in the picture before this mesh is, to be seen through it. The other way round counts for more.
bool is_before_goo(const SeenMesh& mesh, const Subjects& subjects, const HostView& view) {
    bool hides_some = false;
    for (const Subject& goo : subjects.bodies) {
        if (!view.pixels_of(corners_of(goo.drawn_bounds())).overlaps(mesh.pixels)) continue;
        if (view.z_of(goo.bounds.center()) < view.z_of(subjects.meshes[mesh.subject].root)) return false;
        hides_some = true;
    }
    return hides_some;
}

} // namespace

void Renderer::draw_shadows(const Subjects& subjects, const OozeViewDef& view, uint32_t light, gpu::Id mask) {
    shadows_.draw(subjects, HostView(view), light, mask);
    finish();
}

void Renderer::draw(const Subjects& subjects, const OozeViewDef& def) {
    const HostView view(def);
    if (def.color == 0 || def.out_color == 0 || def.out_depth == 0)
        throw Error(OOZE_BAD_ARGUMENT, "the view needs color, out_color and out_depth images");
    if ((def.color == def.out_color) != (def.depth == def.out_depth))
        throw Error(OOZE_BAD_ARGUMENT, "out_color and out_depth must both be color and depth, or both be other images");
    if (def.color != def.out_color) copy_scene(view);

    std::vector<SeenMesh> behind, before;
    for (const SeenMesh& mesh : find_seen_meshes(subjects, view))
        (is_before_goo(mesh, subjects, view) ? before : behind).push_back(mesh);
    decals_.draw(subjects, view);
    for (const auto& layer : in_layers(std::move(behind), view)) meshes_.draw(subjects, layer, view);
    picture_.draw(subjects, view);
    for (const auto& layer : in_layers(std::move(before), view)) meshes_.draw(subjects, layer, view);
    finish();
}

void Renderer::deform(const Subjects& subjects, dvec3 origin, gpu::Id buffer) {
    skins_.deform_into(subjects, origin, buffer);
    finish();
}

void Renderer::copy_scene(const HostView& view) {
    const OozeViewDef& def = view.def;
    timer_.start("copy");
    queue_.dispatch(shaders::copy_comp,
                    {{kColorSlot, OOZE_GPU_FETCH_IMAGE, def.color},
                     {kDepthSlot, OOZE_GPU_FETCH_IMAGE, def.depth},
                     {kOutColorSlot, OOZE_GPU_WRITE_IMAGE, def.out_color},
                     {kOutDepthSlot, OOZE_GPU_WRITE_IMAGE, def.out_depth}},
                    DrawConstants{}, divide_up(int(def.width), kTileSide), divide_up(int(def.height), kTileSide));
}

void Renderer::finish() {
    timer_.stop();
    queue_.submit();
}

} // namespace ooze
