/* As C, this shows that all the headers are. */

/* A struct with padding at its end could not tell an old caller's size from a new one's. */
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"
#include <ooze/ooze.h>
#pragma GCC diagnostic ignored "-Wpadded" /* commands have a fixed size */
#include <ooze/gpu.h>
#pragma GCC diagnostic error "-Wpadded"
#include <ooze/vulkan.h>
#pragma GCC diagnostic pop

double drop_goo(int frames);

double drop_goo(int frames) {
    OozeWorldDef world_def;
    ooze_world_def_init(&world_def, sizeof world_def);
    OozeWorld* world;
    if (ooze_world_create(&world_def, &world) != OOZE_OK) return -1;

    OozeGooDef goo_def;
    ooze_goo_def_init(&goo_def, sizeof goo_def);
    goo_def.material = OOZE_MATERIAL_HONEY;
    goo_def.position[1] = 1.0;
    OozeGooId goo;
    OozeGooState state = {0};
    if (ooze_goo_create(world, &goo_def, &goo) == OOZE_OK) {
        for (int frame = 0; frame < frames; ++frame) ooze_world_step(world, 1.0 / 60);
        ooze_goo_get_state(world, goo, &state, sizeof state);
    }
    ooze_world_destroy(world);
    return state.center[1];
}
