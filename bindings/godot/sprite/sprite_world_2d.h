#pragma once

#include <set>

#include "sprite/canvas.h"
#include "sprite/sheet.h"

namespace godot {

/// What all 2D sprites share: a CPU world, the sheets and the shaders. Lives while any sprite is in the tree.
class SpriteWorld2D : public std::enable_shared_from_this<SpriteWorld2D> {
public:
    static std::shared_ptr<SpriteWorld2D> shared(const Variant& tree);
    /// Public only for std::make_shared; call shared() instead.
    explicit SpriteWorld2D(const Variant& tree);

    SharedWorld& world() { return world_; }
    std::shared_ptr<const SpriteFramesAtlas> sheet_for(const std::vector<Variant>& textures, bool is_centered);
    const SpriteCanvas::Shaders& shaders() const { return shaders_; }

    std::set<ObjectId> sprites;

private:
    /// Releases each sheet that no sprite uses and that has a texture which Godot has freed.
    void release_sheets();
    void tick();
    void prepare_frame();

    SharedWorld world_;
    std::map<std::vector<ObjectId>, std::shared_ptr<const SpriteFramesAtlas>>
        sheets_; ///< keyed by centring, then textures
    SpriteCanvas::Shaders shaders_ = SpriteCanvas::make_shaders();
    SignalConnection ticks_, frames_;
};

} // namespace godot
