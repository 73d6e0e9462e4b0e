#pragma once

#include "core/containers.h"
#include "crawl/crawler.h"
#include "crawl/navigation.h"
#include "world/bodies/goo_bodies.h"

namespace ooze {

/// A crawler's sizes in metres, with presets resolved.
struct CrawlerSize {
    explicit CrawlerSize(const OozeCrawlerDef& def, double default_radius = 0.3)
        : radius(given_or(def.radius, default_radius)),
          step_height(given_or(def.step_height, radius)),
          reach(given_or(def.reach, radius * 4 / 3)) {}

    /// In m^3. The built-in blob has the volume of a sphere of 0.85 times its radius.
    double volume() const { return 4 * kPi / 3 * std::pow(0.85 * radius, 3); }

    double radius, step_height, reach;
};

/// A crawler with its definition and appearance.
struct CrawlerBody {
    OozeCrawlerId id;
    OozeCrawlerDef def; ///< the curves are cleared
    crawl::Crawler crawler;
    Look look;
    bool has_own_gravity = false; ///< the goo's gravity is overridden, to follow a path up a wall
    bool is_paused = false;
    DrawLayers draw_layers{};

    bool steers_goo() const { return def.goo.generation != 0; }
    /// The crawler's model. Throws if the crawler steers goo.
    int model() const {
        if (steers_goo()) throw Error(OOZE_BAD_ARGUMENT, "this crawler steers goo, and so has no mesh");
        return def.model;
    }
};

/// A world's crawlers, in the order added, and the goo that some of them steer.
class CrawlerBodies {
public:
    /// `now` is the world's step count.
    CrawlerBodies(const Probes& probes, const Models& models, GooBodies& goos, const uint64_t& now);

    OozeCrawlerId add(const OozeCrawlerDef& def);
    void remove(OozeCrawlerId id);
    void close_gaps();
    /// Moves a mesh crawler with its ground; see Crawler::move_with_ground().
    void carry(int index, const std::function<dvec3(dvec3)>& carried);
    /// `impulse` is in N s.
    void push(OozeCrawlerId id, dvec3 impulse);
    /// Call before the goo's step.
    void step();

    int live_count() const { return ids_.count(); }
    bool has(OozeCrawlerId id) const { return ids_.has(id); }
    CrawlerBody& operator[](OozeCrawlerId id) { return bodies_[ids_.dense_index_of(id)]; }
    const Vector<CrawlerBody>& all() const { return bodies_; }
    Vector<CrawlerBody>& all() { return bodies_; }
    /// The bounds of the mesh crawlers.
    const BoxTree& tree() const { return tree_; }
    void serialize(Archive& archive);
    crawl::Navigation& navigation() { return *navigation_; }
    const crawl::Navigation& navigation() const { return *navigation_; }

private:
    crawl::CrawlerDimensions dimensions_of(const OozeCrawlerDef& def) const;
    crawl::ObservedGoo observe(int goo) const;
    void steer(CrawlerBody& crawler_body);
    Box<double> bounds_of(const CrawlerBody& crawler_body) const;
    void update_tree(int index);
    void step_crawlers(crawl::WorkBudget& budget);

    const Probes& probes_;
    const Models& models_;
    GooBodies& goos_;
    std::unique_ptr<crawl::Navigation> navigation_;
    Vector<CrawlerBody> bodies_;
    IdPool<OozeCrawlerId> ids_{"crawler"};
    OrderedSet<uint64_t> steered_; ///< ids of the steered goo, cast to integers
    BoxTree tree_;
    crawl::ReservationGrid reservation_grid_;
    crawl::CrawlStepContext context_{reservation_grid_, crawl::WorkBudget(0)};
    uint64_t first_to_move_ = 0;
};

} // namespace ooze
