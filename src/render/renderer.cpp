#include "render/renderer.h"

#include "core/error.h"
#include "render/copy.h"

namespace ooze {

using namespace render;

namespace {

/// Whether goo must be in the picture before this mesh is, to be seen through it. The other way round counts for more.
bool is_before_goo(const SeenMesh& mesh, const RenderScene& subjects, const HostView& view) {
    bool hides_some = false;
    for (const Subject& goo : subjects.bodies) {
        if (!view.pixels_of(corners_of(goo.drawn_bounds())).overlaps(mesh.pixels)) continue;
        if (view.z_of(goo.bounds.center()) < view.z_of(subjects.meshes[mesh.subject].root)) return false;
        hides_some = true;
    }
    return hides_some;
}

Vector<Solid> seen_goo(const RenderScene& subjects, const HostView& view) {
    Vector<Solid> seen;
    for (const Subject& goo : subjects.bodies) {
        const Rect pixels = view.pixels_of(corners_of(goo.drawn_bounds()));
        if (!pixels.is_empty()) seen.push_back({pixels, view.z_of(goo.bounds.center())});
    }
    return seen;
}

} // namespace

void Renderer::draw_shadows(const RenderScene& subjects, const OozeViewDef& def, uint32_t light, gpu::Id mask) {
    const HostView view(def);
    shadows_.draw(subjects, view, light, mask);
    sprites_.draw_shadows(subjects, view, light, mask);
    finish();
}

void Renderer::draw(const RenderScene& subjects, const OozeViewDef& def) {
    const HostView view(def);
    if (def.color == 0 || def.out_color == 0 || def.out_depth == 0)
        throw Error(OOZE_BAD_ARGUMENT, "the view needs color, out_color and out_depth images");
    if ((def.color == def.out_color) != (def.depth == def.out_depth))
        throw Error(OOZE_BAD_ARGUMENT, "out_color and out_depth must both be color and depth, or both be other images");
    if (def.color != def.out_color) {
        timer_.start("copy");
        copy_pixels(queue_, {def.color, def.depth}, {def.out_color, def.out_depth}, {{0, 0}, {def.width, def.height}});
    }

    Vector<Solid> solids = seen_goo(subjects, view);
    Vector<SeenMesh> behind, before;
    for (const SeenMesh& mesh : find_seen_meshes(subjects, view)) {
        (is_before_goo(mesh, subjects, view) ? before : behind).push_back(mesh);
        solids.push_back({mesh.pixels, mesh.z});
    }
    const SpriteLayers sprites = find_seen_sprites(subjects, view, solids);
    decals_.draw(subjects, view);
    sprites_.draw(subjects, sprites.behind, view);
    swarms_.draw(subjects, view, solids, Swarms::Turn::kBeforeSlime);
    for (const auto& layer : in_layers(std::move(behind), view)) meshes_.draw(subjects, layer, view);
    picture_.draw(subjects, view);
    for (const auto& layer : in_layers(std::move(before), view)) meshes_.draw(subjects, layer, view);
    sprites_.draw(subjects, sprites.before, view);
    swarms_.draw(subjects, view, solids, Swarms::Turn::kAfterSlime);
    finish();
}

void Renderer::deform(const RenderScene& subjects, dvec3 origin, gpu::Id buffer) {
    skins_.deform_into(subjects, origin, buffer);
    finish();
}

void Renderer::finish() {
    timer_.stop();
    queue_.submit();
}

} // namespace ooze
