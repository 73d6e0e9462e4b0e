// Takes the place of drawing.cpp in a build without drawing.
#include "api/handlers.h"

namespace ooze::api {
namespace {

[[noreturn]] void refuse_drawing() {
    throw Error(OOZE_BAD_ARGUMENT, "drawing needs a library that was built with OOZE_WITH_DRAWING");
}

} // namespace

void world_draw_shadows(OozeWorld&, const OozeViewDef&, uint32_t, OozeGpuId) { refuse_drawing(); }
void world_draw_ambient(OozeWorld&, const OozeViewDef&, OozeGpuId) { refuse_drawing(); }
void world_draw(OozeWorld&, const OozeViewDef&) { refuse_drawing(); }
void world_deform_crawlers(OozeWorld&, const OozeCrawlerId*, size_t, dvec3, OozeGpuId, uint64_t) { refuse_drawing(); }
void world_deform_softs(OozeWorld&, const OozeSoftId*, size_t, dvec3, OozeGpuId, uint64_t) { refuse_drawing(); }
std::span<const OozePassTime> world_get_draw_profile(OozeWorld&) { refuse_drawing(); }

} // namespace ooze::api
