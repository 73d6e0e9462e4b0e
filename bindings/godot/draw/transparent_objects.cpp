#include "draw/transparent_objects.h"

#include <optional>

namespace godot {
namespace {

bool is_transparent_material(const Variant& material) {
    constexpr int kAlpha = 1, kDepthPrePass = 4, kMix = 0;
    if (material.is_a("BaseMaterial3D")) {
        const int transparency = material.get("transparency").integer();
        return transparency == kAlpha || transparency == kDepthPrePass || material.get("blend_mode").integer() != kMix;
    }
    const Variant shader = material.is_a("ShaderMaterial") ? material.get("shader") : Variant();
    return !shader.is_null() && shader.get("code").call("contains", "ALPHA").is_true();
}

bool is_transparent(const Variant& node) {
    if (node.get("transparency").number() > 0 || is_transparent_material(node.get("material_override"))) return true;
    if (node.is_a("CSGPrimitive3D")) return is_transparent_material(node.call("get_material"));
    if (!node.is_a("MeshInstance3D")) return !node.is_a("CSGShape3D") && !node.is_a("MultiMeshInstance3D");
    for (int i = 0, count = node.call("get_surface_override_material_count").integer(); i < count; ++i) {
        if (is_transparent_material(node.call("get_active_material", i))) return true;
    }
    return false;
}

/// The multiple of `direction` at which a ray enters a box.
std::optional<float> entry_of(vec3 origin, vec3 direction, const GodotAabb& box) {
    const vec3 low = (box.position - origin) / direction, high = (box.end() - origin) / direction;
    const vec3 entries = min(low, high), exits = max(low, high);
    const float entry = std::max({entries.x, entries.y, entries.z, 0.0f});
    return entry <= std::min({exits.x, exits.y, exits.z}) ? std::optional(entry) : std::nullopt;
}

} // namespace

void TransparentObjects::add(const Variant& node) {
    if (!node.is_a("GeometryInstance3D")) return;
    all_.insert(node.id());
    classify(node.id());
}

void TransparentObjects::remove(ObjectId node) {
    all_.erase(node);
    transparent_.erase(node);
}

void TransparentObjects::classify(ObjectId node) {
    if (is_transparent(Variant::object(node)))
        transparent_.insert(node);
    else
        transparent_.erase(node);
}

TransparentOrder TransparentObjects::order_for(std::span<const GodotAabb> slimes, vec3 eye) {
    if (all_.empty()) return {};
    const auto next = all_.upper_bound(last_classified_);
    classify(last_classified_ = next != all_.end() ? *next : *all_.begin());

    std::vector<GodotAabb> inside;
    bool is_any_behind = false, is_any_in_front = false;
    for (const ObjectId id : transparent_) {
        const Variant node = Variant::object(id);
        if (!node.call("is_visible_in_tree").is_true()) continue;
        const GodotAabb box =
            node.call("get_aabb").as<GodotAabb>().transformed(node.call("get_global_transform").as<Transform3D>());
        for (const GodotAabb& slime : slimes) {
            if (slime.contains({box.center()}) && length(box.size) < length(slime.size)) {
                inside.push_back(box);
                break;
            }
            const GodotAabb widened = {box.position - slime.size / 2.0f, box.size + slime.size};
            const std::optional<float> entry = entry_of(eye, slime.center() - eye + 1e-9f, widened);
            if (entry) (*entry < 1 ? is_any_in_front : is_any_behind) = true;
        }
    }
    return {!inside.empty() || (is_any_behind && !is_any_in_front), inside};
}

} // namespace godot
