#include "render/meshes/mesh_pass.h"

#include <algorithm>

namespace ooze::render {

Vector<VisibleMesh> find_visible_meshes(const RenderScene& render_scene, const HostView& view) {
    Vector<VisibleMesh> seen;
    for (int scene_index = 0; const RenderMesh& mesh : render_scene.meshes) {
        const Box<double> bounds = {mesh.root + dvec3(mesh.bounds.low), mesh.root + dvec3(mesh.bounds.high)};
        const Rect pixels = view.pixels_of(corners_of(bounds));
        if (!pixels.is_empty() && !mesh.is_hidden)
            seen.push_back({scene_index, pixels, view.pixel_size_at(clamp(view.eye, bounds.low, bounds.high)),
                            view.z_of(bounds.center())});
        ++scene_index;
    }
    return seen;
}

Vector<Vector<VisibleMesh>> in_layers(Vector<VisibleMesh> seen, const HostView& view) {
    constexpr int kMaxLayers = 4, kCell = 16, kSmallest = 48; // kCell and kSmallest are in pixels
    const auto is_large = [](const VisibleMesh& mesh) {
        return min(mesh.pixels.end.x - mesh.pixels.first.x, mesh.pixels.end.y - mesh.pixels.first.y) >= kSmallest;
    };
    if (std::ranges::none_of(seen, is_large)) return {std::move(seen)};
    const int across = divide_up(int(view.def.width), kCell);
    Vector<int> covers(size_t(across) * divide_up(int(view.def.height), kCell));
    Vector<Vector<VisibleMesh>> layers(kMaxLayers);
    std::ranges::stable_sort(seen, {}, &VisibleMesh::z);
    for (const VisibleMesh& mesh : seen) {
        // A bounding box covers more pixels than its mesh, so the rectangle is trimmed.
        const ivec2 trim = (mesh.pixels.end - mesh.pixels.first) / 6;
        const ivec2 first = (mesh.pixels.first + trim) / kCell, last = (mesh.pixels.end - 1 - trim) / kCell;
        const auto row = [&](int y) { return std::span(covers).subspan(y * across + first.x, last.x - first.x + 1); };
        int before = 0;
        for (int y = first.y; y <= last.y; ++y) before = max(before, std::ranges::max(row(y)));
        for (int y = first.y; is_large(mesh) && y <= last.y; ++y)
            std::ranges::fill(row(y), min(before + 1, kMaxLayers - 1));
        layers[kMaxLayers - 1 - before].push_back(mesh);
    }
    return layers;
}

MeshPass::MeshPass(gpu::Queue& queue, PassTimer& timer, MeshDeformer& deformer, ModelBuffers& models,
                   ViewBuffers& view_buffers)
    : queue_(queue),
      timer_(timer),
      deformer_(deformer),
      models_(models),
      view_buffers_(view_buffers),
      meshes_(queue),
      fragments_(queue) {}

void MeshPass::draw(const RenderScene& render_scene, std::span<const VisibleMesh> seen, const HostView& view) {
    if (seen.empty()) return;
    MeshList list(render_scene, view.eye);
    Rect all;
    for (const VisibleMesh& mesh : seen) {
        list.add(mesh.scene_index, mesh.pixels, mesh.pixel_size);
        all.include(mesh.pixels);
    }
    for (DrawnMesh& mesh : list.meshes) {
        const soft::SoftBody* const body = render_scene.meshes[mesh.deformed_mesh].body;
        if (body == nullptr || body->is_asleep || view.def.out_motion == 0) continue;
        const soft::RigidMotion motion = body->rigid_motion();
        mesh.change = vec4(motion.velocity_at(vec3(0)), 0) * float(OOZE_STEP_SECONDS);
        mesh.spin = vec4(motion.spin, 0) * float(OOZE_STEP_SECONDS);
    }
    timer_.start("upload");
    view_buffers_.upload(view);
    meshes_.assign(list.meshes);
    if (fragments_.reserve(sizeof(Fragment) * (all.end.x - all.first.x) * (all.end.y - all.first.y)))
        queue_.clear(fragments_.id(), 0);
    deformer_.update(render_scene);

    const OozeViewDef& def = view.def;
    DrawConstants constants = {.end = int(seen.size()), .first_pixel = all.first, .end_pixel = all.end};
    const auto fragments = fragments_.write_at(slot::fragments);
    const auto faces =
        gpu::join(deformer_.triangles(), view_buffers_.camera(def.out_depth), meshes_.read_at(slot::meshes), fragments);
    if (def.debug == OOZE_DEBUG_SPRINGS) {
        constexpr int kGroupsForSprings = 4;
        timer_.start("springs");
        for (; constants.pass < 2; ++constants.pass)
            queue_.dispatch(shaders::springs_comp,
                            gpu::join(deformer_.rigs(), view_buffers_.camera(def.out_depth),
                                      meshes_.read_at(slot::meshes), fragments),
                            constants, kGroupsForSprings, constants.end);
        return commit(constants, view);
    }
    timer_.start("mesh faces");
    for (; constants.pass < 2; ++constants.pass)
        queue_.dispatch(shaders::mesh_raster_comp, faces, constants, min(list.groups, kGroupsAcross),
                        divide_up(list.groups, kGroupsAcross));
    timer_.start("mesh shade");
    queue_.dispatch(
        shaders::mesh_shade_comp,
        gpu::join(faces, view_buffers_.lights(view), deformer_.poses(), models_.vertices.read_at(slot::resting),
                  models_.texels.read_at(slot::texels), view_buffers_.sky(view), view_buffers_.probe(view),
                  gpu::sample_image(slot::scene_color, def.out_color), view_buffers_.motion(def)),
        constants, all.tiles().x, all.tiles().y);
    commit(constants, view);
}

void MeshPass::commit(const DrawConstants& constants, const HostView& view) {
    const OozeViewDef& def = view.def;
    const Rect all = {constants.first_pixel, constants.end_pixel};
    queue_.dispatch(
        shaders::mesh_commit_comp,
        gpu::join(view_buffers_.constants(), fragments_.write_at(slot::fragments),
                  gpu::write_image(slot::out_color, def.out_color), gpu::write_image(slot::out_depth, def.out_depth)),
        constants, divide_up(all.tiles().x, 2), divide_up(all.tiles().y, 2));
}

} // namespace ooze::render
