// What a host lends to a runner: its device, images and buffers.
#include <gmock/gmock.h>

#include "stage/render/host_command_list.h"
#include "vulkan/screen.h"

namespace {

using namespace test;

/// That a call failed so, with these words in its message.
testing::AssertionResult fails(OozeResult result, const std::string& words, OozeResult expected = OOZE_BAD_ARGUMENT) {
    const std::string message = result == OOZE_OK ? "it worked" : ooze_last_error();
    return testing::AssertionResult(result == expected && message.find(words) != std::string::npos) << message;
}

template <class Def, class Change>
Def changed(Def def, const Change& change) {
    change(def);
    return def;
}

class HostResources : public OnEngine {
protected:
    template <class Change>
    OozeResult create(const Change& change) {
        OozeVulkanDef def = changed(engine.def(), change);
        def.lazy = 1;
        OozeVulkan* vulkan = nullptr;
        const OozeResult result = ooze_vulkan_create(&def, &vulkan);
        ooze_vulkan_destroy(vulkan);
        return result;
    }

    OozeVulkanImageDef make_image(VkFormat format = VK_FORMAT_R16G16B16A16_SFLOAT, VkImageUsageFlags usage = 0) {
        return engine.make_image({24, 24}, format, usage, VK_IMAGE_LAYOUT_GENERAL);
    }

    OozeVulkanBufferDef make_buffer() {
        return {.size = sizeof(OozeVulkanBufferDef),
                .buffer = std::bit_cast<uint64_t>(engine.make_buffer(1024).buffer),
                .range = 256,
                .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    }
};

TEST_F(HostResources, of_a_device_names_what_is_missing) {
    EXPECT_TRUE(
        fails(create([](auto& def) { def.get_instance_proc_addr = nullptr; }), "get_instance_proc_addr is null"));
    EXPECT_TRUE(fails(create([](auto& def) { def.instance = nullptr; }), "instance is null"));
    EXPECT_TRUE(fails(create([](auto& def) { def.physical_device = nullptr; }), "physical_device is null"));
    EXPECT_TRUE(fails(create([](auto& def) { def.device = nullptr; }), "device is null"));
    EXPECT_TRUE(fails(create([](auto& def) { def.queue = nullptr; }), "queue is null"));
    EXPECT_TRUE(fails(create([](auto& def) { def.queue_family = 99; }), "queue_family is 99"));
    EXPECT_TRUE(fails(create([](auto& def) { def.validate = 1; }), "add the layer"));
    const auto as_it_is = [](OozeVulkanDef&) {};
    spy.change_properties = [](auto& properties) { properties.apiVersion = VK_API_VERSION_1_0; };
    EXPECT_TRUE(fails(create(as_it_is), "needs Vulkan 1.1", OOZE_GPU_ERROR));
    spy.change_properties = [](auto& properties) { properties.limits.maxComputeSharedMemorySize = 8192; };
    EXPECT_TRUE(fails(create(as_it_is), "maxComputeSharedMemorySize of 16384, where it has 8192", OOZE_GPU_ERROR));
    spy.change_properties = nullptr;
    spy.hidden = "vkCmdDispatch";
    EXPECT_TRUE(fails(create(as_it_is), "does not give vkCmdDispatch", OOZE_GPU_ERROR));
    spy.hidden = "vkCmdBeginRendering";
    EXPECT_EQ(create(as_it_is), OOZE_OK);
}

TEST_F(HostResources, refuses_nulls_stale_ids_and_a_runner_with_a_device_of_its_own) {
    const OozeVulkanImageDef image = make_image();
    const OozeVulkanBufferDef buffer = make_buffer();
    OozeGpuId id = 1;
    for (const OozeResult result :
         {ooze_vulkan_create(nullptr, nullptr), ooze_vulkan_import_image(nullptr, &image, &id),
          ooze_vulkan_import_image(engine.vulkan(), nullptr, &id),
          ooze_vulkan_import_image(engine.vulkan(), &image, nullptr), ooze_vulkan_import_buffer(nullptr, &buffer, &id),
          ooze_vulkan_import_buffer(engine.vulkan(), nullptr, &id),
          ooze_vulkan_import_buffer(engine.vulkan(), &buffer, nullptr), ooze_vulkan_release(nullptr, 1),
          ooze_vulkan_begin(nullptr, engine.commands()), ooze_vulkan_end(nullptr), ooze_vulkan_submitted(nullptr)})
        EXPECT_EQ(result, OOZE_BAD_ARGUMENT);
    EXPECT_EQ(id, 0U);

    id = engine.import(image);
    EXPECT_EQ(ooze_vulkan_release(engine.vulkan(), id), OOZE_OK);
    stage::HostCommandList gpu(engine.runner());
    const OozeGpuId runners_own = gpu.create_buffer(256);
    gpu.submit();
    for (const OozeGpuId stale : {id, OozeGpuId(0), runners_own})
        EXPECT_TRUE(fails(ooze_vulkan_release(engine.vulkan(), stale), "no imported", OOZE_STALE_ID));

    const stage::VulkanHandle own = stage::open_vulkan(validates());
    EXPECT_TRUE(fails(ooze_vulkan_import_image(own.get(), &image, &id), "on the host's device"));
    EXPECT_TRUE(fails(ooze_vulkan_import_buffer(own.get(), &buffer, &id), "on the host's device"));
    EXPECT_TRUE(fails(ooze_vulkan_begin(own.get(), engine.commands()), "on the host's device"));
}

TEST_F(HostResources, of_an_image_or_a_buffer_names_the_bad_field) {
    OozeGpuId id = 0;
    const auto image = [&, good = make_image()](const auto& change) {
        const OozeVulkanImageDef def = changed(good, change);
        return ooze_vulkan_import_image(engine.vulkan(), &def, &id);
    };
    EXPECT_TRUE(fails(image([](auto& def) { def.size = 0; }), "_init"));
    EXPECT_TRUE(fails(image([](auto& def) { def.image = 0; }), "image must"));
    EXPECT_TRUE(fails(image([](auto& def) { def.width = 0; }), "width must"));
    EXPECT_TRUE(fails(image([](auto& def) { def.height = 1 << 30; }), "height must"));
    EXPECT_TRUE(fails(image([](auto& def) { def.usage = VK_IMAGE_USAGE_STORAGE_BIT; }), "SAMPLED_BIT"));
    EXPECT_TRUE(fails(image([](auto& def) { def.layout = VK_IMAGE_LAYOUT_UNDEFINED; }), "layout must"));
    for (const int format : {0, -1, 9999, int(VK_FORMAT_S8_UINT), int(VK_FORMAT_R64G64B64_SFLOAT)})
        EXPECT_TRUE(fails(image([&](auto& def) { def.format = format; }), "format must")) << format;

    const auto buffer = [&, good = make_buffer()](const auto& change) {
        const OozeVulkanBufferDef def = changed(good, change);
        return ooze_vulkan_import_buffer(engine.vulkan(), &def, &id);
    };
    EXPECT_TRUE(fails(buffer([](auto& def) { def.buffer = 0; }), "buffer must"));
    EXPECT_TRUE(fails(buffer([](auto& def) { def.usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT; }), "STORAGE_BUFFER_BIT"));
    EXPECT_TRUE(fails(buffer([](auto& def) { def.offset = 1; }), "offset must be a multiple"));
    EXPECT_TRUE(fails(buffer([](auto& def) { def.range = 0; }), "range must"));
    EXPECT_TRUE(fails(buffer([](auto& def) { def.range = VK_WHOLE_SIZE; }), "range must"));
}

TEST_F(HostResources, commands_keep_to_a_buffers_range_and_usage_and_draw_into_no_image) {
    const ooze::vulkan::VulkanResource& memory = engine.make_buffer(1024);
    std::fill_n(memory.mapped, memory.size, std::byte(0));
    OozeVulkanBufferDef def = {sizeof def, std::bit_cast<uint64_t>(memory.buffer), 256, 16, memory.usage};
    OozeGpuId range = 0, storage_only = 0;
    stage::check(ooze_vulkan_import_buffer(engine.vulkan(), &def, &range));
    def.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    stage::check(ooze_vulkan_import_buffer(engine.vulkan(), &def, &storage_only));
    const OozeGpuId depth = engine.import(make_image(VK_FORMAT_D32_SFLOAT));

    stage::HostCommandList gpu(engine.runner());
    gpu.add({OOZE_GPU_CLEAR, {.clear = {range, 7}}});
    gpu.upload<int>(range, std::array{5});
    gpu.add({OOZE_GPU_COPY, {.copy = {range, range, 0, 8, 4}}});
    EXPECT_THAT(gpu.read<int>(range, 4), testing::ElementsAre(5, 7, 5, 7));
    EXPECT_EQ(std::count(memory.mapped, memory.mapped + memory.size, std::byte(0)), 1024 - 4);
    EXPECT_EQ(memory.mapped[256], std::byte(5));

    const auto refused = [](const char* why) {
        return testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(why));
    };
    gpu.add({OOZE_GPU_CLEAR, {.clear = {storage_only, 7}}});
    EXPECT_THAT([&] { gpu.submit(); }, refused("lacks the transfer usage"));
    gpu.add({OOZE_GPU_DRAW, {.draw = {.depth = depth}}});
    EXPECT_THAT([&] { gpu.submit(); }, refused("an imported image"));
    for (const OozeGpuId id : {range, storage_only, depth}) ooze_vulkan_release(engine.vulkan(), id);
}

TEST_F(HostResources, a_view_with_a_wrong_image_is_refused_by_name_and_the_world_is_none_the_worse) {
    const Play play("[[soft]]\nname = 'soft'\nposition = [0, 0.25, 0]", {OOZE_BACKEND_CPU, 1, &engine.runner()});
    OozeWorld* const world = play.simulation.world();
    const Screen screen(engine, {0, 1, 1.5}, {24, 24}, VK_FORMAT_D32_SFLOAT_S8_UINT);
    const OozeGpuId released = engine.import(make_image()), unwritable = engine.import(make_image()),
                    bytes = engine.import(make_image(VK_FORMAT_R8G8B8A8_UNORM, VK_IMAGE_USAGE_STORAGE_BIT)),
                    whole_numbers = engine.import(make_image(VK_FORMAT_R32_UINT));
    const OozeVulkanBufferDef buffer_def = make_buffer();
    OozeGpuId buffer = 0;
    stage::check(ooze_vulkan_import_buffer(engine.vulkan(), &buffer_def, &buffer));
    stage::check(ooze_vulkan_release(engine.vulkan(), released));
    const auto draw = [&](const auto& change) {
        const OozeViewDef view = changed(screen.view, change);
        return ooze_world_draw(world, &view);
    };
    Still still;
    engine.frame([&] {
        EXPECT_TRUE(fails(draw([&](auto& view) { view.color = released; }), "color is", OOZE_STALE_ID));
        EXPECT_TRUE(fails(draw([&](auto& view) { view.shadow_map = buffer; }), "shadow_map is a buffer"));
        EXPECT_TRUE(fails(draw([&](auto& view) { view.width = 30; }), "depth is 24x24 but"));
        EXPECT_TRUE(
            fails(draw([&](auto& view) { view.out_color = bytes; }), "out_color must be a storage image of four"));
        EXPECT_TRUE(fails(draw([&](auto& view) { view.out_motion = unwritable; }), "out_motion must be a storage"));
        EXPECT_TRUE(fails(draw([&](auto& view) { view.out_depth = view.depth; }), "out_depth must be a storage"));
        EXPECT_TRUE(fails(draw([&](auto& view) { view.sky_image = whole_numbers; }), "filters linearly"));
        EXPECT_TRUE(fails(ooze_world_draw_shadows(world, &screen.view, 0, unwritable), "mask must be a storage"));
        screen.draw(world);
        still = screen.take();
    });
    engine.wait();
    EXPECT_GT(screen.covered(still), 40);
    for (const OozeGpuId id : {unwritable, bytes, whole_numbers, buffer}) ooze_vulkan_release(engine.vulkan(), id);
}

} // namespace
