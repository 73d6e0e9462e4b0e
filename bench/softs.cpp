#include "bench/softs.h"

#include "bench/soft_layout.h"
#include "stage/errors.h"

namespace bench {

Json bench_softs() {
    constexpr int kFrames = 120;
    Json result;
    for (const auto& [name, shape, is_heaped] : {std::tuple{"cubes_apart", OOZE_SOFT_BOX, false},
                                                 {"spheres_apart", OOZE_SOFT_SPHERE, false},
                                                 {"cubes_heaped", OOZE_SOFT_BOX, true}}) {
        for (const int count : {100, 1000, 10'000}) {
            std::vector<OozeSoftId> bodies;
            const stage::WorldHandle world = SoftLayout(shape, count, is_heaped).make_world(bodies);
            OozeWorldStats stats{};
            double ms = 0, bytes = 0;
            for (int frame = 0; frame < kFrames; ++frame) {
                stage::check(ooze_world_step(world.get(), OOZE_STEP_SECONDS));
                stage::check(ooze_world_get_stats(world.get(), &stats, sizeof stats));
                ms += stats.soft_ms / kFrames;
                bytes = std::max(bytes, double(stats.soft_memory));
            }
            result[name][std::to_string(count)] = {{"microseconds_each", 1000 * ms / count},
                                                   {"most_bytes_each", bytes / count}};
        }
    }
    return result;
}

} // namespace bench
