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

    /// Makes the crawlers of `after` that `before` lacks or has otherwise. Links and the trails of goo can only be
    /// added. `goos` are numbered as in the scene. Throws BadInput.
    void adopt(const Scene& before, const Scene& after, AssetCache& asset_cache, const std::vector<OozeGooId>& goos);

    OozeResult send(size_t crawler, const Errand& errand);
    OozeResult stop(size_t crawler, const dvec3* face);
    /// For a world that was loaded, in which the crawlers have their orders: these only note whom each is after.
    void forget_chases(const Scene& scene);
    void remember(size_t crawler, const Errand& errand) { errands_[crawler] = errand; }
    /// Of those who are after a body that is no more.
    void end_chases(const std::function<bool(const std::string& name)>& exists);
    /// Before each step: aims those who are after a body at where it is now.
    void chase(const std::function<Extent(const std::string& name)>& extent_of);

    OozeCrawlerId id(size_t crawler) const { return crawlers_[crawler]; }
    OozeCrawlerState state(size_t crawler) const;
    /// It lasts until another is read.
    OozeSkin skin(size_t crawler) const;
    /// By the names of their makers.
    const std::map<std::string, OozeTrailId>& trails() const { return trails_; }
    std::span<const OozeTrailRung> rungs(OozeTrailId trail) const;

private:
    void add_trail(const std::string& name, const SceneTrail& trail, OozeCrawlerId crawler, OozeGooId goo,
                   AssetCache& asset_cache);

    OozeWorld* world_;
    std::vector<OozeCrawlerId> crawlers_;
    std::vector<Errand> errands_; ///< the newest of each crawler
    std::map<std::string, OozeTrailId> trails_;
};

} // namespace stage
