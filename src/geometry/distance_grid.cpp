// Distances are exact next to the surface, and found by fast sweeping (Zhao 2005) elsewhere. Lengths are in grid steps
// until normalized() scales them.
#include "geometry/distance_grid.h"

#include <algorithm>

#include "core/error.h"

namespace ooze {
namespace {

constexpr double kPointsPerRadius = 16, kMaxPoints = 500'000;
constexpr int kMargin = 4;
constexpr float kUnknown = 1e6;

class DistanceBaker {
public:
    DistanceBaker(const ImplicitShape& shape, float step)
        : shape_(shape),
          step_(step),
          size_(ivec3(shape.bounds.size() / step) + 2 * kMargin),
          stride_(1, size_.x, size_.x * size_.y),
          inside_(size_t(stride_.z) * size_.z),
          distances_(inside_.size(), kUnknown) {}

    DistanceGrid bake() {
        if (shape_.is_distance) {
            for_each_point([&](int i, ivec3 point) { distances_[i] = field_at(point) / step_; });
            return normalized();
        }
        for (int i = 0; i < count(); ++i) inside_[i] = is_inside(point_of(i));
        for (int i = 0; i < count(); ++i) measure_near_surface(i);
        is_fixed_.resize(distances_.size());
        for (int i = 0; i < count(); ++i) is_fixed_[i] = distances_[i] < kUnknown;
        for (int octant = 0; octant < 8; ++octant) sweep(octant);
        for (int i = 0; i < count(); ++i) distances_[i] *= inside_[i] ? -1 : 1;
        return normalized();
    }

private:
    int count() const { return int(inside_.size()); }
    ivec3 point_of(int i) const { return {i % size_.x, i / size_.x % size_.y, i / stride_.z}; }
    void for_each_point(const auto& visit) const {
        for (int z = 0, i = 0; z < size_.z; ++z) {
            for (int y = 0; y < size_.y; ++y) {
                for (int x = 0; x < size_.x; ++x) visit(i++, ivec3(x, y, z));
            }
        }
    }
    float field_at(vec3 point) const {
        return shape_.field(shape_.bounds.center() + (point - vec3(size_ - 1) / 2.0f) * step_);
    }
    bool is_inside(vec3 point) const { return field_at(point) < 0; }

    float crossing(vec3 from, vec3 to, bool starts_inside) const {
        float near = 0, far = 1;
        for (int halvings = 0; halvings < 6; ++halvings) {
            const float middle = (near + far) / 2;
            (is_inside(mix(from, to, middle)) == starts_inside ? near : far) = middle;
        }
        return (near + far) / 2;
    }

    /// The distance to the plane through the crossings along each axis.
    void measure_near_surface(int i) {
        const ivec3 point = point_of(i);
        float inverse_square = 0;
        for (int axis = 0; axis < 3; ++axis) {
            float nearest = kUnknown;
            for (const int side : {-1, 1}) {
                ivec3 next = point;
                next[axis] += side;
                if (next[axis] < 0 || next[axis] >= size_[axis] || inside_[i + side * stride_[axis]] == inside_[i])
                    continue;
                nearest = min(nearest, crossing(point, next, inside_[i]));
            }
            if (nearest < kUnknown) inverse_square += 1 / (nearest * nearest);
        }
        if (inverse_square > 0) distances_[i] = 1 / sqrt(inverse_square);
    }

    /// Solves |gradient| = 1 from the nearer neighbour along each axis.
    float from_neighbours(int i, ivec3 point) const {
        vec3 near;
        for (int axis = 0; axis < 3; ++axis) {
            near[axis] = min(point[axis] > 0 ? distances_[i - stride_[axis]] : kUnknown,
                             point[axis] + 1 < size_[axis] ? distances_[i + stride_[axis]] : kUnknown);
        }
        const float lowest = min(near.x, min(near.y, near.z)), highest = max_of(near) - lowest;
        const float middle = max(min(near.x, near.y), min(max(near.x, near.y), near.z)) - lowest;
        if (middle >= 1) return lowest + 1;
        const float from_two = (middle + sqrt(2 - middle * middle)) / 2, sum = middle + highest;
        if (from_two <= highest) return lowest + from_two;
        return lowest + (sum + sqrt(sum * sum - 3 * (middle * middle + highest * highest - 1))) / 3;
    }

    void sweep(int octant) {
        const auto along = [&](int axis, int k) { return (octant >> axis & 1) != 0 ? size_[axis] - 1 - k : k; };
        for (int z = 0; z < size_.z; ++z) {
            for (int y = 0; y < size_.y; ++y) {
                for (int x = 0; x < size_.x; ++x) {
                    const ivec3 point(along(0, x), along(1, y), along(2, z));
                    const int i = point.x + point.y * stride_.y + point.z * stride_.z;
                    if (!is_fixed_[i]) distances_[i] = min(distances_[i], from_neighbours(i, point));
                }
            }
        }
    }

    DistanceGrid normalized() {
        double volume = 0;
        dvec3 moment(0);
        for_each_point([&](int i, ivec3 point) {
            if (distances_[i] >= 0.5f) return;
            const double coverage = min(0.5f - distances_[i], 1.0f);
            volume += coverage;
            moment += coverage * dvec3(point);
        });
        if (volume < 8)
            throw Error(OOZE_BAD_ARGUMENT, "the shape is too thin to be a mold; use a thicker shape", "shape");
        const auto spacing = float(1 / ball_radius(volume));
        DistanceGrid grid = {-vec3(moment / volume) * spacing, spacing, size_, {}, {}, 0};
        grid.origin = dvec3(shape_.bounds.center()) + (moment / volume - dvec3(size_ - 1) / 2.0) * double(step_);
        grid.unit = step_ / spacing;
        for_each_point([&](int i, ivec3 point) {
            distances_[i] *= spacing;
            if (distances_[i] >= 0) return;
            const vec3 position = grid.low + vec3(point) * spacing;
            grid.solid.include(position);
            grid.reach = max(grid.reach, length(position) + spacing);
        });
        grid.values = std::move(distances_);
        return grid;
    }

    const ImplicitShape& shape_;
    float step_;
    ivec3 size_, stride_;
    Vector<bool> inside_, is_fixed_;
    Vector<float> distances_;
};

} // namespace

DistanceGrid bake_distances(const ImplicitShape& shape) {
    const dvec3 size = shape.bounds.size();
    const double finest = std::cbrt(size.x * size.y * size.z / kMaxPoints);
    return DistanceBaker(shape, float(max(ball_radius(measure_volume(shape)) / kPointsPerRadius, finest))).bake();
}

} // namespace ooze
