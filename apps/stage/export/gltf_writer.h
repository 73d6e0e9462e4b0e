#pragma once

#include "stage/export/bake.h"
#include "stage/export/glb_builder.h"

namespace stage {

/// Throws BadInput if a glTF file cannot hold so many frames.
void check_gltf_frames(int frames);
/// A binary glTF file with one animation.
std::string encode_gltf(const Bake& bake);

/// Returns the material's index.
size_t add_material(GlbBuilder& file, const BakedBody& body);

} // namespace stage
