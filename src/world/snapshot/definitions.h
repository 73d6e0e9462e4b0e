// The definitions of the C API in a snapshot. Each is an object called "definition", with every setting under its
// public name, so a new setting needs no change here. Loading checks the settings' ranges.
#pragma once

#include "core/archive.h"

namespace ooze {

/// The back end, the thread count, the runner and the hooks are not stored, and loading leaves them as they are.
void serialize_definition(Archive& archive, OozeWorldDef& def);
void serialize_definition(Archive& archive, OozeGooDef& def);
void serialize_definition(Archive& archive, OozeCrawlerDef& def);
void serialize_definition(Archive& archive, OozeTapDef& def);
void serialize_definition(Archive& archive, OozeDrainDef& def);
void serialize_definition(Archive& archive, OozeLinkDef& def);
void serialize_definition(Archive& archive, OozeSpriteDef& def);
void serialize_definition(Archive& archive, OozeEmitterDef& def);

} // namespace ooze
