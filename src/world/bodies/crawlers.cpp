#include "world/bodies/crawlers.h"

#include <fmt/core.h>

#include "crawl/skin.h"
#include "world/settings_tables.h"

namespace ooze {

Crawlers::Crawlers(const Probes& probes, const Models& models, Goos& goos, const uint64_t& now)
    : probes_(probes), models_(models), goos_(goos), navigation_(probes.level(), now) {}

crawl::Build Crawlers::build_of(const OozeCrawlerDef& def) const {
    const bool is_goo = def.goo.generation != 0;
    const auto [radius, step_height, reach] =
        is_goo ? CrawlerSize(def, goos_[goos_.index_of(def.goo)].body.radius) : CrawlerSize(def);
    double height = 1.2 * radius, front = radius;
    if (!is_goo) {
        const Model& model = models_.get_held(def.model);
        if (!(model.girth > 1e-3f * model.bounds.size().y))
            throw Error(OOZE_BAD_ARGUMENT, "the model is a needle, with no width to scale to the radius", "mesh");
        height = radius * max(double(model.bounds.size().y / model.girth), 0.1);
        front = radius * max(model.bounds.size().z / (2.0 * model.girth), 0.1);
    }
    return {{radius, height, step_height, def.max_slope, def.mask}, reach, def.overshoot, front, is_goo};
}

OozeCrawlerId Crawlers::add(const OozeCrawlerDef& def) {
    constexpr int kMaxCrawlers = 60'000;
    if (ids_.count() >= kMaxCrawlers)
        throw Error(OOZE_BAD_ARGUMENT, fmt::format("a world holds at most {} crawlers", kMaxCrawlers));
    const crawl::Build build = build_of(def);
    if (steered_.contains(std::bit_cast<uint64_t>(def.goo)))
        throw Error(OOZE_BAD_ARGUMENT, "another crawler steers that goo already", "goo");
    dvec3 root =
        build.is_steered ? see(goos_.index_of(def.goo)).foot({0, 1, 0}, probes_[def.mask]) : load3(def.position);
    std::optional<crawl::Navigator> navigator;
    if (def.navigates != 0) {
        navigator.emplace(navigation_.planner_for(build.walker, root), probes_[def.mask], ids_.next_index());
        if (!navigator->start_at(root)) {
            navigator.reset();
            navigation_.drop_unused();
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
    CrawlerBody& hunter = hunters_.emplace_back(CrawlerBody{ids_.append(), def, std::move(crawler), look});
    hunter.def.stretch_curve = hunter.def.release_curve = {};
    if (hunter.steers_goo()) steered_.insert(std::bit_cast<uint64_t>(def.goo));
    update_tree(int(hunters_.size()) - 1);
    return hunter.id;
}

void Crawlers::update_tree(int index) {
    const CrawlerBody& hunter = hunters_[index];
    if (hunter.steers_goo()) return;
    const Box<float> bounds = crawl::bounds_of(hunter.crawler.pose(models_.get(hunter.def.model)));
    tree_.set(index, Box<double>{bounds.low, bounds.high}.shifted(hunter.crawler.footing().point));
}

void Crawlers::carry(int index, const std::function<dvec3(dvec3)>& carried) {
    hunters_[index].crawler.ride(carried);
    update_tree(index);
}

void Crawlers::remove(OozeCrawlerId id) {
    CrawlerBody& hunter = (*this)[id];
    if (goos_.has(hunter.def.goo)) {
        Controls& controls = goos_[goos_.index_of(hunter.def.goo)].controls;
        controls.crawl({});
        if (hunter.has_own_gravity) controls.set_gravity({});
    }
    steered_.erase(std::bit_cast<uint64_t>(hunter.def.goo));
    hunter.crawler.drop_navigator();
    navigation_.drop_unused();
    tree_.remove(ids_.erase(id));
    if (ids_.is_mostly_gaps()) close_gaps();
}

void Crawlers::close_gaps() {
    if (!ids_.has_gaps()) return;
    const Gaps gaps = ids_.take_gaps();
    gaps.close(hunters_);
    tree_.close(gaps);
    crowd_ = {};
}

crawl::SeenGoo Crawlers::see(int goo) const {
    const GooMotion motion = goos_.solver().settled_motion(goo);
    return {motion.center, motion.velocity, goos_[goo].body.radius};
}

void Crawlers::steer(CrawlerBody& hunter) {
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

void Crawlers::serialize(Archive& archive) {
    archive(navigation_, ids_, first_to_move_);
    archive.list(hunters_, [&](CrawlerBody* hunter) {
        OozeCrawlerDef def = hunter != nullptr ? hunter->def : OozeCrawlerDef{};
        archive.definition(def, offsetof(OozeCrawlerDef, position));
        if (archive.is_loading()) check_settings(settings_of(OOZE_DEF_CRAWLER), &def);
        const crawl::Build build = archive.pass(hunter != nullptr ? hunter->crawler.build() : crawl::Build{});
        const OozeCrawlerId id = archive.pass(hunter != nullptr ? hunter->id : OozeCrawlerId{});
        if (hunter == nullptr) {
            std::optional<crawl::Navigator> navigator;
            if (def.navigates != 0) navigator.emplace(nullptr, probes_[def.mask], id.index);
            hunter = &hunters_.emplace_back(CrawlerBody{id, def, {def, build, std::move(navigator), dvec3(0)}, {}});
        }
        archive(hunter->look, hunter->has_own_gravity);
        hunter->crawler.serialize(archive, navigation_);
    });
    if (!archive.is_loading()) return;
    navigation_.drop_unused();
    for (int index = 0; index < int(hunters_.size()); ++index) {
        if (hunters_[index].steers_goo()) steered_.insert(std::bit_cast<uint64_t>(hunters_[index].def.goo));
        update_tree(index);
    }
}

void Crawlers::step() {
    constexpr int64_t kNavigationBudget = 800'000; // ns; a slice of a tile's build may overrun it by about 200,000
    constexpr int64_t kTurnsBudget = 500'000;      // of that
    if (hunters_.empty()) return;
    crawl::WorkBudget budget(kNavigationBudget);
    navigation_.start_step(budget);
    budget.lend(kTurnsBudget, [&](crawl::WorkBudget& part) { take_turns(part); });
    navigation_.work(budget);
}

void Crawlers::take_turns(crawl::WorkBudget& budget) {
    crowd_.claims.clear();
    double longest = 0;
    for (const CrawlerBody& hunter : hunters_) {
        crowd_.claims.push_back(hunter.crawler.claim());
        longest = max(longest, hunter.crawler.build().walker.radius + 1.2 * hunter.crawler.build().reach);
    }
    crowd_.index(longest);
    turn_.budget = budget;
    // Whoever found the budget spent goes first in the next step.
    const size_t first = first_to_move_;
    for (size_t i = 0; i < hunters_.size(); ++i) {
        turn_.self = int((first + i) % hunters_.size());
        if (!turn_.budget.is_spent()) first_to_move_ = (turn_.self + 1) % hunters_.size();
        CrawlerBody& hunter = hunters_[turn_.self];
        if (hunter.steers_goo())
            steer(hunter);
        else if (hunter.crawler.step(probes_[hunter.def.mask], turn_))
            update_tree(turn_.self);
    }
    budget = turn_.budget;
}

} // namespace ooze
