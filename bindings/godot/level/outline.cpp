#include "level/outline.h"

#include <algorithm>
#include <map>

namespace godot {
namespace {

constexpr const char* kIgnoredGroup = "ooze_ignore";

bool is_ignored(const Value& node) { return node.call("is_in_group", kIgnoredGroup).is_true(); }

bool has_shapes(const Value& body) {
    return body.is_a("CollisionObject3D") && !body.call("get_shape_owners").call("is_empty").is_true();
}

/// The parent of a node, and so on upward.
std::vector<Value> ancestors_of(const Value& node) {
    std::vector<Value> all;
    for (Value at = node.call("get_parent"); !at.is_null(); at = at.call("get_parent")) all.push_back(at);
    return all;
}

/// Whether slime should meet something that only shows: not if shapes stand for it already, or if it rides on slime
/// or on the camera.
bool is_scenery(const Value& node, const std::vector<Value>& ancestors) {
    if (!project_setting("ooze/level/collide_with_meshes").is_true() || !node.call("is_visible_in_tree").is_true())
        return false;
    const auto is_body = [](const Value& child) { return child.is_a("PhysicsBody3D") && has_shapes(child); };
    const auto owns_it = [](const Value& above) {
        return has_shapes(above) || above.is_a("OozeNode3D") || above.is_a("Camera3D") || above.is_a("Skeleton3D");
    };
    return std::ranges::none_of(ancestors, owns_it) && std::ranges::none_of(node.call("get_children").items(), is_body);
}

void read_body(const Value& body, Outline& outline) {
    for (const Value& owner : body.call("get_shape_owners").items()) {
        if (body.call("is_shape_owner_disabled", owner).is_true()) continue;
        const auto place = body.call("shape_owner_get_transform", owner).as<Transform3D>();
        for (int i = 0, count = body.call("shape_owner_get_shape_count", owner).integer(); i < count; ++i)
            outline.pieces.push_back({body.call("shape_owner_get_shape", owner, i), place});
    }
    outline.layers = body.get("collision_layer").as<uint32_t>();
    const bool is_rigid = body.is_a("RigidBody3D");
    if (is_rigid && !body.get("freeze").is_true()) outline.mass = body.get("mass").number();
    const Value surface = is_rigid || body.is_a("StaticBody3D") ? body.get("physics_material_override") : Value();
    if (!surface.is_null()) outline.friction = surface.get("friction").number();
}

void read_grid(const Value& grid, Outline& outline) {
    outline.grid_library = grid.get("mesh_library");
    outline.grid_stamp =
        Value::array({grid.get("data"), grid.get("cell_scale"), grid.call("map_to_local", ivec3(1))}).hash();
    outline.layers = grid.get("collision_layer").as<uint32_t>();
}

void read_csg(const Value& shape, const std::vector<Value>& ancestors, Outline& outline) {
    const bool collides = shape.get("use_collision").is_true();
    if (!shape.call("is_root_shape").is_true() || !(collides || is_scenery(shape, ancestors))) return;
    const std::vector<Value> made = shape.call("get_meshes").items();
    if (made.size() == 2) outline.pieces.push_back({made[1], made[0].as<Transform3D>()});
    if (collides) outline.layers = shape.get("collision_layer").as<uint32_t>();
}

std::vector<Piece> pieces_of_item(const Value& library, int item) {
    if (!library.call("get_item_list").call("has", item).is_true()) return {};
    std::vector<Piece> pieces;
    const std::vector<Value> shapes = library.call("get_item_shapes", item).items();
    for (size_t i = 0; i + 1 < shapes.size(); i += 2) pieces.push_back({shapes[i], shapes[i + 1].as<Transform3D>()});
    if (pieces.empty() && project_setting("ooze/level/collide_with_meshes").is_true())
        pieces.push_back(
            {library.call("get_item_mesh", item), library.call("get_item_mesh_transform", item).as<Transform3D>()});
    return pieces;
}

} // namespace

bool Outline::has_same_form(const Outline& other) const {
    const auto is_same = [](const Piece& a, const Piece& b) {
        return a.resource.id() == b.resource.id() && a.place == b.place;
    };
    return std::ranges::equal(pieces, other.pieces, is_same) && grid_library.id() == other.grid_library.id() &&
           grid_stamp == other.grid_stamp && mass == other.mass && friction == other.friction &&
           adhesion == other.adhesion;
}

bool may_be_solid(const Value& node) {
    return node.is_a("PhysicsBody3D") || node.is_a("GridMap") || node.is_a("CSGShape3D") ||
           (node.is_a("MeshInstance3D") && !node.is_a("SoftBody3D"));
}

Outline outline_of(const Value& node) {
    Outline outline;
    const std::vector<Value> ancestors = ancestors_of(node);
    if (is_ignored(node) || std::ranges::any_of(ancestors, is_ignored)) return outline;
    if (node.is_a("PhysicsBody3D")) {
        read_body(node, outline);
    } else if (node.is_a("GridMap")) {
        read_grid(node, outline);
    } else if (node.is_a("CSGShape3D")) {
        read_csg(node, ancestors, outline);
    } else if (const Value mesh = node.get("mesh"); !mesh.is_null() && is_scenery(node, ancestors)) {
        outline.pieces.push_back({mesh});
        const auto body =
            std::ranges::find_if(ancestors, [](const Value& above) { return above.is_a("PhysicsBody3D"); });
        if (body != ancestors.end()) outline.layers = body->get("collision_layer").as<uint32_t>();
    }
    outline.layers = node.call("get_meta", "ooze_layers", outline.layers).as<uint32_t>();
    outline.adhesion = node.call("get_meta", "ooze_adhesion", 0.0).number();
    return outline;
}

std::vector<Piece> pieces_of_grid(const Value& grid) {
    const Value library = grid.get("mesh_library");
    const float scale = grid.get("cell_scale").number();
    std::map<int, std::vector<Piece>> items;
    std::vector<Piece> pieces;
    for (const Value& cell : grid.call("get_used_cells").items()) {
        const int item = grid.call("get_cell_item", cell).integer();
        if (!items.contains(item)) items[item] = pieces_of_item(library, item);
        const Transform3D place = {grid.call("get_cell_item_basis", cell).as<Basis>().rows * scale,
                                   grid.call("map_to_local", cell).as<vec3>()};
        for (const Piece& piece : items[item]) pieces.push_back({piece.resource, place * piece.place});
    }
    return pieces;
}

} // namespace godot
