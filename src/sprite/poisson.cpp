// Conjugate gradients, preconditioned by a multigrid W-cycle (McAdams, Sifakis and Teran 2010). The outline cuts the
// grid's edges between pixels (Gibou et al. 2002).
#include "sprite/poisson.h"

#include <algorithm>
#include <span>

namespace ooze::sprite {
namespace {

/// The equations on one grid, which has an empty border.
struct MultigridLevel {
    explicit MultigridLevel(ivec2 sides)
        : size(sides), right(sides), down(sides), diagonal(sides), source(sides), guess(sides) {}

    float neighbour_sum(const float* u, size_t i) const {
        const float *r = right.values.data(), *d = down.values.data();
        return r[i] * u[i + 1] + r[i - 1] * u[i - 1] + d[i] * u[i + size.x] + d[i - size.x] * u[i - size.x];
    }
    float applied_to(const float* u, size_t i) const { return diagonal.values[i] * u[i] - neighbour_sum(u, i); }
    size_t index_of(ivec2 at) const { return size_t(at.y) * size.x + at.x; }

    /// Gauss-Seidel, on one colour of a chessboard.
    void relax(int colour) {
        float* u = guess.values.data();
        for (int y = 1; y < size.y - 1; ++y) {
            for (size_t i = index_of({1 + (y + colour) % 2, y}); i < index_of({size.x - 1, y}); i += 2)
                u[i] = (source.values[i] + neighbour_sum(u, i)) / max(diagonal.values[i], 1e-20f);
        }
    }

    ivec2 size;
    PixelGrid<float> right, down; ///< weights of the edges to the right and lower neighbours
    PixelGrid<float> diagonal, source, guess;
};

ivec2 parent_of(ivec2 at) { return (at + 1) >> 1; }

MultigridLevel finest_of(const Cutout& cutout) {
    MultigridLevel level(cutout.size());
    for_each_pixel(level.size, 1, [&](ivec2 at) {
        if (!cutout.is_inside(at)) return;
        for (const ivec2& side : kSides)
            level.diagonal[at] += cutout.is_inside(at + side) ? 1 : 1 / cutout.reach(at, at + side);
        level.right[at] = float(cutout.is_inside(at + ivec2(1, 0)));
        level.down[at] = float(cutout.is_inside(at + ivec2(0, 1)));
    });
    return level;
}

/// Merges four pixels into one. Half of the sum of their equations equals the equation at the coarser size.
MultigridLevel coarser_than(const MultigridLevel& fine) {
    MultigridLevel level(parent_of(fine.size - 2) + 2);
    for_each_pixel(fine.size, 1, [&](ivec2 at) {
        const ivec2 parent = parent_of(at);
        const vec2 edges(fine.right[at], fine.down[at]), leaves(at.x % 2 == 0, at.y % 2 == 0);
        level.right[parent] += 0.5f * edges.x * leaves.x;
        level.down[parent] += 0.5f * edges.y * leaves.y;
        level.diagonal[parent] += 0.5f * fine.diagonal[at] - dot(edges, 1.0f - leaves);
    });
    return level;
}

/// Improves the first level's guess. The order is symmetric, as conjugate gradients need.
void cycle(std::span<MultigridLevel> levels) {
    MultigridLevel& fine = levels[0];
    for (const int colour : {0, 1, 0, 1}) fine.relax(colour);
    if (levels.size() > 1) {
        MultigridLevel& coarse = levels[1];
        std::ranges::fill(coarse.source.values, 0.0f);
        for_each_pixel(fine.size, 1, [&](ivec2 at) {
            coarse.source[parent_of(at)] +=
                fine.source[at] - fine.applied_to(fine.guess.values.data(), fine.index_of(at));
        });
        std::ranges::fill(coarse.guess.values, 0.0f);
        cycle(levels.subspan(1));
        cycle(levels.subspan(1)); // with a V-cycle, large images need more iterations
        for_each_pixel(fine.size, 1, [&](ivec2 at) { fine.guess[at] += coarse.guess[parent_of(at)]; });
    }
    for (const int colour : {1, 0, 1, 0}) fine.relax(colour);
}

float largest_of(const Vector<float>& values) {
    float largest = 0;
    for (const float value : values) largest = max(largest, abs(value));
    return largest;
}

} // namespace

PixelGrid<float> solve_poisson(const Cutout& cutout, PixelGrid<float> source) {
    constexpr int kMaxIterations = 60;
    constexpr float kTolerance = 3e-4f;
    Vector<MultigridLevel> levels;
    levels.push_back(finest_of(cutout));
    while (max(levels.back().size.x, levels.back().size.y) > 3) levels.push_back(coarser_than(levels.back()));

    MultigridLevel& fine = levels[0];
    fine.source = std::move(source);
    Vector<float>&residual = fine.source.values, &guess = fine.guess.values;
    PixelGrid<float> answer(fine.size), direction(fine.size);
    const float enough = kTolerance * largest_of(residual);
    double last_fit = 1;
    for (int iteration = 0; iteration < kMaxIterations && largest_of(residual) > enough; ++iteration) {
        std::ranges::fill(guess, 0.0f);
        cycle(levels);
        double fit = 0, curvature = 0;
        for (size_t i = 0; i < residual.size(); ++i) fit += double(residual[i]) * guess[i];
        const auto beta = float(fit / std::exchange(last_fit, fit));
        for (size_t i = 0; i < residual.size(); ++i) direction.values[i] = guess[i] + beta * direction.values[i];
        for_each_pixel(fine.size, 1, [&](ivec2 at) {
            fine.guess[at] = fine.applied_to(direction.values.data(), fine.index_of(at));
            curvature += double(fine.guess[at]) * direction[at];
        });
        if (!(curvature > 0)) break;
        const auto step_length = float(fit / curvature);
        for (size_t i = 0; i < residual.size(); ++i) {
            answer.values[i] += step_length * direction.values[i];
            residual[i] -= step_length * guess[i];
        }
    }
    return answer;
}

} // namespace ooze::sprite
