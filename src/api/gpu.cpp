#include <ooze/gpu.h>

#include "api/boundary.h"

using namespace ooze;
using namespace ooze::api;

namespace {

Renderer& renderer_of(OozeWorld* handle) {
    gpu::Queue* queue = world_of(handle).queue();
    if (queue == nullptr) throw Error(OOZE_BAD_ARGUMENT, "a world needs a runner in `gpu` to be drawn");
    return handle->renderer ? *handle->renderer : handle->renderer.emplace(handle->world, *queue);
}

} // namespace

void ooze_view_def_init(OozeViewDef* def, size_t size) { init_def(def, size); }

OozeResult ooze_world_draw_shadows(OozeWorld* world, const OozeViewDef* view) {
    return guarded([&] { renderer_of(world).draw_shadows(take_def(view)); });
}

OozeResult ooze_world_draw(OozeWorld* world, const OozeViewDef* view) {
    return guarded([&] { renderer_of(world).draw(take_def(view)); });
}
