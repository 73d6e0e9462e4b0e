// The members of Crawler that slide a mesh crawler over the ground after a push.
#include "crawl/crawler.h"

namespace ooze::crawl {

double Crawler::mass() const {
    constexpr double kDensity = 1000;
    return kDensity * 2 * kPi / 3 * dimensions_.agent.radius * dimensions_.agent.radius * dimensions_.agent.height;
}

void Crawler::push(dvec3 impulse) {
    constexpr float kMaxSpeed = 30; // radii per second; half a radius in a step
    slide_velocity_ = limit_length(project_on_plane(slide_velocity_ + vec3(impulse / mass()), footing_.up),
                                   kMaxSpeed * float(dimensions_.agent.radius));
}

void Crawler::slide(const LevelProbe& probe, CrawlStepContext& context) {
    constexpr double kFriction = 0.5;
    slide_velocity_ -= limit_length(slide_velocity_, float(kFriction * kEarthGravity * kStep));
    if (slide_velocity_ == vec3(0)) return;
    const double radius = dimensions_.agent.radius;
    const dvec3 root = footing_.point, up = footing_.up, step = up * dimensions_.agent.climb();
    const auto stop_against = [&](vec3 normal) {
        normal = normalize_or(project_on_plane(normal, footing_.up), vec3(0));
        slide_velocity_ -= normal * min(dot(slide_velocity_, normal), 0.0f);
    };
    context.grid.find_near(root, 2 * radius, context.self, context.near);
    for (const StrideReservation* other : context.near) {
        if (distance(root + dvec3(slide_velocity_) * kStep, other->from) < radius + other->radius)
            stop_against(normalize_or((root - other->from) / radius, vec3(0)));
    }
    const dvec3 chest = root + step + up * (0.1 * radius);
    const auto wall_ahead = [&] {
        // The ray is long, to find a wall that the crawler nears at a slant.
        const dvec3 travel = dvec3(slide_velocity_) * kStep;
        auto wall = probe.cast(chest, chest + dvec3(normalize_or(slide_velocity_, vec3(0))) * (8 * radius));
        if (wall && dot(chest + travel - wall->point, dvec3(wall->normal)) >= radius) wall.reset();
        return wall;
    };
    if (const auto wall = wall_ahead()) stop_against(wall->normal);
    // A crawler is not pushed off a ledge, nor off a path that it follows.
    const dvec3 next = root + dvec3(slide_velocity_) * kStep;
    const auto ground = probe.cast(next + step, next - step);
    if (!ground || wall_ahead() || (stride_ && (stride_->is_hop || stride_->path)))
        return void(slide_velocity_ = vec3(0));
    const dvec3 shift = (stride_ ? next : ground->point) - root;
    move_with_ground([&](dvec3 point) { return point + shift; });
}

} // namespace ooze::crawl
