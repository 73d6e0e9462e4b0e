// A goo as a host draws it with a mesh: at the host's time, and with the goo's breath.
#pragma once

#include "world/world.h"

namespace ooze {

OozeGooMeshInfo frame_mesh_info(World& world, int index, OozeMeshDetail detail);

/// Throws if the definition's buffers are too small.
void write_frame_mesh(World& world, int index, const OozeGooMeshDef& def);

void list_eyes(World& world, int index, Vector<OozeEye>& eyes);
void list_bubbles(World& world, int index, Vector<OozeBubble>& bubbles);

} // namespace ooze
