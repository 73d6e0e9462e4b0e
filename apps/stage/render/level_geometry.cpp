#include "stage/render/level_geometry.h"

#include <glm/packing.hpp>
#include <span>
#include <utility>

namespace stage {

void LevelGeometry::add(const SceneCollider& collider, bool is_low_detail) {
    if (!collider.painted_mesh) {
        const Mesh& mesh =
            is_low_detail && !collider.low_detail_mesh.indices.empty() ? collider.low_detail_mesh : collider.mesh;
        static const Image kNone;
        add_material(collider.color, collider.checker, collider.texture ? *collider.texture : kNone);
        return add_triangles(mesh, 0, mesh.indices.size() / 3, collider.texture_size);
    }
    const Mesh& mesh = *collider.painted_mesh;
    const size_t first_vertex = vertices.size();
    for (size_t first = 0; const Mesh::Part& part : mesh.parts) {
        const MeshMaterial& material = mesh.materials[part.material];
        add_material(material.is_blank ? collider.color : vec3(part.color.value_or(material.color)), collider.checker,
                     material.texture);
        add_triangles(mesh, first, first + part.triangles);
        first += part.triangles;
    }
    for (StageVertex& vertex : std::span(vertices).subspan(first_vertex)) {
        vertex.position *= vec4(collider.scale, 1);
        vertex.normal = vec4(normalize(vec3(vertex.normal) / collider.scale), 0);
    }
}

void LevelGeometry::add(const Mesh& mesh, vec3 color, float checker) {
    materials.push_back({color, checker});
    add_triangles(mesh, 0, mesh.indices.size() / 3);
}

void LevelGeometry::add_material(vec3 color, float checker, const Image& image) {
    const auto [known, is_new] = textures_.try_emplace(&image);
    StageMaterial& material = known->second;
    if (is_new && !image.pixels.empty()) {
        material = {.size = {image.size.width, image.size.height}, .first_texel = int(texels.size()), .levels = 1};
        for (size_t i = 0; i < image.pixels.size(); i += 4)
            texels.push_back(image.pixels[i] | image.pixels[i + 1] << 8 | image.pixels[i + 2] << 16 | 0xff000000);
        for (glm::ivec2 size = material.size; size != glm::ivec2(1); ++material.levels) {
            const size_t first = texels.size() - size_t(size.x) * size.y;
            const glm::ivec2 larger = std::exchange(size, max(size / 2, 1));
            for (int i = 0; i < size.x * size.y; ++i) {
                vec4 sum(0); // of squares, which are nearly linear
                for (int corner = 0; corner < 4; ++corner) {
                    const glm::ivec2 at =
                        min(2 * glm::ivec2(i % size.x, i / size.x) + glm::ivec2(corner & 1, corner >> 1), larger - 1);
                    sum += pow(glm::unpackUnorm4x8(texels[first + size_t(at.y) * larger.x + at.x]), vec4(2));
                }
                texels.push_back(glm::packUnorm4x8(sqrt(sum / 4.0f)));
            }
        }
    }
    materials.push_back({color, checker, material.size, material.first_texel, material.levels});
}

void LevelGeometry::add_triangles(const Mesh& mesh, size_t first, size_t end, float box_size) {
    for (size_t i = 3 * first; i < 3 * end; i += 3) {
        const auto position = [&](size_t corner) { return dvec3(mesh.positions[mesh.indices[i + corner]]); };
        const dvec3 flat = cross(position(1) - position(0), position(2) - position(0)), facing = abs(flat);
        if (!std::isnormal(length(flat))) continue;
        for (size_t corner = 0; corner < 3; ++corner) {
            const uint32_t index = mesh.indices[i + corner];
            const vec3 normal = mesh.normals[index], place = position(corner);
            const vec2 projected = facing.y >= std::max(facing.x, facing.z)
                                       ? vec2(place.x, place.z)
                                       : vec2(facing.x > facing.z ? place.z : place.x, -place.y);
            const vec2 uv = box_size > 0 ? projected / box_size + 0.5f : mesh.uvs.empty() ? vec2(0) : mesh.uvs[index];
            vertices.push_back({vec4(place, 1), vec4(normal != vec3(0) ? normal : vec3(normalize(flat)), 0),
                                vec4(uv, materials.size() - 1, 0)});
        }
    }
}

} // namespace stage
