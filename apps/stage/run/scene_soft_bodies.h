#pragma once

#include "stage/scene/scene.h"

namespace stage {

/// A scene's soft bodies in the library, numbered as in the scene.
class SceneSoftBodies {
public:
    explicit SceneSoftBodies(OozeWorld* world) : world_(world) {}

    /// Creates the soft bodies of `after` that are new or changed since `before`. Throws BadInput.
    void apply_scene(const Scene& before, const Scene& after, AssetCache& asset_cache);

    OozeResult apply_event(const Event& event) const;

    OozeSoftId id(size_t soft) const { return ids_[soft]; }
    OozeSoftState state(size_t soft) const;
    OozeSoftNetwork network(size_t soft) const;
    /// The skin is valid until another skin is read.
    OozeSkin skin(size_t soft) const;
    /// A line for each [[soft]] table, with the numbers of points and springs made from its mesh.
    std::vector<std::string> describe() const;

private:
    void inherit_pose(const OozeSoftState& old, OozeSoftDef& def, const TableSource& source) const;

    const Scene* scene_ = nullptr;
    OozeWorld* world_;
    std::vector<OozeSoftId> ids_;
};

} // namespace stage
