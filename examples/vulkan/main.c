/* Ooze inside a Vulkan engine: on its device, over its images, and in its command buffers.
 * Usage: vulkan_host PICTURE.ppm [--validate] */
#include <ooze/vulkan.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine.h"

enum { FRAMES = 6 };

static const float sky[3] = {0.45f, 0.55f, 0.8f};
static const OozeLight sun = {.kind = OOZE_LIGHT_SUN, .direction = {0.7f, -1, 0.3f}, .intensity = {3, 3, 3}};

static void check(OozeResult result) {
    if (result == OOZE_OK) return;
    fprintf(stderr, "%s\n", ooze_last_error());
    exit(1);
}

static OozeVulkan* create_runner(const Engine* engine) {
    OozeVulkanDef def;
    ooze_vulkan_def_init(&def, sizeof def);
    def.get_instance_proc_addr = (void (*)(void))vkGetInstanceProcAddr;
    def.instance = engine->instance;
    def.physical_device = engine->physical_device;
    def.device = engine->device;
    def.queue = engine->queue;
    def.queue_family = engine->queue_family;
    OozeVulkan* vulkan;
    check(ooze_vulkan_create(&def, &vulkan));
    return vulkan;
}

static OozeWorld* create_world(OozeVulkan* vulkan) {
    OozeWorldDef world_def;
    ooze_world_def_init(&world_def, sizeof world_def);
    world_def.gpu = ooze_vulkan_runner(vulkan);
    world_def.backend = OOZE_BACKEND_GPU;
    OozeWorld* world;
    check(ooze_world_create(&world_def, &world));

    OozeGooDef goo_def;
    ooze_goo_def_init(&goo_def, sizeof goo_def);
    goo_def.position[1] = 0.19;
    goo_def.cell_size = 0.05f; /* coarse, and so quick without a GPU */
    goo_def.eyes = 1;
    OozeGooId goo;
    check(ooze_goo_create(world, &goo_def, &goo));
    return world;
}

static OozeGpuId import_image(OozeVulkan* vulkan, const Image* image) {
    OozeVulkanImageDef def;
    ooze_vulkan_image_def_init(&def, sizeof def);
    def.image = (uint64_t)image->handle;
    def.format = image->format;
    def.usage = image->usage;
    def.width = WIDTH;
    def.height = HEIGHT;
    def.layout = image->layout;
    OozeGpuId id;
    check(ooze_vulkan_import_image(vulkan, &def, &id));
    return id;
}

/* The camera looks along -Z and a little down, with no far plane. */
static Camera make_camera(void) {
    const float zoom = 3.2f, near = 0.1f, sine = 0.28f, cosine = 0.96f;
    Camera camera = {.eye = {0.05f, 0.5f, 1.2f}};
    float* const matrix = camera.clip_from_eye;
    matrix[0] = zoom * HEIGHT / WIDTH;
    matrix[5] = -zoom * cosine;
    matrix[9] = zoom * sine;
    matrix[14] = near;
    matrix[7] = -sine;
    matrix[11] = -cosine;
    return camera;
}

static OozeViewDef make_view(OozeVulkan* vulkan, const Engine* engine, const Camera* camera) {
    OozeViewDef view;
    ooze_view_def_init(&view, sizeof view);
    memcpy(view.clip_from_eye, camera->clip_from_eye, sizeof view.clip_from_eye);
    view.reversed_depth = 1;
    view.width = WIDTH;
    view.height = HEIGHT;
    for (int i = 0; i < 3; ++i) {
        view.eye[i] = camera->eye[i];
        view.sky[0][i] = 3.545f * sky[i]; /* an even sky's one harmonic is 2 sqrt(pi) times its radiance */
    }
    view.lights = &sun;
    view.light_count = 1;
    view.color = import_image(vulkan, &engine->color);
    view.depth = import_image(vulkan, &engine->depth);
    view.out_color = import_image(vulkan, &engine->final_color);
    view.out_depth = import_image(vulkan, &engine->final_depth);
    return view;
}

static bool write_ppm(const char* path, const unsigned char* pixels) {
    FILE* file = fopen(path, "wb");
    if (file == NULL) return false;
    fprintf(file, "P6\n%d %d\n255\n", WIDTH, HEIGHT);
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; ++i) fwrite(pixels + 4 * i, 1, 3, file);
    const bool is_whole = !ferror(file);
    return fclose(file) == 0 && is_whole;
}

/* Counts teal pixels in the top half of the picture. The slime's shadow is teal too, but lies lower. */
static int count_slime(const unsigned char* pixels) {
    int count = 0;
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT / 2; ++i) count += pixels[4 * i + 1] > pixels[4 * i] + 40;
    return count;
}

int main(int argc, char** argv) {
    if (argc != 2 && !(argc == 3 && strcmp(argv[2], "--validate") == 0)) {
        fputs("Usage: vulkan_host PICTURE.ppm [--validate]\n", stderr);
        return 2;
    }
    Engine engine;
    engine_start(&engine, argc == 3);
    OozeVulkan* vulkan = create_runner(&engine);
    OozeWorld* world = create_world(vulkan);
    const Camera camera = make_camera();
    const OozeViewDef view = make_view(vulkan, &engine, &camera);

    for (int frame = 0; frame < FRAMES; ++frame) {
        check(ooze_world_step(world, 1.0 / 60));

        VkCommandBuffer commands = engine_begin_frame(&engine);
        engine_draw_floor(&engine, commands, &camera, sky);
        check(ooze_vulkan_begin(vulkan, commands));
        check(ooze_world_draw_shadows(world, &view, 0, view.color)); /* the sun is all of the floor's light */
        check(ooze_world_draw(world, &view));
        check(ooze_vulkan_end(vulkan));
        engine_submit_frame(&engine);
        check(ooze_vulkan_submitted(vulkan));
    }

    const unsigned char* pixels = engine_take_picture(&engine);
    const int slime = count_slime(pixels);
    const bool is_written = write_ppm(argv[1], pixels);
    ooze_world_destroy(world);
    ooze_vulkan_destroy(vulkan);
    engine_stop(&engine);

    if (!is_written) fprintf(stderr, "Could not write %s\n", argv[1]);
    printf("%d pixels of slime\n", slime);
    return is_written && slime > 500 ? 0 : 1;
}
