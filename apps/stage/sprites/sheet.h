// A sprite's files.
#pragma once

#include <optional>

#include "stage/errors.h"
#include "stage/import/image.h"
#include "stage/sprites/atlas.h"

namespace stage {

/// Paths may be empty, but for one of the image and the atlas.
struct SheetRequest {
    std::filesystem::path image, atlas, normal_map, transmittance_map;
    std::optional<Size> grid; ///< columns and rows
    int32_t green = OOZE_GREEN_AUTO, filter = OOZE_FILTER_AUTO;
    bool keeps_background = false;
    const Image* painted_transmittance = nullptr; ///< in place of that map's file
};

struct Sheet {
    /// It points into this.
    OozeSheetDef view() const;

    Image image, normal_map, transmittance_map;
    Atlas atlas;
    int32_t green = OOZE_GREEN_AUTO, filter = OOZE_FILTER_AUTO;
    std::filesystem::path normal_map_file{}, transmittance_map_file{}; ///< empty for a map that is made
};

/// Names the file, and says what is wrong with it.
class BadSheet : public BadInput {
public:
    BadSheet(const char* blamed, const std::string& message) : BadInput(message), key(blamed) {}

    const char* key; ///< of a scene
};

/// With no atlas or grid, it takes an atlas that has the image's name, if there is one. Throws BadSheet.
Sheet read_sheet(SheetRequest request);

} // namespace stage
