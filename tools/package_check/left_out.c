/* Uses a library that was built without Vulkan, navigation and drawing, and fails unless those are refused by name. */
#include <ooze/gpu.h>
#include <stdio.h>
#include <string.h>

static int is_refused(OozeResult result, const char* option) {
    if (result == OOZE_BAD_ARGUMENT && strstr(ooze_last_error(), option) != NULL) return 1;
    fprintf(stderr, "no error named %s\n", option);
    return 0;
}

int main(void) {
    OozeWorldDef world_def;
    ooze_world_def_init(&world_def, sizeof world_def);
    OozeWorld* world;
    if (ooze_world_create(&world_def, &world) != OOZE_OK) return 1;

    OozeViewDef view;
    ooze_view_def_init(&view, sizeof view);
    OozeCrawlerDef def;
    ooze_crawler_def_init(&def, sizeof def);
    OozeCrawlerId crawler;
    if (!is_refused(ooze_world_draw(world, &view), "OOZE_WITH_DRAWING") ||
        !is_refused(ooze_crawler_create(world, &def, &crawler), "OOZE_WITH_NAVIGATION"))
        return 1;

    def.navigates = 0;
    OozeBytes snapshot;
    const int works =
        ooze_crawler_create(world, &def, &crawler) == OOZE_OK && ooze_world_step(world, OOZE_STEP_SECONDS) == OOZE_OK &&
        ooze_world_save(world, NULL, &snapshot) == OOZE_OK && ooze_world_load(world, &snapshot) == OOZE_OK;
    if (!works) fprintf(stderr, "%s\n", ooze_last_error());
    ooze_world_destroy(world);
    return !works;
}
