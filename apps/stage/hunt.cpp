#include "stage/hunt.h"

#include <algorithm>

namespace stage {
namespace {

OozeCurve view_of(const std::vector<vec2>& keys) { return {keys.empty() ? nullptr : &keys[0].x, keys.size()}; }

} // namespace

Hunt::Hunt(const Scene& scene, OozeWorld* world, Wardrobe& wardrobe, const std::vector<OozeGooId>& goos)
    : world_(world), chases_(scene.crawlers.size()) {
    for (const SceneLink& link : scene.links) {
        OozeLinkId id;
        check(ooze_link_create(world, &link.def, &id), link.source);
    }
    for (const SceneCrawler& crawler : scene.crawlers) {
        OozeCrawlerDef def = crawler.def;
        if (crawler.model) def.model = wardrobe.number_of(*crawler.model, crawler.source);
        def.stretch_curve = view_of(crawler.stretch_curve);
        def.release_curve = view_of(crawler.release_curve);
        if (!crawler.goo.empty())
            def.goo = goos[std::ranges::find(scene.goo_names, crawler.goo) - scene.goo_names.begin()];
        check(ooze_crawler_create(world, &def, &crawlers_.emplace_back()), crawler.source);
        check(send(crawlers_.size() - 1, crawler.errand), crawler.source);
        if (crawler.trail) add_trail(crawler.name, *crawler.trail, crawlers_.back(), {}, wardrobe);
    }
    for (size_t i = 0; i < scene.goos.size(); ++i) {
        if (const std::optional<SceneTrail>& trail = scene.goos[i].trail)
            add_trail(scene.goos[i].name, *trail, {}, goos[i], wardrobe);
    }
}

void Hunt::add_trail(const std::string& name, const SceneTrail& trail, OozeCrawlerId crawler, OozeGooId goo,
                     const Wardrobe& wardrobe) {
    OozeTrailDef def = trail.def;
    def.crawler = crawler, def.goo = goo;
    def.texture = wardrobe.add_texture(trail.texture, trail.source);
    check(ooze_trail_create(world_, &def, &trails_[name]), trail.source);
}

OozeResult Hunt::send(size_t crawler, const Errand& errand) {
    remember(crawler, errand);
    if (!errand.path.empty()) {
        return ooze_crawler_follow(world_, id(crawler), &errand.path[0].x,
                                   errand.normals.empty() ? nullptr : &errand.normals[0].x, errand.path.size());
    }
    if (!errand.point && errand.body.empty()) return OOZE_OK;
    const dvec3 target = errand.point.value_or(make_vec3(state(crawler).root));
    return ooze_crawler_go_to(world_, id(crawler), &target.x, float(errand.within.value_or(0)));
}

OozeResult Hunt::stop(size_t crawler, const dvec3* face) {
    chases_[crawler] = nullptr;
    return ooze_crawler_stop(world_, id(crawler), face != nullptr ? &face->x : nullptr);
}

void Hunt::forget_chases(const Scene& scene) {
    for (size_t crawler = 0; crawler < chases_.size(); ++crawler) remember(crawler, scene.crawlers[crawler].errand);
}

void Hunt::chase(const std::function<Extent(const std::string& name)>& extent_of) {
    constexpr double kFar = 1e7; // m; a collider may drift beyond what the library takes
    for (size_t crawler = 0; crawler < chases_.size(); ++crawler) {
        if (chases_[crawler] == nullptr) continue;
        const Extent body = extent_of(chases_[crawler]->body);
        // Until the two all but touch.
        const dvec3 half = (body.high - body.low) / 2.0,
                    foot = clamp(dvec3(body.center.x, body.low.y, body.center.z), -kFar, kFar);
        const double within =
            chases_[crawler]->within.value_or(1.15 * (state(crawler).radius + std::max(half.x, half.z)));
        check(ooze_crawler_go_to(world_, id(crawler), &foot.x, float(std::min(within, kFar))));
    }
}

OozeCrawlerState Hunt::state(size_t crawler) const {
    OozeCrawlerState state;
    check(ooze_crawler_get_state(world_, id(crawler), &state, sizeof state));
    return state;
}

OozeSkin Hunt::skin(size_t crawler) const {
    OozeSkin skin;
    check(ooze_crawler_read_skin(world_, id(crawler), &skin, sizeof skin));
    return skin;
}

std::span<const OozeTrailRung> Hunt::rungs(OozeTrailId trail) const {
    const OozeTrailRung* rungs = nullptr;
    size_t count = 0;
    check(ooze_trail_read(world_, trail, &rungs, &count));
    return {rungs, count};
}

} // namespace stage
