// A sprite's files.
#pragma once

#include <optional>

#include "stage/errors.h"
#include "stage/import/image.h"
#include "stage/sprites/atlas.h"

namespace stage {

/// The files and options of a sheet. Any path may be empty, but `image` or `atlas` must be set.
struct SheetRequest {
    std::filesystem::path image, atlas, normal_map, transmittance_map;
    std::optional<Size> grid; ///< columns and rows
    int32_t green = OOZE_GREEN_AUTO, filter = OOZE_FILTER_AUTO;
    bool keeps_background = false;
    const Image* painted_transmittance = nullptr; ///< if set, replaces the transmittance map's file
};

struct Sheet {
    /// The definition points into this sheet's arrays.
    OozeSheetDef view() const;

    Image image, normal_map, transmittance_map;
    Atlas atlas;
    int32_t green = OOZE_GREEN_AUTO, filter = OOZE_FILTER_AUTO;
    std::filesystem::path normal_map_file{}, transmittance_map_file{}; ///< empty for a generated map
};

/// An error whose message names a sheet's file and what is wrong with the file.
class BadSheet : public BadInput {
public:
    BadSheet(const char* blamed, const std::string& message) : BadInput(message), key(blamed) {}

    const char* key; ///< the scene key that named the file
};

/// With no atlas or grid, uses the atlas that has the image's name, if there is one. Throws BadSheet.
Sheet read_sheet(SheetRequest request);

} // namespace stage
