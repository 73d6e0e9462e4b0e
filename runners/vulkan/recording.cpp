#include "vulkan/recording.h"

#include <array>
#include <bit>
#include <utility>

namespace ooze::vulkan {

CommandRecording::~CommandRecording() {
    device_.vk.vkDestroyCommandPool(device_.handle, command_pool_, nullptr);
    device_.vk.vkDestroyDescriptorPool(device_.handle, descriptor_pool_, nullptr);
}

void CommandRecording::reset(std::span<const OozeGpuCommand> list) {
    uint32_t descriptors = 1;
    for (const OozeGpuCommand& command : list) {
        if (command.type == OOZE_GPU_DISPATCH) descriptors += command.as.dispatch.arguments.binding_count + 1;
        if (command.type == OOZE_GPU_DRAW) descriptors += command.as.draw.arguments.binding_count + 1;
    }
    reset_commands();
    reset_sets(descriptors);
}

void CommandRecording::reset_commands() {
    if (command_pool_ == VK_NULL_HANDLE) {
        const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                              .queueFamilyIndex = device_.info.queue_family};
        check(device_.vk.vkCreateCommandPool(device_.handle, &pool, nullptr, &command_pool_), "create a command pool");
    }
    if (commands_ == VK_NULL_HANDLE) {
        const VkCommandBufferAllocateInfo one = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                 .commandPool = command_pool_,
                                                 .level = level_,
                                                 .commandBufferCount = 1};
        check(device_.vk.vkAllocateCommandBuffers(device_.handle, &one, &commands_), "allocate a command buffer");
    }
    check(device_.vk.vkResetCommandPool(device_.handle, command_pool_, 0), "reset a command pool");
}

void CommandRecording::reset_sets(uint32_t descriptors) {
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
    check(device_.vk.vkResetDescriptorPool(device_.handle, descriptor_pool_, 0), "reset descriptors");
}

void CommandRecording::begin(VkCommandBufferUsageFlags usage) {
    const VkCommandBufferInheritanceInfo nothing = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
    const VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr, usage, &nothing};
    check(device_.vk.vkBeginCommandBuffer(commands_, &info), "begin a command buffer");
}

void CommandRecording::end() { check(device_.vk.vkEndCommandBuffer(commands_), "end a command buffer"); }

VkDescriptorSet CommandRecording::new_set(VkDescriptorSetLayout layout) {
    const VkDescriptorSetAllocateInfo one = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                             .descriptorPool = descriptor_pool_,
                                             .descriptorSetCount = 1,
                                             .pSetLayouts = &layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    check(device_.vk.vkAllocateDescriptorSets(device_.handle, &one, &set), "allocate descriptors");
    return set;
}

} // namespace ooze::vulkan
