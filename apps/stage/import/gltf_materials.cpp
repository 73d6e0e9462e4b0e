#include "stage/import/gltf_materials.h"

#include "stage/import/refusals.h"

namespace stage {
namespace {

float factor_in(const GltfJson& object, const char* key, float fallback) {
    return std::clamp(object.contains(key) ? object[key].get<float>() : fallback, 0.0f, 1.0f);
}

Sampler sampler_of(const GltfDocument& document, const GltfJson& reference) {
    constexpr size_t kNearest = 9728, kClampToEdge = 33071, kMirroredRepeat = 33648;
    const GltfJson& texture = document.item("textures", whole_member(reference, "index"));
    if (!texture.contains("sampler")) return {};
    const GltfJson& sampler = document.item("samplers", whole_member(texture, "sampler"));
    const auto wrap = [&](const char* key) {
        const size_t mode = whole_member(sampler, key, 0);
        return mode == kClampToEdge ? Wrap::kClamp : mode == kMirroredRepeat ? Wrap::kMirror : Wrap::kRepeat;
    };
    return {{wrap("wrapS"), wrap("wrapT")}, whole_member(sampler, "magFilter", 0) == kNearest};
}

void read_coordinates(const GltfJson& reference, GltfShading& shading) {
    const GltfJson& transform = extension_in(reference, "KHR_texture_transform");
    shading.uv_set = whole_member(transform, "texCoord", whole_member(reference, "texCoord", 0));
    if (transform.is_null()) return;
    // The rotation is counter-clockwise as the image is seen, in which v points down.
    const float angle = transform.value("rotation", 0.0f);
    const vec2 scale = numbers_in(transform, "scale", vec2(1));
    shading.uv_transform = {scale.x * vec2(std::cos(angle), -std::sin(angle)),
                            scale.y * vec2(std::sin(angle), std::cos(angle)), numbers_in(transform, "offset", vec2(0))};
}

} // namespace

size_t GltfMaterials::index_for(const GltfJson& primitive) {
    constexpr size_t kNoMaterial = SIZE_MAX;
    const size_t given = whole_member(primitive, "material", kNoMaterial);
    const auto [entry, is_new] = indices_.try_emplace(given, materials.size());
    if (!is_new) return entry->second;
    materials.emplace_back().is_blank = given == kNoMaterial;
    shadings.emplace_back();
    if (given != kNoMaterial) convert(document_.item("materials", given), materials.back(), shadings.back());
    return entry->second;
}

void GltfMaterials::convert(const GltfJson& json, MeshMaterial& material, GltfShading& shading) {
    const GltfJson& metallic = member_of(json, "pbrMetallicRoughness");
    const GltfJson& glossy = extension_in(json, "KHR_materials_pbrSpecularGlossiness");
    const GltfJson& transmission = extension_in(json, "KHR_materials_transmission");
    const GltfJson& color_map =
        glossy.is_null() ? member_of(metallic, "baseColorTexture") : member_of(glossy, "diffuseTexture");
    const GltfJson& transmission_map = member_of(transmission, "transmissionTexture");

    material.color = glossy.is_null() ? numbers_in(metallic, "baseColorFactor", vec4(1))
                                      : numbers_in(glossy, "diffuseFactor", vec4(1));
    material.color = clamp(material.color, 0.0f, 1.0f);
    if (const Image* image = image_of(color_map, material)) material.texture = *image;
    if (const GltfJson& map = color_map.is_null() ? transmission_map : color_map; !map.is_null()) {
        material.sampler = sampler_of(document_, map);
        read_coordinates(map, shading);
    }

    const std::string alpha_mode = json.value("alphaMode", "OPAQUE");
    shading.uses_alpha = alpha_mode == "MASK" || alpha_mode == "BLEND";
    if (!shading.uses_alpha) material.make_opaque();
    if (alpha_mode == "MASK") material.cut_out(json.value("alphaCutoff", 0.5f));

    // Clear paint is drawn as goo of that tint, which is what transmission asks for. A metal transmits nothing.
    const float metal = metallic.contains("metallicRoughnessTexture") ? 0 : factor_in(metallic, "metallicFactor", 1);
    const float transmitted = factor_in(transmission, "transmissionFactor", 0) * (1 - metal);
    if (const Image* image = transmitted > 0 ? image_of(transmission_map, material) : nullptr) {
        material.multiply_alpha(*image, 0, 1, -transmitted);
    } else {
        material.color.a *= 1 - transmitted;
    }
}

const Image* GltfMaterials::image_of(const GltfJson& reference, MeshMaterial& material) {
    if (reference.is_null()) return nullptr;
    const size_t texture_index = whole_member(reference, "index");
    const GltfJson& texture = document_.item("textures", texture_index);
    const GltfJson& webp = extension_in(texture, "EXT_texture_webp");
    const GltfJson& source = member_of(webp.contains("source") ? webp : texture, "source");
    if (source.is_null()) {
        const GltfJson& extensions = member_of(texture, "extensions");
        material.warn_of_texture(fmt::format("textures[{}]", texture_index),
                                 extensions.empty() ? "it has no image" : extensions.begin().key() + " is not read");
        return nullptr;
    }
    const size_t index = whole_number(source, "source");
    const GltfJson& image = document_.item("images", index);
    try {
        if (!images_.contains(index)) images_[index] = decode(image);
        return &images_[index];
    } catch (const BadInput& error) {
        const std::string uri = image.value("uri", "data:");
        material.warn_of_texture(uri.starts_with("data:") ? fmt::format("images[{}]", index) : document_.file_name(uri),
                                 error.what());
        return nullptr;
    }
}

Image GltfMaterials::decode(const GltfJson& image) {
    if (!image.contains("uri")) return decode_texture(document_.view(whole_member(image, "bufferView")));
    const auto& uri = image["uri"].get_ref<const std::string&>();
    if (const std::optional<std::string> data = GltfDocument::data_in(uri)) return decode_texture(*data);
    return read_mesh_texture(document_.folder(), document_.file_name(uri));
}

} // namespace stage
