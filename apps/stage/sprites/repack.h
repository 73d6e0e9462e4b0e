#pragma once

#include "stage/import/image.h"
#include "stage/sprites/atlas.h"

namespace stage {

/// Whether an atlas uses features that the library's frames cannot describe: several pages, layers, polygons,
/// counterclockwise rotation, or regions with no pixels.
bool needs_repacking(const Atlas& atlas);

/// An atlas's frames, drawn upright and apart on one new image.
class RepackedSheet {
public:
    /// Moves the atlas's frames to their new places. Throws BadInput.
    RepackedSheet(Atlas& atlas, const std::vector<Image>& pages);

    /// Lays out a map like `image`. `pages` has the map of each page, at that page's size.
    Image repack_map(const std::vector<Image>& pages) const;

    Image image;

private:
    /// The page and the pixel on it from which a pixel of the new image takes its maps.
    struct Origin {
        uint32_t page : 6 = 0, pixel : 26 = 0;
    };

    void draw(const AtlasRegion& region, const Image& page, glm::ivec2 corner, BlendMode blend);

    std::vector<Origin> origins_;
};

} // namespace stage
