// Saves a world as bytes, and loads it again. docs/snapshots.md has the format.
#pragma once

#include <memory>

#include "world/world.h"

namespace ooze {

/// Replaces the contents of `bytes` with the snapshot.
void save_world(World& world, std::span<const std::byte> extra, Vector<std::byte>& bytes);

/// Throws for a snapshot that is not valid. The runner, back end, threads and hooks come from `host_def`.
std::unique_ptr<World> load_world(std::span<const std::byte> bytes, const OozeWorldDef& host_def);
/// The host's own bytes, within `bytes`. Throws if the header or the checksum is wrong.
std::span<const std::byte> extra_of(std::span<const std::byte> bytes);

/// See ooze_body_save() and ooze_body_load().
void save_body(World& world, const OozeBody& body, Vector<std::byte>& bytes);
void load_body(World& world, const OozeBody& body, std::span<const std::byte> bytes);

} // namespace ooze
