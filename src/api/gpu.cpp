#include <ooze/gpu.h>

#include "api/arguments.h"
#include "api/host_resources.h"
#include "gpu/kernels.h"

using namespace ooze;
using namespace ooze::api;

namespace {

Renderer& renderer_of(OozeWorld* handle) {
    gpu::Queue* queue = world_of(handle).queue();
    if (queue == nullptr) throw Error(OOZE_BAD_ARGUMENT, "a world needs a runner in `gpu` to be drawn");
    if (!handle->renderer) handle->renderer.emplace(*queue);
    handle->renderer->set_profiling(world_of(handle).is_profiling());
    return *handle->renderer;
}

template <class Id, class Find>
OozeResult deform(OozeWorld* world, const Id* ids, size_t count, const double origin[3], OozeGpuId buffer,
                  uint64_t size, const Find& find) {
    return guarded([&] {
        Renderer& renderer = renderer_of(world);
        const dvec3 from = vector_within(origin, "origin", kFar);
        if (count == 0) return;
        RenderScene subjects = scenery_of(world_of(world));
        uint64_t bytes = 0;
        for (const Id id : std::span(&required(ids, "the list of bodies"), count))
            bytes +=
                sizeof(Vertex) * subjects.meshes.emplace_back(subject_of(world_of(world), find(id))).model->vertices;
        if (buffer == 0 || bytes > size)
            throw Error(OOZE_BAD_ARGUMENT, fmt::format("these bodies need a buffer of {} bytes, but it has {}", bytes,
                                                       buffer != 0 ? size : 0));
        HostResources(*world).check_buffer(buffer, bytes);
        renderer.deform(subjects, from, buffer);
    });
}

} // namespace

const OozeGpuKernel* const* ooze_gpu_kernels(void) {
    const OozeGpuKernel* const* first = nullptr;
    guarded([&] { first = gpu::kernels().data(); });
    return first;
}

void ooze_view_def_init(OozeViewDef* def, size_t size) { init_def(def, size); }

OozeResult ooze_world_draw_shadows(OozeWorld* world, const OozeViewDef* view, uint32_t light, OozeGpuId mask) {
    return guarded([&] {
        Renderer& renderer = renderer_of(world);
        const OozeViewDef def = take_def(view);
        HostResources(*world).check_for_shadows(def, mask);
        renderer.draw_shadows(subjects_of(world_of(world)), def, light, mask);
    });
}

OozeResult ooze_world_draw(OozeWorld* world, const OozeViewDef* view) {
    return guarded([&] {
        Renderer& renderer = renderer_of(world);
        const OozeViewDef def = take_def(view);
        HostResources(*world).check_for_picture(def);
        renderer.draw(subjects_of(world_of(world)), def);
    });
}

OozeResult ooze_world_deform_crawlers(OozeWorld* world, const OozeCrawlerId* crawlers, size_t count,
                                      const double origin[3], OozeGpuId buffer, uint64_t size) {
    return deform(world, crawlers, count, origin, buffer, size,
                  [&](OozeCrawlerId id) -> const CrawlerBody& { return world_of(world).crawlers()[id]; });
}

OozeResult ooze_world_deform_softs(OozeWorld* world, const OozeSoftId* softs, size_t count, const double origin[3],
                                   OozeGpuId buffer, uint64_t size) {
    return deform(world, softs, count, origin, buffer, size,
                  [&](OozeSoftId id) { return world_of(world).softs().index_of(id); });
}

OozeResult ooze_world_get_draw_profile(OozeWorld* world, const OozePassTime** passes, size_t* count) {
    return guarded([&] {
        const Vector<OozePassTime>& all = renderer_of(world).take_profile().passes();
        required(passes, "passes") = all.data();
        required(count, "count") = all.size();
    });
}
