/* The program of docs/tutorial.md. A slime lands on a box, walks and jumps, on the CPU. A wrong result exits with 1. */
#include <math.h>
#include <ooze/ooze.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(OozeResult result) {
    if (result == OOZE_OK) return;
    fprintf(stderr, "%s\n", ooze_last_error());
    exit(1);
}

static void expect(int condition, const char* claim) {
    if (condition) return;
    fprintf(stderr, "Expected that %s.\n", claim);
    exit(1);
}

static OozeWorld* create_world(void) {
    OozeWorldDef def;
    ooze_world_def_init(&def, sizeof def);
    def.cell_size = 0.06f; /* m; coarse cells are quick to simulate */
    OozeWorld* world;
    check(ooze_world_create(&def, &world));
    return world;
}

static OozeColliderId create_box(OozeWorld* world) {
    OozeColliderDef def;
    ooze_collider_def_init(&def, sizeof def);
    def.shape = OOZE_COLLIDER_BOX;
    def.box[0] = 6.0f; /* m; the full size */
    def.box[1] = 0.5f;
    def.box[2] = 2.0f;
    def.position[1] = 0.25; /* m; the top is at y = 0.5 m */
    OozeColliderId box;
    check(ooze_collider_create(world, &def, &box));
    return box;
}

static OozeGooId create_goo(OozeWorld* world) {
    OozeGooDef def;
    ooze_goo_def_init(&def, sizeof def);
    def.position[1] = 1.0; /* m; the centre of mass */
    OozeGooId goo;
    check(ooze_goo_create(world, &def, &goo));
    return goo;
}

static void run_frames(OozeWorld* world, int count) {
    for (int frame = 0; frame < count; ++frame) check(ooze_world_step(world, 1.0 / 60));
}

static OozeGooState get_state(OozeWorld* world, OozeGooId goo) {
    OozeGooState state;
    check(ooze_goo_get_state(world, goo, &state, sizeof state));
    return state;
}

static void fall(OozeWorld* world, OozeGooId goo) {
    run_frames(world, 60);
    const OozeGooState state = get_state(world, goo);
    printf("The goo has %u particles and a mass of %.0f kg.\n", (unsigned)state.particle_count, state.mass);
    expect(state.grounded && fabs(state.min[1] - 0.5) < 0.06, "the goo rests on the box");
}

static void walk(OozeWorld* world, OozeGooId goo) {
    const float forward[3] = {1, 0, 0}; /* m/s */
    check(ooze_goo_move(world, goo, forward));
    run_frames(world, 60);
    const double x = get_state(world, goo).center[0];
    printf("The goo walked %.1f m in 1 s.\n", x);
    expect(x > 0.8 && x < 1.1, "the goo walks about 1 m");

    const float stop[3] = {0, 0, 0};
    check(ooze_goo_move(world, goo, stop));
    run_frames(world, 30);
}

static OozeEvent run_until_landing(OozeWorld* world) {
    for (int frame = 0; frame < 120; ++frame) {
        run_frames(world, 1);
        const OozeEvent* events;
        size_t count;
        check(ooze_world_get_events(world, &events, &count));
        for (size_t i = 0; i < count; ++i) {
            if (events[i].kind == OOZE_EVENT_LANDED) return events[i];
        }
    }
    fprintf(stderr, "Expected a landing within 2 s.\n");
    exit(1);
}

static void jump(OozeWorld* world, OozeGooId goo, OozeColliderId box) {
    check(ooze_goo_jump(world, goo, 3.0f)); /* m/s upward */
    const OozeEvent landing = run_until_landing(world);
    printf("The goo landed at %.1f m/s.\n", landing.speed);
    expect(landing.other.kind == OOZE_BODY_COLLIDER, "the goo lands on a collider");
    expect(landing.other.as.collider.index == box.index, "the collider is the box");
    expect(landing.speed > 2.0f && landing.speed < 3.2f, "the goo lands at 2 to 3.2 m/s");
    run_frames(world, 30);
}

static void cast_ray(OozeWorld* world, OozeGooId goo) {
    const OozeGooState state = get_state(world, goo);
    const double origin[3] = {state.center[0], 3.0, state.center[2]};
    const float down[3] = {0, -1, 0};
    OozeHit hit;
    check(ooze_world_cast_ray(world, origin, down, 10.0 /* m */, NULL, &hit, sizeof hit));
    expect(hit.body.kind == OOZE_BODY_GOO, "the ray hits the goo");
    expect(fabs(hit.point[1] - state.max[1]) < 0.06, "the hit is at the top of the goo");
    printf("The ray hit the goo at y = %.1f m.\n", hit.point[1]);
}

static OozeGooState jump_for_half_a_second(OozeWorld* world, OozeGooId goo) {
    check(ooze_goo_jump(world, goo, 4.0f));
    run_frames(world, 30);
    return get_state(world, goo);
}

static void save_and_load(OozeWorld* world, OozeGooId goo) {
    OozeBytes snapshot;
    check(ooze_world_save(world, NULL, &snapshot));
    void* copy = malloc(snapshot.size);
    expect(copy != NULL, "the snapshot fits in memory");
    memcpy(copy, snapshot.data, snapshot.size);
    const OozeBytes saved = {copy, snapshot.size};

    const OozeGooState first = jump_for_half_a_second(world, goo);
    check(ooze_world_load(world, &saved));
    free(copy);
    const OozeGooState second = jump_for_half_a_second(world, goo);
    expect(!first.grounded, "the goo is in the air");
    expect(memcmp(first.center, second.center, sizeof first.center) == 0, "both jumps end at the same point");
    printf("The loaded world repeated the jump exactly.\n");
}

int main(void) {
    OozeWorld* world = create_world();
    const OozeColliderId box = create_box(world);
    const OozeGooId goo = create_goo(world);
    fall(world, goo);
    walk(world, goo);
    jump(world, goo, box);
    cast_ray(world, goo);
    save_and_load(world, goo);
    ooze_world_destroy(world);
    return 0;
}
