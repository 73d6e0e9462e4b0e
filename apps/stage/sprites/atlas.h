// The frames and animations of a sprite sheet.
#pragma once

#include <ooze/ooze.h>

#include <filesystem>

#include "stage/sprites/atlas_file.h"

namespace stage {

struct Atlas {
    /// The index of a frame, given its name with or without an extension, or its number from 0. Throws BadInput.
    int find_frame(const std::string& word) const;
    /// The tag with this name, or else the frames with this name plus a number, or else the one frame with this name.
    /// Throws BadInput.
    AtlasTag find_tag(const std::string& word) const;
    /// The frames of one loop of find_tag(). Throws BadInput.
    std::vector<int> find_frames(const std::string& word) const { return find_tag(word).sequence(true); }

    /// The frames on the sheet's image. A frame may be larger than its region's untrimmed frame, so that pivots line
    /// up.
    std::vector<OozeSpriteFrame> frames;
    std::vector<AtlasRegion> regions; ///< for each frame
    std::vector<AtlasPage> pages;
    std::vector<AtlasTag> tags;
    AtlasTag timeline; ///< every frame in order
};

/// docs/sprites.md lists the formats. The other files of a multipack are read too. Throws BadInput, saying only why.
Atlas read_atlas(const std::filesystem::path& path);
/// Parses one atlas file, without the other files of a multipack.
Atlas parse_atlas(const std::string& bytes);
/// An atlas of a grid's first `count` cells, row by row. Throws BadInput.
Atlas grid_atlas(Size image, Size grid, size_t count = SIZE_MAX);
/// Encodes an atlas of one page, with no trimmed or rotated frame.
std::string encode_json(const Atlas& atlas, Size image);

} // namespace stage
