#pragma once

#include <optional>
#include <span>

#include "core/archive.h"
#include "core/asset_table.h"
#include "core/compaction.h"
#include "sprite/maps.h"

namespace ooze::sprite {

using glm::unpackUnorm4x8;
#include "sprite/sprite_types.glsl"

/// A frame as it is drawn: upright, with y up. Positions are in pixels from the middle of the untrimmed bottom edge.
struct SpriteFrame {
    ivec2 full_size;
    ivec2 size;  ///< of the stored texels, which cover only the visible part; zero if blank
    vec2 corner; ///< lower left corner of the stored texels
    int first_texel;
    int levels; ///< mip levels, each half the size of the last, rounded up
    /// Index in Sheets::links(). A link holds the wave speeds from a cell to its neighbours; see wave.glsl.
    int first_link;
    int min_alpha; ///< the lowest alpha that counts as inside the outline
    float radius;  ///< see HeightField::radius
    vec3 body_color;

    float cell_size() const { return float(max(full_size.x, full_size.y)) / kWaveSide; }
    vec2 to_cells(vec2 pixel) const { return (pixel - vec2(0, 0.5 * full_size.y)) / cell_size() + 0.5f * kWaveSide; }
    vec2 from_cells(vec2 cells) const { return (cells - 0.5f * kWaveSide) * cell_size() + vec2(0, 0.5 * full_size.y); }
    vec2 middle() const { return corner + 0.5f * vec2(size); }
};

struct Sheet {
    Vector<SpriteFrame> frames;
    bool is_crisp = false;
    int texel_count = 0;

    void serialize(Archive& archive);
};

inline bool is_free(const Sheet& sheet) { return sheet.frames.empty(); }

/// A world's sprite sheets, end to end in arrays that a GPU can read.
class Sheets {
public:
    /// Adds a sheet and returns its number, from 1.
    int add(const OozeSheetDef& def, Threads& threads);
    /// See AssetTable.
    const Sheet& get(int number) const { return table_.get(number); }
    const Sheet& get_held(int number) const { return table_.get_held(number); }
    void release(int number) { table_.release(number); }
    void mark_used(int number) { table_.mark_used(number); }
    /// Frees unused sheets, and returns the mapping from old to new link indices.
    Compaction free_unused(Cleanup cleanup);

    /// Whether a pixel is within the outline.
    bool shows(const SpriteFrame& frame, vec2 pixel) const;
    /// The live wave cell nearest to a visible pixel, by a path within the outline.
    std::optional<ivec2> cell_near(const SpriteFrame& frame, vec2 pixel) const;
    /// For each texel, the index of the nearest live wave cell, or -1 if there is none.
    PixelGrid<int> cells_of(const SpriteFrame& frame) const;
    uint32_t links_at(const SpriteFrame& frame, ivec2 cell) const;

    const Vector<uvec2>& texels() const { return texels_; }
    const Vector<uint32_t>& links() const { return links_; }
    /// Changes whenever the texels or the links change, except by appending.
    uint64_t revision() const { return revision_; }
    void serialize(Archive& archive);

private:
    SpriteTexel texel_at(const SpriteFrame& frame, ivec2 at) const;
    bool is_inside(const SpriteFrame& frame, ivec2 at) const;
    SpriteFrame add_frame(const FrameMaps& maps);
    void add_links(const SpriteFrame& frame);

    AssetTable<Sheet> table_{"sheet", 1};
    uint64_t revision_ = 0;
    Vector<uvec2> texels_;
    Vector<uint32_t> links_;
};

} // namespace ooze::sprite
