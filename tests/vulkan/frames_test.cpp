// Recording in a host's command buffers.
#include <gmock/gmock.h>

#include <cstring>
#include <deque>

#include "vulkan/screen.h"

namespace {

using namespace test;
using testing::HasSubstr;

const std::string kFallingGoo =
    "[[goo]]\nname = 'goo'\ncell_size = 0.08\nposition = [0, 0.6, 0]\nvelocity = [0, -3, 0]\n";
constexpr dvec3 kEye(0, 1, 1.5);
constexpr stage::Size kSize = {40, 40};

/// The message of a call that was refused.
std::string refusal(OozeResult result) { return result == OOZE_BAD_ARGUMENT ? ooze_last_error() : "not refused"; }

class Frames : public OnEngine {
protected:
    OozeResult begin() { return ooze_vulkan_begin(engine.vulkan(), engine.commands()); }
    OozeResult end() { return ooze_vulkan_end(engine.vulkan()); }
    OozeResult submitted() { return ooze_vulkan_submitted(engine.vulkan()); }
    Play play_on(OozeBackend backend) { return {kFallingGoo, {backend, 1, &engine.runner()}}; }
    static void step(const Play& play) { stage::check(ooze_world_step(play.simulation.world(), OOZE_STEP_SECONDS)); }

    /// Of the goo after each of its first steps, with a wait for every one.
    std::vector<std::vector<glm::vec4>> patient_pictures(OozeBackend backend, int count) {
        const Play play = play_on(backend);
        std::vector<std::vector<glm::vec4>> pictures;
        for (int frame = 0; frame < count; ++frame) {
            const Screen screen(engine, kEye, kSize);
            Still still;
            step(play);
            engine.frame([&] {
                screen.draw(play.simulation.world());
                still = screen.take();
            });
            engine.wait();
            EXPECT_GT(screen.covered(still), 40);
            EXPECT_TRUE(frame == 0 || count_unlike(still.pixels(), pictures.back()) > 20) << "the goo should move";
            pictures.push_back(still.pixels());
        }
        return pictures;
    }
};

TEST_F(Frames, in_flight_keep_what_they_use_with_no_wait_though_their_world_and_images_are_given_up) {
    constexpr int kFrames = 4;
    const auto expected = patient_pictures(OOZE_BACKEND_CPU, kFrames);
    engine.wait();
    engine.frame([] {}); // which frees what that world left
    spy.waits = spy.freed = 0;
    spy.fall_behind();
    std::array<Still, kFrames> stills;
    {
        const Play play = play_on(OOZE_BACKEND_CPU);
        for (Still& still : stills) {
            const Screen screen(engine, kEye, kSize);
            step(play);
            engine.frame([&] {
                screen.draw(play.simulation.world());
                still = screen.take();
            });
        }
    }
    EXPECT_EQ(spy.waits, 0);
    engine.wait();
    for (int frame = 0; frame < kFrames; ++frame) EXPECT_TRUE(stills[frame].pixels() == expected[frame]) << frame;
    const int freed_in_flight = spy.freed;
    engine.frame([] {});
    EXPECT_GT(spy.freed, freed_in_flight + 10) << "the world's buffers go once the frames are done";
}

TEST_F(Frames, keep_the_order_of_the_calls_wherever_gpu_goo_is_stepped) {
    const auto expected = patient_pictures(OOZE_BACKEND_GPU, 3);
    const Play play = play_on(OOZE_BACKEND_GPU);
    std::deque<Screen> screens;
    std::vector<Still> stills;
    for (int i = 0; i < 3; ++i) screens.emplace_back(engine, kEye, kSize);
    const auto draw = [&] {
        screens[stills.size()].draw(play.simulation.world());
        stills.push_back(screens[stills.size()].take());
    };
    step(play);
    ASSERT_EQ(begin(), OOZE_OK);
    draw();
    step(play); // in the command buffer
    ASSERT_EQ(end(), OOZE_OK);
    engine.submit();
    ASSERT_EQ(begin(), OOZE_OK);
    draw();
    ASSERT_EQ(end(), OOZE_OK);
    step(play); // held back
    EXPECT_THAT(refusal(begin()), HasSubstr("held back"));
    engine.submit();
    ASSERT_EQ(submitted(), OOZE_OK);
    engine.frame(draw);
    engine.wait();
    for (int frame = 0; frame < 3; ++frame)
        EXPECT_EQ(count_unlike(stills[frame].pixels(), expected[frame]), 0) << frame;
}

TEST_F(Frames, refuse_a_wait_that_could_not_end_and_go_on) {
    const Play play = play_on(OOZE_BACKEND_GPU);
    const double start = play.center().y;
    engine.frame([&] {
        step(play);
        EXPECT_THAT(refusal(ooze_world_sync(play.simulation.world())), HasSubstr("after ooze_vulkan_submitted"));
    });
    EXPECT_EQ(ooze_world_sync(play.simulation.world()), OOZE_OK);
    EXPECT_NEAR(play.center().y, start - 3 * OOZE_STEP_SECONDS, 0.01);
}

TEST_F(Frames, may_be_profiled_by_a_host_that_never_asks_for_the_times) {
    const Play play = play_on(OOZE_BACKEND_CPU);
    OozeWorld* const world = play.simulation.world();
    const Screen screen(engine, {0, 0.1, -0.05}, {8, 8}); // under the goo, so each draw is a copy between two times
    stage::check(ooze_world_set_profiling(world, 1));
    for (int frame = 0; frame < 70; ++frame) {
        engine.frame([&] {
            for (int view = 0; view < 30; ++view) stage::check(ooze_world_draw(world, &screen.view));
        });
        engine.wait();
    }
    const OozePassTime* passes = nullptr;
    size_t count = 0;
    ASSERT_EQ(ooze_world_get_draw_profile(world, &passes, &count), OOZE_OK);
    ASSERT_EQ(count, 1U);
    EXPECT_GT(passes[0].ms, 0);
}

TEST_F(Frames, deform_into_a_range_of_a_buffer_that_the_host_uses_with_no_barrier) {
    Play play("[[soft]]\nname = 'soft'\nposition = [1, 2, 3]", {OOZE_BACKEND_CPU, 1, &engine.runner()});
    const OozeSkin skin = play.simulation.soft_bodies().skin(0);
    const OozeSoftId soft = play.simulation.soft_bodies().id(0);
    constexpr size_t kOffset = 256, kVertexSize = 8 * sizeof(float);
    const ooze::vulkan::VulkanResource& buffer = engine.make_buffer(kOffset + skin.vertex_count * kVertexSize);
    const ooze::vulkan::VulkanResource& copy = engine.make_buffer(buffer.size);
    std::memset(buffer.mapped, 0, buffer.size);
    OozeVulkanBufferDef def;
    ooze_vulkan_buffer_def_init(&def, sizeof def);
    def.buffer = std::bit_cast<uint64_t>(buffer.buffer);
    def.usage = buffer.usage;
    def.offset = kOffset;
    def.range = buffer.size - kOffset;
    OozeGpuId id = 0;
    ASSERT_EQ(ooze_vulkan_import_buffer(engine.vulkan(), &def, &id), OOZE_OK);
    const std::array<double, 3> origin = {0, 0, 0};
    const std::array twice = {soft, soft};
    engine.frame([&] {
        OozeWorld* const world = play.simulation.world();
        EXPECT_THAT(refusal(ooze_world_deform_softs(world, twice.data(), 2, origin.data(), id, 2 * def.range)),
                    HasSubstr("buffer must hold"));
        EXPECT_EQ(ooze_world_deform_softs(world, &soft, 1, origin.data(), id, def.range), OOZE_OK);
        const VkBufferCopy all = {0, 0, buffer.size};
        engine.device.vk.vkCmdCopyBuffer(engine.commands(), buffer.buffer, copy.buffer, 1, &all);
    });
    EXPECT_EQ(ooze_vulkan_release(engine.vulkan(), id), OOZE_OK);
    engine.wait();
    EXPECT_THAT(std::vector(copy.mapped, copy.mapped + kOffset), testing::Each(std::byte(0)));
    for (size_t vertex = 0; vertex < skin.vertex_count; ++vertex) {
        glm::vec3 position;
        std::memcpy(&position, copy.mapped + kOffset + vertex * kVertexSize, sizeof position);
        EXPECT_LT(distance(dvec3(position), glm::make_vec3(skin.positions + 3 * vertex)), 1e-4);
    }
}

TEST_F(Frames, wait_only_for_a_queue_that_is_64_submissions_behind) {
    const OozeGpuRunner& gpu = engine.runner();
    engine.frame([] {});
    spy.fall_behind();
    for (int submission = 1; submission <= 65; ++submission) {
        ASSERT_EQ(gpu.submit(gpu.user, nullptr, 0), OOZE_OK);
        ASSERT_EQ(spy.waits, submission / 65) << submission;
    }
}

TEST_F(Frames, refuse_calls_out_of_order) {
    EXPECT_THAT(refusal(end()), HasSubstr("needs an ooze_vulkan_begin"));
    EXPECT_THAT(refusal(submitted()), HasSubstr("needs an ooze_vulkan_begin"));
    EXPECT_THAT(refusal(ooze_vulkan_begin(engine.vulkan(), nullptr)), HasSubstr("command buffer is null"));
    ASSERT_EQ(begin(), OOZE_OK);
    EXPECT_THAT(refusal(begin()), HasSubstr("twice"));
    EXPECT_THAT(refusal(submitted()), HasSubstr("its ooze_vulkan_end"));
    ASSERT_EQ(end(), OOZE_OK);
    for (int frame = 1; frame < 256; ++frame) ASSERT_TRUE(begin() == OOZE_OK && end() == OOZE_OK);
    EXPECT_THAT(refusal(begin()), HasSubstr("no ooze_vulkan_submitted"));
    EXPECT_EQ(submitted(), OOZE_OK);
}

TEST_F(Frames, notice_a_command_buffer_that_was_never_submitted) {
    const OozeGpuRunner& gpu = engine.runner();
    const OozeGpuCommand time = {OOZE_GPU_TIME, {.time = {gpu.new_id(gpu.user)}}};
    ASSERT_EQ(begin(), OOZE_OK);
    ASSERT_EQ(gpu.submit(gpu.user, &time, 1), OOZE_OK);
    ASSERT_EQ(end(), OOZE_OK);
    engine.drop();
    ASSERT_EQ(submitted(), OOZE_OK);
    uint64_t nanoseconds = 0;
    EXPECT_EQ(gpu.read(gpu.user, time.as.time.result, &nanoseconds, sizeof nanoseconds), OOZE_BAD_ARGUMENT);
    EXPECT_THAT(refusal(begin()), HasSubstr("was not submitted"));
    EXPECT_NO_THROW(engine.frame([] {}));
}

} // namespace
