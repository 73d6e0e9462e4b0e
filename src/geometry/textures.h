#pragma once

#include <vector>

#include "core/math.h"

namespace ooze {

#include "geometry/layout.glsl"

/// A world's textures, numbered from 1. They are only ever added to.
class Textures {
public:
    /// See ooze_world_add_texture().
    int add(const uint8_t* pixels, ivec2 size);
    /// Throws for a number that was not handed out. 0 is none.
    Texture get(int number) const;
    /// Four bytes each.
    const std::vector<uint32_t>& texels() const { return texels_; }
    void visit(auto& archive) { archive.records(textures_), archive(texels_); }

private:
    std::vector<Texture> textures_{Texture{}};
    std::vector<uint32_t> texels_;
};

} // namespace ooze
