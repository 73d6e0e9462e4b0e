// Ooze's part of the project settings.
#pragma once

#include <ooze/ooze.h>

namespace godot {

void declare_project_settings();
/// The world definition from the project settings, without the runner.
OozeWorldDef world_def_of_project();
/// The quality definition from the project settings, without the viewer.
OozeQualityDef quality_def_of_project();

} // namespace godot
