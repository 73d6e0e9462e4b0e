#include "world/assets.h"

#include "bind/images.h"
#include "bind/mesh_arrays.h"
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
    return find(models_, mesh, [&](int32_t* number) {
        const MeshArrays arrays(mesh);
        std::vector<OozeModelPart> parts;
        for (const MeshArrays::Surface& surface : arrays.surfaces)
            parts.emplace_back(part_of(surface.material)).triangle_count = surface.triangle_count;
        OozeModelDef def = default_def(ooze_model_def_init);
        def.mesh = arrays.view();
        def.normals = reinterpret_cast<const float*>(arrays.normals.data());
        def.uvs = reinterpret_cast<const float*>(arrays.uvs.data());
        def.parts = parts.data();
        def.part_count = parts.size();
        world_.call(ooze_world_add_model, &def, number);
    });
}

} // namespace godot
