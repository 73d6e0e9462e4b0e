#include <ooze/ooze.h>

#include "api/arguments.h"
#include "api/skins.h"
#include "crawl/skin.h"

using namespace ooze;
using namespace ooze::api;

namespace {

template <class Work>
OozeResult with_crawler(OozeWorld* world, OozeCrawlerId id, const Work& work) {
    return guarded([&] { work(world_of(world).crawlers()[id].crawler); });
}

} // namespace

OozeResult ooze_world_add_texture(OozeWorld* world, const uint8_t* pixels, uint32_t width, uint32_t height,
                                  int32_t* texture) {
    return guarded([&] {
        required(texture, "the place for the texture") = 0;
        world_of(world).tidy();
        *texture =
            world_of(world).models().textures.add(&required(pixels, "pixels"), min(uvec2(width, height), 1u << 30));
    });
}

OozeResult ooze_world_release_texture(OozeWorld* world, int32_t texture) {
    return discard(world, [&](World& own) { own.models().textures.release(texture); });
}

void ooze_model_def_init(OozeModelDef* def, size_t size) { init_def(def, size); }

OozeResult ooze_world_add_model(OozeWorld* world, const OozeModelDef* def, int32_t* model) {
    return guarded([&] {
        required(model, "the place for the model") = 0;
        world_of(world).tidy();
        *model = world_of(world).models().add(take_def(def));
    });
}

OozeResult ooze_world_release_model(OozeWorld* world, int32_t model) {
    return discard(world, [&](World& own) { own.models().release(model); });
}

void ooze_crawler_def_init(OozeCrawlerDef* def, size_t size) { init_def(def, size, settings_of(OOZE_DEF_CRAWLER)); }

OozeResult ooze_curve_sample(const OozeCurve* curve, float* values, size_t count) {
    return guarded([&] {
        required(required(curve, "the curve").keys, "its keys");
        required(values, "values");
        if (count < 2) throw Error(OOZE_BAD_ARGUMENT, "count must be 2 or more");
        const crawl::Curve smooth(*curve, crawl::kStretchLeeway, "the curve");
        for (size_t i = 0; i < count; ++i) values[i] = smooth.at(float(i) / float(count - 1));
    });
}

OozeResult ooze_crawler_create(OozeWorld* world, const OozeCrawlerDef* def, OozeCrawlerId* id) {
    return guarded([&] {
        required(id, "the place for the id") = {};
        *id = world_of(world).crawlers().add(take_def(def, settings_of(OOZE_DEF_CRAWLER)));
    });
}

OozeResult ooze_world_build_navigation(OozeWorld* world) {
    return guarded([&] { world_of(world).build_navigation(); });
}

OozeResult ooze_crawler_destroy(OozeWorld* world, OozeCrawlerId id) {
    return discard(world, [&](World& own) { own.crawlers().remove(id); });
}

OozeResult ooze_crawler_get_state(OozeWorld* world, OozeCrawlerId id, OozeCrawlerState* state, size_t size) {
    return with_crawler(world, id, [&](const crawl::Crawler& crawler) { give(crawler.state(), state, size); });
}

OozeResult ooze_crawler_read_skin(OozeWorld* world, OozeCrawlerId id, OozeSkin* skin, size_t size) {
    return guarded([&] {
        const CrawlerBody& hunter = world_of(world).crawlers()[id];
        const Models& models = world_of(world).models();
        const Model& model = models.get(hunter.model());
        const auto vertices = crawl::deform(hunter.crawler.pose(model), models.vertices_of(model),
                                            world_of(world).probes()[hunter.def.mask]);
        give(lend_skin(*world, model, vertices, hunter.crawler.footing().point), skin, size);
    });
}

OozeResult ooze_crawler_go_to(OozeWorld* world, OozeCrawlerId id, const double target[3], float within) {
    return with_crawler(world, id, [&](crawl::Crawler& crawler) {
        crawler.go_to({vector_within(target, "target", kFar), number_within(within, "within", 0, kFar)});
    });
}

OozeResult ooze_crawler_follow(OozeWorld* world, OozeCrawlerId id, const double* points, const float* normals,
                               size_t count) {
    return with_crawler(world, id, [&](crawl::Crawler& crawler) {
        constexpr size_t kMaxPoints = 1'000'000;
        if (count < 1 || count > kMaxPoints)
            throw Error(OOZE_BAD_ARGUMENT, fmt::format("path has {} points but needs from 1 to {}", count, kMaxPoints),
                        "path");
        Vector<dvec3> places;
        Vector<vec3> ups;
        for (size_t i = 0; i < count; ++i) {
            places.push_back(vector_within(&required(points, "path") + 3 * i, "path", kFar));
            if (normals != nullptr) ups.emplace_back(unit_vector(normals + 3 * i, "normals"));
        }
        crawler.follow({places, ups});
    });
}

OozeResult ooze_crawler_stop(OozeWorld* world, OozeCrawlerId id, const double face[3]) {
    return with_crawler(world, id, [&](crawl::Crawler& crawler) { crawler.stop(vector_if_given(face, "face", kFar)); });
}

OozeResult ooze_crawler_set_speed(OozeWorld* world, OozeCrawlerId id, float speed) {
    return with_crawler(world, id, [&](crawl::Crawler& crawler) {
        crawler.set_speed(number_within(speed, "speed", 0, kMaxCrawlSpeed));
    });
}

void ooze_link_def_init(OozeLinkDef* def, size_t size) { init_def(def, size, settings_of(OOZE_DEF_LINK)); }

OozeResult ooze_link_create(OozeWorld* world, const OozeLinkDef* def, OozeLinkId* id) {
    return guarded([&] {
        required(id, "the place for the id") = {};
        *id = world_of(world).crawlers().navigation().add_link(take_def(def, settings_of(OOZE_DEF_LINK)));
    });
}

OozeResult ooze_link_destroy(OozeWorld* world, OozeLinkId id) {
    return guarded([&] { world_of(world).crawlers().navigation().remove_link(id); });
}

void ooze_trail_def_init(OozeTrailDef* def, size_t size) { init_def(def, size, settings_of(OOZE_DEF_TRAIL)); }

OozeResult ooze_trail_create(OozeWorld* world, const OozeTrailDef* def, OozeTrailId* id) {
    return guarded([&] {
        required(id, "the place for the id") = {};
        *id = world_of(world).trails().add(take_def(def, settings_of(OOZE_DEF_TRAIL)));
    });
}

OozeResult ooze_trail_destroy(OozeWorld* world, OozeTrailId id) {
    return discard(world, [&](World& own) { own.trails().remove(id); });
}

OozeResult ooze_trail_read(OozeWorld* world, OozeTrailId id, const OozeTrailRung** rungs, size_t* count) {
    return guarded([&] {
        const Trails& trails = world_of(world).trails();
        world->rungs.clear();
        trails[id].trail.append_rungs(trails.now(), world->rungs);
        required(rungs, "rungs") = world->rungs.data();
        required(count, "count") = world->rungs.size();
    });
}

OozeResult ooze_world_find_trail(OozeWorld* world, const double point[3], OozeTrailHit* hit, size_t size) {
    return guarded([&] { give(world_of(world).trails().find(vector_within(point, "point", kFar)), hit, size); });
}
