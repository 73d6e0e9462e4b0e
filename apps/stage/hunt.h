#pragma once

#include <functional>
#include <map>

#include "stage/extent.h"
#include "stage/scene.h"

namespace stage {

/// A scene's crawlers, links and trails in the library. Crawlers are numbered as in the scene.
class Hunt {
public:
    /// `goos` are numbered as in the scene. Throws BadInput.
    Hunt(const Scene& scene, OozeWorld* world, Wardrobe& wardrobe, const std::vector<OozeGooId>& goos);

    OozeResult send(size_t crawler, const Errand& errand);
    OozeResult stop(size_t crawler, const dvec3* face);
    /// For a world that was loaded, in which the crawlers have their orders: these only note whom each is after.
    void forget_chases(const Scene& scene);
    void remember(size_t crawler, const Errand& errand) { chases_[crawler] = errand.body.empty() ? nullptr : &errand; }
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
                   const Wardrobe& wardrobe);

    OozeWorld* world_;
    std::vector<OozeCrawlerId> crawlers_;
    std::vector<const Errand*> chases_; ///< for each crawler, or null
    std::map<std::string, OozeTrailId> trails_;
};

} // namespace stage
