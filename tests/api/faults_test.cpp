// A GPU that is lost, or has no more memory, at any moment.
#include <gmock/gmock.h>

#include "support/play.h"

namespace {

using namespace test;

/// Does nothing until its last good call, and fails ever after.
struct FailingRunner {
    OozeResult answer() { return calls_left-- > 0 ? OOZE_OK : failure; }

    int calls_left;
    OozeResult failure;
    OozeGpuId last_id = 0;
    OozeGpuRunner handle = {
        .version = OOZE_GPU_VERSION,
        .user = this,
        .new_id = [](void* user) { return ++static_cast<FailingRunner*>(user)->last_id; },
        .submit = [](void* user, const OozeGpuCommand*, size_t) { return static_cast<FailingRunner*>(user)->answer(); },
        .read =
            [](void* user, OozeGpuId, void* data, size_t size) {
                std::fill_n(static_cast<char*>(data), size, 0);
                return static_cast<FailingRunner*>(user)->answer();
            },
        .error = [](void*) { return "the card fell out"; }};
};

TEST(Faults, of_the_gpu_reach_the_caller_with_their_cause_and_the_world_can_still_be_destroyed) {
    for (int good_calls = 0; good_calls < 24; ++good_calls) {
        SCOPED_TRACE(good_calls);
        FailingRunner runner = {good_calls, good_calls % 2 == 0 ? OOZE_GPU_ERROR : OOZE_OUT_OF_MEMORY};
        OozeWorldDef def;
        ooze_world_def_init(&def, sizeof def);
        def.gpu = &runner.handle;
        def.backend = OOZE_BACKEND_GPU;
        def.cell_size = 0.1f;
        OozeGooDef goo;
        ooze_goo_def_init(&goo, sizeof goo);
        OozeWorld* world = nullptr;
        OozeGooId id{};
        OozeResult result = ooze_world_create(&def, &world);
        if (result == OOZE_OK) result = ooze_goo_create(world, &goo, &id);
        for (int step = 0; step < 30 && result == OOZE_OK; ++step) result = ooze_world_step(world, OOZE_STEP_SECONDS);
        EXPECT_EQ(result, runner.failure);
        EXPECT_THAT(ooze_last_error(), testing::HasSubstr("the card fell out"));
        // A game goes on calling for a while before it notices.
        for (int step = 0; step < 4 && id.generation != 0; ++step)
            EXPECT_NE(ooze_world_step(world, OOZE_STEP_SECONDS), OOZE_OK);
        OozeSurface surface;
        EXPECT_NE(ooze_goo_read_surface(world, id, &surface, sizeof surface), OOZE_OK);
        ooze_world_destroy(world);
    }
}

} // namespace
