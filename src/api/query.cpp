#include <ooze/ooze.h>

#include "api/arguments.h"
#include "world/queries.h"

using namespace ooze;
using namespace ooze::api;

namespace {

constexpr OozeQueryDef kAnySlime = {.size = sizeof(OozeQueryDef),
                                    .kinds = OOZE_BODY_GOO | OOZE_BODY_SOFT | OOZE_BODY_CRAWLER | OOZE_BODY_SPRITE,
                                    .mask = OOZE_ALL_LAYERS};

OozeQueryDef query_or_default(const OozeQueryDef* query) { return query != nullptr ? take_def(query) : kAnySlime; }

} // namespace

void ooze_query_def_init(OozeQueryDef* def, size_t size) {
    init_def(def, size);
    OozeQueryDef defaults = kAnySlime;
    defaults.size = size;
    if (def != nullptr) give(defaults, def, size);
}

OozeResult ooze_world_cast_ray(OozeWorld* world, const double origin[3], const float direction[3], double reach,
                               const OozeQueryDef* query, OozeHit* hit, size_t size) {
    return guarded([&] {
        // Infinity is a fair way to ask for no limit.
        const double limit = min(number_within(reach, "reach", 0, HUGE_VAL), 4 * kFar);
        give(cast_ray(world_of(world), vector_within(origin, "origin", kFar), unit_vector(direction, "direction"),
                      limit, query_or_default(query)),
             hit, size);
    });
}

OozeResult ooze_world_overlap_sphere(OozeWorld* world, const double center[3], float radius, const OozeQueryDef* query,
                                     const OozeHit** hits, size_t* count) {
    return guarded([&] {
        required(world, "the world").hits =
            overlap_sphere(world_of(world), vector_within(center, "center", kFar),
                           number_within(radius, "radius", 0, kFar), query_or_default(query));
        required(hits, "hits") = world->hits.data();
        required(count, "count") = world->hits.size();
    });
}

OozeResult ooze_goo_get_depth(OozeWorld* world, OozeGooId id, const double point[3], double* depth) {
    return guarded([&] {
        const Goos& goos = world_of(world).goos();
        required(depth, "the place for the depth") =
            depth_in(goos, goos.index_of(id), vector_within(point, "point", kFar));
    });
}
