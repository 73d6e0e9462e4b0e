#include "goo/plan.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "goo/grid_units.h"

namespace ooze {
namespace {

constexpr double kStep = OOZE_STEP_SECONDS;

// Cells that a wave, the flow, and a wave on the flow may cross in a substep. A drop blows up at 0.7 for sound alone.
constexpr double kSoundLimit = 0.4, kFlowLimit = 0.35, kJointLimit = 0.6;
constexpr double kMaxGridTension = 0.08; // Brackbill's limit, 1 / (4 pi)
constexpr double kColliderTravel = 0.5;  // cells in a run

double cells_per_step(const GooBody& body, double speed) { return speed * kStep / body.cell_size; }

double sound_speed(const Substance& s) { return std::sqrt((s.bulk_modulus + 4 * s.shear_modulus / 3) / s.density); }

/// What a body may do before the end of the step being planned.
struct Outlook {
    Box<double> reach;
    double speed;
    double collider_speed;
};

Outlook look_ahead(const GooBody& body, const GooMotion& motion, int age, const Level& level, dvec3 gravity) {
    const double seconds = (age + 1) * kStep;
    const double margin = age > 0 ? 1.3 : 1.1; // an impact can throw goo faster than it came
    Outlook outlook{};
    outlook.speed = margin * motion.top_speed + max_of(abs(gravity)) * seconds;
    const auto reach = [&] { return motion.bounds.grown(outlook.speed * seconds + 3 * body.cell_size); };
    outlook.collider_speed = level.fastest_near(reach(), seconds);
    outlook.speed = max(outlook.speed, margin * outlook.collider_speed);
    outlook.reach = reach();
    return outlook;
}

double substeps_for(const GooBody& body, double speed) {
    const double flow = cells_per_step(body, speed), sound = cells_per_step(body, sound_speed(body.substance));
    return std::max(
        {substeps_for_sound(body), substeps_for_tension(body), flow / kFlowLimit, (flow + sound) / kJointLimit});
}

/// Numbers the groups of bodies that may touch, from 0, in the order of their first bodies.
std::vector<int> find_islands(std::span<const GooBody> bodies, const std::vector<Outlook>& outlooks) {
    std::vector<int> parent(bodies.size());
    std::iota(parent.begin(), parent.end(), 0);
    const auto root = [&](int i) {
        while (parent[i] != i) i = parent[i] = parent[parent[i]];
        return i;
    };
    for (int a = 0; a < int(bodies.size()); ++a) {
        for (int b = 0; b < a; ++b) {
            if (bodies[a].cell_size != bodies[b].cell_size || !outlooks[a].reach.overlaps(outlooks[b].reach)) continue;
            const int first = root(a), second = root(b);
            parent[max(first, second)] = min(first, second);
        }
    }
    std::vector<int> islands(bodies.size());
    for (int i = 0, count = 0; i < int(bodies.size()); ++i) islands[i] = root(i) == i ? count++ : islands[root(i)];
    return islands;
}

} // namespace

double substeps_for_sound(const GooBody& body) {
    return cells_per_step(body, sound_speed(body.substance)) / kSoundLimit;
}

double substeps_for_tension(const GooBody& body) {
    const Substance& s = body.substance;
    return kStep * std::sqrt(s.surface_tension / (kMaxGridTension * s.density * std::pow(body.cell_size, 3)));
}

StepPlan plan_step(std::span<const GooBody> bodies, std::span<const GooMotion> motions, int age, const Level& level,
                   const StepSettings& settings) {
    StepPlan plan;
    std::vector<Outlook> outlooks;
    for (size_t i = 0; i < bodies.size(); ++i) {
        outlooks.push_back(look_ahead(bodies[i], motions[i], age, level, settings.gravity));
    }
    const std::vector<int> islands = find_islands(bodies, outlooks);
    std::vector<double> wanted(bodies.size(), settings.min_substeps); // by island
    for (size_t i = 0; i < bodies.size(); ++i) {
        wanted[islands[i]] = max(wanted[islands[i]], std::ceil(substeps_for(bodies[i], outlooks[i].speed)));
        plan.islands = max(plan.islands, islands[i] + 1);
        plan.slowed = plan.slowed || wanted[islands[i]] > settings.max_substeps;
    }

    std::map<double, std::pair<int, int>> lattices; // the range of colliders placed for each cell size
    for (size_t i = 0; i < bodies.size(); ++i) {
        const GooBody& body = bodies[i];
        const auto [lattice, is_new] = lattices.try_emplace(body.cell_size, int(plan.colliders.size()), 0);
        if (is_new) {
            level.place(body.cell_size, plan.colliders);
            lattice->second.second = int(plan.colliders.size());
        }
        const double substeps = min(wanted[islands[i]], double(settings.max_substeps)), dt = kStep / substeps;
        const double refresh = 0.75 * substeps / max(substeps_for_tension(body), 1e-3);
        const double runs = std::ceil(cells_per_step(body, outlooks[i].collider_speed) / kColliderTravel);
        const dvec3 center = motions[i].center + motions[i].velocity * (age * kStep);
        plan.bodies.push_back({
            .material = material_of(body, dt),
            .gravity = settings.gravity * (dt * dt / body.cell_size),
            .substeps = int(substeps),
            .anchor = floor(center / body.cell_size),
            .island = islands[i],
            .up = length(settings.gravity) > 0 ? -normalize(settings.gravity) : dvec3(0, 1, 0),
            .dt = float(dt),
            .velocity = motions[i].velocity * (dt / body.cell_size),
            .density = float(body.substance.density),
            .stress_unit = float(stress_unit_of(body, dt)),
            .first_collider = lattice->second.first,
            .end_collider = lattice->second.second,
            .collider_speed = float(outlooks[i].collider_speed / body.cell_size),
            .refresh_interval = int(clamp(refresh, 1.0, double(kMaxRefreshInterval))),
            .runs = int(clamp(runs, 1.0, substeps)),
            .travel = float(min(cells_per_step(body, outlooks[i].speed), kMaxNodeSpeed * substeps)),
        });
    }
    return plan;
}

} // namespace ooze
