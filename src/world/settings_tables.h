#pragma once

#include "core/settings.h"

namespace ooze {

/// The name, unit, range, default and help of every field of a definition. Empty for an unknown kind.
SettingsTable settings_of(OozeDefKind kind);

} // namespace ooze
