#include <ooze/gpu.h>

#include "api/boundary.h"

using namespace ooze;
using namespace ooze::api;

namespace {

Renderer& renderer_of(OozeWorld* handle) {
    gpu::Queue* queue = world_of(handle).queue();
    if (queue == nullptr) throw Error(OOZE_BAD_ARGUMENT, "a world needs a runner in `gpu` to be drawn");
    if (!handle->renderer) handle->renderer.emplace(*queue);
    handle->renderer->set_profiling(handle->world.is_profiling());
    return *handle->renderer;
}

} // namespace

void ooze_view_def_init(OozeViewDef* def, size_t size) { init_def(def, size); }

OozeResult ooze_world_draw_shadows(OozeWorld* world, const OozeViewDef* view, uint32_t light, OozeGpuId mask) {
    return guarded([&] { renderer_of(world).draw_shadows(subjects_of(world->world), take_def(view), light, mask); });
}

OozeResult ooze_world_draw(OozeWorld* world, const OozeViewDef* view) {
    return guarded([&] { renderer_of(world).draw(subjects_of(world->world), take_def(view)); });
}

OozeResult ooze_world_get_draw_profile(OozeWorld* world, const OozePassTime** passes, size_t* count) {
    return guarded([&] {
        const std::vector<OozePassTime>& all = renderer_of(world).take_profile().passes();
        required(passes, "passes") = all.data();
        required(count, "count") = all.size();
    });
}
