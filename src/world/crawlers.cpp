#include "world/crawlers.h"

#include <fmt/core.h>

#include "world/settings_tables.h"

namespace ooze {

Crawlers::Crawlers(const Probes& probes, const Models& models, Goos& goos, Threads& threads)
    : probes_(probes), models_(models), goos_(goos), navigation_(probes.level(), threads) {}

crawl::Build Crawlers::build_of(const OozeCrawlerDef& def) const {
    const bool is_goo = def.goo.generation != 0;
    const auto [radius, step_height, reach] =
        is_goo ? CrawlerSize(def, goos_[goos_.index_of(def.goo)].body.radius) : CrawlerSize(def);
    double height = 1.2 * radius, front = radius;
    if (!is_goo) {
        const Model& model = models_.get(def.model);
        if (!(model.girth > 1e-3f * model.bounds.size().y))
            throw Error(OOZE_BAD_ARGUMENT, "the model is a needle, with no width to scale to the radius", "mesh");
        height = radius * max(double(model.bounds.size().y / model.girth), 0.1);
        front = radius * max(model.bounds.size().z / (2.0 * model.girth), 0.1);
    }
    return {{radius, height, step_height, def.max_slope, def.mask}, reach, def.overshoot, front, is_goo};
}

OozeCrawlerId Crawlers::add(const OozeCrawlerDef& def) {
    constexpr size_t kMaxCrawlers = 60'000;
    if (hunters_.size() >= kMaxCrawlers)
        throw Error(OOZE_BAD_ARGUMENT, fmt::format("a world holds at most {} crawlers", kMaxCrawlers));
    const crawl::Build build = build_of(def);
    for (size_t i = 0; build.is_steered && i < hunters_.size(); ++i) {
        if (goos_.has(hunters_[i].def.goo) && goos_.index_of(hunters_[i].def.goo) == goos_.index_of(def.goo))
            throw Error(OOZE_BAD_ARGUMENT, "another crawler steers that goo already", "goo");
    }
    dvec3 root =
        build.is_steered ? see(goos_.index_of(def.goo)).foot({0, 1, 0}, probes_[def.mask]) : load3(def.position);
    std::optional<crawl::Navigator> navigator;
    if (def.navigates != 0) {
        navigator.emplace(navigation_.search_for(build.walker, root), probes_[def.mask]);
        if (!navigator->settle(root)) {
            throw Error(OOZE_BAD_ARGUMENT,
                        fmt::format("there is no ground under or near ({:g}, {:g}, {:g}) for a crawler of radius {:g}; "
                                    "give the level a floor, or move it, or lower its radius",
                                    root.x, root.y, root.z, build.walker.radius),
                        "position");
        }
        if (!build.is_steered) root = navigator->position();
    }
    crawl::Crawler crawler(def, build, std::move(navigator), root);
    const Look look = look_for(def, CrawlerSize(def, build.walker.radius).volume());
    Hunter& hunter = hunters_.emplace_back(Hunter{ids_.append(), def, std::move(crawler), look});
    hunter.def.stretch_curve = hunter.def.release_curve = {};
    return hunter.id;
}

void Crawlers::remove(OozeCrawlerId id) {
    const Hunter& hunter = (*this)[id];
    if (goos_.has(hunter.def.goo)) {
        Controls& controls = goos_[goos_.index_of(hunter.def.goo)].controls;
        controls.crawl({});
        if (hunter.has_own_gravity) controls.set_gravity({});
    }
    hunters_.erase(hunters_.begin() + ids_.place_of(id));
    ids_.erase(id);
}

crawl::SeenGoo Crawlers::see(int goo) const {
    const GooMotion motion = goos_.solver().settled_motion(goo);
    return {motion.center, motion.velocity, goos_[goo].body.radius};
}

void Crawlers::steer(Hunter& hunter) {
    if (!goos_.has(hunter.def.goo)) return hunter.crawler.lose_body();
    const int goo = goos_.index_of(hunter.def.goo);
    const vec3 up = hunter.crawler.footing().up;
    const crawl::Drive drive = hunter.crawler.steer(see(goo), probes_[hunter.def.mask], turn_);
    Controls& controls = goos_[goo].controls;
    controls.turn(hunter.crawler.front());
    controls.crawl({drive.velocity, drive.stretch, drive.slope, drive.rise});
    const bool is_tilted = up.y < 0.999f;
    if (std::exchange(hunter.has_own_gravity, is_tilted) || is_tilted)
        controls.set_gravity(is_tilted ? std::optional(dvec3(-up) * length(goos_.gravity())) : std::nullopt);
}

void Crawlers::visit(Archive& archive) {
    archive(navigation_, ids_, first_to_move_);
    archive.list(hunters_, [&](Hunter* hunter) {
        OozeCrawlerDef def = hunter != nullptr ? hunter->def : OozeCrawlerDef{};
        archive.definition(def, offsetof(OozeCrawlerDef, position));
        if (archive.is_loading()) check_settings(settings_of(OOZE_DEF_CRAWLER), &def);
        const crawl::Build build = archive.pass(hunter != nullptr ? hunter->crawler.build() : crawl::Build{});
        if (hunter == nullptr) {
            std::optional<crawl::Navigator> navigator;
            if (def.navigates != 0) navigator.emplace(nullptr, probes_[def.mask]);
            hunter = &hunters_.emplace_back(Hunter{{}, def, {def, build, std::move(navigator), dvec3(0)}, {}});
        }
        archive(hunter->id, hunter->look, hunter->has_own_gravity);
        hunter->crawler.visit(archive, navigation_);
    });
}

void Crawlers::step() {
    constexpr int kSearchBudget = 1500; // polygons a step; a search that has begun is finished
    if (hunters_.empty()) return;
    navigation_.follow_colliders();
    crowd_.claims.clear();
    double longest = 0;
    for (const Hunter& hunter : hunters_) {
        crowd_.claims.push_back(hunter.crawler.claim());
        longest = max(longest, hunter.crawler.build().walker.radius + 1.2 * hunter.crawler.build().reach);
    }
    crowd_.index(longest);
    turn_.search_budget = kSearchBudget;
    // Whoever found the budget spent goes first in the next step.
    const size_t first = first_to_move_;
    for (size_t i = 0; i < hunters_.size(); ++i) {
        turn_.self = int((first + i) % hunters_.size());
        if (turn_.search_budget > 0) first_to_move_ = (turn_.self + 1) % hunters_.size();
        Hunter& hunter = hunters_[turn_.self];
        hunter.steers_goo() ? steer(hunter) : hunter.crawler.step(probes_[hunter.def.mask], turn_);
    }
}

} // namespace ooze
