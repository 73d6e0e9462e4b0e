/* Uses a packaged library through the C API alone, and fails if a result is wrong. See scripts/check-platforms.
 *   cpu, gpu     The default slime walks for two seconds. Prints the median step's milliseconds.
 *   save FILE    Saves the slime after one second of that walk.
 *   load FILE    Walks the other second.
 *   kernels      Compiles every kernel. */
#include <math.h>
#include <ooze/vulkan.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kStepsPerSecond = 60, kMaxSnapshotBytes = 1 << 24 };

static void require(int is_true, const char* complaint) {
    if (is_true) return;
    fprintf(stderr, "%s\n", complaint);
    exit(1);
}

static void check(OozeResult result) { require(result == OOZE_OK, result == OOZE_OK ? "" : ooze_last_error()); }

static OozeVulkan* open_vulkan(int is_lazy) {
    OozeVulkanDef def;
    ooze_vulkan_def_init(&def, sizeof def);
    def.lazy = is_lazy;
    OozeVulkan* vulkan;
    check(ooze_vulkan_create(&def, &vulkan));
    return vulkan;
}

static int compare_times(const void* a, const void* b) { return (*(const double*)a > *(const double*)b) * 2 - 1; }

/* Returns the median step's milliseconds. */
static double step_for_a_second(OozeWorld* world) {
    double times[kStepsPerSecond];
    for (int step = 0; step < kStepsPerSecond; ++step) {
        OozeWorldStats stats;
        check(ooze_world_step(world, 1.0 / kStepsPerSecond));
        check(ooze_world_sync(world));
        check(ooze_world_get_stats(world, &stats, sizeof stats));
        times[step] = stats.step_ms;
    }
    qsort(times, kStepsPerSecond, sizeof times[0], compare_times);
    return times[kStepsPerSecond / 2];
}

static void save(OozeWorld* world, const char* path) {
    OozeBytes snapshot;
    check(ooze_world_save(world, NULL, &snapshot));
    FILE* file = fopen(path, "wb");
    require(file != NULL && fwrite(snapshot.data, 1, snapshot.size, file) == snapshot.size && fclose(file) == 0,
            "cannot write the snapshot");
}

static void load(OozeWorld* world, const char* path) {
    static char bytes[kMaxSnapshotBytes];
    FILE* file = fopen(path, "rb");
    require(file != NULL, "cannot read the snapshot");
    const OozeBytes snapshot = {bytes, fread(bytes, 1, sizeof bytes, file)};
    fclose(file);
    check(ooze_world_load(world, &snapshot));
}

int main(int argc, char** argv) {
    require(argc > 1, "say cpu, gpu, save FILE, load FILE or kernels");
    if (strcmp(argv[1], "kernels") == 0) {
        open_vulkan(0); /* never destroyed, since a driver with no GPU crashes if it is waited for */
        return 0;
    }
    OozeVulkan* vulkan = strcmp(argv[1], "gpu") == 0 ? open_vulkan(1) : NULL;
    OozeWorldDef world_def;
    ooze_world_def_init(&world_def, sizeof world_def);
    world_def.threads = argc > 2 ? 0 : 1;
    if (vulkan != NULL) {
        world_def.backend = OOZE_BACKEND_GPU;
        world_def.gpu = ooze_vulkan_runner(vulkan);
        world_def.cell_size = 0.06f; /* coarse, for a software driver */
    }
    OozeWorld* world;
    check(ooze_world_create(&world_def, &world));

    OozeGooDef goo_def;
    ooze_goo_def_init(&goo_def, sizeof goo_def);
    goo_def.position[1] = 0.2;
    goo_def.gait = OOZE_GAIT_GLIDE; /* whose distance and height do not depend on the phase of a stride */
    OozeGooId goo;
    check(ooze_goo_create(world, &goo_def, &goo));
    if (strcmp(argv[1], "load") == 0) {
        load(world, argv[2]);
    } else {
        const float walk[3] = {1, 0, 0};
        check(ooze_goo_move(world, goo, walk));
        step_for_a_second(world);
    }
    if (strcmp(argv[1], "save") == 0) save(world, argv[2]);
    const double ms = step_for_a_second(world);

    OozeGooState state;
    check(ooze_goo_get_state(world, goo, &state, sizeof state));
    const double height = vulkan != NULL ? 0.133 : 0.154; /* m; coarse goo sits lower */
    require(state.grounded && fabs(state.center[0] - 1.95) < 0.02 && fabs(state.center[1] - height) < 0.005,
            "the slime has not walked upright for 1.95 m");
    printf("%.3f", ms);
    ooze_world_destroy(world);
    if (vulkan != NULL) ooze_vulkan_destroy(vulkan);
    return 0;
}
