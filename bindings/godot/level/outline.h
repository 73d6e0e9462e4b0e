// What a node of the scene is to slime.
#pragma once

#include "bind/value.h"

namespace godot {

struct Piece {
    Value resource; ///< a Shape3D or a Mesh
    Transform3D place;
};

/// Quick to read, so that it can be compared with the last.
struct Outline {
    std::vector<Piece> pieces; ///< in the node's frame
    Value grid_library;        ///< a GridMap's pieces are too many to list each time
    uint32_t grid_stamp = 0;
    uint32_t layers = 1;
    float mass = 0, friction = 0.5f, adhesion = 0;

    bool is_solid() const { return !pieces.empty() || !grid_library.is_null(); }
    bool has_same_form(const Outline& other) const;
};

bool may_be_solid(const Value& node);
Outline outline_of(const Value& node);
std::vector<Piece> pieces_of_grid(const Value& grid);

} // namespace godot
