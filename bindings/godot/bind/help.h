#pragma once

#include "bind/classes.h"

namespace godot {

/// A class's page of the editor's help, in the XML of Godot's class reference.
std::string help_page(const ClassInfo& type);

} // namespace godot
