#pragma once

#include "stage/run/scene_crawlers.h"

namespace stage {

/// A scene's emitters in the library, numbered as in the scene.
class SceneEmitters {
public:
    explicit SceneEmitters(OozeWorld* world) : world_(world) {}

    /// Makes those of `after` that `before` lacks or has otherwise. `goos` are numbered as in the scene. Throws
    /// BadInput.
    void adopt(const Scene& before, const Scene& after, AssetCache& asset_cache, const std::vector<OozeGooId>& goos,
               const SceneCrawlers& crawlers);

    OozeResult carry_out(const Event& event) const;

    OozeEmitterId id(size_t emitter) const { return ids_[emitter]; }
    OozeEmitterState state(size_t emitter) const;
    Extent extent_of(size_t emitter) const;
    /// They last until others are read.
    std::span<const OozeMote> motes(size_t emitter) const;

private:
    OozeWorld* world_;
    std::vector<OozeEmitterId> ids_;
    std::map<std::string, OozeTrailId> trails_; ///< as they were when the emitters were made
};

} // namespace stage
