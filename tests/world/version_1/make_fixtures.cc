// How the files beside this one were made. They must never be made again with a later library. With RELEASE as a built
// checkout of commit 8759d4b, and BACKEND as cpu and then gpu:
//   c++ -std=c++20 -I../.. -I$RELEASE/include make_fixtures.cc -L$RELEASE/build -looze -o make_fixtures
//   ./make_fixtures $BACKEND && gzip -9n $BACKEND.ooze $BACKEND.txt
// Each line of the text holds the steps since the save, a name, and the numbers that the release reported.
#include <ooze/vulkan.h>

#include <fstream>

#include "world/busy_world.h"

int main(int /*count*/, char** arguments) {
    using namespace test::busy_world;
    const std::string backend = arguments[1];
    OozeWorldDef def = world_def();
    OozeVulkan* vulkan = nullptr;
    if (backend == "gpu") {
        const OozeVulkanDef vulkan_def = defaults(ooze_vulkan_def_init);
        check(ooze_vulkan_create(&vulkan_def, &vulkan));
        def.gpu = ooze_vulkan_runner(vulkan);
        def.backend = OOZE_BACKEND_GPU;
    }
    OozeWorld* world = nullptr;
    check(ooze_world_create(&def, &world));
    const Ids ids = populate(world);
    const OozeBytes extra = {&ids, sizeof ids};
    OozeBytes snapshot;
    check(ooze_world_save(world, &extra, &snapshot));
    std::ofstream(backend + ".ooze", std::ios::binary).write(static_cast<const char*>(snapshot.data), snapshot.size);

    std::ofstream text(backend + ".txt");
    text.precision(17);
    int steps = 0;
    for (const int wanted : {0, 1, 2, 40}) {
        step(world, wanted - steps);
        steps = wanted;
        for (const auto& [name, values] : report(world, ids)) {
            text << steps << ' ' << name;
            for (const double value : values) text << ' ' << value;
            text << '\n';
        }
    }
    ooze_world_destroy(world);
    ooze_vulkan_destroy(vulkan);
}
