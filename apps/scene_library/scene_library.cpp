#include <fmt/format.h>
#include <ooze/scene.h>

#include <cstring>

#include "stage/render/scene_renderer.h"

struct OozeScene {
    explicit OozeScene(const OozeSceneDef& def)
        : scene(stage::read_scene(std::u8string(def.path, def.path + std::strlen(def.path)))),
          vulkan(def.backend == OOZE_BACKEND_GPU || !stage::vulkan_devices().empty() ? stage::open_vulkan(false)
                                                                                     : nullptr),
          simulation(scene, {OozeBackend(def.backend), def.threads, ooze_vulkan_runner(vulkan.get())}),
          camera(simulation, 16.0 / 9) {}

    stage::Scene scene;
    stage::VulkanHandle vulkan;
    stage::Simulation simulation;
    stage::Camera camera;
    stage::Size size{};
    std::unique_ptr<stage::SceneRenderer> renderer; ///< for pictures of `size`
    std::vector<OozeSceneBody> bodies;
};

namespace {

thread_local std::string last_error;

OozeResult failure(OozeResult result, const char* message) {
    last_error = message;
    return result;
}

/// `result` is that of any failure that is not the input's fault.
OozeResult guarded(OozeResult result, const auto& work) try {
    work();
    return OOZE_OK;
} catch (const stage::BadInput& error) {
    return failure(OOZE_BAD_ARGUMENT, error.what());
} catch (const std::bad_alloc&) {
    return failure(OOZE_OUT_OF_MEMORY, "out of memory");
} catch (const std::exception& error) {
    return failure(result, error.what());
}

template <class T>
T& required(T* pointer, const char* name) {
    if (pointer == nullptr) throw stage::BadInput(fmt::format("{} is null", name));
    return *pointer;
}

void check_within(const char* name, int64_t value, int64_t min, int64_t max) {
    if (value < min || value > max)
        throw stage::BadInput(fmt::format("{} is {} but must be from {} to {}", name, value, min, max));
}

} // namespace

const char* ooze_scene_last_error() { return last_error.c_str(); }

OozeResult ooze_scene_open(const OozeSceneDef* def, OozeScene** scene) {
    return guarded(OOZE_GPU_ERROR, [&] {
        required(scene, "scene") = nullptr;
        check_within("size", int64_t(required(def, "def").size), sizeof *def, UINT16_MAX);
        required(def->path, "path");
        check_within("backend", def->backend, OOZE_BACKEND_CPU, OOZE_BACKEND_GPU);
        check_within("threads", def->threads, 0, 1024);
        *scene = new OozeScene(*def);
    });
}

void ooze_scene_close(OozeScene* scene) { delete scene; }

OozeWorld* ooze_scene_world(OozeScene* scene) { return scene != nullptr ? scene->simulation.world() : nullptr; }

OozeResult ooze_scene_step(OozeScene* scene) {
    return guarded(OOZE_INTERNAL_ERROR, [&] {
        required(scene, "scene").simulation.step();
        scene->camera.update(scene->simulation);
    });
}

OozeResult ooze_scene_list_bodies(OozeScene* scene, const OozeSceneBody** bodies, size_t* count) {
    return guarded(OOZE_INTERNAL_ERROR, [&] {
        std::vector<OozeSceneBody>& list = required(scene, "scene").bodies;
        list = scene->simulation.named_bodies();
        required(bodies, "bodies") = list.data();
        required(count, "count") = list.size();
    });
}

OozeResult ooze_scene_draw(OozeScene* scene, uint32_t width, uint32_t height, uint8_t* pixels) {
    return guarded(OOZE_GPU_ERROR, [&] {
        constexpr int kMaxSide = 8192;
        required(pixels, "pixels");
        check_within("width", width, 1, kMaxSide);
        check_within("height", height, 1, kMaxSide);
        if (!required(scene, "scene").vulkan) throw std::runtime_error("there is no Vulkan device to draw with");
        if (const stage::Size size = {width, height}; !scene->renderer || size != scene->size) {
            scene->renderer.reset();
            scene->size = size;
            scene->camera.set_aspect(double(width) / height);
            scene->renderer = std::make_unique<stage::SceneRenderer>(scene->simulation, scene->camera,
                                                                     *ooze_vulkan_runner(scene->vulkan.get()), size);
        }
        scene->renderer->render_picture();
        const std::vector<uint32_t> image = scene->renderer->read_image();
        std::memcpy(pixels, image.data(), image.size() * sizeof image[0]);
    });
}
