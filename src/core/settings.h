// What can be done with any table of settings: fill a definition with its defaults, and check one against its ranges.
#pragma once

#include <ooze/ooze.h>

#include <span>

namespace ooze {

using SettingsTable = std::span<const OozeSetting>;

void write_defaults(SettingsTable table, void* def);

/// Throws an Error that names the first setting that is out of range or not a number.
void check_settings(SettingsTable table, const void* def);

} // namespace ooze
