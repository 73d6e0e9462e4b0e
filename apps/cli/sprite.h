// `ooze sprite`. Both functions throw stage::BadInput for the user's mistakes.
#pragma once

#include "cli/run.h"
#include "stage/sprites/sheet.h"

namespace cli {

void make_sprite_maps(const stage::SheetRequest& request, const std::filesystem::path& out);
void bake_sprite(const RunOptions& options);

} // namespace cli
