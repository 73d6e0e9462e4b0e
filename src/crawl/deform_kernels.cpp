#include "crawl/deform_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "crawl/deform_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ooze::crawl::HWY_NAMESPACE {
namespace {

using namespace simd::HWY_NAMESPACE;

struct Deformer {
    SHARED Real3 ground_node(Real node) const {
        return {load_indexed(&ground->x, 2.0f * node), load_indexed(&ground->y, 2.0f * node), 0.0f};
    }
    SHARED bool is_ground_level() const { return ground == nullptr; }
#include "crawl/deform.glsl"

    const vec2* ground;
};

/// Points each lane at one vertex. Spare lanes repeat the last vertex.
SHARED std::array<float*, kLanes> lanes_from(std::span<const Vertex> vertices, size_t first) {
    std::array<float*, kLanes> pointers;
    for (int lane = 0; lane < kLanes; ++lane)
        pointers[lane] = const_cast<float*>(&vertices[std::min(first + lane, vertices.size() - 1)].position.x);
    return pointers;
}

void deform(const CrawlerPose& given, const vec2* ground, bool turns_normals, std::span<Vertex> vertices) {
    constexpr size_t kNormal = offsetof(Vertex, normal) / sizeof(float);
    const CrawlerPose pose = given; // a copy, which no vertex can alias
    Deformer deformer = {ground};
    for (size_t first = 0; first < vertices.size(); first += kLanes) {
        const std::array<float*, kLanes> lanes = lanes_from(vertices, first);
        const Real4 resting = load_records(lanes.data(), 0);
        const Real3 position = deformer.placed(pose, Real3(resting));
        store_records({deformer.deformed(pose, position), resting.w}, lanes.data(), 0);
        if (!turns_normals) continue;
        const Real4 normal = load_records(lanes.data(), kNormal);
        store_records({deformer.deformed_normal(pose, position, Real3(normal)), normal.w}, lanes.data(), kNormal);
    }
}

Box<float> bounds(const CrawlerPose& pose, const vec2* ground, std::span<const Vertex> vertices) {
    Deformer deformer = {ground};
    Real3 low(Real(1e30f)), high(Real(-1e30f));
    for (size_t first = 0; first < vertices.size(); first += kLanes) {
        const Real3 resting = Real3(load_records(lanes_from(vertices, first).data(), 0));
        const Real3 position = deformer.deformed(pose, deformer.placed(pose, resting));
        low = min(low, position);
        high = max(high, position);
    }
    return {{min_lane(low.x), min_lane(low.y), min_lane(low.z)},
            {max_lane(high.x), max_lane(high.y), max_lane(high.z)}};
}

} // namespace

const DeformKernels* target_kernels() {
    static const DeformKernels kernels = {deform, bounds};
    return &kernels;
}

} // namespace ooze::crawl::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ooze::crawl {

HWY_EXPORT(target_kernels);

const DeformKernels& best_deform_kernels() { return *HWY_DYNAMIC_DISPATCH(target_kernels)(); }

} // namespace ooze::crawl
#endif
