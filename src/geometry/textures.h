#pragma once

#include <span>

#include "core/archive.h"
#include "core/asset_table.h"
#include "core/compaction.h"
#include "core/containers.h"

namespace ooze {

#include "geometry/geometry_types.glsl"

inline bool is_free(const Texture& texture) { return texture.levels == 0; }

/// A world's textures, end to end in an array that a GPU can read. They are numbered from 1, and 0 is none.
class Textures {
public:
    /// See ooze_world_add_texture().
    int add(const uint8_t* pixels, ivec2 size);
    /// See AssetTable.
    Texture get(int number) const { return number != 0 ? table_.get(number) : Texture{}; }
    Texture get_held(int number) const { return number != 0 ? table_.get_held(number) : Texture{}; }
    /// Counts free slots too.
    int count() const { return table_.size(); }
    void release(int number) { table_.release(number); }
    void mark_used(int number) {
        if (number != 0) table_.mark_used(number);
    }
    /// The textures in `copies` count as used, and are updated if their texels move.
    void free_unused(std::span<Texture* const> copies, Cleanup cleanup);

    /// RGBA, one byte per channel.
    const Vector<uint32_t>& texels() const { return texels_; }
    /// Changes whenever the texels change, except by appending.
    uint64_t revision() const { return revision_; }
    /// For checking a snapshot: whether all of a texture's levels lie within the texels.
    bool holds(const Texture& texture) const;
    void serialize(Archive& archive);

private:
    AssetTable<Texture> table_{"texture", 1};
    Vector<uint32_t> texels_;
    uint64_t revision_ = 0;
};

void serialize_struct(auto& archive, Texture& texture) {
    archive("size", texture.size);
    archive("first_texel", texture.first);
    archive("levels", texture.levels);
}

} // namespace ooze
