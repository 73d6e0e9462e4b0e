// The scene of every benchmark: a ball of goo that starts just above the ground, and slumps.
#pragma once

#include <algorithm>
#include <span>

#include "stage/run/simulation.h"

namespace bench {

inline constexpr int kParticles = 51'200, kSubsteps = 54;
inline constexpr float kCellSize = 1.0f / 64;

/// A level square about the origin, with this many quads along each side.
stage::Mesh grid_mesh(uint32_t quads, float size);
/// The ground is a square of triangles `level_size` metres wide, in quads of a quarter of a metre.
stage::Scene ball_scene(int particles, float level_size);
/// A square grid of blobs with molds and eyes, on the ground of ball_scene().
stage::Scene character_scene(int side, int particles, float level_size, double radii_apart = 4.4);
/// The default slime, on the default floor.
stage::Scene default_slime_scene();

inline double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

struct FrameTiming {
    double ms;     ///< median frame time
    double height; ///< height of the centre after the last frame, m; shows that two solvers did the same work
};

/// The baselines are textbook MLS-MPM on a dense grid, with a plane for a floor. They use Ooze's material model, but
/// have no surface tension, level or packing. They start from the particles of ball_scene().
FrameTiming time_scalar_baseline(std::span<const OozeParticle> start, int frames);
FrameTiming time_three_pass_baseline(std::span<const OozeParticle> start, int frames, const OozeGpuRunner& runner);

} // namespace bench
