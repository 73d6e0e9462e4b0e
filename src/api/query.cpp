#include "api/arguments.h"
#include "api/handlers.h"
#include "world/queries.h"
#include "world/wading.h"

namespace ooze::api {

OozeHit world_cast_ray(OozeWorld& world, dvec3 origin, dvec3 direction, double reach, const OozeQueryDef& query) {
    // An infinite reach is allowed, and no two bodies are further apart than this.
    return cast_ray(*world, origin, direction, min(reach, 4 * kMaxCoordinate), query);
}

std::span<const OozeHit> world_overlap_sphere(OozeWorld& world, dvec3 center, float radius, const OozeQueryDef& query) {
    world.hits = overlap_sphere(*world, center, radius, query);
    return world.hits;
}

OozeWading world_wade(OozeWorld& world, dvec3 from, dvec3 to, float radius, dvec3 velocity, const OozeQueryDef& query) {
    return wade(world->goos(), {from, to, radius, velocity}, query);
}

double goo_get_depth(OozeWorld& world, OozeGooId id, dvec3 point) {
    return depth_in(world->goos(), world->goos().index_of(id), point);
}

} // namespace ooze::api
