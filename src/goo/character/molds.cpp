#include "goo/character/molds.h"

#include <fmt/core.h>

#include <mutex>

#include "core/error.h"
#include "core/hash.h"

namespace ooze {
namespace {

constexpr int kFirstMeshShape = 256; // leaves room for more built-in ones

/// Once for all worlds, since it takes longer than a step.
const std::pair<Shape, DistanceGrid>& built_in(int number) {
    static std::array<std::once_flag, OOZE_SHAPE_MESH> is_baked;
    static std::array<std::pair<Shape, DistanceGrid>, OOZE_SHAPE_MESH> baked;
    std::call_once(is_baked[number], [&] {
        const Shape shape = built_in_shape(OozeShape(number));
        baked[number] = {shape, bake_distances(shape)};
    });
    return baked[number];
}

} // namespace

int Molds::add(const OozeMesh& mesh) {
    const TriangleSoup soup = make_soup(mesh, "shape");
    const uint64_t hash = hash_of_bytes(std::as_bytes(std::span(soup.triangles)));
    if (!numbers_.contains(hash)) {
        const int number = kFirstMeshShape + int(numbers_.size());
        const Shape shape = mesh_shape(soup);
        keep(number, shape, bake_distances(shape));
        numbers_[hash] = number;
    }
    return numbers_[hash];
}

const Mold& Molds::get(int shape) {
    if (molds_.contains(shape)) return molds_.at(shape);
    if (shape < 0 || shape >= OOZE_SHAPE_MESH) {
        throw Error(OOZE_BAD_ARGUMENT,
                    fmt::format("shape is {} but must be a built-in OozeShape, or from ooze_world_add_shape", shape),
                    "shape");
    }
    return keep(shape, built_in(shape).first, built_in(shape).second);
}

const Mold& Molds::keep(int number, Shape shape, const DistanceGrid& baked) {
    const MoldGrid grid = {baked.low, 1 / baked.spacing, baked.size, int(values_.size())};
    values_.insert(values_.end(), baked.values.begin(), baked.values.end());
    shapes_[number] = std::move(shape);
    return molds_[number] = {number, grid, baked.solid, baked.reach};
}

const Shape& Molds::shape_of(const Mold& mold, const OozeMesh& mesh) {
    if (!shapes_.contains(mold.number)) {
        shapes_[mold.number] = mold.number < kFirstMeshShape ? built_in_shape(OozeShape(mold.number))
                                                             : mesh_shape(make_soup(mesh, "shape"));
    }
    Shape& shape = shapes_.at(mold.number);
    shape.volume = measure_volume(shape);
    return shape;
}

float Molds::distance(const Mold& mold, vec3 point) const {
    return MoldQuery{nullptr, values_.data()}.mold_distance(mold.grid, point);
}

SocketPlace Molds::place_socket(const Mold& mold, vec3 direction) const {
    constexpr int kSteps = 200;
    const vec3 far = 2.0f * mold.reach * normalize(normalize(direction) * sqrt(mold.solid.size()));
    vec3 best = far;
    for (int i = kSteps; i >= 0 && distance(mold, best) > 0; --i) {
        const vec3 point = far * (float(i) / kSteps);
        if (distance(mold, point) < distance(mold, best)) best = point;
    }
    // Over a few grid steps, since the gradient within one is faceted.
    const auto normal_at = [&](vec3 point) {
        vec3 slope;
        for (int axis = 0; axis < 3; ++axis) {
            const vec3 step = 0.12f * mat3(1)[axis];
            slope[axis] = distance(mold, point + step) - distance(mold, point - step);
        }
        return direction_or(slope, normalize(direction));
    };
    for (int i = 0; i < 8; ++i) best -= normal_at(best) * distance(mold, best);
    return {vec4(best, 0), vec4(normal_at(best), 0)};
}

} // namespace ooze
