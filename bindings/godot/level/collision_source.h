// Reads the collision geometry that a scene node presents to slime.
#pragma once

#include <ooze/ooze.h>

#include "bind/variant.h"

namespace godot {

/// Whether the node is in the group that slime passes through.
bool is_ignored(const Variant& node);

struct CollisionPiece {
    Variant resource; ///< a Shape3D or a Mesh
    Transform3D transform;
};

/// A node's collision shapes and surface. Cheap to read, so that changes are found by comparing with the last reading.
struct CollisionSource {
    std::vector<CollisionPiece> pieces; ///< in the node's frame
    Variant grid_library;               ///< a GridMap's pieces are too many to list each time
    uint32_t grid_hash = 0;
    uint32_t layers = 1;
    float mass = 0, friction = 0.5f, adhesion = 0;
    float bounce = 0;
    uint32_t mask = OOZE_ALL_LAYERS;           ///< of a rigid body, which slime on no such layer does not push
    vec3 surface_velocity{0}, surface_spin{0}; ///< m/s and rad/s

    bool is_solid() const { return !pieces.empty() || !grid_library.is_null(); }
    bool has_same_geometry(const CollisionSource& other) const;
};

bool may_collide(const Variant& node);
/// Whether the node is a kind of body that is meant to move.
bool is_mover(const Variant& node);
CollisionSource collision_source_of(const Variant& node);
std::vector<CollisionPiece> shapes_of_body(const Variant& body);
std::vector<CollisionPiece> pieces_of_grid(const Variant& grid);

} // namespace godot
