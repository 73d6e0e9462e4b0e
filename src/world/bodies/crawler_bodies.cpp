#include "world/bodies/crawler_bodies.h"

#include <fmt/format.h>

#include "crawl/cpu_deform.h"
#include "world/snapshot/definitions.h"

namespace ooze {

CrawlerBodies::CrawlerBodies(const Probes& probes, const Models& models, GooBodies& goos, const uint64_t& now)
    : probes_(probes), models_(models), goos_(goos), navigation_(crawl::Navigation::create(probes.level(), now)) {}

crawl::CrawlerDimensions CrawlerBodies::dimensions_of(const OozeCrawlerDef& def) const {
    const bool is_goo = def.goo.generation != 0;
    const auto [radius, step_height, reach] =
        is_goo ? CrawlerSize(def, goos_[goos_.index_of(def.goo)].body.radius) : CrawlerSize(def);
    double height = 1.2 * radius, front = radius;
    if (!is_goo) {
        const Model& model = models_.get_held(def.model);
        if (!(model.horizontal_radius > 1e-3f * model.bounds.size().y))
            throw Error(OOZE_BAD_ARGUMENT,
                        "the model is a needle, with no width to scale to the radius; use a wider model", "mesh");
        height = radius * max(double(model.bounds.size().y / model.horizontal_radius), 0.1);
        front = radius * max(model.bounds.size().z / (2.0 * model.horizontal_radius), 0.1);
    }
    return {
        {radius, height, step_height, def.max_slope, def.mask}, reach, def.overshoot, front, is_goo, def.climbs != 0};
}

OozeCrawlerId CrawlerBodies::add(const OozeCrawlerDef& def) {
    constexpr int kMaxCrawlers = 60'000;
    if (ids_.count() >= kMaxCrawlers)
        throw Error(OOZE_BAD_ARGUMENT, fmt::format("a world holds at most {} crawlers", kMaxCrawlers));
    const crawl::CrawlerDimensions dimensions = dimensions_of(def);
    if (steered_.contains(std::bit_cast<uint64_t>(def.goo)))
        throw Error(OOZE_BAD_ARGUMENT, "another crawler steers that goo already; destroy that crawler first", "goo");
    dvec3 root = dimensions.is_steered ? observe(goos_.index_of(def.goo)).foot({0, 1, 0}, probes_[def.mask])
                                       : load3(def.position);
    std::unique_ptr<crawl::Navigator> navigator;
    if (def.navigates != 0) {
        navigator = navigation_->make_navigator(dimensions.agent, root, probes_[def.mask], ids_.next_index());
        if (!navigator->start_at(root)) {
            navigator.reset();
            navigation_->drop_unused();
            throw Error(OOZE_BAD_ARGUMENT,
                        fmt::format("there is no ground under or near ({:g}, {:g}, {:g}) for a crawler of radius {:g}; "
                                    "give the level a floor, or move it, or lower its radius",
                                    root.x, root.y, root.z, dimensions.agent.radius),
                        "position");
        }
        if (!dimensions.is_steered) root = navigator->position();
    }
    crawl::Crawler crawler(def, dimensions, std::move(navigator), root);
    const Look look = look_for(def, CrawlerSize(def, dimensions.agent.radius).volume());
    CrawlerBody& crawler_body = bodies_.emplace_back(CrawlerBody{ids_.append(), def, std::move(crawler), look});
    crawler_body.def.stretch_curve = crawler_body.def.release_curve = {};
    if (crawler_body.steers_goo()) steered_.insert(std::bit_cast<uint64_t>(def.goo));
    if (!crawler_body.steers_goo() && goos_.live_count() > 0) goos_.disturb(bounds_of(crawler_body));
    update_tree(int(bodies_.size()) - 1);
    return crawler_body.id;
}

Box<double> CrawlerBodies::bounds_of(const CrawlerBody& crawler_body) const {
    const Box<float> bounds = crawl::bounds_of(crawler_body.crawler.pose(models_.get(crawler_body.def.model)));
    return Box<double>{bounds.low, bounds.high}.shifted(crawler_body.crawler.footing().point);
}

void CrawlerBodies::update_tree(int index) {
    if (!bodies_[index].steers_goo()) tree_.set(index, bounds_of(bodies_[index]));
}

void CrawlerBodies::carry(int index, const std::function<dvec3(dvec3)>& carried) {
    bodies_[index].crawler.move_with_ground(carried);
    update_tree(index);
}

void CrawlerBodies::push(OozeCrawlerId id, dvec3 impulse) {
    CrawlerBody& crawler_body = (*this)[id];
    if (!crawler_body.steers_goo())
        crawler_body.crawler.push(impulse);
    else if (goos_.has(crawler_body.def.goo))
        goos_.nudge(goos_.index_of(crawler_body.def.goo), impulse);
}

void CrawlerBodies::remove(OozeCrawlerId id) {
    CrawlerBody& crawler_body = (*this)[id];
    if (goos_.has(crawler_body.def.goo)) {
        GooControls& controls = goos_[goos_.index_of(crawler_body.def.goo)].controls;
        controls.crawl({});
        if (crawler_body.has_own_gravity) controls.set_gravity({});
    }
    if (!crawler_body.steers_goo() && goos_.live_count() > 0) goos_.disturb(bounds_of(crawler_body));
    steered_.erase(std::bit_cast<uint64_t>(crawler_body.def.goo));
    crawler_body.crawler.drop_navigator();
    navigation_->drop_unused();
    tree_.remove(ids_.erase(id));
    if (ids_.is_mostly_gaps()) close_gaps();
}

void CrawlerBodies::close_gaps() {
    if (!ids_.has_gaps()) return;
    const Gaps gaps = ids_.take_gaps();
    gaps.close(bodies_);
    tree_.close(gaps);
    reservation_grid_ = {};
}

crawl::ObservedGoo CrawlerBodies::observe(int goo) const {
    const GooMotion motion = goos_.solver().settled_motion(goo);
    return {motion.center, motion.velocity, goos_[goo].body.radius};
}

void CrawlerBodies::steer(CrawlerBody& crawler_body) {
    if (!goos_.has(crawler_body.def.goo)) return crawler_body.crawler.on_goo_destroyed();
    const int goo = goos_.index_of(crawler_body.def.goo);
    const vec3 up = crawler_body.crawler.footing().up;
    const crawl::GooSteering steering =
        crawler_body.crawler.steer(observe(goo), probes_[crawler_body.def.mask], context_);
    GooControls& controls = goos_[goo].controls;
    controls.turn(crawler_body.crawler.front());
    controls.crawl({steering.velocity, steering.stretch, steering.slope, steering.rise});
    const bool is_tilted = up.y < 0.999f;
    if (std::exchange(crawler_body.has_own_gravity, is_tilted) || is_tilted)
        controls.set_gravity(is_tilted ? std::optional(dvec3(-up) * length(goos_.gravity())) : std::nullopt);
}

void CrawlerBodies::serialize(Archive& archive) {
    archive.object("navigation", [&] { navigation_->serialize(archive, serialize_definition); });
    archive("ids", ids_);
    archive("first_to_move", first_to_move_);
    archive.list("bodies", bodies_, [&](CrawlerBody* body) {
        OozeCrawlerDef def = body != nullptr ? body->def : OozeCrawlerDef{};
        serialize_definition(archive, def);
        const crawl::CrawlerDimensions dimensions =
            archive.pass("dimensions", body != nullptr ? body->crawler.dimensions() : crawl::CrawlerDimensions{});
        const OozeCrawlerId id = archive.pass("id", body != nullptr ? body->id : OozeCrawlerId{});
        if (body == nullptr) {
            archive.expect(ids_.is_at(id, bodies_.size()));
            std::unique_ptr<crawl::Navigator> navigator;
            if (def.navigates != 0)
                navigator = navigation_->make_navigator(dimensions.agent, std::nullopt, probes_[def.mask], id.index);
            body = &bodies_.emplace_back(CrawlerBody{id, def, {def, dimensions, std::move(navigator), dvec3(0)}, {}});
        }
        archive("look", body->look);
        archive("has_own_gravity", body->has_own_gravity);
        archive("is_paused", body->is_paused);
        archive("draw_layers", body->draw_layers);
        body->crawler.serialize(archive);
    });
    if (!archive.is_loading()) return;
    archive.expect(bodies_.size() == size_t(ids_.count()));
    navigation_->drop_unused();
    for (int index = 0; index < int(bodies_.size()); ++index) {
        if (bodies_[index].steers_goo()) steered_.insert(std::bit_cast<uint64_t>(bodies_[index].def.goo));
        update_tree(index);
    }
}

void CrawlerBodies::step() {
    constexpr int64_t kNavigationBudget = 800'000; // ns; a slice of a tile's build may overrun it by about 200,000
    constexpr int64_t kCrawlersBudget = 500'000;   // ns of kNavigationBudget for moving the crawlers
    if (bodies_.empty()) return;
    crawl::WorkBudget budget(kNavigationBudget);
    navigation_->start_step(budget);
    budget.spend_up_to(kCrawlersBudget, [&](crawl::WorkBudget& part) { step_crawlers(part); });
    navigation_->work(budget);
}

void CrawlerBodies::step_crawlers(crawl::WorkBudget& budget) {
    reservation_grid_.reservations.clear();
    double longest = 0;
    for (const CrawlerBody& crawler_body : bodies_) {
        reservation_grid_.reservations.push_back(crawler_body.crawler.reservation());
        longest = max(longest,
                      crawler_body.crawler.dimensions().agent.radius + 1.2 * crawler_body.crawler.dimensions().reach);
    }
    reservation_grid_.index(longest);
    context_.budget = budget;
    // The first crawler that found the budget spent goes first in the next step.
    const size_t first = first_to_move_;
    for (size_t i = 0; i < bodies_.size(); ++i) {
        context_.self = int((first + i) % bodies_.size());
        if (!context_.budget.is_spent()) first_to_move_ = (context_.self + 1) % bodies_.size();
        CrawlerBody& crawler_body = bodies_[context_.self];
        if (crawler_body.is_paused) continue;
        context_.probe = &probes_[crawler_body.def.mask];
        if (crawler_body.steers_goo())
            steer(crawler_body);
        else if (crawler_body.crawler.step(*context_.probe, context_))
            update_tree(context_.self);
    }
    budget = context_.budget;
}

} // namespace ooze
