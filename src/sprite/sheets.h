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

/// A frame as it is drawn: upright, with y up. Places are pixels from the middle of its untrimmed bottom edge.
struct Frame {
    ivec2 full_size;
    ivec2 size;  ///< of its texels, which hold just what shows; zero if nothing does
    vec2 corner; ///< of those
    int first_texel;
    int levels; ///< each half the size of the last, rounded up
    int first_link;
    int least_alpha; ///< inside the outline
    float radius;    ///< see Relief
    vec3 body_color;

    float cell_size() const { return float(max(full_size.x, full_size.y)) / kWaveSide; }
    vec2 to_cells(vec2 place) const { return (place - vec2(0, 0.5 * full_size.y)) / cell_size() + 0.5f * kWaveSide; }
    vec2 from_cells(vec2 cells) const { return (cells - 0.5f * kWaveSide) * cell_size() + vec2(0, 0.5 * full_size.y); }
    vec2 middle() const { return corner + 0.5f * vec2(size); }
};

struct Sheet {
    Vector<Frame> frames;
    bool is_crisp = false;
    int texel_count = 0;

    void serialize(auto& archive) {
        archive.records(frames);
        archive(is_crisp);
    }
};

inline bool is_free(const Sheet& sheet) { return sheet.frames.empty(); }

/// A world's sprite sheets, end to end in arrays that a GPU can read.
class Sheets {
public:
    /// Returns its number, from 1.
    int add(const OozeSheetDef& def, Threads& threads);
    /// See AssetTable.
    const Sheet& get(int number) const { return table_.get(number); }
    const Sheet& get_held(int number) const { return table_.get_held(number); }
    void release(int number) { table_.release(number); }
    void mark_used(int number) { table_.mark_used(number); }
    /// Returns where the links have gone.
    Compaction free_unused(Cleanup cleanup);

    /// Whether a place is within the outline.
    bool shows(const Frame& frame, vec2 place) const;
    /// The live cell nearest to a place that shows, by a way within the outline.
    std::optional<ivec2> cell_near(const Frame& frame, vec2 place) const;
    /// For each texel, the same as an index; -1 where there is none.
    Grid<int> cells_of(const Frame& frame) const;
    uint32_t links_at(const Frame& frame, ivec2 cell) const;

    const Vector<uvec2>& texels() const { return texels_; }
    const Vector<uint32_t>& links() const { return links_; }
    /// Changes whenever those two do, but for what is appended.
    uint64_t revision() const { return revision_; }
    void serialize(Archive& archive);

private:
    Texel texel_at(const Frame& frame, ivec2 at) const;
    bool is_inside(const Frame& frame, ivec2 at) const;
    Frame add_frame(const Maps& maps);
    void add_links(const Frame& frame);

    AssetTable<Sheet> table_{"sheet", 1};
    uint64_t revision_ = 0;
    Vector<uvec2> texels_;
    Vector<uint32_t> links_;
};

} // namespace ooze::sprite
