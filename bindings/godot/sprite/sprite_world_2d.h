#pragma once

#include <set>

#include "sprite/sheet.h"

namespace godot {

/// What all 2D sprites share: a world on the CPU, their sheets and their shaders. It lasts while any is in the tree.
class SpriteWorld2D : public std::enable_shared_from_this<SpriteWorld2D> {
public:
    enum Pass { kShadow, kThrough, kBody, kPassCount };

    static std::shared_ptr<SpriteWorld2D> shared(const Value& tree);
    /// For `shared` alone.
    explicit SpriteWorld2D(const Value& tree);

    World& world() { return world_; }
    std::shared_ptr<const Sheet> sheet_for(const std::vector<Value>& textures, bool is_centered);
    const Value& shader(Pass pass) const { return shaders_[pass]; }

    std::set<ObjectId> sprites;

private:
    /// Of those that no sprite shows, it releases the ones with a texture that Godot has freed.
    void release_sheets();
    void tick();
    void prepare_frame();

    World world_;
    std::map<std::vector<ObjectId>, std::shared_ptr<const Sheet>> sheets_; ///< by whether centred, and their textures
    std::array<Value, kPassCount> shaders_;
    Connection ticks_, frames_;
};

} // namespace godot
