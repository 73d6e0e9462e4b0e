// Reads the collision geometry that a scene node presents to slime.
#pragma once

#include "bind/variant.h"

namespace godot {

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

    bool is_solid() const { return !pieces.empty() || !grid_library.is_null(); }
    bool has_same_geometry(const CollisionSource& other) const;
};

bool may_collide(const Variant& node);
CollisionSource collision_source_of(const Variant& node);
std::vector<CollisionPiece> pieces_of_grid(const Variant& grid);

} // namespace godot
