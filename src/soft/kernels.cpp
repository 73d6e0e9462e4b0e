#include "soft/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "soft/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ooze::soft::HWY_NAMESPACE {
namespace {

using namespace simd::HWY_NAMESPACE;

/// One point of each lane's body.
struct SimdPoint {
    Real3 position;
    Real inverse_mass;
    Real3 last;
};

/// Storage for a SimdPoint and its volume gradient, in a type that any instruction set may allocate.
struct alignas(sizeof(Real)) SimdPointStorage {
    std::array<std::byte, sizeof(SimdPoint) + sizeof(Real3)> bytes;
};

struct SpringConstants {
    Real stiffness, hardening, drag, size, per_size, tiny;
};

/// XPBD with damping (Macklin, Mueller and Chentanez 2016).
template <int Count>
SHARED void solve_springs(SimdPoint* points, const Spring* springs, const SpringConstants& constants) {
    SimdPoint *as[Count], *bs[Count];
    Real3 spans[Count];
    Real corrections[Count];
#pragma GCC unroll 4
    for (int k = 0; k < Count; ++k) {
        const SimdPoint &a = *(as[k] = points + springs[k].a), &b = *(bs[k] = points + springs[k].b);
        const Real3 span = spans[k] = b.position - a.position, before = b.last - a.last;
        const Real squared = span.x * span.x + constants.tiny + span.y * span.y + span.z * span.z;
        const Real growth = max(squared - dot(before, before), -2.0f * squared);
        const Real stretch = sqrt(squared) - constants.size * springs[k].length;
        const Real strain = max(stretch, -0.6f * stretch) * (constants.per_size * springs[k].per_length),
                   square = strain * strain;
        const Real stiffness = constants.stiffness + constants.hardening * min(square * square, 1.0f);
        corrections[k] = (stiffness * stretch * sqrt(squared) + 0.5f * constants.drag * growth) /
                         (squared * (1.0f + (stiffness + constants.drag) * (a.inverse_mass + b.inverse_mass)));
    }
#pragma GCC unroll 4
    for (int k = 0; k < Count; ++k) {
        as[k]->position = as[k]->position + spans[k] * (corrections[k] * as[k]->inverse_mass);
        bs[k]->position = bs[k]->position - spans[k] * (corrections[k] * bs[k]->inverse_mass);
    }
}

#include "soft/plane_push.glsl"

/// One PlaneContact of each lane's body.
struct SimdWall {
    Real3 normal, slide;
    Real height, friction, allowed_depth;
    Real3 total_push, total_moment;
    Real4 touches;
};

/// One body in each SIMD lane. Spare lanes repeat the last body.
class BodyPack {
public:
    SHARED BodyPack(const RestShape& rest_shape, std::span<const SubstepParams> bodies, std::byte* scratch)
        : rest_shape_(rest_shape),
          bodies_(bodies),
          points_(reinterpret_cast<SimdPoint*>(scratch), rest_shape.hull.points.size()),
          gradients_(reinterpret_cast<Real3*>(scratch + points_.size_bytes())) {
        for (int lane = 0; lane < kLanes; ++lane) pointers_[lane] = &body(lane).points->position.x;
        fall_ = each3([](const SubstepParams& b) { return b.fall; });
        const Real size = each([](const SubstepParams& b) { return b.size; });
        constants_ = {each([](const SubstepParams& b) { return b.stiffness; }),
                      each([](const SubstepParams& b) { return b.hardening; }),
                      each([](const SubstepParams& b) { return b.drag; }),
                      size,
                      1.0f / size,
                      1e-14f * size * size};
        volume_correction_ = each([](const SubstepParams& b) { return b.volume_correction; });
    }

    SHARED void load() {
        for (size_t i = 0; i < points_.size(); ++i) {
            const Real4 now = load_records(pointers_.data(), 8 * i);
            points_[i] = {Real3(now), now.w, Real3(load_records(pointers_.data(), 8 * i + 4))};
        }
        for (const SubstepParams& each_body : bodies_) wall_count_ = std::max(wall_count_, each_body.walls.size());
        if (wall_count_ > 0) depenetration_ = each([](const SubstepParams& b) { return b.depenetration; });
        static const PlaneContact no_wall = {.height = -1e30f};
        for (size_t k = 0; k < wall_count_; ++k) {
            const auto of = [k](auto PlaneContact::*member) {
                return [=](const SubstepParams& b) { return (k < b.walls.size() ? b.walls[k] : no_wall).*member; };
            };
            walls_[k] = {each3(of(&PlaneContact::normal)),
                         each3(of(&PlaneContact::slide)),
                         each(of(&PlaneContact::height)),
                         each(of(&PlaneContact::friction)),
                         each(of(&PlaneContact::allowed_depth)),
                         vec3(0),
                         vec3(0),
                         Real4(0.0f)};
        }
    }

    SHARED void move() {
        for (SimdPoint& point : points_) {
            const Real3 position = point.position;
            point.position += (position - point.last + fall_) * step(1e-30f, point.inverse_mass);
            point.last = position;
        }
    }

    SHARED void apply_springs() {
        const SpringConstants constants = constants_;
        SimdPoint* const points = points_.data();
        const SpringNetwork& network = rest_shape_.network;
        const Spring* spring = network.springs.data();
        const Spring *const ungrouped = spring + network.grouped_count, *const end = spring + network.springs.size();
        for (; spring != ungrouped; spring += kSpringGroupSize)
            solve_springs<kSpringGroupSize>(points, spring, constants);
        for (; spring != end; ++spring) solve_springs<1>(points, spring, constants);
    }

    /// The gradient is computed in the rest shape's units, so that no power of a size overflows.
    SHARED void keep_volume() {
        if (rest_shape_.hull.faces.empty()) return;
        const Real shrink = constants_.per_size, per_area = shrink * shrink;
        const Real3 origin = points_[0].position;
        Real volume = 0, resistance = 1e-30f;
        const ivec3* wedge = rest_shape_.wedges.data();
        for (size_t i = 0; i < points_.size(); ++i) {
            const Real3 a = points_[i].position;
            Real3 area = vec3(0);
            for (const ivec3* end = rest_shape_.wedges.data() + rest_shape_.wedge_ends[i]; wedge != end; ++wedge)
                area += cross(points_[wedge->y].position - a, points_[wedge->z].position - points_[wedge->x].position);
            const Real3 gradient = gradients_[i] = area * (per_area * (1.0f / 6));
            volume = volume + dot(gradient, a - origin);
            resistance = resistance + points_[i].inverse_mass * (dot(gradient, gradient) + 1e-6f);
        }
        const Real error =
            min(max(rest_shape_.volume - volume * shrink * (1.0f / 3), -rest_shape_.volume), rest_shape_.volume);
        const Real push = volume_correction_ * error * constants_.size / resistance;
        for (size_t i = 0; SimdPoint & point : points_) point.position += gradients_[i++] * (push * point.inverse_mass);
    }

    /// Twin: solve() in plane_contact.cpp.
    SHARED void apply_walls() {
        for (SimdWall& stored : std::span(walls_).first(wall_count_)) {
            SimdWall wall = stored; // a local copy, which no point can alias
            wall.height += dot(wall.slide, wall.normal);
            wall.allowed_depth = max(wall.allowed_depth - depenetration_, 0.0f);
            for (SimdPoint& point : points_) {
                const Real depth = max(wall.height - wall.allowed_depth - dot(point.position, wall.normal), 0.0f) *
                                   step(1e-30f, point.inverse_mass);
                if (positive_lanes(depth) == 0) continue;
                const Real3 push =
                    plane_push(wall.normal, wall.friction, depth, point.position - point.last - wall.slide);
                point.position += push;
                wall.total_push += push;
                wall.total_moment += cross(point.position, push);
                wall.touches = wall.touches + Real4(point.position, 1.0f) * step(1e-30f, depth);
            }
            stored = wall;
        }
    }

    SHARED void store() const {
        for (size_t i = 0; i < points_.size(); ++i) {
            store_records({points_[i].position, points_[i].inverse_mass}, pointers_.data(), 8 * i);
            store_records({points_[i].last, 0.0f}, pointers_.data(), 8 * i + 4);
        }
        for (size_t k = 0; k < wall_count_; ++k) {
            const SimdWall& wall = walls_[k];
            const LaneFloats sums(std::array{wall.total_push, wall.total_moment, Real3(wall.touches),
                                             Real3(wall.touches.w, wall.height, wall.allowed_depth)});
            for (size_t lane = 0; lane < bodies_.size(); ++lane) {
                if (k >= bodies_[lane].walls.size()) continue;
                PlaneContact& contact = bodies_[lane].walls[k];
                const vec3 scalars = sums.at(9, lane);
                contact.total_push += sums.at(0, lane);
                contact.total_moment += sums.at(3, lane);
                contact.touches += vec4(sums.at(6, lane), scalars.x);
                contact.height = scalars.y;
                contact.allowed_depth = scalars.z;
            }
        }
    }

    SHARED void store_moves(const MoveHistory& history) {
        namespace lanes = simd::HWY_NAMESPACE;
        Real3* const each_move = gradients_;
        Real3 mean = vec3(0);
        for (size_t i = 0; i < points_.size(); ++i) {
            float* const kept = history.positions + 3 * kLanes * i;
            const Real3 now = points_[i].position, before = history.is_empty
                                                                ? points_[i].last
                                                                : Real3(lanes::load(kept), lanes::load(kept + kLanes),
                                                                        lanes::load(kept + 2 * kLanes));
            FOR_UNROLLED (axis, 3) lanes::store(now[axis], kept + axis * kLanes);
            mean += each_move[i] = now - before;
        }
        mean = mean * (1 / float(points_.size()));
        Real squared = 0.0f;
        for (const Real3& own : std::span(each_move, points_.size()))
            squared = max(squared, dot(own - mean, own - mean));
        const LaneFloats moves(Real4(mean, sqrt(squared)));
        for (size_t lane = 0; lane < bodies_.size(); ++lane)
            *bodies_[lane].move = {moves.at(0, lane), moves.floats[3][lane]};
    }

private:
    SHARED const SubstepParams& body(int lane) const { return bodies_[std::min(size_t(lane), bodies_.size() - 1)]; }

    template <class Field>
    SHARED Real each(const Field& field) const {
        std::array<float, kLanes> values;
        for (int lane = 0; lane < kLanes; ++lane) values[lane] = field(body(lane));
        return simd::HWY_NAMESPACE::load(values.data());
    }

    template <class Field>
    SHARED Real3 each3(const Field& field) const {
        return {each([&](const SubstepParams& b) { return field(b).x; }),
                each([&](const SubstepParams& b) { return field(b).y; }),
                each([&](const SubstepParams& b) { return field(b).z; })};
    }

    const RestShape& rest_shape_;
    std::span<const SubstepParams> bodies_;
    std::span<SimdPoint> points_;
    Real3* gradients_; ///< apart from the points, so that the springs' data fills less of the cache
    std::array<float*, kLanes> pointers_;
    Real3 fall_;
    SpringConstants constants_;
    Real volume_correction_, depenetration_ = 0.0f;
    std::array<SimdWall, kMaxPackedWalls> walls_;
    size_t wall_count_ = 0;
};

void relax(const RestShape& rest_shape, std::span<const SubstepParams> bodies, int substeps,
           const MoveHistory* history) {
    thread_local std::vector<SimdPointStorage> scratch;
    if (scratch.size() < rest_shape.hull.points.size()) scratch.resize(rest_shape.hull.points.size());
    BodyPack pack(rest_shape, bodies, scratch.data()->bytes.data());
    pack.load();
    for (int substep = 0; substep < substeps; ++substep) {
        pack.move();
        pack.keep_volume();
        pack.apply_springs();
        pack.apply_walls();
    }
    pack.store();
    if (history != nullptr) pack.store_moves(*history);
}

PointTotals total(std::span<const MassPoint> points) {
    const hn::Full128<float> four;
    auto low = hn::Set(four, 1e30f), high = hn::Neg(low), positions = hn::Zero(four), moves = positions,
         longest = positions;
    for (const MassPoint& point : points) {
        const auto position = hn::LoadU(four, &point.position.x);
        const auto move = hn::IfThenElseZero(hn::FirstN(four, 3), hn::Sub(position, hn::LoadU(four, &point.last.x)));
        low = hn::Min(low, position);
        high = hn::Max(high, position);
        positions = hn::Add(positions, position);
        moves = hn::Add(moves, move);
        longest = hn::Max(longest, hn::SumOfLanes(four, hn::Mul(move, move)));
    }
    std::array<vec4, 4> stored;
    hn::StoreU(low, four, &stored[0].x);
    hn::StoreU(high, four, &stored[1].x);
    hn::StoreU(positions, four, &stored[2].x);
    hn::StoreU(moves, four, &stored[3].x);
    return {{stored[0], stored[1]}, stored[2], stored[3], hn::GetLane(longest)};
}

} // namespace

const SoftKernels* target_kernels() {
    static const SoftKernels kernels = {kLanes, relax, total};
    return &kernels;
}

} // namespace ooze::soft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ooze::soft {

HWY_EXPORT(target_kernels);

const SoftKernels& best_kernels() { return *HWY_DYNAMIC_DISPATCH(target_kernels)(); }

} // namespace ooze::soft
#endif
