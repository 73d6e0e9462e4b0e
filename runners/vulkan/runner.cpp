#include "vulkan/runner.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "vulkan/error.h"
#include "vulkan/import.h"
#include "vulkan/recorder.h"
#include "vulkan/submission_queue.h"
#include "vulkan/timestamp_clock.h"

namespace ooze::vulkan {

class VulkanRunner::Impl {
public:
    explicit Impl(const OozeVulkanDef& def) : device_(def), state_(device_), schedule_(device_) {
        if (def.lazy == 0) state_.pipelines.compile_kernels();
        check_messages();
    }
    ~Impl() { device_.vk.vkQueueWaitIdle(device_.queue); }
    Impl(const Impl&) = delete;
    Impl& operator=(const Impl&) = delete;

    OozeGpuId new_id() { return ++last_id_; }
    const char* error() const { return error_.c_str(); }
    const VulkanDevice& device() const { return device_; }
    SubmissionQueue& schedule() { return schedule_; }

    OozeResult submit(std::span<const OozeGpuCommand> commands) {
        return guarded([&] {
            state_.pipelines.compile_kernels_of(commands);
            const std::shared_ptr<Submission> submission = schedule_.open(commands);
            try {
                record(commands, state_, submission);
            } catch (...) {
                // The commands before the bad one still run, but no one will ask for their results.
                std::erase_if(state_.results, [&](const auto& entry) { return entry.second.submission == submission; });
                schedule_.close(submission);
                throw;
            }
            schedule_.close(submission);
        });
    }

    OozeResult read(OozeGpuId id, void* data, size_t size) {
        return guarded([&] {
            const auto found = state_.results.find(id);
            if (found == state_.results.end() || found->second.size != size) {
                throw Error(OOZE_STALE_ID, fmt::format("the runner has no result {} of {} bytes", id, size));
            }
            const PendingResult result = found->second;
            schedule_.wait(*result.submission);
            state_.results.erase(found);
            if (result.is_time) {
                const uint64_t nanoseconds = clock_.nanoseconds(result.submission->ticks_at(uint32_t(result.offset)));
                std::memcpy(data, &nanoseconds, size);
            } else {
                std::memcpy(data, result.submission->staging().mapped + result.offset, size);
            }
        });
    }

    bool describe(OozeGpuId id, OozeGpuDescription& description) const {
        const auto found = state_.resources.find(id);
        if (found != state_.resources.end()) description = found->second->description();
        return found != state_.resources.end();
    }

    OozeGpuId add(std::unique_ptr<VulkanResource> imported) {
        state_.resources[new_id()] = std::move(imported);
        return last_id_;
    }

    void release(OozeGpuId id) {
        const auto found = state_.resources.find(id);
        if (found == state_.resources.end() || !found->second->is_host_owned)
            throw Error(OOZE_STALE_ID, fmt::format("the runner has no imported image or buffer {}", id));
        state_.replays.forget(id);
        schedule_.destroy_later(std::move(state_.resources.extract(found).mapped()));
    }

private:
    template <class Work>
    OozeResult guarded(const Work& work) {
        const auto fail = [&](OozeResult result, const char* message) {
            error_ = message;
            return result;
        };
        try {
            work();
            check_messages();
            return OOZE_OK;
        } catch (const Error& error) {
            return fail(error.result, error.what());
        } catch (const std::bad_alloc&) {
            return fail(OOZE_OUT_OF_MEMORY, "out of memory");
        } catch (const std::exception& error) {
            return fail(OOZE_INTERNAL_ERROR, error.what());
        }
    }

    void check_messages() {
        if (device_.own_instance) device_.own_instance->check_messages();
    }

    VulkanDevice device_;
    RunnerState state_;
    SubmissionQueue schedule_;
    TimestampClock clock_{device_.info.timestamp_bits(), device_.info.properties.limits.timestampPeriod};
    OozeGpuId last_id_ = 0;
    std::string error_;
};

VulkanRunner::VulkanRunner(const OozeVulkanDef& def)
    : impl_(std::make_unique<Impl>(def)),
      functions_{
          .version = OOZE_GPU_VERSION,
          .user = impl_.get(),
          .new_id = [](void* user) { return static_cast<Impl*>(user)->new_id(); },
          .submit =
              [](void* user, const OozeGpuCommand* commands, size_t count) {
                  return static_cast<Impl*>(user)->submit({commands, count});
              },
          .read = [](void* user, OozeGpuId result, void* data,
                     size_t size) { return static_cast<Impl*>(user)->read(result, data, size); },
          .error = [](void* user) { return static_cast<Impl*>(user)->error(); },
          .describe =
              [](void* user, OozeGpuId resource, OozeGpuDescription* description) {
                  return int32_t(static_cast<Impl*>(user)->describe(resource, *description));
              },
      } {}

VulkanRunner::~VulkanRunner() = default;

OozeGpuId VulkanRunner::add_image(const OozeVulkanImageDef& def) {
    return impl_->add(import_image(impl_->device(), def));
}
OozeGpuId VulkanRunner::add_buffer(const OozeVulkanBufferDef& def) {
    return impl_->add(import_buffer(impl_->device(), def));
}
void VulkanRunner::release(OozeGpuId id) { impl_->release(id); }
void VulkanRunner::begin(VkCommandBuffer commands) { impl_->schedule().begin_host_commands(commands); }
void VulkanRunner::end() { impl_->schedule().end_host_commands(); }
void VulkanRunner::note_submitted() { impl_->schedule().note_submitted(); }

std::vector<OozeVulkanDevice> list_devices() {
    std::vector<OozeVulkanDevice> listed;
    try {
        for (const DeviceInfo& info : VulkanInstance(false).devices()) {
            OozeVulkanDevice& device = listed.emplace_back();
            static_assert(sizeof device.name == sizeof info.properties.deviceName);
            std::ranges::copy(info.properties.deviceName, device.name);
            device.hardware = info.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? 0 : 1;
        }
    } catch (const Error&) {
        listed.clear();
    }
    return listed;
}

std::string_view VulkanRunner::save_pipelines() { return saved_pipelines_ = impl_->device().save_pipelines(); }

} // namespace ooze::vulkan
