#include "vulkan/submission.h"

#include <array>
#include <bit>
#include <utility>

namespace ooze::vulkan {
namespace {

size_t aligned(size_t size) { return (size + 15) / 16 * 16; }

} // namespace

Submission::Submission(const Device& device) : device_(device) {
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = device.info.queue_family};
    check(device.vk.vkCreateCommandPool(device.handle, &pool, nullptr, &command_pool_), "create a command pool");
    const VkCommandBufferAllocateInfo one = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = command_pool_, .commandBufferCount = 1};
    check(device.vk.vkAllocateCommandBuffers(device.handle, &one, &own_), "allocate a command buffer");
}

Submission::~Submission() {
    device_.vk.vkDestroyCommandPool(device_.handle, command_pool_, nullptr);
    device_.vk.vkDestroyQueryPool(device_.handle, times_, nullptr);
    device_.vk.vkDestroyDescriptorPool(device_.handle, descriptor_pool_, nullptr);
}

void Submission::reserve(std::span<const OozeGpuCommand> commands) {
    constexpr size_t kLeastStaging = 1 << 16;
    size_t bytes = kLeastStaging;
    uint32_t descriptors = 1, times = 1;
    for (const OozeGpuCommand& command : commands) {
        if (command.type == OOZE_GPU_UPLOAD) bytes += aligned(command.as.upload.size);
        if (command.type == OOZE_GPU_READ_BACK) bytes += aligned(command.as.read_back.size);
        if (command.type == OOZE_GPU_DISPATCH) descriptors += command.as.dispatch.arguments.binding_count + 1;
        if (command.type == OOZE_GPU_DRAW) descriptors += command.as.draw.arguments.binding_count + 1;
        if (command.type == OOZE_GPU_TIME) ++times;
    }
    if (!staging_ || bytes > staging_->size) staging_ = make_staging_buffer(device_, bytes + bytes / 4);
    if (descriptors > descriptor_capacity_) {
        device_.vk.vkDestroyDescriptorPool(device_.handle, std::exchange(descriptor_pool_, {}), nullptr);
        const uint32_t count = std::bit_ceil(descriptors);
        const std::array<VkDescriptorPoolSize, 4> sizes = {{{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, count},
                                                            {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, count},
                                                            {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, count},
                                                            {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, count}}};
        const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                                 .maxSets = count,
                                                 .poolSizeCount = uint32_t(sizes.size()),
                                                 .pPoolSizes = sizes.data()};
        descriptor_capacity_ = 0;
        check(device_.vk.vkCreateDescriptorPool(device_.handle, &pool, nullptr, &descriptor_pool_),
              "create descriptors");
        descriptor_capacity_ = count;
    }
    if (times > time_capacity_) {
        device_.vk.vkDestroyQueryPool(device_.handle, std::exchange(times_, {}), nullptr);
        const VkQueryPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                            .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                            .queryCount = std::bit_ceil(times)};
        time_capacity_ = 0;
        check(device_.vk.vkCreateQueryPool(device_.handle, &pool, nullptr, &times_), "create timestamps");
        time_capacity_ = pool.queryCount;
    }
}

void Submission::begin(std::span<const OozeGpuCommand> list, VkCommandBuffer hosts) {
    check(device_.vk.vkResetCommandPool(device_.handle, command_pool_, 0), "reset a command pool");
    reserve(list);
    check(device_.vk.vkResetDescriptorPool(device_.handle, descriptor_pool_, 0), "reset descriptors");
    batch = staging_used_ = times_used_ = 0;
    hosts_ = hosts;
    if (is_hosts()) {
        // The first word of the staging buffer is set when the commands run.
        staging_->mapped[reserve_staging(sizeof(uint32_t))] = std::byte(0);
        device_.vk.vkCmdFillBuffer(hosts_, staging_->buffer, 0, sizeof(uint32_t), ~0U);
    } else {
        const VkCommandBufferBeginInfo once = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                               .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
        check(device_.vk.vkBeginCommandBuffer(own_, &once), "begin a command buffer");
    }
    device_.vk.vkCmdResetQueryPool(commands(), times_, 0, time_capacity_);
}

void Submission::end() {
    if (!is_hosts()) check(device_.vk.vkEndCommandBuffer(own_), "end a command buffer");
}

bool Submission::has_run() const { return !is_hosts() || staging_->mapped[0] != std::byte(0); }

size_t Submission::reserve_staging(size_t size) { return std::exchange(staging_used_, staging_used_ + aligned(size)); }

VkDescriptorSet Submission::new_set(VkDescriptorSetLayout layout) {
    const VkDescriptorSetAllocateInfo one = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                             .descriptorPool = descriptor_pool_,
                                             .descriptorSetCount = 1,
                                             .pSetLayouts = &layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    check(device_.vk.vkAllocateDescriptorSets(device_.handle, &one, &set), "allocate descriptors");
    return set;
}

uint32_t Submission::write_time() {
    device_.vk.vkCmdWriteTimestamp(commands(), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, times_, times_used_);
    return times_used_++;
}

uint64_t Submission::nanoseconds(uint32_t time) const {
    uint64_t ticks = 0;
    check(device_.vk.vkGetQueryPoolResults(device_.handle, times_, time, 1, sizeof ticks, &ticks, sizeof ticks,
                                           VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
          "read a timestamp");
    // Some clocks count from 1970, which is more digits than a double has.
    const double period = device_.info.properties.limits.timestampPeriod;
    constexpr uint64_t kLowBits = (uint64_t(1) << 52) - 1;
    return uint64_t(double(ticks & kLowBits) * period);
}

} // namespace ooze::vulkan
