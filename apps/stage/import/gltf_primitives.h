#pragma once

#include "stage/import/gltf_materials.h"
#include "stage/import/rig.h"

namespace stage {

/// A glTF primitive's triangles and the vertices that they use; no triangles for points and lines. With no `shading`,
/// texture coordinates and colours are not read. Throws BadInput.
Rig::Primitive read_gltf_primitive(GltfDocument& document, const GltfJson& json, const GltfShading* shading);

} // namespace stage
