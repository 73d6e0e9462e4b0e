#include "plane/extruded_shape.h"

#include <algorithm>

namespace godot {
namespace {

constexpr vec3 kHalfDepth(0, 0, 4); // m

/// PhysicsServer2D.ShapeType.
enum ShapeType { kWorldBoundary, kSeparationRay, kSegment, kCircle, kRectangle, kCapsule, kConvex, kConcave };

std::vector<vec2> capsule_outline(float radius, float height) {
    constexpr int kHalfSides = 12;
    std::vector<vec2> outline;
    for (const float end : {1.0f, -1.0f}) {
        for (int i = 0; i <= kHalfSides - int(height <= 2 * radius); ++i) {
            const float angle = glm::pi<float>() * float(i) / kHalfSides;
            outline.push_back(end * vec2(radius * std::cos(angle), radius * (std::sin(angle) - 1) + height / 2));
        }
    }
    return outline;
}

/// The outline of a convex shape, or the ends of the segments of any other.
std::vector<vec2> points_of(int type, const Variant& data, float far) {
    switch (type) {
        case kWorldBoundary: {
            const std::vector<Variant> line = data.items();
            const vec2 out = line[0].as<vec2>(), middle = out * line[1].number(), along = vec2(out.y, -out.x) * far;
            return {middle - along, middle + along, middle + along - out * far, middle - along - out * far};
        }
        case kSegment: return {data.as<Rect2>().position, data.as<Rect2>().size};
        case kCircle: return capsule_outline(data.number(), 2 * data.number());
        case kCapsule: {
            // Godot takes the radius first, but gives it back second.
            const auto size = data.as<vec2>();
            return capsule_outline(std::min(size.x, size.y), std::max(size.x, size.y));
        }
        case kRectangle: {
            const auto half = data.as<vec2>();
            return {-half, {half.x, -half.y}, half, {-half.x, half.y}};
        }
        case kConvex:
        case kConcave: return {data.span<vec2>().begin(), data.span<vec2>().end()};
        default: return {};
    }
}

} // namespace

ExtrudedShape::ExtrudedShape(Rid shape, const Transform2D& transform, const PlaneUnits& units) {
    constexpr float kFar = 500; // m, to which a world boundary reaches
    const int type = physics_server_2d().call("shape_get_type", shape).integer();
    std::vector<vec3> points;
    for (const vec2 point :
         points_of(type, physics_server_2d().call("shape_get_data", shape), kFar * units.pixels_per_metre))
        points.push_back(units.to_metres(transform * point));
    if (type != kSegment && type != kConcave) {
        add_convex(std::move(points));
        return;
    }
    for (size_t i = 0; i + 1 < points.size(); i += 2) add_wall(points[i], points[i + 1]);
}

void ExtrudedShape::add_wall(vec3 from, vec3 to) {
    if (from == to) return;
    const auto first = uint32_t(corners_.size());
    corners_.insert(corners_.end(), {from - kHalfDepth, to - kHalfDepth, to + kHalfDepth, from + kHalfDepth});
    indices_.insert(indices_.end(), {first, first + 1, first + 2, first, first + 2, first + 3});
}

void ExtrudedShape::add_convex(std::vector<vec3> outline) {
    const size_t count = outline.size();
    float area = 0;
    for (size_t i = 0; i < count; ++i) area += cross(outline[i], outline[(i + 1) % count]).z;
    if (area < 0) std::ranges::reverse(outline);
    for (size_t i = 0; i < count; ++i) add_wall(outline[i], outline[(i + 1) % count]);
    for (size_t i = 2; i < count; ++i) {
        for (const vec3 corner : {outline[0] + kHalfDepth, outline[i - 1] + kHalfDepth, outline[i] + kHalfDepth,
                                  outline[0] - kHalfDepth, outline[i] - kHalfDepth, outline[i - 1] - kHalfDepth}) {
            indices_.push_back(uint32_t(corners_.size()));
            corners_.push_back(corner);
        }
    }
}

} // namespace godot
