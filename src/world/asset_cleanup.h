#pragma once

#include "core/compaction.h"

namespace ooze {

class World;

/// Frees the shapes, models, textures and sheets that neither the host holds nor any body uses. Expects no gaps.
void free_unused_assets(World& world, Cleanup cleanup);

} // namespace ooze
