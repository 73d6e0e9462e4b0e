#pragma once

#include <optional>
#include <span>

#include "sprite/maps.h"

namespace ooze::sprite {

using glm::unpackUnorm4x8;
#include "sprite/layout.glsl"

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
    std::vector<Frame> frames;
    bool is_crisp;

    void visit(auto& archive) { archive.records(frames), archive(is_crisp); }
};

/// A world's sprite sheets, end to end in arrays that a GPU can read. They are only ever added to.
class Sheets {
public:
    /// Returns its number, from 1.
    int add(const OozeSheetDef& def, Threads& threads);
    /// Throws for a number that was not handed out.
    const Sheet& get(int number) const;

    /// Whether a place is within the outline.
    bool shows(const Frame& frame, vec2 place) const;
    /// The live cell nearest to a place that shows, by a way within the outline.
    std::optional<ivec2> cell_near(const Frame& frame, vec2 place) const;
    /// For each texel, the same as an index; -1 where there is none.
    Grid<int> cells_of(const Frame& frame) const;
    uint32_t links_at(const Frame& frame, ivec2 cell) const;

    const std::vector<uvec2>& texels() const { return texels_; }
    const std::vector<uint32_t>& links() const { return links_; }
    void visit(auto& archive) { archive(sheets_, texels_, links_); }

private:
    Texel texel_at(const Frame& frame, ivec2 at) const;
    bool is_inside(const Frame& frame, ivec2 at) const;
    Frame add_frame(const Maps& maps);
    void add_links(const Frame& frame);

    std::vector<Sheet> sheets_;
    std::vector<uvec2> texels_;
    std::vector<uint32_t> links_;
};

} // namespace ooze::sprite
