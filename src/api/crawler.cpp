// Crawlers, and their links and trails.
#include "api/arguments.h"
#include "api/handlers.h"
#include "api/skins.h"
#include "crawl/cpu_deform.h"

namespace ooze::api {
namespace {

crawl::Crawler& find_crawler(OozeWorld& world, OozeCrawlerId id) { return world->crawlers()[id].crawler; }

} // namespace

void curve_sample(const OozeCurve& curve, float* values, size_t count) {
    non_null(curve.keys, "the curve's keys");
    if (count < 2) throw Error(OOZE_BAD_ARGUMENT, "count must be 2 or more");
    const MonotoneCurve smooth(curve, kStretchMargin, "the curve");
    for (size_t i = 0; i < count; ++i) values[i] = smooth.at(float(i) / float(count - 1));
}

OozeCrawlerId crawler_create(OozeWorld& world, const OozeCrawlerDef& def) { return world->crawlers().add(def); }
void world_build_navigation(OozeWorld& world) { world->build_navigation(); }

void crawler_destroy(OozeWorld& world, OozeCrawlerId id) {
    world->crawlers().remove(id);
    world->note_discard();
}

OozeCrawlerState crawler_get_state(OozeWorld& world, OozeCrawlerId id) { return find_crawler(world, id).state(); }

OozeSkin crawler_read_skin(OozeWorld& world, OozeCrawlerId id) {
    const CrawlerBody& body = world->crawlers()[id];
    const Model& model = world->models().get(body.model());
    const auto vertices = crawl::deform(body.crawler.pose(model), world->models().vertices_of(model),
                                        world->probes()[body.def.mask], true);
    return lend_skin(world, model, vertices, body.crawler.footing().point);
}

OozeBounds crawler_get_bounds(OozeWorld& world, OozeCrawlerId id) {
    const CrawlerBody& body = world->crawlers()[id];
    const Model& model = world->models().get(body.model());
    const Box<float> box = crawl::deformed_bounds(body.crawler.pose(model), world->models().vertices_of(model),
                                                  world->probes()[body.def.mask]);
    OozeBounds bounds;
    store3(body.crawler.footing().point + dvec3(box.low), bounds.min);
    store3(body.crawler.footing().point + dvec3(box.high), bounds.max);
    return bounds;
}

void crawler_go_to(OozeWorld& world, OozeCrawlerId id, dvec3 target, float within) {
    find_crawler(world, id).go_to({target, within});
}

void crawler_follow(OozeWorld& world, OozeCrawlerId id, const double* points, const float* normals, size_t count) {
    constexpr size_t kMaxPoints = 1'000'000;
    crawl::Crawler& crawler = find_crawler(world, id);
    if (count < 1 || count > kMaxPoints) {
        throw Error(OOZE_BAD_ARGUMENT, fmt::format("path has {} points but needs from 1 to {}", count, kMaxPoints),
                    "path");
    }
    Vector<dvec3> positions;
    Vector<vec3> unit_normals;
    for (size_t i = 0; i < count; ++i) {
        positions.push_back(vector_within<3>(points + 3 * i, "path", -kMaxCoordinate, kMaxCoordinate));
        if (normals != nullptr) unit_normals.emplace_back(unit_vector(normals + 3 * i, "normals"));
    }
    crawler.follow({positions, unit_normals});
}

void crawler_stop(OozeWorld& world, OozeCrawlerId id, const std::optional<dvec3>& face) {
    find_crawler(world, id).stop(face);
}
void crawler_apply_impulse(OozeWorld& world, OozeCrawlerId id, dvec3 impulse) { world->crawlers().push(id, impulse); }
void crawler_set_speed(OozeWorld& world, OozeCrawlerId id, float speed) { find_crawler(world, id).set_speed(speed); }

OozeLinkId link_create(OozeWorld& world, const OozeLinkDef& def) {
    return world->crawlers().navigation().add_link(def);
}
void link_destroy(OozeWorld& world, OozeLinkId id) { world->crawlers().navigation().remove_link(id); }

OozeTrailId trail_create(OozeWorld& world, const OozeTrailDef& def) { return world->trails().add(def); }

void trail_destroy(OozeWorld& world, OozeTrailId id) {
    world->trails().remove(id);
    world->note_discard();
}

std::span<const OozeTrailRung> trail_read(OozeWorld& world, OozeTrailId id) {
    const TrailInstances& trails = world->trails();
    world.rungs.clear();
    trails[id].trail.append_rungs(trails.now(), world.rungs);
    return world.rungs;
}

OozeTrailHit world_find_trail(OozeWorld& world, dvec3 point) { return world->trails().find(point); }

} // namespace ooze::api
