#pragma once

#include "stage/run/scene_crawlers.h"

namespace stage {

/// A scene's emitters in the library, numbered as in the scene.
class SceneEmitters {
public:
    explicit SceneEmitters(OozeWorld* world) : world_(world) {}

    /// Creates the emitters of `after` that are new or changed since `before`. `goos` are numbered as in the scene.
    /// Throws BadInput.
    void apply_scene(const Scene& before, const Scene& after, AssetCache& asset_cache,
                     const std::vector<OozeGooId>& goos, const SceneCrawlers& crawlers);

    OozeResult apply_event(const Event& event) const;

    OozeEmitterId id(size_t emitter) const { return ids_[emitter]; }
    OozeEmitterState state(size_t emitter) const;
    BodyExtent extent_of(size_t emitter) const;
    /// The particles are valid until any emitter's particles are read again.
    std::span<const OozeMote> motes(size_t emitter) const;

private:
    OozeWorld* world_;
    std::vector<OozeEmitterId> ids_;
    std::map<std::string, OozeTrailId> trails_; ///< the trails when the emitters were created
};

} // namespace stage
