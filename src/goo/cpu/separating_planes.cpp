#include "goo/cpu/separating_planes.h"

namespace ooze::cpu {
namespace {

constexpr float kHalfBin = 2;
constexpr vec3 kBinCenter(kBinLow + kHalfBin);
constexpr float kMargin = 0.61f * LevelContact::kSkin; // just more than sweep_path() leaves alone

float spread_along(vec3 normal) { return abs(normal.x) + abs(normal.y) + abs(normal.z); }

} // namespace

SeparatingPlanes::SeparatingPlanes(LevelView& level, ivec4 key, float travel)
    : level_(level), origin_(first_cell(key)), travel_(travel) {
    const LevelQuery::LevelFrame frame = level.contact.frame_of(level.body, key);
    for (int collider = frame.first_collider; collider < frame.end_collider && !is_full_; ++collider) {
        if (level.contact.passes_layer_filter(collider, frame)) add_collider(collider);
    }
    if (!is_full_) return;
    planes_[0] = {vec4(0, 0, 0, -1), vec4(0, 0, 0, -1), true};
    count_ = 1;
}

void SeparatingPlanes::add_collider(int index) {
    LevelContact& level = level_.contact;
    const PlacedCollider& collider = level.colliders[index];
    before_.center = -level.from_center(index, origin_, vec3(0), level_.start);
    after_.center = -level.from_center(index, origin_, vec3(0), level_.end);
    const float reach = 1.75f * (kHalfBin + travel_) + distance(before_.center, after_.center);
    if (distance(before_.center, kBinCenter) > collider.radius + reach) return;
    for (int axis = 0; axis < 3; ++axis) {
        before_.axes[axis] = level.to_world(index, mat3(1)[axis], level_.start);
        after_.axes[axis] = level.to_world(index, mat3(1)[axis], level_.end);
    }
    if (collider.shape == kShapeMesh) return add_mesh(collider);
    if (collider.shape == kShapePlane) return add_piece(std::array{vec4(0, 1, 0, 0)});
    const bool is_sphere = collider.shape == kShapeSphere;
    const vec3 half_size = is_sphere ? vec3(collider.half_size.x) : collider.half_size;
    std::array<vec4, 7> planes;
    for (int face = 0; face < 6; ++face) planes[face] = vec4(mat3(face < 3 ? 1 : -1)[face % 3], half_size[face % 3]);
    planes[6] = vec4(normalize_or((kBinCenter - before_.center) * before_.axes, vec3(0, 1, 0)), half_size.x);
    add_piece(std::span(planes).first(is_sphere ? 7 : 6));
}

void SeparatingPlanes::add_mesh(const PlacedCollider& collider) {
    const float inside = collider.mesh_kind == kDeformingMesh ? kDeformingReach : 0; // cells that count as the triangle
    Box<float> paths; // in metres and in the mesh's frame
    for (const auto& [pose, half_size] : {std::pair(before_, kHalfBin), std::pair(after_, kHalfBin + travel_)}) {
        const vec3 center = (kBinCenter - pose.center) * pose.axes;
        const vec3 extent =
            half_size * vec3(spread_along(pose.axes[0]), spread_along(pose.axes[1]), spread_along(pose.axes[2])) +
            kMargin + inside;
        paths.include(Box<float>{(center - extent) * collider.cell_size, (center + extent) * collider.cell_size});
    }
    for (int n = collider.first_node; n < collider.end_node && !is_full_;) {
        const BvhNode& node = level_.contact.bvh_nodes[n];
        const bool is_near = paths.overlaps({node.low, node.high});
        n = is_near ? n + 1 : node.skip;
        for (int i = 0; is_near && i < leaf_triangle_count(node.triangles); ++i) {
            const Triangle& t = level_.contact.triangles[leaf_first_triangle(node.triangles) + i];
            const std::array<vec3, 3> corners = {t.a, t.b, t.c};
            if (!paths.overlaps(
                    {min(corners[0], min(corners[1], corners[2])), max(corners[0], max(corners[1], corners[2]))}))
                continue;
            const vec3 normal = level_.contact.normal_of(t);
            const float height = dot(normal, corners[0]) / collider.cell_size;
            std::array<vec4, 5> planes = {vec4(normal, height), vec4(-normal, inside - height)};
            for (int edge = 0; edge < 3; ++edge) {
                const vec3 outward =
                    normalize_or(cross(corners[(edge + 1) % 3] - corners[edge], normal) / collider.cell_size, normal);
                planes[2 + edge] = vec4(outward, dot(outward, corners[edge]) / collider.cell_size + inside / 2);
            }
            add_piece(planes);
        }
    }
}

void SeparatingPlanes::add_piece(std::span<const vec4> planes) {
    if (count_ + planes.size() > planes_.size()) {
        is_full_ = true;
        return;
    }
    size_t end = count_;
    for (const vec4& plane : planes) {
        const auto placed = [&](const Pose& pose) {
            const vec3 normal = pose.axes * vec3(plane);
            return vec4(normal, -dot(normal, pose.center) - plane.w - kMargin);
        };
        const vec4 before = placed(before_), after = placed(after_);
        const float start_height = dot(before, vec4(kBinCenter, 1)), start_spread = kHalfBin * spread_along(before);
        if (start_height > start_spread && dot(after, vec4(kBinCenter, 1)) > (kHalfBin + travel_) * spread_along(after))
            return;
        if (start_height > -start_spread) planes_[end++] = {before, after, false};
    }
    if (end == count_) planes_[end++] = {vec4(0, 0, 0, -1), vec4(0, 0, 0, -1), false};
    planes_[end - 1].is_last_of_piece = true;
    count_ = end;
}

} // namespace ooze::cpu
