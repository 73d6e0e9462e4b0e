#include "world/assets.h"

#include <numeric>

#include "bind/images.h"
#include "level/triangles.h"

namespace godot {

void GodotAssets::release(const Entries& entries, Entry& entry) {
    if (entry.number != 0) world_.call(entries.release, std::exchange(entry.number, 0));
}

void GodotAssets::release_freed() {
    for (Entries* entries : {&textures_, &models_, &shapes_}) {
        for (auto known = entries->by_resource.begin(); known != entries->by_resource.end();) {
            const bool is_freed = Variant::object(known->first).is_null();
            if (is_freed) release(*entries, known->second);
            known = is_freed ? entries->by_resource.erase(known) : std::next(known);
        }
    }
}

int32_t GodotAssets::find(Entries& entries, const Variant& resource, const std::function<void(int32_t*)>& add) {
    if (resource.is_null()) return 0;
    Entry& entry = entries.by_resource[resource.id()];
    if (std::exchange(entry.has_changed, false)) release(entries, entry);
    if (entry.number == 0) add(&entry.number);
    if (!entry.watch) entry.watch.emplace(resource, "changed", [&entry](Arguments) { entry.has_changed = true; });
    return entry.number;
}

int32_t GodotAssets::texture(const Variant& texture) {
    return find(textures_, texture, [&](int32_t* number) {
        const Variant image = rgba_image_of(texture), pixels = image.call("get_data");
        const glm::uvec2 size = image.call("get_size").as<ivec2>();
        world_.call(ooze_world_add_texture, pixels.span<uint8_t>().data(), size.x, size.y, number);
    });
}

int32_t GodotAssets::shape(const Variant& mesh) {
    return find(shapes_, mesh, [&](int32_t* number) {
        TriangleSoup triangles;
        triangles.add(mesh);
        const OozeMesh soup = triangles.mesh();
        world_.call(ooze_world_add_shape, &soup, number);
    });
}

/// A part with no material is goo. With a transparent material, the part is goo in proportion to 1 - alpha.
OozeModelPart GodotAssets::part_of(const Variant& material) {
    OozeModelPart part = {.color = {1, 1, 1, material.is_null() ? 0.0f : 1.0f}};
    if (!material.is_a("BaseMaterial3D")) return part;
    store(material.get("albedo_color").as<Color>().linear(), part.color);
    if (material.get("transparency").integer() == 0) part.color[3] = 1;
    part.texture = texture(material.get("albedo_texture"));
    return part;
}

int32_t GodotAssets::model(const Variant& mesh) {
    constexpr int kTriangles = 3, kVertices = 0, kNormals = 1, kUvs = 4, kIndices = 12;
    return find(models_, mesh, [&](int32_t* number) {
        std::vector<vec3> positions, normals;
        std::vector<vec2> uvs;
        std::vector<uint32_t> indices;
        std::vector<OozeModelPart> parts;
        for (int surface = 0; surface < mesh.call("get_surface_count").integer(); ++surface) {
            if (mesh.is_a("ArrayMesh") && mesh.call("surface_get_primitive_type", surface).integer() != kTriangles)
                continue;
            const std::vector<Variant> arrays = mesh.call("surface_get_arrays", surface).items();
            const auto append = []<class T>(std::vector<T>& to, const Variant& from) {
                to.insert(to.end(), from.span<T>().begin(), from.span<T>().end());
            };
            const auto first = uint32_t(positions.size());
            append(positions, arrays.at(kVertices));
            append(normals, arrays[kNormals]);
            append(uvs, arrays[kUvs]);
            normals.resize(positions.size(), vec3(0));
            uvs.resize(positions.size(), vec2(0));
            std::vector<int32_t> corners;
            append(corners, arrays[kIndices]);
            if (corners.empty()) {
                corners.resize(positions.size() - first);
                std::iota(corners.begin(), corners.end(), 0);
            }
            // Godot's triangles are clockwise.
            for (auto corner = corners.rbegin(); corner != corners.rend(); ++corner) indices.push_back(first + *corner);
            parts.push_back(part_of(mesh.call("surface_get_material", surface)));
            parts.back().triangle_count = corners.size() / 3;
        }
        OozeModelDef def = default_def(ooze_model_def_init);
        def.mesh = {reinterpret_cast<const float*>(positions.data()), indices.data(), positions.size(),
                    indices.size() / 3};
        def.normals = reinterpret_cast<const float*>(normals.data());
        def.uvs = reinterpret_cast<const float*>(uvs.data());
        def.parts = parts.data();
        def.part_count = parts.size();
        world_.call(ooze_world_add_model, &def, number);
    });
}

} // namespace godot
