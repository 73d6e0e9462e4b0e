// The frames and animations of a sprite sheet.
#pragma once

#include <ooze/ooze.h>

#include <filesystem>

#include "stage/sprites/atlas_file.h"

namespace stage {

struct Atlas {
    /// By its name, with or without an extension, or by its number from 0. Throws BadInput.
    int frame_called(const std::string& word) const;
    /// The tag of this name, or the frames that are numbered after it, or the one that has it. Throws BadInput.
    AtlasTag tag_called(const std::string& word) const;
    /// One loop of that. Throws BadInput.
    std::vector<int> frames_called(const std::string& word) const { return tag_called(word).sequence(true); }

    /// On the sheet's image. A frame may be larger than its region's untrimmed frame, so that pivots line up.
    std::vector<OozeSpriteFrame> frames;
    std::vector<AtlasRegion> regions; ///< for each frame
    std::vector<AtlasPage> pages;
    std::vector<AtlasTag> tags;
    AtlasTag timeline; ///< all of it in order
};

/// docs/sprites.md lists the formats. The other files of a multipack are read too. Throws BadInput, saying only why.
Atlas read_atlas(const std::filesystem::path& path);
/// Reads no other file.
Atlas parse_atlas(const std::string& bytes);
/// The first `count` cells, row by row. Throws BadInput.
Atlas grid_atlas(Size image, Size grid, size_t count = SIZE_MAX);
/// For an atlas of one page, with no trimmed or rotated frame.
std::string encode_json(const Atlas& atlas, Size image);

} // namespace stage
