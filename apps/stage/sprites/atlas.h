// Where the frames of a sprite sheet lie.
#pragma once

#include <ooze/ooze.h>

#include <filesystem>
#include <string>
#include <vector>

#include "stage/vectors.h"

namespace stage {

struct Atlas {
    struct Tag {
        std::string name;
        std::vector<int> frames;
    };

    /// By its name, with or without an extension, or by its number from 0. Throws BadInput.
    int frame_called(const std::string& word) const;
    /// A tag's frames, or those that are numbered after this name, or the one that has it. Throws BadInput.
    std::vector<int> frames_called(const std::string& word) const;

    std::vector<OozeSpriteFrame> frames;
    std::vector<std::string> names;
    std::vector<float> seconds; ///< for each frame; 0 where the file does not say
    std::vector<Tag> tags;
    std::string image, normal_map, transmittance_map; ///< files beside it; may be empty
};

/// Sparrow's XML, or the JSON of TexturePacker, Aseprite and `ooze sprite bake`. Throws BadInput, saying only why.
Atlas read_atlas(const std::filesystem::path& path);
Atlas parse_atlas(const std::string& bytes, bool is_xml);
/// Row by row. Throws BadInput.
Atlas grid_atlas(Size image, Size grid);
std::string encode_json(const Atlas& atlas, Size image);

} // namespace stage
