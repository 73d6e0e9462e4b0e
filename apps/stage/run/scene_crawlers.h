#pragma once

#include <functional>
#include <map>

#include "stage/run/extent.h"
#include "stage/scene/scene.h"

namespace stage {

/// A scene's crawlers, links and trails in the library. Crawlers are numbered as in the scene.
class SceneCrawlers {
public:
    explicit SceneCrawlers(OozeWorld* world) : world_(world) {}

    /// Creates the crawlers of `after` that are new or changed since `before`. Links and the trails of goo can only be
    /// added. `goos` are numbered as in the scene. Throws BadInput.
    void apply_scene(const Scene& before, const Scene& after, AssetCache& asset_cache,
                     const std::vector<OozeGooId>& goos);

    OozeResult apply_event(const Event& event);
    OozeResult send(size_t crawler, const CrawlerGoal& goal);
    OozeResult stop(size_t crawler, const dvec3* face);
    /// For a loaded world, whose crawlers already have their commands: reset_goals() and record_goal() only record
    /// which body each crawler chases.
    void reset_goals(const Scene& scene);
    void record_goal(size_t crawler, const CrawlerGoal& goal) { goals_[crawler] = goal; }
    /// Clears the goal of each crawler that chases a body which no longer exists.
    void end_chases(const std::function<bool(const std::string& name)>& exists);
    /// Aims each chasing crawler at the current position of the chased body. Call before each step.
    void chase(const std::function<BodyExtent(const std::string& name)>& extent_of);

    OozeCrawlerId id(size_t crawler) const { return crawlers_[crawler]; }
    OozeCrawlerState state(size_t crawler) const;
    OozeBounds bounds(size_t crawler) const;
    /// The skin is valid until another skin is read.
    OozeSkin skin(size_t crawler) const;
    /// The trails, by the name of the crawler or goo that leaves each.
    const std::map<std::string, OozeTrailId>& trails() const { return trails_; }
    std::span<const OozeTrailRung> rungs(OozeTrailId trail) const;

private:
    void add_trail(const std::string& name, const SceneTrail& trail, OozeCrawlerId crawler, OozeGooId goo,
                   AssetCache& asset_cache);

    OozeWorld* world_;
    std::vector<OozeCrawlerId> crawlers_;
    std::vector<CrawlerGoal> goals_; ///< the latest goal of each crawler
    std::map<std::string, OozeTrailId> trails_;
};

} // namespace stage
