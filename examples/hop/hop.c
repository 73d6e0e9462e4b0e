/* A slime walks and hops, on the CPU. The program prints the slime's position twice a second. */
#include <ooze/ooze.h>
#include <stdio.h>
#include <stdlib.h>

static void check(OozeResult result) {
    if (result == OOZE_OK) return;
    fprintf(stderr, "%s\n", ooze_last_error());
    exit(1);
}

int main(void) {
    OozeWorldDef world_def;
    ooze_world_def_init(&world_def, sizeof world_def);
    OozeWorld* world;
    check(ooze_world_create(&world_def, &world));

    OozeGooDef goo_def;
    ooze_goo_def_init(&goo_def, sizeof goo_def);
    goo_def.position[1] = 0.2;
    goo_def.cell_size = 0.06f; /* coarse, and so quick */
    OozeGooId goo;
    check(ooze_goo_create(world, &goo_def, &goo));

    const float walk[3] = {1, 0, 0};
    check(ooze_goo_move(world, goo, walk));
    for (int frame = 1; frame <= 120; ++frame) {
        if (frame == 45) check(ooze_goo_jump(world, goo, 3));
        check(ooze_world_step(world, 1.0 / 60));

        OozeGooState state;
        check(ooze_goo_get_state(world, goo, &state, sizeof state));
        if (frame % 30 == 0) printf("x = %.1f m, %s\n", state.center[0], state.grounded ? "grounded" : "in the air");
    }
    ooze_world_destroy(world);
    return 0;
}
