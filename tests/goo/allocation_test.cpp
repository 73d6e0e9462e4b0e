#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <new>

#include "stage/import/rig.h"
#include "support/play.h"

// AddressSanitizer has its own operator new.
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define OOZE_SANITIZES_ADDRESSES
#endif
#endif
#ifndef OOZE_SANITIZES_ADDRESSES

namespace {

thread_local size_t allocations_made = 0;

void* counted_allocation(size_t size, size_t alignment) {
    ++allocations_made;
    alignment = std::max(alignment, alignof(std::max_align_t));
#ifdef _WIN32
    void* memory = _aligned_malloc(size, alignment);
#else
    void* memory = std::aligned_alloc(alignment, (size / alignment + 1) * alignment);
#endif
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}

void release(void* memory) {
#ifdef _WIN32
    _aligned_free(memory);
#else
    std::free(memory);
#endif
}

TEST(Gpu, a_steady_step_allocates_nothing) {
    const stage::VulkanHandle vulkan = stage::open_vulkan(false); // the validation layer allocates
    const size_t at_start = allocations_made;
    test::Play play(
        "world = {cell_size = 0.1, sleep = false}\n"
        "goo = [{name = 'goo', eyes = true, position = [0, 0.17, 0]}]",
        {OOZE_BACKEND_GPU, 1, ooze_vulkan_runner(vulkan.get())});
    play.step(30);
    const size_t warm = allocations_made;
    ASSERT_GT(warm, at_start);
    for (int step = 0; step < 70; ++step) {
        ASSERT_EQ(ooze_world_step(play.simulation.world(), OOZE_STEP_SECONDS), OOZE_OK);
        ASSERT_EQ(ooze_world_sync(play.simulation.world()), OOZE_OK);
    }
    EXPECT_EQ(allocations_made - warm, 0U);
}

TEST(Gpu, posing_allocates_nothing) {
    SKIP_IN_A_QUICK_RUN_IF(!test::has_hardware_gpu());
    const stage::VulkanHandle vulkan = stage::open_vulkan(false);
    test::Play play(
        fmt::format(
            "world = {{cell_size = 0.1, sleep = false}}\n"
            "goo = [{{name = 'man', shape = '{}', animation = 'idle', volume = 0.17, position = [0, 0.84, 0]}}]",
            (test::source_folder() / "scenes/art/man.glb").generic_string()),
        {OOZE_BACKEND_GPU, 1, ooze_vulkan_runner(vulkan.get())});
    std::vector<glm::mat4> pose(play.scene.goos[0].mesh.rig->nodes.size());
    size_t warm = 0;
    for (int step = 0; step < 50; ++step) {
        if (step == 35) warm = allocations_made;
        for (size_t bone = 0; bone < pose.size(); ++bone)
            pose[bone] =
                glm::mat4(1) + 0.01f * std::sin(float(step + bone)) * outerProduct(glm::vec4(1, 0, 0, 0), glm::vec4(1));
        ASSERT_EQ(ooze_goo_pose(play.simulation.world(), play.simulation.goo_id(0), &pose[0][0].x, pose.size()),
                  OOZE_OK);
        ASSERT_EQ(ooze_world_step(play.simulation.world(), OOZE_STEP_SECONDS), OOZE_OK);
    }
    EXPECT_EQ(allocations_made - warm, 0U);
}

} // namespace

[[gnu::noinline]] void* operator new(size_t size) { return counted_allocation(size, 0); }
[[gnu::noinline]] void* operator new(size_t size, std::align_val_t alignment) {
    return counted_allocation(size, size_t(alignment));
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { release(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t /*size*/) noexcept { release(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { release(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
    release(memory);
}

#endif
