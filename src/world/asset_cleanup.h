#pragma once

#include "core/compaction.h"

namespace ooze {

class World;

/// Frees the shapes, models, textures and sheets that the host does not hold and no body uses. Call close_gaps() on
/// every container of bodies first.
void free_unused_assets(World& world, Cleanup cleanup);

} // namespace ooze
