// Each function returns a definition with actual values in place of OOZE_FROM_PRESET.
#pragma once

#include <ooze/ooze.h>

namespace ooze {

OozeGooDef resolved(OozeGooDef def);
OozeSpriteDef resolved(OozeSpriteDef def);
OozeCrawlerDef resolved(OozeCrawlerDef def);

} // namespace ooze
