#include "bench/crawlers.h"

#include <DetourCrowd.h>
#include <fmt/format.h>

#include <cstdlib>
#include <numeric>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "bench/baselines/detour_peer.h"
#include "bench/baselines/rigid_meshes.h"
#include "bench/stopwatch.h"
#include "bench/timed_renderer.h"

namespace bench {
namespace {

using namespace stage;

constexpr int kCrowd = 1000;
constexpr int kStepsBetweenAims = 30;
constexpr float kRadius = 0.3f, kSpeed = 1;
constexpr int kBays = 10; // bays across the yard
constexpr float kBay = 6; // m

Mesh yard() {
    Mesh all;
    const auto add_box = [&](vec3 size, vec3 center) {
        const Mesh box = box_mesh(size);
        for (const uint32_t index : box.indices) all.indices.push_back(uint32_t(all.positions.size()) + index);
        for (const vec3& position : box.positions) {
            all.positions.push_back(center + position);
            all.normals.emplace_back(0);
        }
    };
    add_box({kBays * kBay + 4, 1, kBays * kBay + 4}, {0, -0.5f, 0});
    for (int bay = 0; bay < kBays * kBays; ++bay) {
        const int column = bay % kBays, row = bay / kBays;
        const vec3 center = kBay * vec3(column, 0, row) - vec3(kBay * (kBays - 1) / 2, 0, kBay * (kBays - 1) / 2);
        if ((column + row) % 3 != 0) add_box(bay % 4 == 0 ? vec3(3, 3, 0.4f) : vec3(1, 3, 1), center);
        for (int step = 1; step <= 3 && (column + row) % 3 == 0; ++step)
            add_box(vec3(4 - 0.7 * step, 0.36 * step, 4 - 0.7 * step), center);
    }
    return all;
}

/// Crawlers start along the lanes between the bays.
dvec3 start_of(int crawler) {
    constexpr int kLanes = kBays - 1, kInLane = (kCrowd + kLanes - 1) / kLanes;
    const int lane = crawler % kLanes, slot = crawler / kLanes;
    return {kBay * (lane + 1 - 0.5 * kBays) + 0.8 * (slot % 2 - 0.5), 0, kBays * kBay * ((slot + 0.5) / kInLane - 0.5)};
}

/// Each target wanders over the whole yard, at about half of a crawler's speed.
dvec3 target_of(int crawler, int step) {
    const double angle = 0.02 * step * OOZE_STEP_SECONDS;
    return 0.47 * kBays * kBay * dvec3(sin(angle + 2.4 * crawler), 0, sin(0.83 * angle + 1.37 * crawler));
}

/// Calls aim(crawler, target) for the crawlers that are due a new target in this step.
template <class Aim>
void aim_some(int count, int step, const Aim& aim) {
    for (int crawler = step % kStepsBetweenAims; crawler < count; crawler += kStepsBetweenAims)
        aim(crawler, target_of(crawler, step));
}

Scene yard_scene(int count) {
    Scene scene{};
    ooze_world_def_init(&scene.world, sizeof scene.world);
    scene.world.floor = 0;
    SceneCollider& level = scene.colliders.emplace_back(SceneCollider{.mesh = yard(), .color = vec3(0.5f)});
    ooze_collider_def_init(&level.def, sizeof level.def);
    level.def.shape = OOZE_COLLIDER_MESH;
    for (int i = 0; i < count; ++i) {
        SceneCrawler& crawler = scene.crawlers.emplace_back(SceneCrawler{.name = std::to_string(i)});
        ooze_crawler_def_init(&crawler.def, sizeof crawler.def);
        put3(start_of(i * kCrowd / count), crawler.def.position);
        crawler.def.radius = kRadius;
        crawler.def.speed = kSpeed;
        ooze_trail_def_init(&crawler.trail.emplace().def, sizeof(OozeTrailDef));
    }
    return scene;
}

void aim_crawlers(Simulation& simulation, int step) {
    aim_some(int(simulation.scene().crawlers.size()), step, [&](int crawler, dvec3 target) {
        check(ooze_crawler_go_to(simulation.world(), simulation.crawlers().id(crawler), &target.x, 0));
    });
}

double metres_crawled(const Simulation& simulation) {
    double sum = 0;
    for (size_t i = 0; i < simulation.scene().crawlers.size(); ++i) sum += simulation.crawlers().state(i).distance;
    return sum;
}

/// A crowd set up as in Detour's sample, but with the cheapest avoidance.
class DetourCrowd {
public:
    explicit DetourCrowd(const Mesh& level) : peer_(level, {kRadius, 1.24f * kRadius, kRadius, 45}) {
        if (!crowd_.init(kCrowd, kRadius, &peer_.mesh)) throw std::runtime_error("Detour could not make a crowd");
        dtObstacleAvoidanceParams cheapest = *crowd_.getObstacleAvoidanceParams(0);
        cheapest.velBias = 0.5f;
        cheapest.adaptiveDivs = 5;
        cheapest.adaptiveRings = 2;
        cheapest.adaptiveDepth = 1;
        crowd_.setObstacleAvoidanceParams(0, &cheapest);
        const dtCrowdAgentParams agent = {.radius = kRadius,
                                          .height = 1.24f * kRadius,
                                          .maxAcceleration = 8,
                                          .maxSpeed = kSpeed,
                                          .collisionQueryRange = 12 * kRadius,
                                          .pathOptimizationRange = 30 * kRadius,
                                          .updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OPTIMIZE_VIS |
                                                         DT_CROWD_OPTIMIZE_TOPO | DT_CROWD_OBSTACLE_AVOIDANCE};
        for (int i = 0; i < kCrowd; ++i) crowd_.addAgent(value_ptr(vec3(start_of(i))), &agent);
    }

    void step(int step) {
        aim_some(kCrowd, step, [&](int agent, dvec3 target) {
            const auto [polygon, point] = peer_.nearest(target);
            if (polygon != 0) crowd_.requestMoveTarget(agent, polygon, &point.x);
        });
        crowd_.update(float(OOZE_STEP_SECONDS), nullptr);
    }

    double mean_speed() {
        double sum = 0;
        for (int i = 0; i < kCrowd; ++i) sum += length(make_vec3(crowd_.getAgent(i)->vel));
        return sum / kCrowd;
    }

private:
    DetourPeer peer_;
    dtCrowd crowd_;
};

double mean(const std::vector<double>& values) {
    return std::reduce(values.begin(), values.end()) / double(values.size());
}

} // namespace

Json bench_crawl() {
    constexpr int kSteps = 1800;
    const Scene scene = yard_scene(kCrowd);
    Simulation simulation(scene, {OOZE_BACKEND_CPU, 1});
    DetourCrowd detour(scene.colliders[0].mesh);
    std::vector<double> ours, theirs, their_speeds;
    for (int step = 0; step < kSteps; ++step) {
        ours.push_back(milliseconds_of([&] {
            aim_crawlers(simulation, step);
            simulation.step();
        }));
        theirs.push_back(milliseconds_of([&] { detour.step(step); }));
        their_speeds.push_back(detour.mean_speed());
    }
    const auto describe = [](const std::vector<double>& ms, double speed) {
        return Json{{"mean_ms", mean(ms)}, {"slowest_ms", std::ranges::max(ms)}, {"mean_speed_m_per_s", speed}};
    };
    return {{"crawlers", kCrowd},
            {"detour_crowd", describe(theirs, mean(their_speeds))},
            {"ooze", describe(ours, metres_crawled(simulation) / (kCrowd * kSteps * OOZE_STEP_SECONDS))},
            {"times_detours_time", mean(ours) / mean(theirs)}};
}

Json bench_crawl_hour() {
    constexpr int kStepsInMinute = 3600;
    const Scene scene = yard_scene(100);
    Simulation simulation(scene, {OOZE_BACKEND_CPU, 1});
    Json result;
    for (int step = 1; step <= 60 * kStepsInMinute; ++step) {
        aim_crawlers(simulation, step);
        simulation.step();
        if (step % (10 * kStepsInMinute) != 0) continue;
        Json row = {{"km_crawled", metres_crawled(simulation) / 1000},
                    {"crawl_bytes", simulation.stats().crawl_memory}};
#if __GLIBC_MINOR__ >= 33
        row["heap_bytes"] = mallinfo2().uordblks + mallinfo2().hblkhd;
#endif
        result[fmt::format("minute_{}", step / kStepsInMinute)] = row;
    }
    return result;
}

Json bench_crawl_drawing() {
    constexpr int kStepsToLayTrails = 720;
    const VulkanHandle vulkan = open_vulkan(false);
    const OozeGpuRunner& runner = *ooze_vulkan_runner(vulkan.get());
    const bool is_hardware = has_hardware_gpu();
    const Size size = is_hardware ? Size{2560, 1440} : Size{640, 360};
    Scene scene = yard_scene(kCrowd);
    scene.camera.position = {0, 52, 58};
    scene.camera.target = {0, 0, 4};
    scene.render = {.samples = 1, .taa = true};
    TimedRenderer renderer(scene, runner, size);
    RigidMeshes rigid(renderer.simulation(), runner, size);
    std::vector<double> rigid_ms;
    int step = 0;
    for (; step < kStepsToLayTrails; ++step) {
        aim_crawlers(renderer.simulation(), step);
        renderer.simulation().step();
    }
    for (int frame = is_hardware ? -60 : -1; frame < (is_hardware ? 60 : 3); ++frame) {
        aim_crawlers(renderer.simulation(), step++);
        renderer.render_frame(frame >= 0);
        if (const double ms = rigid.draw(renderer.camera()); frame >= 0) rigid_ms.push_back(ms);
    }
    const double bodies = renderer.ms("deform") + renderer.ms("mesh faces") + renderer.ms("mesh shade");
    return {{"device", vulkan_devices()[0].name},
            {"crawlers", kCrowd},
            {"triangles_each", rigid.triangles()},
            {"rigid_ms", median(rigid_ms)},
            {"ooze", renderer.describe()},
            {"bodies_times_rigid", bodies / median(rigid_ms)},
            {"with_shadows_and_trails_times_rigid", renderer.ms() / median(rigid_ms)},
            {"bodies_times_their_rasterizing", bodies / renderer.ms("mesh faces")}};
}

} // namespace bench
