// Ooze's part of the project settings.
#pragma once

#include <ooze/ooze.h>

namespace godot {

void declare_project_settings();
/// All but the runner.
OozeWorldDef world_def_of_project();
/// All but the viewer.
OozeQualityDef quality_def_of_project();

} // namespace godot
