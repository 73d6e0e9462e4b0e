// When a frame is longer than max_steps steps, the world drops the excess time, but the host's colliders have moved for
// the whole frame. The colliders jump through the dropped time, so that they have their true speed during the steps.
// Slime that a collider carries or runs into jumps too, and keeps its velocity.
#pragma once

namespace ooze {

class World;

/// Call before the steps of a World::step() that drops `dropped` seconds.
void skip_time(World& world, double now, double dropped);

} // namespace ooze
