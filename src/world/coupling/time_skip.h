// When a frame is longer than max_steps steps, the world drops the rest of it, but the host's colliders have moved for
// all of it. They jump through the dropped time, so that their speed in the steps is their true one. Slime that they
// carry or run into jumps with them, and keeps its velocity.
#pragma once

namespace ooze {

class World;

/// Before the steps of a call that drops this many seconds.
void skip_time(World& world, double now, double dropped);

} // namespace ooze
