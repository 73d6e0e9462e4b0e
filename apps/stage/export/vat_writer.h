// Vertex-animation textures: a mesh whose vertex shader reads each frame's positions and normals from images.
#pragma once

#include "stage/export/bake.h"

namespace stage {

/// The mesh, the layout, and the images of positions, normals and colours.
template <class T>
using VatFiles = std::array<T, 5>;

/// All are empty if `mesh` is.
VatFiles<std::filesystem::path> vat_paths(const std::filesystem::path& mesh);

/// Throws BadInput if no image could hold so many frames.
void check_vat_frames(int frames);
/// Throws BadInput if the images would be too large.
VatFiles<std::string> encode_vat(const Bake& bake);

} // namespace stage
