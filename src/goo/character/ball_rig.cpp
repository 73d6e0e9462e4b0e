#include "goo/character/ball_rig.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/random.h"

namespace ooze {
namespace {

/// A point of a distance grid: its position, and its depth in w.
using GridPoint = vec4;

void for_each_inner_point(const DistanceGrid& grid, const auto& visit) {
    const ivec3 stride(1, grid.size.x, grid.size.x * grid.size.y);
    for (int i = 0; i < int(grid.values.size()); ++i) {
        const ivec3 point = ivec3(i) / stride % grid.size;
        if (point == clamp(point, ivec3(1), grid.size - 2))
            visit(GridPoint(grid.low + vec3(point) * grid.spacing, -grid.values[i]), &grid.values[i], stride);
    }
}

/// The points near the medial axis: those whose inscribed ball no neighbour's nearly contains.
Vector<GridPoint> medial_points(const DistanceGrid& grid) {
    Vector<GridPoint> points;
    for_each_inner_point(grid, [&](GridPoint point, const float* value, ivec3 stride) {
        for (int link = 0; link < 27 && point.w > 0; ++link) {
            const ivec3 step = ivec3(link % 3, link / 3 % 3, link / 9) - 1;
            const float deeper = *value - value[step.x * stride.x + step.y * stride.y + step.z * stride.z];
            if (deeper > 0.8f * grid.spacing * length(vec3(step))) return;
        }
        if (point.w > 0) points.push_back(point);
    });
    return points;
}

/// Picks the ball that reaches the most of the surface still unreached, again and again. A ball's gain only falls, so
/// the gains in the queue are updated lazily.
Vector<RigBall> cover_surface(const DistanceGrid& grid) {
    constexpr float kTolerance = 0.02f;
    Vector<vec3> unreached;
    for_each_inner_point(grid, [&](GridPoint point, const float*, ivec3) {
        if (point.w > 0 && point.w <= grid.spacing) unreached.push_back(point);
    });
    const Vector<GridPoint> candidates = medial_points(grid);
    Vector<std::pair<ptrdiff_t, size_t>> queue;
    for (size_t i = 0; i < candidates.size(); ++i) queue.emplace_back(unreached.size(), i);
    std::ranges::make_heap(queue);
    Vector<RigBall> balls;
    while (!queue.empty() && balls.size() < kMaxRigBalls) {
        std::ranges::pop_heap(queue);
        const GridPoint ball = candidates[queue.back().second];
        const auto reaches = [&, reach = ball.w + kTolerance](vec3 point) {
            return dot(point - vec3(ball), point - vec3(ball)) < reach * reach;
        };
        const ptrdiff_t gain = queue.back().first = std::ranges::count_if(unreached, reaches);
        if (gain < queue.front().first) {
            std::ranges::push_heap(queue);
            continue;
        }
        if (gain < 3 && !balls.empty()) break;
        queue.pop_back();
        balls.push_back({ball, ball.w});
        std::erase_if(unreached, reaches);
    }
    return balls;
}

/// Grows all balls alike until their union has the solid's volume, and gives each its share of that.
void match_volume(const DistanceGrid& grid, Vector<RigBall>& balls) {
    Vector<std::pair<float, RigBall*>> gaps;
    size_t inside = 0;
    for_each_inner_point(grid, [&](GridPoint point, const float*, ivec3) {
        if (point.w < -2 * grid.spacing) return;
        const auto gap_to = [&](const RigBall& ball) { return distance(vec3(point), ball.center) - ball.radius; };
        RigBall& nearest = *std::ranges::min_element(balls, {}, gap_to);
        gaps.emplace_back(gap_to(nearest), &nearest);
        inside += size_t(point.w > 0);
    });
    std::ranges::stable_sort(gaps, {}, &std::pair<float, RigBall*>::first);
    for (const auto& [gap, ball] : std::span(gaps).first(inside)) ball->share += 1 / float(inside);
    for (RigBall& ball : balls) ball.radius = max(ball.radius + gaps[inside - 1].first, 0.5f * grid.spacing);
}

struct SurfaceSample {
    vec3 position;
    const uint32_t* corners;
    vec3 barycentric;
};

/// Evenly spread, since a mesh may have no vertex along the whole of a limb.
Vector<SurfaceSample> sample_surface(const DistanceGrid& grid, const OozeMesh& mesh) {
    constexpr double kSamples = 4000;
    const auto corners_of = [&](size_t triangle) {
        mat3 corners;
        for (int k = 0; k < 3; ++k)
            corners[k] = grid.from_shape(load3(mesh.positions + size_t(3) * mesh.indices[3 * triangle + k]));
        return corners;
    };
    Vector<double> areas(mesh.triangle_count);
    for (size_t i = 0; i < areas.size(); ++i) {
        const mat3 corners = corners_of(i);
        areas[i] = length(cross(corners[1] - corners[0], corners[2] - corners[0]));
    }
    std::partial_sum(areas.begin(), areas.end(), areas.begin());
    Random random(1);
    Vector<SurfaceSample> samples;
    for (size_t i = 0; i < areas.size(); ++i) {
        while (double(samples.size()) + 0.5 < kSamples * areas[i] / areas.back()) {
            const float along = sqrt(random.between(0, 1)), across = random.between(0, 1);
            const vec3 barycentric(1 - along, along * across, along * (1 - across));
            samples.push_back({corners_of(i) * barycentric, mesh.indices + 3 * i, barycentric});
        }
    }
    return samples;
}

void skin(RigBall& ball, std::span<const SurfaceSample> samples, const OozeRig& rig) {
    constexpr float kFalloff = 0.03f;
    const auto gap_to = [&](const SurfaceSample& sample) {
        return abs(distance(sample.position, ball.center) - ball.radius);
    };
    const float least = gap_to(std::ranges::min(samples, {}, gap_to));
    Vector<std::pair<float, int>> totals(max<size_t>(rig.bone_count, 4));
    for (const SurfaceSample& sample : samples) {
        const float excess = (gap_to(sample) - least) / kFalloff;
        for (int k = 0; k < 3 && excess < 8; ++k) {
            const size_t first = size_t(4) * sample.corners[k];
            const float sum = std::reduce(rig.weights + first, rig.weights + first + 4);
            for (size_t i = first; i < first + 4; ++i) {
                if (rig.weights[i] == 0) continue;
                totals[rig.bones[i]].first += exp(-excess) * sample.barycentric[k] * rig.weights[i] / sum;
                totals[rig.bones[i]].second = int(rig.bones[i]);
            }
        }
    }
    std::ranges::partial_sort(totals, totals.begin() + 4, std::greater());
    for (int i = 0; i < 4; ++i) std::tie(ball.weights[i], ball.bones[i]) = totals[i];
    ball.weights /= dot(ball.weights, vec4(1));
}

} // namespace

void check_rig(const OozeRig& rig, size_t vertex_count, const char* setting) {
    const auto refuse = [&](const std::string& why) { throw Error(OOZE_BAD_ARGUMENT, "the rig " + why, setting); };
    if (rig.bones == nullptr || rig.weights == nullptr) refuse("needs both bones and weights");
    if (rig.bone_count < 1 || rig.bone_count > kMaxBones)
        refuse(fmt::format("has {} bones, but must have from 1 to {}", rig.bone_count, kMaxBones));
    for (size_t vertex = 0; vertex < vertex_count; ++vertex) {
        float sum = 0;
        for (size_t i = 4 * vertex; i < 4 * vertex + 4; ++i) {
            if (!(rig.weights[i] >= 0 && rig.weights[i] <= 1e6f))
                refuse(fmt::format("gives vertex {} the weight {:g}, but weights must be from 0 to 1e6", vertex,
                                   rig.weights[i]));
            if (rig.weights[i] > 0 && rig.bones[i] >= rig.bone_count)
                refuse(fmt::format("gives vertex {} bone {}, but has only {} bones", vertex, rig.bones[i],
                                   rig.bone_count));
            sum += rig.weights[i];
        }
        if (sum < 1e-6f) refuse(fmt::format("gives vertex {} no weight, but each vertex needs a bone", vertex));
    }
}

Vector<RigBall> fit_balls(const DistanceGrid& grid, const OozeMesh& mesh, const OozeRig& rig) {
    Vector<RigBall> balls = cover_surface(grid);
    if (balls.empty())
        throw Error(OOZE_BAD_ARGUMENT, "the shape is too thin to be skinned; use a thicker shape", "shape");
    const Vector<SurfaceSample> samples = sample_surface(grid, mesh);
    for (RigBall& ball : balls) skin(ball, samples, rig);
    match_volume(grid, balls);
    return balls;
}

} // namespace ooze
