#include "render/renderer.h"

#include "core/error.h"
#include "render/copy.h"

namespace ooze {

using namespace render;

namespace {

/// Whether the mesh is in front of goo, which must then be drawn first to show through. A mesh that is also behind some
/// goo counts as behind.
bool is_before_goo(const VisibleMesh& mesh, const RenderScene& render_scene, const HostView& view) {
    bool hides_some = false;
    for (const RenderGoo& goo : render_scene.bodies) {
        if (!view.pixels_of(corners_of(goo.drawn_bounds())).overlaps(mesh.pixels)) continue;
        if (view.z_of(goo.bounds.center()) < view.z_of(render_scene.meshes[mesh.scene_index].root)) return false;
        hides_some = true;
    }
    return hides_some;
}

Vector<DepthOccluder> visible_goo(const RenderScene& render_scene, const HostView& view) {
    Vector<DepthOccluder> seen;
    for (const RenderGoo& goo : render_scene.bodies) {
        const Rect pixels = view.pixels_of(corners_of(goo.drawn_bounds()));
        if (!pixels.is_empty()) seen.push_back({pixels, view.z_of(goo.bounds.center())});
    }
    return seen;
}

} // namespace

void Renderer::draw_shadows(const RenderScene& render_scene, const OozeViewDef& def, uint32_t light, gpu::Id mask) {
    const HostView view(def);
    shadows_.draw(render_scene, view, light, mask);
    sprites_.draw_shadows(render_scene, view, light, mask);
    finish();
}

void Renderer::draw_ambient(const RenderScene& render_scene, const OozeViewDef& def, gpu::Id ambient) {
    ambient_.draw(render_scene, HostView(def), ambient);
    finish();
}

void Renderer::draw(const RenderScene& render_scene, const OozeViewDef& def) {
    const HostView view(def);
    if (def.color == 0 || def.out_color == 0 || def.out_depth == 0)
        throw Error(OOZE_BAD_ARGUMENT, "the view needs color, out_color and out_depth images");
    if ((def.color == def.out_color) != (def.depth == def.out_depth))
        throw Error(OOZE_BAD_ARGUMENT, "out_color and out_depth must both be color and depth, or both be other images");
    if (def.color != def.out_color) {
        timer_.start("copy");
        copy_pixels(queue_, {def.color, def.depth}, {def.out_color, def.out_depth}, {{0, 0}, {def.width, def.height}});
    }

    Vector<DepthOccluder> solids = visible_goo(render_scene, view);
    Vector<VisibleMesh> behind, before;
    for (const VisibleMesh& mesh : find_visible_meshes(render_scene, view)) {
        (is_before_goo(mesh, render_scene, view) ? before : behind).push_back(mesh);
        solids.push_back({mesh.pixels, mesh.z});
    }
    const SpriteLayers sprites = find_visible_sprites(render_scene, view, solids);
    decals_.draw(render_scene, view);
    sprites_.draw(render_scene, sprites.behind, view);
    particle_pass_.draw(render_scene, view, solids, ParticlePass::Phase::kBeforeSlime);
    for (const auto& layer : in_layers(std::move(behind), view)) meshes_.draw(render_scene, layer, view);
    goo_pass_.draw(render_scene, view);
    for (const auto& layer : in_layers(std::move(before), view)) meshes_.draw(render_scene, layer, view);
    sprites_.draw(render_scene, sprites.before, view);
    particle_pass_.draw(render_scene, view, solids, ParticlePass::Phase::kAfterSlime);
    finish();
}

void Renderer::deform(const RenderScene& render_scene, dvec3 origin, gpu::Id buffer) {
    deformer_.deform_into(render_scene, origin, buffer);
    finish();
}

void Renderer::finish() {
    timer_.stop();
    queue_.submit();
}

} // namespace ooze
