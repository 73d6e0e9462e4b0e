#include "goo/plan.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "core/hash.h"
#include "goo/grid_units.h"

namespace ooze {
namespace {

// Cells that a wave, the flow, and a wave on the flow may cross in a substep. With sound alone, a drop becomes unstable
// at 0.7, and a lone particle, which oscillates at sqrt(12) times the sound figure, at 1 / sqrt(3).
constexpr double kSoundLimit = 0.5, kFlowLimit = 0.35, kJointLimit = 0.6;
constexpr double kMaxGridTension = 0.08; // Brackbill's limit, 1 / (4 pi)

// Cells that these may cross in a transfer.
constexpr double kFlowTravel = 1.5;   // goo, relative to its body and to what the body may touch
constexpr double kColliderTravel = 1; // a collider
constexpr double kMoldTravel = 2;     // the mold's own waves
constexpr double kCalmTravel = 0.3;   // cells per step
// Cells per step. A faster collider, such as a bullet, gets no more transfers and substeps than one at this speed. The
// particles' sweep still stops it from passing through goo.
constexpr double kMaxColliderTravel = 7;

double cells_per_step(const GooBody& body, double speed) { return speed * kStep / body.cell_size; }

double sound_speed(const MaterialParams& s) {
    return std::sqrt((s.bulk_modulus + 4 * s.shear_modulus / 3) / s.density);
}

/// Bounds on a body's motion until the end of the step being planned. SI units.
struct MotionForecast {
    Box<double> reach;
    double speed;
    double likely_speed; ///< at most `speed`; used where an underestimate costs time but not correctness
    double collider_speed;
    double likely_collider_speed; ///< limited by kMaxColliderTravel
    bool may_sleep;
};

MotionForecast forecast_motion(const GooBody& body, const GooMotion& motion, int age, const GooCommands& goo_commands,
                               const StepInput& input) {
    const double seconds = (age + 1) * kStep;
    const double margin = age > 0 ? 1.3 : 1.1; // an impact can throw goo faster than it came
    MotionForecast forecast{};
    if (goo_commands.is_stopped) return {.reach = {dvec3(1e9), dvec3(1e9)}, .may_sleep = true};
    Box<double> bounds = motion.bounds;
    for (const GooGrip& grip : std::span(goo_commands.grips).first(goo_commands.grip_count)) {
        if (!grip.moves) bounds.include(Box<double>{grip.center, grip.center}.grown(grip.radius)); // new goo is there
    }
    const double thrown = margin * motion.top_speed, fallen = max_of(abs(goo_commands.gravity)) * seconds;
    forecast.speed = max(thrown + fallen, goo_commands.min_speed) + goo_commands.surge;
    // Goo is rarely thrown much faster, and on the ground it is rarely both thrown and falling.
    const double likely = max(1.1 * motion.top_speed + (motion.grounded ? 0 : fallen), motion.top_speed + fallen);
    const auto reach = [&] { return bounds.grown(forecast.speed * seconds + 3 * body.cell_size); };
    forecast.collider_speed = input.level.fastest_near(reach(), seconds, body.layers);
    forecast.likely_collider_speed = min(forecast.collider_speed, kMaxColliderTravel * body.cell_size / kStep);
    forecast.speed = max(forecast.speed, margin * forecast.likely_collider_speed);
    forecast.likely_speed =
        max(max(likely, goo_commands.min_speed) + goo_commands.surge, margin * forecast.likely_collider_speed);
    forecast.reach = reach();
    forecast.may_sleep = input.settings.sleep && motion.is_quiet && !goo_commands.is_busy &&
                         forecast.collider_speed == 0 &&
                         (input.disturbed == nullptr || !input.disturbed->has_overlap(forecast.reach));
    return forecast;
}

/// The speed of the waves that a mold or a poke makes, in cells per second; see shaping_of().
double shaping_speed(const Intent& intent) {
    const float hold = intent.poke > 0 || intent.hand != kHandAway ? max(intent.hold, 1.0f) : intent.hold;
    return 4 * std::sqrt(stiffness_of(hold) * intent.weight * intent.radius);
}

double substeps_for(const GooBody& body, const Intent& intent, double speed) {
    const double flow = cells_per_step(body, speed), sound = cells_per_step(body, sound_speed(body.material));
    return std::max({substeps_for_sound(body), substeps_for_tension(body), flow / kFlowLimit,
                     (flow + sound) / kJointLimit, shaping_speed(intent) * kStep / kFlowLimit});
}

/// Tension is held for a whole transfer. Viscosity lifts Brackbill's limit on that time (Galusinski and Vigneaux 2008).
double transfers_for_tension(const GooBody& body) {
    const MaterialParams& s = body.material;
    if (s.surface_tension == 0) return 0;
    const double capillary = kStep / substeps_for_tension(body);
    // Over a short time, the shear modulus limits the viscous stress.
    const double viscosity =
        min(0.5 * s.viscosity * std::pow(capillary, 1 - s.flow_index), s.shear_modulus * capillary);
    const double viscous = viscosity * body.cell_size / s.surface_tension;
    return 2 * kStep / (viscous + std::sqrt(viscous * viscous + 4 * capillary * capillary));
}

/// `speed` is that of the goo relative to its own body and to anything that the body may touch.
double transfers_for(const GooBody& body, const Intent& intent, double speed, double collider_speed) {
    // With one, molded goo creeps under a load, and goo that slumps ends 7% too flat.
    const double fewest = shaping_speed(intent) > 0 || cells_per_step(body, speed) > kCalmTravel ? 2 : 1;
    return std::max({fewest, transfers_for_tension(body), shaping_speed(intent) * kStep / kMoldTravel,
                     cells_per_step(body, speed) / kFlowTravel,
                     cells_per_step(body, collider_speed) / kColliderTravel});
}

/// Numbers the groups of bodies that may touch, from 0, in the order of their first bodies. Sleeping bodies get -1.
Scratch<int> find_islands(const Scratch<MotionForecast>& forecasts, BoxTree& reaches) {
    const int count = int(forecasts.size());
    Scratch<int> parent(count, forecasts.get_allocator()), islands(count, -1, forecasts.get_allocator());
    if (std::ranges::all_of(forecasts, &MotionForecast::may_sleep)) return islands;
    std::iota(parent.begin(), parent.end(), 0);
    const auto root = [&](int i) {
        while (parent[i] != i) i = parent[i] = parent[parent[i]];
        return i;
    };
    for (int a = 0; a < count; ++a) reaches.set(a, forecasts[a].reach);
    for (int a = 0; a < count; ++a) {
        reaches.for_each_overlap(forecasts[a].reach, [&](int b) {
            if (b >= a) return;
            const int first = root(a), second = root(b);
            parent[max(first, second)] = min(first, second);
        });
    }
    Scratch<bool> is_awake(count, false, forecasts.get_allocator());
    for (int i = 0; i < count; ++i) is_awake[root(i)] = is_awake[root(i)] || !forecasts[i].may_sleep;
    for (int i = 0, next = 0; i < count; ++i) {
        if (is_awake[root(i)]) islands[i] = root(i) == i ? next++ : islands[root(i)];
    }
    return islands;
}

/// The parameters that depend neither on the other bodies nor on the steering.
BodyParams params_of(const GooBody& body, const MotionForecast& forecast, const GooCommands& goo_commands,
                     double substeps) {
    const double dt = kStep / substeps, shaping = shaping_speed(goo_commands.direction.intent) * dt;
    BodyParams params{};
    params.material = material_of(body, dt);
    params.substeps = int(substeps);
    params.up = length(goo_commands.gravity) > 0 ? -normalize(goo_commands.gravity) : dvec3(0, 1, 0);
    params.dt = params.scatter_dt = float(dt);
    params.density = float(body.material.density);
    params.stress_unit = float(stress_unit_of(body, dt));
    params.collider_speed = float(forecast.collider_speed / body.cell_size);
    params.travel = float(min(cells_per_step(body, forecast.likely_speed), kMaxNodeSpeed * substeps));
    params.acceleration_unit = max(params.material.tension + float(shaping * shaping), 1e-12f);
    params.cell_size = float(body.cell_size);
    params.stickiness = float(body.material.stickiness);
    params.min_fill = goo_commands.makes_no_spray ? 0.33f : 0;
    params.reach = float(goo_commands.reach / body.cell_size);
    return params;
}

void place_grips(const GooCommands& goo_commands, double cell_size, BodyParams& params) {
    for (int i = 0; i < goo_commands.grip_count; ++i) {
        const GooGrip& grip = goo_commands.grips[i];
        params.grips[i] = {grip.center / cell_size - dvec3(params.anchor), float(grip.radius / cell_size),
                           grip.velocity / cell_size, grip.moves ? 1.0f : 0.0f};
    }
}

/// The box that a body's grid could cover by the end of the step, however wrong the forecast is.
Box<double> range_of(const GooBody& body, const Box<double>& reach, int substeps, int age) {
    // cells; covers the blocks around the particles, and the nodes' search for walls.
    constexpr double kGridMargin = 12;
    return reach.grown((kMaxNodeSpeed * substeps * (age + 1) + kGridMargin) * body.cell_size);
}

/// Folds into `hash` all that a node's walls depend on. The bytes hashed have no padding.
uint64_t hash_with(uint64_t hash, const PlacedCollider& placed, OozeBody name) {
    struct {
        uint64_t hash;
        OozeBody name;
        PlacedCollider placed;
    } bytes;
    std::memset(&bytes, 0, sizeof bytes);
    bytes.hash = hash;
    bytes.name = name;
    bytes.placed = placed;
    bytes.placed.first_node = bytes.placed.end_node = 0; // the name stands for the mesh
    return hash_of_bytes(std::as_bytes(std::span(&bytes, 1)));
}

/// Appends the two walls that keep a body near its plane. Their adhesion cancels any stickiness.
void place_plane_walls(const GooBody& body, const GooCommands& goo_commands, const BodyParams& params, StepPlan& plan) {
    const dvec3 normal = goo_commands.direction.intent.plane_normal, near = dvec3(params.anchor) * body.cell_size;
    const dvec3 middle = near + normal * dot(goo_commands.plane_point - near, normal);
    for (const dvec3& inward : {normal, -normal}) {
        const Collider wall = {.position = middle - inward * (goo_commands.plane_thickness / 2),
                               .adhesion = -1e30f,
                               .layers = {OOZE_ALL_LAYERS}};
        to_grid_units({&wall, 1}, body.cell_size, plan.colliders);
        PlacedCollider& placed = plan.colliders.back();
        placed.axis_y = inward;
        placed.axis_x = normalize(cross(inward, abs(inward.y) < 0.9 ? dvec3(0, 1, 0) : dvec3(1, 0, 0)));
        placed.axis_z = cross(placed.axis_x, placed.axis_y);
    }
}

/// Gives each awake body only the colliders within its range, since every node and particle tests all of its body's
/// colliders. Returns the source of each of the plan's colliders, or null for a plane's wall. `goo_commands` may be
/// empty.
Scratch<const Collider*> place_colliders(std::span<const GooBody> bodies, const Scratch<Box<double>>& ranges,
                                         const Level& level, std::span<const GooCommands> goo_commands,
                                         StepPlan& plan) {
    Scratch<const Collider*> sources(ranges.get_allocator());
    Scratch<int> near(ranges.get_allocator());
    plan.level_hashes.resize(bodies.size());
    for (size_t i = 0; i < bodies.size(); ++i) {
        BodyParams& params = plan.bodies[i];
        if (!is_awake(params)) continue;
        params.first_collider = int(sources.size());
        uint64_t& hash = plan.level_hashes[i] = uint64_t(bodies[i].layers.own) << 32 | bodies[i].layers.mask;
        level.find(ranges[i], near);
        for (const int number : near) {
            const Collider& solid = level.all_with_proxies()[number];
            if (solid.shape != kShapePlane && !solid.swept_bounds(kStep).overlaps(ranges[i])) continue;
            sources.push_back(&solid);
            to_grid_units({&solid, 1}, bodies[i].cell_size, plan.colliders);
            const bool changes = solid.moves() || number >= int(level.all().size());
            if (changes) plan.moving_colliders.push_back(int(plan.colliders.size()) - 1);
            hash = changes ? hash + 1 : hash_with(hash, plan.colliders.back(), solid.name);
        }
        if (!goo_commands.empty() && goo_commands[i].plane_thickness > 0) {
            place_plane_walls(bodies[i], goo_commands[i], params, plan);
            sources.insert(sources.end(), 2, nullptr);
            PlacedCollider wall =
                plan.colliders.back(); // its place along the plane follows the body, and does not matter
            wall.cell = ivec3(0);
            wall.fraction =
                vec3(dot(goo_commands[i].plane_point, dvec3(wall.axis_y)), goo_commands[i].plane_thickness, 0);
            hash = hash_with(hash, wall, {});
        }
        params.end_collider = int(sources.size());
        params.layers = bodies[i].layers.own;
        params.mask = bodies[i].layers.mask;
    }
    return sources;
}

void watch_colliders(const GooBody& body, const MotionForecast& forecast, std::span<const Collider* const> sources,
                     BodyParams& params, StepPlan& plan) {
    const double cell = body.cell_size;
    const Box<double> reach = forecast.reach.grown(forecast.collider_speed * kStep);
    const double radius = length(reach.size()) / (2 * cell) + 2;
    params.first_watch = int(plan.watches.size());
    for (int c = 0; c < params.end_collider - params.first_collider; ++c) {
        if (sources[params.first_collider + c] == nullptr) continue;
        PlacedCollider& placed = plan.colliders[params.first_collider + c];
        const dvec3 offset = reach.center() / cell - dvec3(placed.cell);
        if ((placed.shape == kShapePlane ? dot(offset, dvec3(placed.axis_y)) : length(offset) - placed.radius) > radius)
            continue;
        const Collider& solid = *sources[params.first_collider + c];
        if (solid.shape != kShapePlane && !solid.loose_bounds().overlaps(reach)) continue;
        placed.watch = int(plan.watches.size());
        plan.watches.push_back({solid.name, solid.position + solid.velocity * (kStep / 2), dvec3(params.anchor) * cell,
                                cell, body.material.density * std::pow(cell, 4) / (kParticlesPerCell * params.dt)});
    }
    params.end_watch = int(plan.watches.size());
}

/// Lists each pair of bodies that may touch, with the body of the smaller cells, or else the first.
void list_neighbours(std::span<const GooBody> bodies, const Scratch<MotionForecast>& forecasts, int body,
                     StepPlan& plan) {
    BodyParams& params = plan.bodies[body];
    params.first_neighbour = params.end_neighbour = int(plan.neighbours.size());
    if (params.shares_island == 0) return;
    plan.reaches.for_each_overlap(forecasts[body].reach, [&](int other) {
        const Layers own = bodies[body].layers, theirs = bodies[other].layers;
        if (std::pair(plan.bodies[other].cell_size, other) > std::pair(params.cell_size, body) &&
            forecasts[other].reach.overlaps(forecasts[body].reach) && (own.own & theirs.mask) != 0 &&
            (theirs.own & own.mask) != 0)
            plan.neighbours.push_back(other);
    });
    params.end_neighbour = int(plan.neighbours.size());
    std::sort(plan.neighbours.begin() + params.first_neighbour, plan.neighbours.end());
}

/// Tension that is held for a transfer keeps small drops trembling and wandering. Semi-implicit tension would add a
/// viscosity at the surface, in proportion to that time (Bansch 2001); so does this, but only in goo that flows more
/// slowly than its capillary waves, so that a splash is not damped. `flow` is in cells per step.
float surface_damping_of(const BodyParams& params, double flow) {
    const double tension = params.material.tension, substeps = params.substeps;
    const double calm = clamp(2 - 2 * flow / max(std::sqrt(tension) * substeps, 1e-12), 0.0, 1.0);
    return float(calm * min(10.0f * tension * substeps / params.transfers, 0.05));
}

/// A mold, a command or another body could move a still part of the body without first moving the parts around it. Goo
/// that can bear its own weight is no puddle, and would lose its spring.
float still_speed_of(const GooBody& body, const BodyParams& params, const GooCommands& goo_commands) {
    const Intent& intent = goo_commands.direction.intent;
    const double weight = body.material.density * length(goo_commands.gravity) * body.radius; // Pa
    if (goo_commands.is_busy || shaping_speed(intent) > 0 || params.shares_island != 0 ||
        body.material.yield_stress >= 0.5 * weight)
        return 0;
    return 0.005f * std::sqrt(intent.weight * intent.radius);
}

/// Gives each island the fewest transfers that all of its bodies allow.
void choose_transfers(std::span<const GooBody> bodies, std::span<const GooMotion> motions,
                      const Scratch<MotionForecast>& forecasts, const StepInput& input, StepPlan& plan) {
    Scratch<double> wanted(plan.islands, 1.0, input.scratch);
    for (int i = plan.first_awake; i < plan.end_awake; ++i) {
        const BodyParams& params = plan.bodies[i];
        if (!is_awake(params)) continue;
        // A body in free flight carries its grid along.
        double speed = motions[i].flow_speed;
        if (params.end_watch > params.first_watch || params.shares_island != 0 || params.grips[0].radius > 0) {
            const double spray = motions[i].top_speed - (max_of(abs(motions[i].velocity)) + speed);
            speed = max(speed, forecasts[i].likely_speed - max(spray, 0.0));
        }
        // Contacts between bodies are found once in a transfer, which is too seldom with only one.
        if (params.end_neighbour > params.first_neighbour) wanted[params.island] = max(wanted[params.island], 2.0);
        for (int n = params.first_neighbour; n < params.end_neighbour; ++n)
            speed = max(speed, max_of(abs(motions[i].velocity - motions[plan.neighbours[n]].velocity)));
        wanted[params.island] =
            max(wanted[params.island], transfers_for(bodies[i], input.goo_commands[i].direction.intent, speed,
                                                     forecasts[i].likely_collider_speed));
    }
    for (int i = plan.first_awake; i < plan.end_awake; ++i) {
        BodyParams& params = plan.bodies[i];
        if (!is_awake(params)) continue;
        params.is_mls = int(input.settings.solver == OOZE_SOLVER_MLS);
        params.transfers =
            params.is_mls != 0 ? params.substeps : int(min(std::ceil(wanted[params.island]), double(params.substeps)));
        params.material.surface_damping = surface_damping_of(params, cells_per_step(bodies[i], motions[i].flow_speed));
        plan.transfers = max(plan.transfers, params.transfers);
    }
}

} // namespace

std::optional<ContactLoad> WatchedCollider::load(const mat4& sums) const {
    constexpr double kAreaOfFill = 3; // a cell face on a wall has about a third of a node's fill behind the wall
    const double fill = sums[0].w, unit = -momentum_unit * kPushUnit;
    if (fill < 0.02) return {};
    const dvec3 middle = dvec3(sums[2]) / fill, point = anchor + middle * cell_size;
    return ContactLoad{.on = name,
                       .impulse = dvec3(sums[0]) * unit,
                       .angular_impulse = (dvec3(sums[1]) - cross(middle, dvec3(sums[0]))) * (unit * cell_size),
                       .point = point,
                       .arm = point - position,
                       .normal = dvec3(sums[3]) / fill,
                       .area = kAreaOfFill * fill * cell_size * cell_size,
                       .spread = sqrt(max(sums[1].w / fill - dot(middle, middle), 0.0)) * cell_size};
}

double substeps_for_sound(const GooBody& body) {
    return cells_per_step(body, sound_speed(body.material)) / kSoundLimit;
}

double substeps_for_tension(const GooBody& body) {
    const MaterialParams& s = body.material;
    return kStep * std::sqrt(s.surface_tension / (kMaxGridTension * s.density * std::pow(body.cell_size, 3)));
}

StepPlan plan_step(std::span<const GooBody> bodies, std::span<const GooMotion> motions, int age, const StepInput& input,
                   StepPlan spent) {
    const StepSettings& settings = input.settings;
    if (spent.bodies.size() > bodies.size()) spent.reaches = {};
    Scratch<MotionForecast> forecasts(bodies.size(), input.scratch);
    for (size_t i = 0; i < bodies.size(); ++i)
        forecasts[i] = forecast_motion(bodies[i], motions[i], age, input.goo_commands[i], input);
    const Scratch<int> islands = find_islands(forecasts, spent.reaches);

    StepPlan plan = {std::move(spent.bodies),     std::move(spent.colliders),    std::move(spent.watches),
                     std::move(spent.neighbours), std::move(spent.level_hashes), std::move(spent.moving_colliders),
                     std::move(spent.reaches)};
    const auto clear = [](auto&... lists) { (lists.clear(), ...); };
    clear(plan.bodies, plan.colliders, plan.watches, plan.neighbours, plan.moving_colliders);
    Scratch<double> wanted(input.scratch); // substeps for each island; `firsts` has each island's first body
    Scratch<size_t> firsts(input.scratch);
    for (size_t i = 0; i < bodies.size(); ++i) {
        if (islands[i] < 0) continue;
        if (islands[i] == plan.islands) {
            ++plan.islands;
            wanted.push_back(settings.min_substeps);
            firsts.push_back(i);
        }
        double& substeps = wanted[islands[i]];
        substeps = max(substeps,
                       std::ceil(substeps_for(bodies[i], input.goo_commands[i].direction.intent, forecasts[i].speed)));
        plan.slowed = plan.slowed || substeps > settings.max_substeps;
    }

    plan.bodies.resize(bodies.size());
    Scratch<Box<double>> ranges(bodies.size(), input.scratch);
    for (size_t i = 0; i < bodies.size(); ++i) {
        BodyParams& params = plan.bodies[i];
        if (islands[i] >= 0) {
            const size_t first = firsts[islands[i]];
            params = params_of(bodies[i], forecasts[i], input.goo_commands[i],
                               min(wanted[islands[i]], double(settings.max_substeps)));
            ranges[i] = range_of(bodies[i], forecasts[i].reach, params.substeps, age);
            params.anchor = floor((motions[i].center + motions[i].velocity * (age * kStep)) / bodies[i].cell_size);
            params.anchor_in_island = dvec3(params.anchor) * bodies[i].cell_size - motions[first].center;
            place_grips(input.goo_commands[i], bodies[i].cell_size, params);
            if (i != first) params.shares_island = plan.bodies[first].shares_island = 1;
            plan.first_awake = int(firsts[0]);
            plan.end_awake = int(i) + 1;
            plan.substeps = max(plan.substeps, params.substeps);
        }
        params.island = islands[i];
    }
    const Scratch<const Collider*> sources = place_colliders(bodies, ranges, input.level, input.goo_commands, plan);
    for (size_t i = 0; i < bodies.size(); ++i) {
        if (islands[i] < 0) continue;
        watch_colliders(bodies[i], forecasts[i], sources, plan.bodies[i], plan);
        list_neighbours(bodies, forecasts, int(i), plan);
        if (settings.sleep)
            plan.bodies[i].still_speed = still_speed_of(bodies[i], plan.bodies[i], input.goo_commands[i]);
    }
    choose_transfers(bodies, motions, forecasts, input, plan);
    return plan;
}

StepPlan plan_survey(std::span<const GooBody> bodies, std::span<const GooMotion> motions, int age, const Level& level,
                     OozeSolver solver) {
    StepPlan plan;
    Scratch<Box<double>> ranges;
    for (const GooBody& body : bodies) {
        const GooMotion& motion = motions[ranges.size()];
        ranges.push_back(range_of(body, motion.bounds.grown(2 * motion.top_speed * age * kStep),
                                  int(substeps_for_sound(body)), age));
        BodyParams& params = plan.bodies.emplace_back();
        params.substeps = params.transfers = 1;
        params.is_mls = int(solver == OOZE_SOLVER_MLS);
        params.island = plan.islands++;
        params.dt = params.scatter_dt = 1e-4f; // short enough for any velocity to fit the grid
        params.cell_size = float(body.cell_size);
    }
    place_colliders(bodies, ranges, level, {}, plan);
    return plan;
}

} // namespace ooze
