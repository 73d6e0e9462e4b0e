#pragma once

#include <map>

#include "device/world.h"

namespace godot {

/// The distinct frames of a SpriteFrames in one grid of equal cells, with the maps that the library makes of them.
class Sheet {
public:
    /// In order of first use.
    static std::vector<Value> textures_of(const Value& sprite_frames);

    Sheet(World& world, const std::vector<Value>& textures, bool is_centered);

    /// -1 for a texture that it lacks.
    int frame_of(const Value& texture) const;
    /// The left, top, width and height of a frame's cell, in texture coordinates.
    vec4 area_of(int frame) const;

    int32_t number = 0; ///< in the world
    ivec2 cell{1};      ///< pixels
    Value paint;        ///< a texture
    Value maps;         ///< the normal's x and y, the transmittance, and the lightness beside the body's

private:
    ivec2 corner_of(int frame) const;

    std::map<ObjectId, int> frames_;
    int columns_;
    ivec2 size_;
};

} // namespace godot
