#pragma once

#include "core/containers.h"
#include "crawl/crawler.h"
#include "crawl/navigation/navigation.h"
#include "world/bodies/goos.h"

namespace ooze {

/// A crawler's definition, under its presets.
struct CrawlerSize {
    explicit CrawlerSize(const OozeCrawlerDef& def, double usual_radius = 0.3)
        : radius(given_or(def.radius, usual_radius)),
          step_height(given_or(def.step_height, radius)),
          reach(given_or(def.reach, radius * 4 / 3)) {}

    /// The built-in blob holds as much as a ball of 0.85 of its radius.
    double volume() const { return 4 * kPi / 3 * std::pow(0.85 * radius, 3); }

    double radius, step_height, reach;
};

/// A crawler, and its body.
struct CrawlerBody {
    OozeCrawlerId id;
    OozeCrawlerDef def; ///< with no curves
    crawl::Crawler crawler;
    Look look;
    bool has_own_gravity = false; ///< its goo, while it follows a path up a wall

    bool steers_goo() const { return def.goo.generation != 0; }
    /// Throws if it has none.
    int model() const {
        if (steers_goo()) throw Error(OOZE_BAD_ARGUMENT, "this crawler steers goo, and so has no mesh");
        return def.model;
    }
};

/// A world's crawlers, in the order added, and the goo that some of them steer.
class Crawlers {
public:
    /// `now` is the world's count of steps.
    Crawlers(const Probes& probes, const Models& models, Goos& goos, const uint64_t& now);

    OozeCrawlerId add(const OozeCrawlerDef& def);
    void remove(OozeCrawlerId id);
    void close_gaps();
    /// Moves a crawler of mesh with its ground; see Crawler::ride().
    void carry(int index, const std::function<dvec3(dvec3)>& carried);
    /// Before the goo's step.
    void step();

    int live_count() const { return ids_.count(); }
    bool has(OozeCrawlerId id) const { return ids_.has(id); }
    CrawlerBody& operator[](OozeCrawlerId id) { return hunters_[ids_.place_of(id)]; }
    const Vector<CrawlerBody>& all() const { return hunters_; }
    Vector<CrawlerBody>& all() { return hunters_; }
    /// Holds the crawlers of mesh.
    const BoxTree& tree() const { return tree_; }
    void serialize(Archive& archive);
    crawl::Navigation& navigation() { return navigation_; }
    const crawl::Navigation& navigation() const { return navigation_; }

private:
    crawl::Build build_of(const OozeCrawlerDef& def) const;
    crawl::SeenGoo see(int goo) const;
    void steer(CrawlerBody& hunter);
    void update_tree(int index);
    void take_turns(crawl::WorkBudget& budget);

    const Probes& probes_;
    const Models& models_;
    Goos& goos_;
    crawl::Navigation navigation_;
    Vector<CrawlerBody> hunters_;
    IdPool<OozeCrawlerId> ids_{"crawler"};
    OrderedSet<uint64_t> steered_; ///< the bits of the ids of goo
    BoxTree tree_;
    crawl::Crowd crowd_;
    crawl::Turn turn_{crowd_, crawl::WorkBudget(0)};
    uint64_t first_to_move_ = 0;
};

} // namespace ooze
