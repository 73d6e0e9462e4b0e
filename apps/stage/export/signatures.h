// Recognizes Ooze's outputs by their bytes, for files that no manifest lists.
#pragma once

#include <string_view>

#include "stage/vectors.h"

namespace stage {

/// An 8-bit PNG as encode_png() lays it out. A PNG that an image editor has saved again has another layout.
bool has_png_signature(std::string_view bytes, int channels);
/// A WebP animation as WebpVideoWriter writes it at this size.
bool has_video_signature(std::string_view bytes, Size size);
bool has_glb_signature(std::string_view bytes);
/// A snapshot of `ooze run`, or any damaged snapshot. A game's own snapshot does not match.
bool has_snapshot_signature(std::string_view bytes);
/// The sheet.json of `ooze sprite bake`, with no tag added and no frame renamed or retimed.
bool has_baked_atlas_signature(std::string_view bytes);
/// An OBJ, PLY, PFM or PNG export. `extension` has no dot.
bool has_export_signature(std::string_view bytes, std::string_view extension);

} // namespace stage
