// The state of all the slime in a World3D, by the paths of its nodes.
#pragma once

#include "bind/classes.h"

namespace godot {

/// Adds save_world() and load_world() to OozeNode3D.
void add_world_state_methods(ClassInfo& type);

} // namespace godot
