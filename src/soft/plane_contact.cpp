#include "soft/plane_contact.h"

namespace ooze::soft {
namespace {

using Real = float;
using Real3 = vec3;
#include "soft/plane_push.glsl"

} // namespace

void solve(PlaneContact& wall, std::span<MassPoint* const> near, float depenetration) {
    wall.height += dot(wall.slide, wall.normal);
    wall.allowed_depth = max(wall.allowed_depth - depenetration, 0.0f);
    PlaneContact now = wall; // a local copy, which no point can alias
    for (MassPoint* point : near.subspan(now.first, now.end - now.first)) {
        const float depth = now.height - now.allowed_depth - dot(point->position, now.normal);
        if (depth <= 0) continue;
        const vec3 push = plane_push(now.normal, now.friction, depth, point->position - point->last - now.slide);
        point->position += push;
        now.total_push += push;
        now.total_moment += cross(point->position, push);
        now.touches += vec4(point->position, 1);
    }
    wall = now;
}

} // namespace ooze::soft
