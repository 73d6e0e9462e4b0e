#include "bench/meshes.h"

#include "core/profile.h"
#include "stage/goo_mesh.h"
#include "stage/scene/samples.h"

namespace bench {
namespace {

Json time_mesh(const std::string& text, const stage::BackendOptions& backend_options, OozeMeshDetail detail,
               int frames) {
    stage::SceneFiles files(stage::samples_folder());
    const stage::Scene scene = stage::parse_scene(text, "benchmark", files);
    const stage::Simulation simulation(scene, {backend_options.backend, 1, backend_options.gpu});
    OozeWorld* world = simulation.world();
    const stage::vec3 velocity(-0.8f, 0, 0);
    stage::check(ooze_goo_move(world, simulation.goo_id(0), &velocity.x));
    stage::GooMesh mesh;
    std::array<std::vector<double>, 2> mesh_ms;
    std::vector<double> step_ms;
    for (int half = 0; half < 8 * frames; ++half) {
        ooze::Stopwatch stopwatch;
        stage::check(ooze_world_step(world, OOZE_STEP_SECONDS / 2));
        if (const double ms = stopwatch.lap(); half % 2 == 0) step_ms.push_back(ms);
        mesh.read(world, simulation.goo_id(0), detail);
        mesh_ms[half % 2].push_back(stopwatch.lap());
    }
    return {{"ms", median(mesh_ms[0])},
            {"slowest_ms", *std::max_element(mesh_ms[0].begin() + 1, mesh_ms[0].end())},
            {"between_steps_ms", median(mesh_ms[1])},
            {"times_step", median(mesh_ms[0]) / median(step_ms)},
            {"triangles", mesh.info.triangle_count}};
}

} // namespace

Json bench_mesh(const stage::BackendOptions& backend_options, int frames) {
    const std::string slime = "[[goo]]\nname = 'a'\nposition = [1.2, 0.19, 0]\n";
    const auto time = [&](const std::string& text, OozeMeshDetail detail = OOZE_DETAIL_MEDIUM) {
        return time_mesh(text, backend_options, detail, frames);
    };
    return {{"floor", time(slime)},
            {"floor_low", time(slime, OOZE_DETAIL_LOW)},
            {"floor_high", time(slime, OOZE_DETAIL_HIGH)},
            {"stairs", time(slime + "[[collider]]\nmesh = 'stairs.obj'")},
            {"ten_times_the_particles", time(slime + "cell_size = 0.01357")},
            {"splash", time(slime + "material = 'water'\nvelocity = [0, -4, 0]")}};
}

} // namespace bench
