#include "level/collision_source.h"

#include <algorithm>
#include <map>

namespace godot {
namespace {

bool has_shapes(const Variant& body) {
    return body.is_a("CollisionObject3D") && !body.call("get_shape_owners").call("is_empty").is_true();
}

/// The parent of a node, and so on upward.
std::vector<Variant> ancestors_of(const Variant& node) {
    std::vector<Variant> all;
    for (Variant at = node.call("get_parent"); !at.is_null(); at = at.call("get_parent")) all.push_back(at);
    return all;
}

/// Whether slime should collide with a purely visual node: not if collision shapes already represent the node, or if
/// the node is attached to slime or to the camera.
bool is_scenery(const Variant& node, const std::vector<Variant>& ancestors) {
    if (!project_setting("ooze/level/collide_with_meshes").is_true() || !node.call("is_visible_in_tree").is_true())
        return false;
    const auto is_body = [](const Variant& child) { return child.is_a("PhysicsBody3D") && has_shapes(child); };
    const auto owns_node = [](const Variant& ancestor) {
        return has_shapes(ancestor) || ancestor.is_a("OozeNode3D") || ancestor.is_a("Camera3D") ||
               ancestor.is_a("Skeleton3D");
    };
    return std::ranges::none_of(ancestors, owns_node) &&
           std::ranges::none_of(node.call("get_children").items(), is_body);
}

void read_material(const Variant& material, CollisionSource& source) {
    if (material.is_null()) return;
    source.friction = material.get("friction").number();
    source.bounce = material.get("absorbent").is_true() ? 0 : material.get("bounce").number();
}

void read_body(const Variant& body, CollisionSource& source) {
    constexpr int kRigidMode = 2;
    const Rid rid = body.rid();
    if (!physics_server().call("body_get_space", rid).rid()) return; // the body is disabled
    source.pieces = shapes_of_body(body);
    source.layers = body.get("collision_layer").as<uint32_t>();
    const bool is_rigid = body.is_a("RigidBody3D"), is_static = !is_rigid && body.is_a("StaticBody3D");
    if (is_rigid && !is_editor() && physics_server().call("body_get_mode", rid).integer() >= kRigidMode) {
        source.mass = body.get("mass").number();
        source.mask = body.get("collision_mask").as<uint32_t>();
    }
    if (is_static) {
        source.surface_velocity = body.get("constant_linear_velocity").as<vec3>();
        source.surface_spin = body.get("constant_angular_velocity").as<vec3>();
    }
    if (is_rigid || is_static) read_material(body.get("physics_material_override"), source);
}

void read_grid(const Variant& grid, CollisionSource& source) {
    source.grid_library = grid.get("mesh_library");
    source.grid_hash =
        Variant::array({grid.get("data"), grid.get("cell_scale"), grid.call("map_to_local", ivec3(1))}).hash();
    source.layers = grid.get("collision_layer").as<uint32_t>();
    read_material(grid.get("physics_material"), source);
}

void read_csg(const Variant& shape, const std::vector<Variant>& ancestors, CollisionSource& source) {
    const bool collides = shape.get("use_collision").is_true();
    if (!shape.call("is_root_shape").is_true() || !(collides || is_scenery(shape, ancestors))) return;
    const std::vector<Variant> made = shape.call("get_meshes").items();
    if (made.size() == 2) source.pieces.push_back({made[1], made[0].as<Transform3D>()});
    if (collides) source.layers = shape.get("collision_layer").as<uint32_t>();
}

std::vector<CollisionPiece> pieces_of_item(const Variant& library, int item) {
    if (!library.call("get_item_list").call("has", item).is_true()) return {};
    std::vector<CollisionPiece> pieces;
    const std::vector<Variant> shapes = library.call("get_item_shapes", item).items();
    for (size_t i = 0; i + 1 < shapes.size(); i += 2) pieces.push_back({shapes[i], shapes[i + 1].as<Transform3D>()});
    if (pieces.empty() && project_setting("ooze/level/collide_with_meshes").is_true())
        pieces.push_back(
            {library.call("get_item_mesh", item), library.call("get_item_mesh_transform", item).as<Transform3D>()});
    return pieces;
}

} // namespace

bool is_ignored(const Variant& node) { return node.call("is_in_group", StringName("ooze_ignore").variant()).is_true(); }

bool CollisionSource::has_same_geometry(const CollisionSource& other) const {
    const auto is_same = [](const CollisionPiece& a, const CollisionPiece& b) {
        return a.resource.id() == b.resource.id() && a.transform == b.transform;
    };
    return std::ranges::equal(pieces, other.pieces, is_same) && grid_library.id() == other.grid_library.id() &&
           grid_hash == other.grid_hash && mass == other.mass && friction == other.friction &&
           adhesion == other.adhesion;
}

bool may_collide(const Variant& node) {
    return node.is_a("PhysicsBody3D") || node.is_a("GridMap") || node.is_a("CSGShape3D") ||
           (node.is_a("MeshInstance3D") && !node.is_a("SoftBody3D"));
}

std::vector<CollisionPiece> shapes_of_body(const Variant& body) {
    std::vector<CollisionPiece> pieces;
    for (const Variant& owner : body.call("get_shape_owners").items()) {
        if (body.call("is_shape_owner_disabled", owner).is_true()) continue;
        const auto transform = body.call("shape_owner_get_transform", owner).as<Transform3D>();
        for (int i = 0, count = body.call("shape_owner_get_shape_count", owner).integer(); i < count; ++i)
            pieces.push_back({body.call("shape_owner_get_shape", owner, i), transform});
    }
    return pieces;
}

bool is_mover(const Variant& node) {
    return node.is_a("AnimatableBody3D") || (node.is_a("PhysicsBody3D") && !node.is_a("StaticBody3D"));
}

CollisionSource collision_source_of(const Variant& node) {
    CollisionSource source;
    const std::vector<Variant> ancestors = ancestors_of(node);
    if (is_ignored(node) || std::ranges::any_of(ancestors, is_ignored)) return source;
    if (node.is_a("PhysicsBody3D")) {
        read_body(node, source);
    } else if (node.is_a("GridMap")) {
        read_grid(node, source);
    } else if (node.is_a("CSGShape3D")) {
        read_csg(node, ancestors, source);
    } else if (const Variant mesh = node.get("mesh"); !mesh.is_null() && is_scenery(node, ancestors)) {
        source.pieces.push_back({mesh});
        const auto body =
            std::ranges::find_if(ancestors, [](const Variant& ancestor) { return ancestor.is_a("PhysicsBody3D"); });
        if (body != ancestors.end()) source.layers = body->get("collision_layer").as<uint32_t>();
    }
    source.layers = node.call("get_meta", StringName("ooze_layers").variant(), source.layers).as<uint32_t>();
    source.adhesion = node.call("get_meta", StringName("ooze_adhesion").variant(), 0.0).number();
    return source;
}

std::vector<CollisionPiece> pieces_of_grid(const Variant& grid) {
    const Variant library = grid.get("mesh_library");
    const float scale = grid.get("cell_scale").number();
    std::map<int, std::vector<CollisionPiece>> items;
    std::vector<CollisionPiece> pieces;
    for (const Variant& cell : grid.call("get_used_cells").items()) {
        const int item = grid.call("get_cell_item", cell).integer();
        if (!items.contains(item)) items[item] = pieces_of_item(library, item);
        const Transform3D transform = {grid.call("get_cell_item_basis", cell).as<Basis>().rows * scale,
                                       grid.call("map_to_local", cell).as<vec3>()};
        for (const CollisionPiece& piece : items[item]) pieces.push_back({piece.resource, transform * piece.transform});
    }
    return pieces;
}

} // namespace godot
