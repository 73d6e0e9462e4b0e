#include "level/solid.h"

#include <set>

#include "level/triangles.h"

namespace godot {
namespace {

constexpr float kJump = 2; // m in a tick, beyond which a node was put there rather than moved

bool are_alike(const mat3& a, const mat3& b) {
    const float slack = 1e-3f * (length(a[0]) + length(a[1]) + length(a[2]));
    return distance(a[0], b[0]) + distance(a[1], b[1]) + distance(a[2], b[2]) <= slack;
}

/// A lone box or ball stays one, since those are exact and solid all through.
bool describe_primitive(const Piece& piece, OozeColliderDef& def) {
    const mat3 stretch = piece.place.stretch().axes();
    const vec3 scale(stretch[0].x, stretch[1].y, stretch[2].z);
    const bool is_box = piece.resource.is_a("BoxShape3D") || piece.resource.is_a("BoxMesh");
    if (is_box && are_alike(stretch, mat3(scale.x, 0, 0, 0, scale.y, 0, 0, 0, scale.z))) {
        def.shape = OOZE_COLLIDER_BOX;
        store(abs(scale) * piece.resource.get("size").as<vec3>(), def.box);
        return true;
    }
    if (!piece.resource.is_a("SphereShape3D") || !are_alike(stretch, mat3(scale.x))) return false;
    def.shape = OOZE_COLLIDER_SPHERE;
    def.sphere = scale.x * piece.resource.get("radius").number();
    return true;
}

} // namespace

Solid::~Solid() {
    guarded([&] { destroy(); });
}

void Solid::destroy() {
    if (exists()) world_.call(ooze_collider_destroy, std::exchange(collider_, {}));
    watches_.clear();
}

bool Solid::review() {
    Outline now = outline_of(node_);
    const bool is_same = !is_stale && now.has_same_form(outline_);
    if (is_same && exists() && now.layers != outline_.layers)
        world_.call(ooze_collider_set_layers, collider_, now.layers);
    outline_ = std::move(now);
    if (is_same) return false;
    destroy();
    try {
        if (outline_.is_solid()) create();
    } catch (const Failure& failure) {
        report_warning("Slime will not meet " + node_.call("get_path").text() + ": " + failure.what());
    }
    is_stale = false;
    return true;
}

void Solid::create() {
    std::vector<Piece> pieces = outline_.grid_library.is_null() ? outline_.pieces : pieces_of_grid(node_);
    placed_ = node_.call("get_global_transform").as<Transform3D>();
    stretch_ = placed_.stretch();
    offset_ = {};
    std::set<ObjectId> resources = {outline_.grid_library.id()};
    for (Piece& piece : pieces) {
        piece.place = stretch_ * piece.place;
        resources.insert(piece.resource.id());
    }
    resources.erase(0);
    for (const ObjectId resource : resources)
        watches_.emplace_back(Value::object(resource), "changed", [this](Arguments) { is_stale = true; });

    OozeColliderDef def = default_def(ooze_collider_def_init);
    Triangles triangles;
    if (pieces.size() == 1 && describe_primitive(pieces[0], def)) {
        offset_ = Transform3D::of(pieces[0].place.rotation(), pieces[0].place.origin);
    } else {
        for (const Piece& piece : pieces) triangles.add(piece.resource, piece.place);
        if (triangles.empty()) return;
        def.shape = OOZE_COLLIDER_MESH;
        def.mesh = triangles.mesh();
    }
    store(pose().origin, def.position);
    store(Quaternion::of(pose().axes()).xyzw, def.orientation);
    def.layers = outline_.layers;
    def.friction = outline_.friction;
    def.adhesion = outline_.adhesion;
    if (outline_.mass > 0) describe_mass(def);
    world_.call(ooze_collider_create, &def, &collider_);
    measure();
}

void Solid::describe_mass(OozeColliderDef& def) const {
    def.mass = outline_.mass;
    const Value state = physics_server().call("body_get_direct_state", node_.rid());
    if (state.is_null()) return;
    store(offset_.rows * (state.get("center_of_mass_local").as<vec3>() - offset_.origin), def.center_of_mass);
    // There is none before the engine has worked it out, or with a locked axis; the library's guess then stands.
    const mat3 inertia = pose().rows * inverse(state.get("inverse_inertia_tensor").as<Basis>().rows) * pose().axes();
    const vec3 diagonal(inertia[0].x, inertia[1].y, inertia[2].z);
    if (all(greaterThan(diagonal, vec3(1e-20f))) && all(lessThan(diagonal, vec3(1e20f)))) store(diagonal, def.inertia);
}

void Solid::measure() {
    const auto state = world_.get<OozeColliderState>(ooze_collider_get_state, collider_);
    bounds_ = Aabb::between(load3(state.min), load3(state.max));
}

void Solid::follow(double seconds) {
    const auto now = node_.call("get_global_transform").as<Transform3D>();
    if (!exists() || now == placed_) return;
    const bool glides = seconds > 0 && distance(now.origin, placed_.origin) < kJump;
    placed_ = now;
    is_stale = is_stale || !are_alike(now.stretch().rows, stretch_.rows);
    const Quaternion turn = Quaternion::of(pose().axes());
    if (glides)
        world_.call(ooze_collider_move_to, collider_, Doubles(pose().origin), value_ptr(turn.xyzw), seconds);
    else
        world_.call(ooze_collider_teleport, collider_, Doubles(pose().origin), value_ptr(turn.xyzw));
    measure();
}

void Solid::push_back() {
    const auto state = world_.get<OozeColliderState>(ooze_collider_get_state, collider_);
    if (load3(state.impulse) != vec3(0)) node_.call("apply_central_impulse", load3(state.impulse));
    if (load3(state.angular_impulse) != vec3(0)) node_.call("apply_torque_impulse", load3(state.angular_impulse));
}

} // namespace godot
