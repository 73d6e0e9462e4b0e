// An atlas as its file describes it, whatever the format. Lengths are pixels, and y is down.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stage/vectors.h"

namespace stage {

/// One image of an atlas. The names are of files beside the atlas, and may be empty.
struct AtlasPage {
    std::string image{}, normal_map{}, transmittance_map{};
    bool is_premultiplied = false;
};

/// Blends one channel of a layer with the same channel of the backdrop, both in sRGB from 0 to 1.
using BlendMode = float (*)(float backdrop, float source);

/// Where one frame lies on a page.
struct AtlasRegion {
    /// The quarter turn with which a region is stored.
    enum class Rotation { kNone, kClockwise, kCounterclockwise };

    struct Layer {
        size_t region;
        BlendMode blend;
    };

    glm::ivec2 upright_size() const { return rotation == Rotation::kNone ? size : glm::ivec2(size.y, size.x); }
    /// Sets `rotation` and `size`.
    void set_upright_size(glm::ivec2 upright, Rotation stored_with) {
        rotation = stored_with;
        size = upright;
        size = upright_size();
    }

    std::string name{};
    size_t page = 0;
    glm::ivec2 corner{0}, size{0}; ///< as stored on the page
    Rotation rotation = Rotation::kNone;
    glm::ivec2 offset{0};        ///< the upright top left corner, within the untrimmed frame
    glm::ivec2 source_size{0};   ///< size of the untrimmed frame; zero if the file does not say
    std::optional<vec2> pivot{}; ///< in the untrimmed frame
    float seconds = 0;           ///< 0 if the file does not say
    /// Three corners for each triangle, on the page. If there are triangles, pixels outside them belong to other
    /// regions.
    std::vector<vec2> triangles{};
    /// The layers from the bottom up. A region that has layers is their composite, and lies on no page.
    std::vector<Layer> layers{};
};

/// A named animation.
struct AtlasTag {
    /// The frames of one loop, or of all `repeats` passes. Throws BadInput if the tag cannot be played.
    std::vector<int> sequence(bool loops) const;

    std::string name;
    std::vector<int> frames{}; ///< the frames of the first pass
    bool is_pingpong = false;
    int repeats = 0; ///< the number of passes; 0 for no end
    float speed = 1;
    std::string refusal{}; ///< why the tag cannot be played; the rest of the atlas still works
};

struct AtlasFile {
    std::vector<AtlasPage> pages{};
    std::vector<AtlasRegion> regions{};
    std::vector<AtlasTag> tags{};
    /// Animations as lists of frames' names, which may be on related pages.
    std::vector<std::pair<std::string, std::vector<std::string>>> animations{};
    std::vector<std::string> related_files{}; ///< the atlases of a multipack's other pages
    std::optional<AtlasTag> timeline{};       ///< every frame in order, if the format has an order
};

inline constexpr int kMaxAtlasFrames = 4096;
inline constexpr int kAtlasVersion = 1; ///< the version of Ooze's own keys

// Each parser throws BadInput, saying only why.
AtlasFile parse_json_atlas(const std::string& text);
AtlasFile parse_xml_atlas(const std::string& bytes);
AtlasFile parse_libgdx_atlas(const std::string& text);

/// Rounds two coordinates. Throws BadInput if they are far beyond any image.
glm::ivec2 whole_pixels(double x, double y);
/// The numbers in a text such as "{{1,2},{3,4}}" or "1 2".
std::vector<double> numbers_in(std::string_view text);
/// Builds AtlasRegion::triangles from x, y pairs and three indices of pairs for each triangle. Throws BadInput.
std::vector<vec2> triangle_corners(const std::vector<double>& coordinates, const std::vector<double>& indices);

/// A frame's name without its extension.
std::string_view frame_stem(std::string_view name);

/// A frame's name as "walk" and 3 for "walk_03.png".
struct NumberedName {
    explicit NumberedName(std::string_view name);

    std::string_view prefix;
    std::optional<int> number;
};

/// The characters that may stand between a name and its number.
inline constexpr std::string_view kNameSeparators = "_- /.:(#";

} // namespace stage
