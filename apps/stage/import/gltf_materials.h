#pragma once

#include <glm/mat3x2.hpp>

#include "stage/import/gltf_document.h"
#include "stage/import/materials.h"

namespace stage {

/// How a glTF material reads a primitive's attributes.
struct GltfShading {
    size_t uv_set = 0;
    glm::mat3x2 uv_transform{1}; ///< multiplies (u, v, 1)
    bool uses_alpha = false;
};

/// Converts a document's materials as they are asked for, and decodes each image once.
class GltfMaterials {
public:
    explicit GltfMaterials(GltfDocument& document) : document_(document) {}

    /// The index in `materials` and `shadings` of the primitive's material. Throws BadInput.
    size_t index_for(const GltfJson& primitive);

    std::vector<MeshMaterial> materials;
    std::vector<GltfShading> shadings;

private:
    void convert(const GltfJson& json, MeshMaterial& material, GltfShading& shading);
    /// The image of a texture reference. Null, with a warning in the material, if it cannot be read.
    const Image* image_of(const GltfJson& reference, MeshMaterial& material);
    Image decode(const GltfJson& image);

    GltfDocument& document_;
    std::map<size_t, size_t> indices_;
    std::map<size_t, Image> images_;
};

} // namespace stage
