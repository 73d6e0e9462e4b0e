#pragma once

#include "stage/sprites/atlas_file.h"

namespace stage {

/// What Aseprite's JSON says of the sprite that was exported.
struct AsepriteMeta {
    struct Tag {
        AtlasTag tag; ///< with no frames yet
        int from, to; ///< frames of the sprite's timeline, of which the sheet may lack some or repeat some
        bool is_reversed;
    };
    struct Layer {
        std::string name, blend_mode;
    };

    std::string version;
    std::vector<Tag> tags;
    std::vector<Layer> layers; ///< from the bottom up; empty if the file lists no layers
};

/// Gives an atlas its timeline and tags. If its layers were split, it gets a composite region for each frame too.
void add_aseprite_timeline(AtlasFile& atlas, const AsepriteMeta& meta);

} // namespace stage
