#include "level/node_collider.h"

#include <set>

#include "level/triangles.h"

namespace godot {
namespace {

constexpr float kTeleportDistance = 2; // m per tick; a node that moves farther has teleported

bool nearly_equal(const mat3& a, const mat3& b) {
    const float tolerance = 1e-3f * (length(a[0]) + length(a[1]) + length(a[2]));
    return distance(a[0], b[0]) + distance(a[1], b[1]) + distance(a[2], b[2]) <= tolerance;
}

/// A single box or sphere stays a primitive, since primitives are exact and solid throughout.
bool describe_primitive(const CollisionPiece& piece, OozeColliderDef& def) {
    const mat3 stretch = piece.transform.stretch().axes();
    const vec3 scale(stretch[0].x, stretch[1].y, stretch[2].z);
    const bool is_box = piece.resource.is_a("BoxShape3D") || piece.resource.is_a("BoxMesh");
    if (is_box && nearly_equal(stretch, mat3(scale.x, 0, 0, 0, scale.y, 0, 0, 0, scale.z))) {
        def.shape = OOZE_COLLIDER_BOX;
        store(abs(scale) * piece.resource.get("size").as<vec3>(), def.box);
        return true;
    }
    if (!piece.resource.is_a("SphereShape3D") || !nearly_equal(stretch, mat3(scale.x))) return false;
    def.shape = OOZE_COLLIDER_SPHERE;
    def.sphere = scale.x * piece.resource.get("radius").number();
    return true;
}

} // namespace

NodeCollider::~NodeCollider() {
    guarded([&] { destroy(); });
}

void NodeCollider::destroy() {
    if (exists()) world_.call(ooze_collider_destroy, std::exchange(collider_, {}));
    change_connections_.clear();
}

bool NodeCollider::refresh(uint32_t slime_layers, CollisionExceptions& exceptions) {
    CollisionSource now = collision_source_of(node_);
    now.layers = exceptions.layers_of(node_.id(), now.layers);
    if (slime_layers != 0 && (now.mask & slime_layers) == 0) now.mass = 0;
    const bool has_new_motion =
        now.surface_velocity != source_.surface_velocity || now.surface_spin != source_.surface_spin;
    const bool is_same = !is_stale && now.has_same_geometry(source_);
    if (is_same && exists() && now.layers != source_.layers)
        world_.call(ooze_collider_set_layers, collider_, now.layers);
    source_ = std::move(now);
    if (is_same && exists() && has_new_motion) send_surface_motion();
    if (is_same) return false;
    destroy();
    try {
        if (source_.is_solid()) create();
    } catch (const GodotError& failure) {
        report_warning("Slime will not collide with " + node_.call("get_path").text() + ": " + failure.what());
    }
    is_stale = false;
    return true;
}

void NodeCollider::create() {
    std::vector<CollisionPiece> pieces = source_.grid_library.is_null() ? source_.pieces : pieces_of_grid(node_);
    last_transform_ = node_.call("get_global_transform").as<Transform3D>();
    stretch_ = last_transform_.stretch();
    offset_ = {};
    std::set<ObjectId> resources = {source_.grid_library.id()};
    for (CollisionPiece& piece : pieces) {
        piece.transform = stretch_ * piece.transform;
        resources.insert(piece.resource.id());
    }
    resources.erase(0);
    for (const ObjectId resource : resources)
        change_connections_.emplace_back(Variant::object(resource), "changed", [this](Arguments) { is_stale = true; });

    OozeColliderDef def = default_def(ooze_collider_def_init);
    TriangleSoup triangles;
    if (pieces.size() == 1 && describe_primitive(pieces[0], def)) {
        offset_ = Transform3D::of(pieces[0].transform.rotation(), pieces[0].transform.origin);
    } else {
        for (const CollisionPiece& piece : pieces) triangles.add(piece.resource, piece.transform);
        if (triangles.empty()) return;
        def.shape = OOZE_COLLIDER_MESH;
        def.mesh = triangles.mesh();
    }
    store(pose().origin, def.position);
    store(Quaternion::of(pose().axes()).xyzw, def.orientation);
    def.layers = source_.layers;
    def.friction = source_.friction;
    def.adhesion = source_.adhesion;
    if (source_.mass > 0) describe_mass(def);
    world_.call(ooze_collider_create, &def, &collider_);
    if (source_.surface_velocity != vec3(0) || source_.surface_spin != vec3(0)) send_surface_motion();
    update_bounds();
}

void NodeCollider::send_surface_motion() {
    const vec3 arm = pose().origin - last_transform_.origin, spin = source_.surface_spin;
    world_.call(ooze_collider_set_surface_motion, collider_, Floats(source_.surface_velocity + cross(spin, arm)),
                Floats(degrees(spin)));
}

void NodeCollider::describe_mass(OozeColliderDef& def) const {
    def.mass = source_.mass;
    const Variant state = physics_server().call("body_get_direct_state", node_.rid());
    if (state.is_null()) return;
    store(offset_.rows * (state.get("center_of_mass_local").as<vec3>() - offset_.origin), def.center_of_mass);
    // Godot has no inertia before its first step, or with a locked axis; the library's estimate is then kept.
    const mat3 inertia = pose().rows * inverse(state.get("inverse_inertia_tensor").as<Basis>().rows) * pose().axes();
    const vec3 diagonal(inertia[0].x, inertia[1].y, inertia[2].z);
    if (all(greaterThan(diagonal, vec3(1e-20f))) && all(lessThan(diagonal, vec3(1e20f)))) store(diagonal, def.inertia);
}

void NodeCollider::update_bounds() {
    const auto state = world_.get<OozeColliderState>(ooze_collider_get_state, collider_);
    bounds_ = GodotAabb::between(load3(state.min), load3(state.max));
}

bool NodeCollider::follow(double seconds) {
    if (!exists()) return false;
    const auto now = node_.call("get_global_transform").as<Transform3D>();
    if (now == last_transform_) return false;
    const bool is_continuous = seconds > 0 && distance(now.origin, last_transform_.origin) < kTeleportDistance;
    last_transform_ = now;
    is_stale = is_stale || !nearly_equal(now.stretch().rows, stretch_.rows);
    const Quaternion orientation = Quaternion::of(pose().axes());
    if (is_continuous)
        world_.call(ooze_collider_move_to, collider_, Doubles(pose().origin), value_ptr(orientation.xyzw), seconds);
    else
        world_.call(ooze_collider_teleport, collider_, Doubles(pose().origin), value_ptr(orientation.xyzw));
    update_bounds();
    return true;
}

void NodeCollider::apply_impulses() {
    const auto state = world_.get<OozeColliderState>(ooze_collider_get_state, collider_);
    if (load3(state.impulse) != vec3(0)) node_.call("apply_central_impulse", load3(state.impulse));
    if (load3(state.angular_impulse) != vec3(0)) node_.call("apply_torque_impulse", load3(state.angular_impulse));
}

} // namespace godot
