#include "goo/character/molds.h"

#include <fmt/format.h>

#include <mutex>

#include "core/error.h"
#include "core/hash.h"

namespace ooze {
namespace {

constexpr int kFirstMeshShape = 256; // first shape number given to the host; leaves room for more built-in shapes
constexpr int kFirstMeshMold = 1 << 30;

/// Each built-in shape is baked once for all worlds, since baking takes longer than a step.
const std::pair<ImplicitShape, DistanceGrid>& built_in(int number) {
    static std::array<std::once_flag, OOZE_SHAPE_MESH> is_baked;
    static std::array<std::pair<ImplicitShape, DistanceGrid>, OOZE_SHAPE_MESH> baked;
    std::call_once(is_baked[number], [&] {
        const ImplicitShape shape = built_in_shape(OozeShape(number));
        baked[number] = {shape, bake_distances(shape)};
    });
    return baked[number];
}

} // namespace

int MoldLibrary::unused_number() const {
    return molds_.empty() ? kFirstMeshMold : max(molds_.rbegin()->first + 1, kFirstMeshMold);
}

const Mold& MoldLibrary::bake(const OozeMesh& mesh, const OozeRig& rig) {
    const TriangleSoup soup = make_soup(mesh, "shape");
    const bool is_skinned = rig.bones != nullptr || rig.weights != nullptr || rig.bone_count > 0;
    if (is_skinned) check_rig(rig, mesh.vertex_count, "shape");
    const size_t influences = is_skinned ? 4 * mesh.vertex_count : 0;
    const auto hash_of_span = [](auto items) { return hash_of_bytes(std::as_bytes(items)); };
    const std::array<uint64_t, 5> hashes = {hash_of_span(std::span(soup.triangles)),
                                            hash_of_span(std::span(&soup.center, 1)),
                                            hash_of_span(std::span(rig.bones, influences)),
                                            hash_of_span(std::span(rig.weights, influences)), rig.bone_count};
    const uint64_t hash = hash_of_span(std::span(hashes));
    if (!mold_of_hash_.contains(hash)) {
        const ImplicitShape shape = mesh_shape(soup);
        DistanceGrid grid = bake_distances(shape);
        grid.origin += soup.center;
        Vector<RigBall> balls = is_skinned ? fit_balls(grid, mesh, rig) : Vector<RigBall>();
        Mold& mold = molds_.at(keep(unused_number(), shape, grid).number);
        mold.balls = std::move(balls);
        mold.bone_count = int(rig.bone_count);
        mold_of_hash_[hash] = mold.number;
    }
    Mold& mold = molds_.at(mold_of_hash_[hash]);
    mold.last_baked = ++bake_count_;
    return mold;
}

int MoldLibrary::add(const OozeMesh& mesh, const OozeRig& rig) {
    const int mold = bake(mesh, rig).number;
    const int shape = mold_of_shape_.empty() ? kFirstMeshShape : mold_of_shape_.rbegin()->first + 1;
    mold_of_shape_[shape] = mold;
    return shape;
}

void MoldLibrary::release(int shape) {
    if (mold_of_shape_.erase(shape) > 0) return;
    throw Error(OOZE_BAD_ARGUMENT,
                fmt::format("shape is {} but must be one that was added and has not been released", shape), "shape");
}

const Mold& MoldLibrary::get(int shape) {
    if (mold_of_shape_.contains(shape)) return molds_.at(mold_of_shape_[shape]);
    if (shape < 0 || shape >= OOZE_SHAPE_MESH) {
        throw Error(
            OOZE_BAD_ARGUMENT,
            fmt::format("shape is {} but must be a built-in OozeShape, or from ooze_world_add_shape and not released",
                        shape),
            "shape");
    }
    return molds_.contains(shape) ? molds_.at(shape) : keep(shape, built_in(shape).first, built_in(shape).second);
}

void MoldLibrary::free_unused(OrderedSet<int> used, Cleanup cleanup) {
    // A few unused molds stay cached, so that creating goo from one mesh repeatedly does not bake it each time.
    constexpr size_t kSpareMolds = 2;
    for (const auto& [shape, mold] : mold_of_shape_) used.insert(mold);
    Vector<const Mold*> unused;
    for (const auto& [number, mold] : molds_) {
        if (number >= kFirstMeshMold && !used.contains(number)) unused.push_back(&mold);
    }
    std::ranges::stable_sort(unused, std::greater(), &Mold::last_baked);
    for (size_t i = cleanup == Cleanup::kFull ? 0 : kSpareMolds; i < unused.size(); ++i) {
        const int number = unused[i]->number;
        shapes_.erase(number);
        molds_.erase(number);
    }
    std::erase_if(mold_of_hash_, [&](const auto& entry) { return !molds_.contains(entry.second); });
    Compaction compaction;
    for (const auto& [number, mold] : molds_)
        compaction.keep(mold.grid.first, mold.grid.size.x * mold.grid.size.y * mold.grid.size.z);
    if (!compaction.apply(values_, cleanup)) return;
    for (auto& [number, mold] : molds_) mold.grid.first = compaction.new_index(mold.grid.first);
    ++revision_;
}

void MoldLibrary::serialize(Archive& archive) {
    Vector<Mold> listed;
    for (const auto& [number, mold] : molds_) listed.push_back(mold);
    archive("molds", listed);
    archive("held", mold_of_shape_);
    archive("by_hash", mold_of_hash_);
    archive("values", values_);
    if (!archive.is_loading()) return;
    for (const Mold& mold : listed) {
        constexpr int kMaxSide = 1024;
        const ivec3 size = mold.grid.size;
        archive.expect(size == clamp(size, 2, kMaxSide) &&
                       is_within(mold.grid.first, int64_t(size.x) * size.y * size.z, values_.size()));
        archive.expect(mold.balls.size() <= kMaxRigBalls && (mold.balls.empty() || mold.mesh_unit > 0));
        for (const RigBall& ball : mold.balls)
            archive.expect(ball.radius > 0 && mold.bone_count > 0 &&
                           ball.bones == clamp(ball.bones, 0, mold.bone_count - 1));
        molds_[mold.number] = mold;
    }
    for (const auto& [shape, number] : mold_of_shape_) get_stored(number);
    for (const auto& [hash, number] : mold_of_hash_) get_stored(number);
    ++revision_;
}

const Mold& MoldLibrary::copy(const Mold& mold, const MoldLibrary& source, int number) {
    Mold& copied = molds_[number] = mold;
    copied.number = number;
    copied.grid.first = int(values_.size());
    const ivec3 size = mold.grid.size;
    const auto values = std::span(source.values_).subspan(mold.grid.first, size_t(size.x) * size.y * size.z);
    values_.insert(values_.end(), values.begin(), values.end());
    for (const auto& [hash, hashed] : source.mold_of_hash_) {
        if (hashed == mold.number) mold_of_hash_[hash] = number;
    }
    ++revision_;
    return copied;
}

void MoldLibrary::serialize_some(Archive& archive, const MoldLibrary& source, const OrderedSet<int>& numbers) {
    Vector<int> built_in_shapes;
    for (const int number : numbers) {
        if (number < OOZE_SHAPE_MESH)
            built_in_shapes.push_back(number);
        else
            copy(source.get_stored(number), source, number);
    }
    serialize(archive);
    for (const int shape : archive.pass("built_in", built_in_shapes)) get(shape);
}

const Mold& MoldLibrary::adopt(const Mold& mold, const MoldLibrary& source) {
    if (mold.number < OOZE_SHAPE_MESH) return get(mold.number);
    for (const auto& [hash, number] : source.mold_of_hash_) {
        const auto known = number == mold.number ? mold_of_hash_.find(hash) : mold_of_hash_.end();
        if (known != mold_of_hash_.end() && molds_.at(known->second).balls.size() == mold.balls.size())
            return molds_.at(known->second);
    }
    return copy(mold, source, unused_number());
}

const Mold& MoldLibrary::get_stored(int number) const {
    expect_consistent(molds_.contains(number));
    return molds_.at(number);
}

const Mold& MoldLibrary::keep(int number, ImplicitShape shape, const DistanceGrid& baked) {
    const MoldGrid grid = {baked.low, 1 / baked.spacing, baked.size, int(values_.size())};
    values_.insert(values_.end(), baked.values.begin(), baked.values.end());
    shapes_[number] = std::move(shape);
    ++revision_;
    return molds_[number] = {number, grid, baked.solid, baked.reach, baked.origin, baked.unit};
}

const ImplicitShape& MoldLibrary::shape_of(const Mold& mold, const OozeMesh& mesh) {
    if (!shapes_.contains(mold.number)) {
        shapes_[mold.number] = mold.number < kFirstMeshShape ? built_in_shape(OozeShape(mold.number))
                                                             : mesh_shape(make_soup(mesh, "shape"));
    }
    ImplicitShape& shape = shapes_.at(mold.number);
    shape.volume = measure_volume(shape);
    return shape;
}

float MoldLibrary::distance(const Mold& mold, vec3 point) const {
    return MoldQuery{nullptr, values_.data()}.mold_distance(mold.grid, point);
}

SocketPose MoldLibrary::place_socket(const Mold& mold, const SocketRay& ray) const {
    constexpr int kSteps = 200;
    const vec3 direction = ray.is_from_front ? vec3(0, 0, 1) : ray.direction;
    const vec3 in_bounds = mold.solid.center() + mold.solid.size() / 2.0f * vec3(vec2(ray.direction), -1);
    const vec3 ray_end = ray.is_from_front ? in_bounds + vec3(ray.direction.z, 0, 0) : vec3(0);
    const vec3 ray_start = ray_end + 2.0f * mold.reach * normalize(normalize(direction) * sqrt(mold.solid.size()));
    vec3 best = ray_start;
    for (int i = kSteps; i >= 0 && distance(mold, best) > 0; --i) {
        const vec3 point = mix(ray_end, ray_start, float(i) / kSteps);
        if (distance(mold, point) < distance(mold, best)) best = point;
    }
    // The difference spans a few grid steps, since the gradient within one step is faceted.
    const auto normal_at = [&](vec3 point) {
        vec3 gradient;
        for (int axis = 0; axis < 3; ++axis) {
            const vec3 step = 0.12f * mat3(1)[axis];
            gradient[axis] = distance(mold, point + step) - distance(mold, point - step);
        }
        return normalize_or(gradient, normalize(direction));
    };
    for (int i = 0; i < 8; ++i) best -= normal_at(best) * distance(mold, best);
    return {vec4(best, 0), vec4(normal_at(best), 0)};
}

} // namespace ooze
