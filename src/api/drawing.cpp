#include "api/arguments.h"
#include "api/handlers.h"
#include "api/host_resources.h"
#include "render/renderer.h"

namespace ooze::api {
namespace {

Renderer& renderer_of(OozeWorld& world) {
    gpu::Queue* queue = world->queue();
    if (queue == nullptr) throw Error(OOZE_BAD_ARGUMENT, "a world needs a runner in `gpu` to be drawn");
    if (!world.renderer) world.renderer = std::make_shared<Renderer>(*queue);
    world.renderer->set_profiling(world->is_profiling());
    return *world.renderer;
}

template <class Id, class Find>
void deform_into(OozeWorld& world, const Id* ids, size_t count, dvec3 origin, OozeGpuId buffer, uint64_t size,
                 const Find& find) {
    Renderer& renderer = renderer_of(world);
    if (count == 0) return;
    RenderScene scene = empty_render_scene_of(*world);
    uint64_t bytes = 0;
    for (const Id id : std::span(non_null(ids, "the list of bodies"), count))
        bytes += sizeof(Vertex) * scene.meshes.emplace_back(render_mesh_of(*world, find(id))).model->vertices;
    if (buffer == 0 || bytes > size) {
        throw Error(OOZE_BAD_ARGUMENT, fmt::format("these bodies need a buffer of {} bytes, but it has {}", bytes,
                                                   buffer != 0 ? size : 0));
    }
    HostResources(world).check_buffer(buffer, bytes);
    renderer.deform(scene, origin, buffer);
}

} // namespace

void world_draw_shadows(OozeWorld& world, const OozeViewDef& view, uint32_t light, OozeGpuId mask) {
    Renderer& renderer = renderer_of(world);
    HostResources(world).check_for_shadows(view, mask);
    renderer.draw_shadows(render_scene_of(*world, &DrawLayers::shadow, view.culled_layers), view, light, mask);
}

void world_draw_ambient(OozeWorld& world, const OozeViewDef& view, OozeGpuId ambient) {
    Renderer& renderer = renderer_of(world);
    HostResources(world).check_for_ambient(view, ambient);
    renderer.draw_ambient(render_scene_of(*world, &DrawLayers::shadow, view.culled_layers), view, ambient);
}

void world_draw(OozeWorld& world, const OozeViewDef& view) {
    Renderer& renderer = renderer_of(world);
    HostResources(world).check_for_picture(view);
    renderer.draw(render_scene_of(*world, &DrawLayers::picture, view.culled_layers), view);
}

void world_deform_crawlers(OozeWorld& world, const OozeCrawlerId* crawlers, size_t count, dvec3 origin,
                           OozeGpuId buffer, uint64_t size) {
    deform_into(world, crawlers, count, origin, buffer, size,
                [&](OozeCrawlerId id) -> const CrawlerBody& { return world->crawlers()[id]; });
}

void world_deform_softs(OozeWorld& world, const OozeSoftId* softs, size_t count, dvec3 origin, OozeGpuId buffer,
                        uint64_t size) {
    deform_into(world, softs, count, origin, buffer, size, [&](OozeSoftId id) { return world->softs().index_of(id); });
}

std::span<const OozePassTime> world_get_draw_profile(OozeWorld& world) {
    return renderer_of(world).take_profile().passes();
}

} // namespace ooze::api
