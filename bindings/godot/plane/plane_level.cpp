#include "plane/plane_level.h"

#include "level/collision_source.h"
#include "plane/extruded_shape.h"

namespace godot {
namespace {

// PhysicsServer2D's constants.
constexpr int kTransformState = 0, kFriction = 1, kMass = 2, kRigidMode = 2;

Quaternion rotation_of(const Transform2D& pose) {
    const float angle = -std::atan2(pose.axes[0].y, pose.axes[0].x);
    return {{0, 0, std::sin(angle / 2), std::cos(angle / 2)}};
}

/// The scale and skew that remain without the rotation and the origin, rounded so that turning does not change them.
Transform2D stretch_of(const Transform2D& pose) {
    const vec2 x = normalize(pose.axes[0]);
    const glm::mat2 stretch = glm::mat2(x.x, -x.y, x.y, x.x) * pose.axes;
    return {{round(stretch[0] * 1e3f) / 1e3f + 0.0f, round(stretch[1] * 1e3f) / 1e3f + 0.0f}};
}

/// Goo is found by its proxy, but collides with goo in the library.
bool is_left_out(const Variant& node) {
    return !node.is_null() && node.is_a("Node") && (node.is_a("OozeGoo2D") || is_ignored(node));
}

/// The y of the top of a one-way collision shape, in global pixels. Empty for a shape that is solid from all sides.
std::optional<float> one_way_top_of_body(const Variant& body, int shape) {
    const Variant owner = body.call("shape_find_owner", shape);
    if (!body.call("is_shape_owner_one_way_collision_enabled", owner).is_true()) return {};
    const auto rect = body.call("shape_owner_get_shape", owner, 0).call("get_rect").as<Rect2>();
    const Transform2D transform = body.get("global_transform").as<Transform2D>() *
                                  body.call("shape_owner_get_transform", owner).as<Transform2D>();
    return (transform * (rect.position + vec2(rect.size.x / 2, 0))).y;
}

bool is_one_way(const Variant& tile, const Variant& tile_set) {
    int polygons = 0, one_way = 0;
    for (int layer = tile_set.call("get_physics_layers_count").integer(); layer-- > 0;) {
        for (int polygon = tile.call("get_collision_polygons_count", layer).integer(); polygon-- > 0; ++polygons)
            one_way += int(tile.call("is_collision_polygon_one_way", layer, polygon).is_true());
    }
    return polygons > 0 && one_way == polygons;
}

/// As one_way_top_of_body(), for a convex shape of a TileMapLayer. The physics server does not say which shapes are
/// one-way, so the tile at the shape's centre is asked.
std::optional<float> one_way_top_of_tiles(const Variant& tiles, Rid body, int shape) {
    const Variant& server = physics_server_2d();
    const Transform2D transform = server.call("body_get_state", body, kTransformState).as<Transform2D>() *
                                  server.call("body_get_shape_transform", body, shape).as<Transform2D>();
    const Variant outline = server.call("shape_get_data", server.call("body_get_shape", body, shape));
    vec2 centre(0);
    float top = std::numeric_limits<float>::max();
    for (const vec2 point : outline.span<vec2>()) {
        centre += transform * point / float(outline.span<vec2>().size());
        top = std::min(top, (transform * point).y);
    }
    const Variant tile = tiles.call("get_cell_tile_data", tiles.call("local_to_map", tiles.call("to_local", centre)));
    return !tile.is_null() && is_one_way(tile, tiles.get("tile_set")) ? std::optional(top) : std::nullopt;
}

} // namespace

PlaneLevel::PlaneLevel(SharedWorld& world, Rid space, const PlaneUnits& units)
    : world_(world),
      space_(space),
      units_(units),
      query_box_(Variant::create("RectangleShape2D")),
      query_(Variant::create("PhysicsShapeQueryParameters2D", {{"shape", query_box_}})) {}

// A one-way shape is solid from when all of the goo is above it, until the goo's centre is below it.
bool PlaneLevel::lets_through(const ShapeKey& key, const Variant& node, const NearGoo& goo) const {
    std::optional<float> top_pixel;
    if (node.is_a("CollisionObject2D")) top_pixel = one_way_top_of_body(node, key.second);
    if (node.is_a("TileMapLayer")) top_pixel = one_way_top_of_tiles(node, key.first, key.second);
    if (!top_pixel) return false;
    const float top = units_.to_metres({0, *top_pixel}).y;
    return (shapes_.contains(key) ? goo.bounds.center().y : goo.bounds.position.y + 0.1f * goo.bounds.size.y) < top;
}

void PlaneLevel::follow(std::span<const NearGoo> goos, double seconds) {
    constexpr int kMaxShapes = 256;
    constexpr float kMargin = 0.5f, kLookahead = 0.1f; // m and s
    const Variant state = physics_server_2d().call("space_get_direct_state", space_);
    if (state.is_null()) return;
    for (auto& [key, shape] : shapes_) shape.is_seen = false;
    for (const NearGoo& goo : goos) {
        const GodotAabb reach = goo.bounds.grown(kMargin + kLookahead * goo.speed);
        query_box_.set("size", vec2(reach.size) * units_.pixels_per_metre);
        query_.set("transform", Transform2D{.origin = units_.to_pixels(reach.center())});
        query_.set("collision_mask", goo.mask);
        for (const Variant& hit : state.call("intersect_shape", query_, kMaxShapes).items()) {
            const ShapeKey key = {hit.at("rid").rid(), hit.at("shape").integer()};
            const Variant node = hit.at("collider");
            if (is_left_out(node)) continue;
            if (!lets_through(key, node, goo)) guarded([&] { update(key, node, seconds); });
        }
    }
    for (auto at = shapes_.begin(); seconds > 0 && at != shapes_.end();) {
        if (!at->second.is_seen) destroy(at->second);
        at = at->second.is_seen ? std::next(at) : shapes_.erase(at);
    }
}

void PlaneLevel::destroy(MirroredShape& shape) {
    if (shape.collider.generation != 0) world_.call(ooze_collider_destroy, std::exchange(shape.collider, {}));
}

void PlaneLevel::update(const ShapeKey& key, const Variant& node, double seconds) {
    MirroredShape& shape = shapes_[key];
    if (std::exchange(shape.is_seen, true)) return;
    const Variant& server = physics_server_2d();
    const auto& [body, index] = key;
    const auto pose = server.call("body_get_state", body, kTransformState).as<Transform2D>();
    const Transform2D local = stretch_of(pose) * server.call("body_get_shape_transform", body, index).as<Transform2D>();
    const Rid outline = server.call("body_get_shape", body, index).rid();
    shape.is_rigid = server.call("body_get_mode", body).integer() >= kRigidMode;
    const Variant mass = shape.is_rigid ? server.call("body_get_param", body, kMass) : Variant(0.0),
                  friction = server.call("body_get_param", body, kFriction),
                  layers = server.call("body_get_collision_layer", body),
                  adhesion = node.is_null() ? Variant(0.0) : node.call("get_meta", "ooze_adhesion", 0.0);
    const uint32_t hash =
        Variant::array({server.call("shape_get_data", outline), local, mass, friction, layers, adhesion}).hash();
    const Doubles position(units_.to_metres(pose.origin));
    const Quaternion rotation = rotation_of(pose);
    if (std::exchange(shape.hash, hash) == hash) {
        if (seconds > 0 && std::exchange(shape.pose, pose) != pose && shape.collider.generation != 0)
            world_.call(ooze_collider_move_to, shape.collider, position, value_ptr(rotation.xyzw), seconds);
        return;
    }

    destroy(shape);
    const ExtrudedShape solid(outline, local, units_);
    if (solid.empty()) return;
    OozeColliderDef def = default_def(ooze_collider_def_init);
    def.shape = OOZE_COLLIDER_MESH;
    def.mesh = solid.mesh();
    store(units_.to_metres(pose.origin), def.position);
    store(rotation.xyzw, def.orientation);
    def.layers = layers.as<uint32_t>();
    def.friction = std::abs(friction.number());
    def.adhesion = adhesion.number();
    def.mass = mass.number() * PlaneUnits::kKilogramsPerMass;
    if (shape.is_rigid) def.inertia[0] = def.inertia[1] = 100 * def.mass; // the body turns only about z
    world_.call(ooze_collider_create, &def, &shape.collider);
    shape.node = node.id();
    shape.pose = pose;
}

void PlaneLevel::apply_impulses() {
    for (const auto& [key, shape] : shapes_) {
        if (!shape.is_rigid || shape.collider.generation == 0) continue;
        const auto state = world_.get<OozeColliderState>(ooze_collider_get_state, shape.collider);
        if (load3(state.impulse) == vec3(0)) continue;
        physics_server_2d().call("body_apply_central_impulse", key.first,
                                 units_.to_pixels(load3(state.impulse)) / PlaneUnits::kKilogramsPerMass);
        physics_server_2d().call(
            "body_apply_torque_impulse", key.first,
            -state.angular_impulse[2] * std::pow(units_.pixels_per_metre, 2) / PlaneUnits::kKilogramsPerMass);
    }
}

Variant PlaneLevel::node_of(OozeColliderId collider) const {
    for (const auto& [key, shape] : shapes_) {
        if (packed_id(shape.collider) == packed_id(collider)) return Variant::object(shape.node);
    }
    return {};
}

} // namespace godot
