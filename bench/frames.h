// Whole frames at their hardest: every feature on, violent, crowded or large.
#pragma once

#include "bench/timed_world.h"

namespace bench {

/// A slime with a mold, eyes and bubbles, driven up stairs.
Json bench_frame(const stage::BackendOptions& backend_options, int frames);
/// The default slime, driven up the same stairs; on the CPU, with one thread and with up to four.
Json bench_slime(const stage::BackendOptions& backend_options, int frames);
/// A million particles, thrown at the ground.
Json bench_splash(const stage::BackendOptions& backend_options, int frames);
/// 256 bodies of 4,000 particles, driven at each other.
Json bench_throng(const stage::BackendOptions& backend_options, int frames);
/// The ball, at several sizes.
Json bench_sizes(const stage::BackendOptions& backend_options, int frames);
/// The default slime walking at several qualities, listed by particle count.
Json bench_quality(const stage::BackendOptions& backend_options, int frames);
/// A ball of 250,000 particles, on one thread and on all.
Json bench_threads();
/// The time from an empty world to the end of the first step, on a level of 100,000 triangles.
Json bench_start();

/// The character of bench_frame() on two runners in turn.
Json compare_steps(const OozeGpuRunner& first, const OozeGpuRunner& second);

} // namespace bench
