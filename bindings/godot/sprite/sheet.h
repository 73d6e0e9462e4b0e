#pragma once

#include <map>

#include "device/shared_world.h"

namespace godot {

/// The distinct frames of a SpriteFrames in one grid of equal cells, with the maps that the library makes of them.
class SpriteFramesAtlas {
public:
    /// The distinct textures of a SpriteFrames, in order of first use.
    static std::vector<Variant> textures_of(const Variant& sprite_frames);

    SpriteFramesAtlas(SharedWorld& world, const std::vector<Variant>& textures, bool is_centered);

    /// The index of a texture's frame, or -1 if the sheet lacks the texture.
    int frame_of(const Variant& texture) const;
    /// The left, top, width and height of a frame's cell, in texture coordinates.
    vec4 area_of(int frame) const;

    int32_t number = 0; ///< the sheet's number in the library's world
    ivec2 cell{1};      ///< size of a frame's cell, pixels
    Variant paint;      ///< the colour texture
    Variant maps;       ///< texture of normal x, normal y, transmittance, and luma relative to the median

private:
    ivec2 corner_of(int frame) const;

    std::map<ObjectId, int> frames_;
    int columns_;
    ivec2 size_;
};

} // namespace godot
