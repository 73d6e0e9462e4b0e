#pragma once

#include "stage/run/extent.h"
#include "stage/scene/scene.h"

namespace stage {

/// A scene's sprites in the library, numbered as in the scene.
class SceneSprites {
public:
    explicit SceneSprites(OozeWorld* world) : world_(world) {}

    /// Creates the sprites of `after` that are new or changed since `before`. Throws BadInput.
    void apply_scene(const Scene& before, const Scene& after, AssetCache& asset_cache);

    OozeResult apply_event(const Event& event, std::vector<std::string>& warnings) const;

    OozeSpriteId id(size_t sprite) const { return ids_[sprite]; }
    OozeSpriteState state(size_t sprite) const;
    BodyExtent extent_of(size_t sprite) const;
    /// The waves and the skin are each valid until the same function is called again.
    OozeSpriteWaves waves(size_t sprite) const;
    OozeSkin skin(size_t sprite) const;

private:
    OozeResult play(OozeSpriteId sprite, const SceneAnimation& animation) const;

    OozeWorld* world_;
    std::vector<OozeSpriteId> ids_;
};

} // namespace stage
