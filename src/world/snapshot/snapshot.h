// A world as bytes. docs/snapshots.md has the format.
#pragma once

#include <memory>

#include "world/world.h"

namespace ooze {

/// In place of what `bytes` held.
void save_world(World& world, std::span<const std::byte> extra, Vector<std::byte>& bytes);

/// These two throw for a snapshot that is not sound. The runner, back end, threads and hooks are those of `machine`.
std::unique_ptr<World> load_world(std::span<const std::byte> bytes, const OozeWorldDef& machine);
std::span<const std::byte> extra_of(std::span<const std::byte> bytes);

} // namespace ooze
