#include <gmock/gmock.h>

#include <numeric>

#include "core/error.h"
#include "gpu/queue.h"
#include "stage/handles.h"
#include "support/machine.h"

namespace {

using namespace ooze;

TEST(Runner, commands_take_effect_in_order) {
    gpu::Queue queue(test::runner());
    gpu::Buffer first(queue), second(queue);
    std::vector<int> numbers(64);
    std::iota(numbers.begin(), numbers.end(), 0);
    first.assign(numbers);
    second.resize(256);
    queue.clear(second.id(), 7);
    queue.copy({first.id(), second.id(), 40, 4, 8});
    const gpu::Id early = queue.read_back(second.id(), 0, 16);
    queue.submit();
    queue.clear(second.id(), 9);
    const gpu::Id late = queue.read_back(second.id(), 0, 16);
    std::vector<int> read(4);
    queue.read(late, std::span(read));
    EXPECT_THAT(read, testing::Each(9));
    queue.read(early, std::span(read));
    EXPECT_THAT(read, testing::ElementsAre(7, 10, 11, 7));
}

TEST(Runner, refuses_a_bad_command_and_goes_on) {
    gpu::Queue queue(test::runner());
    gpu::Buffer buffer(queue);
    buffer.resize(256);
    queue.submit();
    queue.read_back(buffer.id(), 250, 16);
    EXPECT_THAT([&] { queue.submit(); }, testing::ThrowsMessage<Error>(testing::HasSubstr("not within a buffer")));
    queue.clear(buffer.id() + 1000, 0);
    EXPECT_THAT([&] { queue.submit(); }, testing::ThrowsMessage<Error>(testing::HasSubstr("no buffer")));
    const gpu::Id start = queue.time();
    queue.clear(buffer.id(), 0);
    const uint64_t end = queue.read_time(queue.time());
    EXPECT_GE(end, queue.read_time(start));
}

TEST(Runner, takes_its_saved_pipelines_back_and_ignores_damaged_ones) {
    const auto saved_after = [](const std::string& given) {
        OozeVulkanDef def;
        ooze_vulkan_def_init(&def, sizeof def);
        def.lazy = 1;
        def.validate = int(test::validates());
        def.saved_pipelines = {given.data(), given.size()};
        OozeVulkan* vulkan = nullptr;
        stage::check(ooze_vulkan_create(&def, &vulkan));
        OozeBytes bytes;
        stage::check(ooze_vulkan_save_pipelines(vulkan, &bytes));
        std::string saved(static_cast<const char*>(bytes.data), bytes.size);
        ooze_vulkan_destroy(vulkan);
        return saved;
    };
    const std::string empty = saved_after("");
    EXPECT_GT(empty.size(), 32U);
    EXPECT_EQ(saved_after(empty), empty);
    for (const std::string& damaged : {empty.substr(0, 5), empty.substr(0, 30), empty + "more", std::string(999, 'x')})
        EXPECT_EQ(saved_after(damaged), empty);
}

TEST(Runner, a_message_from_the_validation_layer_fails_the_call) {
    if (!test::validates()) GTEST_SKIP() << "the validation layer is off";
    const stage::VulkanHandle vulkan = stage::open_vulkan(true);
    gpu::Queue queue(*ooze_vulkan_runner(vulkan.get()));
    gpu::Buffer buffer(queue);
    buffer.resize(256);
    queue.copy({buffer.id(), buffer.id(), 0, 0, 16}); // forbidden, but harmless when the driver carries it out
    EXPECT_THAT([&] { queue.submit(); }, testing::ThrowsMessage<Error>(testing::HasSubstr("Vulkan validation")));
}

} // namespace
