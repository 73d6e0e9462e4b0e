#include "stage/run/scene_crawlers.h"

#include "stage/scene/edits.h"

#include "stage/run/event_commands.h"

namespace stage {

void SceneCrawlers::apply_scene(const Scene& before, const Scene& after, AssetCache& asset_cache,
                                const std::vector<OozeGooId>& goos) {
    for (size_t i = before.links.size(); i < after.links.size(); ++i) {
        OozeLinkId id;
        check(ooze_link_create(world_, &after.links[i].def, &id), after.links[i].source);
    }
    crawlers_.resize(std::max(crawlers_.size(), after.crawlers.size()));
    goals_.resize(crawlers_.size());
    std::map<size_t, OozeCrawlerState> old_states;
    const auto is_same = [](const SceneCrawler& a, const SceneCrawler& b) {
        return a.model == b.model && a.source.values == b.source.values;
    };
    std::vector<OozeCrawlerId> replaced;
    const auto destroy = [&](size_t i) {
        if (i < after.crawlers.size() && keeps_pose(before.crawlers[i].source, after.crawlers[i].source))
            old_states[i] = state(i);
        if (const auto trail = trails_.extract(before.crawlers[i].name))
            check(ooze_trail_destroy(world_, trail.mapped()));
        // A navigation mesh goes with its last crawler, so a mesh crawler outlasts the creation of its replacement.
        if (before.crawlers[i].goo.empty())
            replaced.push_back(crawlers_[i]);
        else
            check(ooze_crawler_destroy(world_, crawlers_[i]));
    };
    replace_changed(before.crawlers, after.crawlers, is_same, destroy, [&](size_t i) {
        const SceneCrawler& crawler = after.crawlers[i];
        OozeCrawlerDef def = crawler.def;
        if (crawler.model) def.model = asset_cache.add_model(crawler.model, crawler.source);
        def.stretch_curve = view_of(crawler.stretch_curve);
        def.release_curve = view_of(crawler.release_curve);
        if (!crawler.goo.empty())
            def.goo = goos[std::ranges::find(after.goo_names, crawler.goo) - after.goo_names.begin()];
        if (old_states.contains(i)) {
            std::ranges::copy(old_states[i].root, def.position);
            std::ranges::copy(old_states[i].front, def.facing);
        }
        check(ooze_crawler_create(world_, &def, &crawlers_[i]), crawler.source);
        const bool keeps_goal = old_states.contains(i) && !changes_any(before.crawlers[i].source, crawler.source,
                                                                       {"target", "within", "path", "normals"});
        check(send(i, keeps_goal ? goals_[i] : crawler.goal), crawler.source);
        if (crawler.trail) add_trail(crawler.name, *crawler.trail, crawlers_[i], {}, asset_cache);
    });
    for (const OozeCrawlerId id : replaced) check(ooze_crawler_destroy(world_, id));
    crawlers_.resize(after.crawlers.size());
    goals_.resize(crawlers_.size());
    // Loading a scene can wait for the navigation meshes; an edit during play cannot.
    if (fetch<OozeWorldStats>(ooze_world_get_stats, world_).steps == 0) check(ooze_world_build_navigation(world_));
    for (size_t i = before.goos.size(); i < after.goos.size(); ++i) {
        if (const std::optional<SceneTrail>& trail = after.goos[i].trail)
            add_trail(after.goos[i].name, *trail, {}, goos[i], asset_cache);
    }
}

void SceneCrawlers::add_trail(const std::string& name, const SceneTrail& trail, OozeCrawlerId crawler, OozeGooId goo,
                              AssetCache& asset_cache) {
    OozeTrailDef def = trail.def;
    def.crawler = crawler;
    def.goo = goo;
    def.texture = asset_cache.add_texture(trail.texture, trail.source);
    check(ooze_trail_create(world_, &def, &trails_[name]), trail.source);
}

OozeResult SceneCrawlers::apply_event(const Event& event) {
    const dvec3 point = event.value;
    switch (event.action) {
        case Action::kTarget:
        case Action::kPath: return send(event.body, event.goal);
        case Action::kStop: return stop(event.body, nullptr);
        case Action::kFace: return stop(event.body, &point);
        default: return send_command(world_, id(event.body), event);
    }
}

OozeResult SceneCrawlers::send(size_t crawler, const CrawlerGoal& goal) {
    record_goal(crawler, goal);
    if (!goal.path.empty()) {
        return ooze_crawler_follow(world_, id(crawler), &goal.path[0].x,
                                   goal.normals.empty() ? nullptr : &goal.normals[0].x, goal.path.size());
    }
    if (!goal.point && goal.body.empty()) return OOZE_OK;
    const dvec3 target = goal.point.value_or(make_vec3(state(crawler).root));
    return ooze_crawler_go_to(world_, id(crawler), &target.x, float(goal.within.value_or(0)));
}

OozeResult SceneCrawlers::stop(size_t crawler, const dvec3* face) {
    goals_[crawler] = {};
    return ooze_crawler_stop(world_, id(crawler), face != nullptr ? &face->x : nullptr);
}

void SceneCrawlers::reset_goals(const Scene& scene) {
    for (size_t crawler = 0; crawler < goals_.size(); ++crawler) record_goal(crawler, scene.crawlers[crawler].goal);
}

void SceneCrawlers::end_chases(const std::function<bool(const std::string& name)>& exists) {
    for (CrawlerGoal& goal : goals_) {
        if (!goal.body.empty() && !exists(goal.body)) goal = {};
    }
}

void SceneCrawlers::chase(const std::function<BodyExtent(const std::string& name)>& extent_of) {
    constexpr double kMaxCoordinate = 1e7;          // m; a chased collider may drift beyond the library's range
    std::map<std::string_view, BodyExtent> extents; // many crawlers may chase one body
    for (size_t crawler = 0; crawler < goals_.size(); ++crawler) {
        if (goals_[crawler].body.empty()) continue;
        const auto [entry, is_new] = extents.try_emplace(goals_[crawler].body);
        const BodyExtent& body = is_new ? entry->second = extent_of(goals_[crawler].body) : entry->second;
        // By default the crawler stops just short of touching the body.
        const dvec3 half = (body.high - body.low) / 2.0,
                    foot = clamp(dvec3(body.center.x, body.low.y, body.center.z), -kMaxCoordinate, kMaxCoordinate);
        const double within =
            goals_[crawler].within.value_or(1.15 * (state(crawler).radius + std::max(half.x, half.z)));
        check(ooze_crawler_go_to(world_, id(crawler), &foot.x, float(std::min(within, kMaxCoordinate))));
    }
}

OozeCrawlerState SceneCrawlers::state(size_t crawler) const {
    return fetch<OozeCrawlerState>(ooze_crawler_get_state, world_, id(crawler));
}

OozeBounds SceneCrawlers::bounds(size_t crawler) const {
    return fetch<OozeBounds>(ooze_crawler_get_bounds, world_, id(crawler));
}

OozeSkin SceneCrawlers::skin(size_t crawler) const {
    return fetch<OozeSkin>(ooze_crawler_read_skin, world_, id(crawler));
}

std::span<const OozeTrailRung> SceneCrawlers::rungs(OozeTrailId trail) const {
    const OozeTrailRung* rungs = nullptr;
    size_t count = 0;
    check(ooze_trail_read(world_, trail, &rungs, &count));
    return {rungs, count};
}

} // namespace stage
