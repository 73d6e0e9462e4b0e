#include "vulkan/recorder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "vulkan/error.h"

namespace ooze::vulkan {
namespace {

constexpr VkAccessFlags kAnyAccess = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
constexpr VkBufferUsageFlags kTransferSource = VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
                             kTransferDestination = VK_BUFFER_USAGE_TRANSFER_DST_BIT;

VkRect2D area_of(const OozeGpuDraw& draw, VkExtent2D image) {
    const auto [left, top, width, height] = draw.area;
    if (width == 0 || height == 0) return {{0, 0}, image};
    if (uint64_t(left) + width > image.width || uint64_t(top) + height > image.height)
        throw Error(OOZE_BAD_ARGUMENT, "a draw's area is not within its images");
    return {{int32_t(left), int32_t(top)}, {width, height}};
}

class CommandRecorder {
public:
    CommandRecorder(RunnerState& state, const std::shared_ptr<Submission>& submission, CommandRecording& recording,
                    VkCommandBuffer commands)
        : state_(state), vk_(state.device.vk), submission_(submission), recording_(recording), commands_(commands) {}

    /// The host's command buffer gets no replays, since it may itself be a secondary command buffer.
    void add(std::span<const OozeGpuCommand> list) {
        while (!list.empty()) {
            const auto sequence = submission_->is_host_owned() ? list.first(0) : ReplayCache::leading_sequence(list);
            const auto next = sequence.empty() ? list.first(1) : sequence;
            if (sequence.empty() || !replay(sequence)) {
                for (const OozeGpuCommand& command : next) add(command);
            }
            list = list.subspan(next.size());
        }
    }

    /// Restores the layouts of the host's images and adds a full barrier, so that the host's next work needs none.
    void finish() {
        for (const VulkanResource* image : borrowed_) change_layout(*image, image->layout, image->resting_layout);
        barrier(VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT,
                VK_ACCESS_MEMORY_WRITE_BIT, kAnyAccess | VK_ACCESS_HOST_READ_BIT);
    }

private:
    struct Use {
        VulkanResource* resource;
        bool writes;
    };

    struct BoundSet {
        VkDescriptorSet set;
        std::span<const OozeGpuBinding> bindings;
    };

    void add(const OozeGpuCommand& command) {
        if (command.type != OOZE_GPU_DISPATCH) last_dispatched_ = {};
        switch (command.type) {
            case OOZE_GPU_CREATE_BUFFER: return create(command.as.create_buffer);
            case OOZE_GPU_CREATE_IMAGE: return create(command.as.create_image);
            case OOZE_GPU_DESTROY: return destroy(command.as.destroy.resource);
            case OOZE_GPU_UPLOAD: return upload(command.as.upload);
            case OOZE_GPU_CLEAR: return clear(command.as.clear);
            case OOZE_GPU_COPY: return copy(command.as.copy);
            case OOZE_GPU_DISPATCH: return dispatch(command.as.dispatch);
            case OOZE_GPU_DRAW: return draw(command.as.draw);
            case OOZE_GPU_TIME: return time(command.as.time);
            case OOZE_GPU_READ_BACK: return read_back(command.as.read_back);
        }
        throw Error(OOZE_BAD_ARGUMENT, fmt::format("{} is not a GPU command", int(command.type)));
    }

    /// Returns false if the dispatches must be added one by one, which also identifies any invalid dispatch.
    bool replay(std::span<const OozeGpuCommand> sequence) {
        std::shared_ptr<const Replay> replay;
        try {
            replay = state_.replays.of(sequence, [&](CommandRecording& recording) {
                CommandRecorder inner(state_, submission_, recording, recording.commands());
                inner.stage_ = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
                ++state_.barriers; // for the barrier that goes before every replay
                for (const OozeGpuCommand& command : sequence) inner.add(command);
            });
        } catch (const Error&) {
            replay = nullptr;
        }
        // A replay has a full barrier on each side.
        stage_ = 0;
        bound_ = nullptr;
        last_dispatched_ = {};
        if (!replay) return false;
        full_barrier();
        VkCommandBuffer recorded = replay->recording.commands();
        vk_.vkCmdExecuteCommands(commands_, 1, &recorded);
        submission_->hold_until_finished(std::move(replay));
        return true;
    }

    /// Commands of one stage run without barriers until their accesses conflict. A change of stage, or a new list, gets
    /// a full barrier.
    void prepare(VkPipelineStageFlags stage, std::span<const Use> uses) {
        const auto conflicts = [&](const Use& use) {
            return use.resource->written_after == state_.barriers ||
                   (use.writes && use.resource->read_after == state_.barriers);
        };
        if (stage != stage_ || std::ranges::any_of(uses, conflicts)) {
            if (stage == stage_ && stage == VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT) {
                barrier(stage, stage, VK_ACCESS_SHADER_WRITE_BIT,
                        VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT);
            } else {
                full_barrier();
            }
            ++state_.barriers;
        }
        stage_ = stage;
        for (const Use& use : uses)
            (use.writes ? use.resource->written_after : use.resource->read_after) = state_.barriers;
    }

    void prepare_transfer(std::initializer_list<Use> uses) { prepare(VK_PIPELINE_STAGE_TRANSFER_BIT, uses); }

    void barrier(VkPipelineStageFlags from, VkPipelineStageFlags to, VkAccessFlags written, VkAccessFlags used) {
        const VkMemoryBarrier all = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, written, used};
        vk_.vkCmdPipelineBarrier(commands_, from, to, 0, 1, &all, 0, nullptr, 0, nullptr);
    }

    void full_barrier() {
        barrier(VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_WRITE_BIT,
                kAnyAccess);
    }

    void change_layout(const VulkanResource& image, VkImageLayout from, VkImageLayout to) {
        const VkImageMemoryBarrier change = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                             .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                             .dstAccessMask = kAnyAccess,
                                             .oldLayout = from,
                                             .newLayout = to,
                                             .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                             .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                             .image = image.image,
                                             .subresourceRange = image.subresources};
        vk_.vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                                 0, nullptr, 0, nullptr, 1, &change);
    }

    /// Moves a host's image to the runner's layout until finish().
    void borrow(const VulkanResource& image) {
        if (image.layout == image.resting_layout || std::ranges::find(borrowed_, &image) != borrowed_.end()) return;
        change_layout(image, image.resting_layout, image.layout);
        borrowed_.push_back(&image);
    }

    VulkanResource& find(OozeGpuId id, bool wants_image) {
        const auto found = state_.resources.find(id);
        if (found == state_.resources.end() || wants_image != (found->second->image != VK_NULL_HANDLE)) {
            throw Error(OOZE_STALE_ID, fmt::format("the runner has no {} {}", wants_image ? "image" : "buffer", id));
        }
        return *found->second;
    }

    /// Looks up and checks a buffer as a transfer's source or destination, according to `usage`.
    VulkanResource& buffer(OozeGpuId id, uint64_t offset, uint64_t size, VkBufferUsageFlags usage) {
        VulkanResource& found = find(id, false);
        if ((found.usage & usage) == 0)
            throw Error(OOZE_BAD_ARGUMENT, fmt::format("buffer {} lacks the transfer usage that a command needs", id));
        if (size == 0 || offset > found.size || size > found.size - offset) {
            throw Error(OOZE_BAD_ARGUMENT,
                        fmt::format("{} bytes at {} are not within a buffer of {}", size, offset, found.size));
        }
        return found;
    }

    VulkanResource& keep(OozeGpuId id, std::unique_ptr<VulkanResource> resource) {
        destroy(id);
        return *(state_.resources[id] = std::move(resource));
    }

    void create(const OozeGpuCreateBuffer& wanted) { keep(wanted.buffer, make_buffer(state_.device, wanted.size)); }

    void create(const OozeGpuCreateImage& wanted) {
        const VulkanResource& image = keep(wanted.image, make_image(state_.device, wanted));
        change_layout(image, VK_IMAGE_LAYOUT_UNDEFINED, image.layout);
    }

    void destroy(OozeGpuId id) {
        state_.results.erase(id);
        auto entry = state_.resources.extract(id);
        if (!entry) return;
        state_.replays.forget(id);
        submission_->destroy_when_finished(std::move(entry.mapped()));
    }

    void upload(const OozeGpuUpload& upload) {
        VulkanResource& to = buffer(upload.buffer, upload.offset, upload.size, kTransferDestination);
        const uint64_t offset = to.offset + upload.offset;
        prepare_transfer({{&to, true}});
        // A small upload is quicker inline in the command buffer than through the staging buffer.
        constexpr uint64_t kMaxInlineBytes = 2048;
        if (upload.size <= kMaxInlineBytes && (offset | upload.size) % 4 == 0)
            return vk_.vkCmdUpdateBuffer(commands_, to.buffer, offset, upload.size, upload.data);
        const VkBufferCopy region = {submission_->reserve_staging(upload.size), offset, upload.size};
        std::memcpy(submission_->staging().mapped + region.srcOffset, upload.data, upload.size);
        vk_.vkCmdCopyBuffer(commands_, submission_->staging().buffer, to.buffer, 1, &region);
    }

    void clear(const OozeGpuClear& clear) {
        VulkanResource& to = buffer(clear.buffer, 0, sizeof clear.word, kTransferDestination);
        prepare_transfer({{&to, true}});
        vk_.vkCmdFillBuffer(commands_, to.buffer, to.offset, to.size / 4 * 4, clear.word);
    }

    void copy(const OozeGpuCopy& copy) {
        VulkanResource &from = buffer(copy.from, copy.from_offset, copy.size, kTransferSource),
                       &to = buffer(copy.to, copy.to_offset, copy.size, kTransferDestination);
        const VkBufferCopy region = {from.offset + copy.from_offset, to.offset + copy.to_offset, copy.size};
        prepare_transfer({{&from, false}, {&to, true}});
        vk_.vkCmdCopyBuffer(commands_, from.buffer, to.buffer, 1, &region);
    }

    void read_back(const OozeGpuReadBack& read) {
        VulkanResource& from = buffer(read.buffer, read.offset, read.size, kTransferSource);
        const VkBufferCopy region = {from.offset + read.offset, submission_->reserve_staging(read.size), read.size};
        prepare_transfer({{&from, false}});
        vk_.vkCmdCopyBuffer(commands_, from.buffer, submission_->staging().buffer, 1, &region);
        state_.results[read.result] = {submission_, false, region.dstOffset, read.size};
    }

    void time(const OozeGpuTime& time) {
        state_.results[time.result] = {submission_, true, submission_->write_time(), sizeof(uint64_t)};
    }

    void collect_uses(const OozeGpuArguments& arguments) {
        uses_.clear();
        for (const OozeGpuBinding& binding : std::span(arguments.bindings, arguments.binding_count)) {
            uses_.push_back({&find(binding.resource, is_image(binding.use)),
                             binding.use == OOZE_GPU_WRITE_BUFFER || binding.use == OOZE_GPU_WRITE_IMAGE});
            if (is_image(binding.use)) borrow(*uses_.back().resource);
        }
    }

    /// Call collect_uses() first.
    VkDescriptorSet write_set(const Pipeline& pipeline, std::span<const OozeGpuBinding> bindings) {
        VkDescriptorSet set = recording_.new_set(pipeline.set_layout);
        std::pmr::vector<VkDescriptorBufferInfo> buffers(bindings.size(), &state_.scratch);
        std::pmr::vector<VkDescriptorImageInfo> images(bindings.size(), &state_.scratch);
        std::pmr::vector<VkWriteDescriptorSet> writes(&state_.scratch);
        writes.reserve(bindings.size());
        for (size_t i = 0; i < bindings.size(); ++i) {
            if (!pipeline.has_slot(bindings[i].slot)) continue;
            const VulkanResource& resource = *uses_[i].resource;
            const VkFilter filter = bindings[i].use == OOZE_GPU_SAMPLE_IMAGE ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
            buffers[i] = {resource.buffer, resource.offset, resource.size};
            images[i] = {state_.pipelines.sampler(filter), resource.view, resource.layout};
            writes.push_back({.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                              .dstSet = set,
                              .dstBinding = bindings[i].slot,
                              .descriptorCount = 1,
                              .descriptorType = pipeline.type_for(bindings[i].use),
                              .pImageInfo = &images[i],
                              .pBufferInfo = &buffers[i]});
        }
        vk_.vkUpdateDescriptorSets(state_.device.handle, uint32_t(writes.size()), writes.data(), 0, nullptr);
        return set;
    }

    void bind(const Pipeline& pipeline, const OozeGpuArguments& arguments) {
        const std::span bindings(arguments.bindings, arguments.binding_count);
        BoundSet& last = sets_[&pipeline];
        const bool is_same =
            last.set != VK_NULL_HANDLE &&
            std::ranges::equal(bindings, last.bindings, {}, &OozeGpuBinding::resource, &OozeGpuBinding::resource);
        if (!is_same) last = {write_set(pipeline, bindings), bindings};
        if (bound_ != &pipeline) vk_.vkCmdBindPipeline(commands_, pipeline.bind_point, pipeline.handle);
        if (bound_ != &pipeline || !is_same) {
            vk_.vkCmdBindDescriptorSets(commands_, pipeline.bind_point, pipeline.layout, 0, 1, &last.set, 0, nullptr);
        }
        bound_ = &pipeline;
        if (const uint32_t size = std::min(pipeline.constant_size, arguments.constant_size); size > 0)
            vk_.vkCmdPushConstants(commands_, pipeline.layout, pipeline.stages, 0, size, arguments.constants);
    }

    void dispatch(const OozeGpuDispatch& dispatch) {
        // Most dispatches are substeps, which bind the same resources as the previous dispatch.
        const std::span bindings(dispatch.arguments.bindings, dispatch.arguments.binding_count);
        const auto is_same = [](const OozeGpuBinding& a, const OozeGpuBinding& b) {
            return a.resource == b.resource && a.use == b.use;
        };
        if (bindings.empty() || !std::ranges::equal(bindings, last_dispatched_, is_same))
            collect_uses(dispatch.arguments);
        last_dispatched_ = bindings;
        prepare(VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, uses_);
        bind(state_.pipelines.for_dispatch(dispatch), dispatch.arguments);
        vk_.vkCmdDispatch(commands_, dispatch.groups[0], dispatch.groups[1], dispatch.groups[2]);
    }

    void draw(const OozeGpuDraw& draw) {
        VulkanResource* color = draw.color != 0 ? &find(draw.color, true) : nullptr;
        VulkanResource& depth = find(draw.depth, true);
        if (depth.is_host_owned || (color != nullptr && color->is_host_owned))
            throw Error(OOZE_BAD_ARGUMENT, "a draw command cannot draw into an imported image");
        const VkRect2D area = area_of(draw, depth.extent);
        collect_uses(draw.arguments);
        uses_.push_back({&depth, true});
        if (color != nullptr) uses_.push_back({color, true});
        prepare(VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT, uses_);
        bind(state_.pipelines.for_draw(draw, color != nullptr ? color->format : VK_FORMAT_UNDEFINED), draw.arguments);

        const auto attachment = [&](const VulkanResource& image) {
            return VkRenderingAttachmentInfo{
                .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                .imageView = image.view,
                .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                .loadOp = draw.clear != 0 ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD};
        };
        const VkRenderingAttachmentInfo to_depth = attachment(depth),
                                        to_color = attachment(color != nullptr ? *color : depth);
        const VkRenderingInfo rendering = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                           .renderArea = area,
                                           .layerCount = 1,
                                           .colorAttachmentCount = color != nullptr ? 1U : 0U,
                                           .pColorAttachments = &to_color,
                                           .pDepthAttachment = &to_depth};
        const VkViewport viewport = {
            float(area.offset.x), float(area.offset.y), float(area.extent.width), float(area.extent.height), 0, 1};
        vk_.vkCmdBeginRendering(commands_, &rendering);
        vk_.vkCmdSetViewport(commands_, 0, 1, &viewport);
        vk_.vkCmdSetScissor(commands_, 0, 1, &rendering.renderArea);
        vk_.vkCmdDraw(commands_, draw.vertex_count, 1, draw.first_vertex, 0);
        vk_.vkCmdEndRendering(commands_);
    }

    RunnerState& state_;
    const DeviceFunctions& vk_;
    const std::shared_ptr<Submission>& submission_;
    CommandRecording& recording_;
    VkCommandBuffer commands_;
    VkPipelineStageFlags stage_ = 0;
    const Pipeline* bound_ = nullptr;
    std::pmr::map<const Pipeline*, BoundSet> sets_{&state_.scratch};
    std::span<const OozeGpuBinding> last_dispatched_;
    std::pmr::vector<Use> uses_{&state_.scratch};
    std::pmr::vector<const VulkanResource*> borrowed_{&state_.scratch};
};

} // namespace

void record(std::span<const OozeGpuCommand> commands, RunnerState& state,
            const std::shared_ptr<Submission>& submission) {
    CommandRecorder recorder(state, submission, submission->recording(), submission->commands());
    try {
        recorder.add(commands);
    } catch (...) {
        recorder.finish();
        throw;
    }
    recorder.finish();
}

} // namespace ooze::vulkan
