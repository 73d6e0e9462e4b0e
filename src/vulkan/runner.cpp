#include "vulkan/runner.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "core/error.h"
#include "vulkan/import.h"
#include "vulkan/recorder.h"
#include "vulkan/schedule.h"

namespace ooze::vulkan {

class Runner::Engine {
public:
    explicit Engine(const OozeVulkanDef& def) : device_(def), state_(device_), schedule_(device_) {
        if (def.lazy == 0) state_.pipelines.compile_kernels();
        check_messages();
    }
    ~Engine() { device_.vk.vkQueueWaitIdle(device_.queue); }
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;

    OozeGpuId new_id() { return ++last_id_; }
    const char* error() const { return error_.c_str(); }
    const Device& device() const { return device_; }
    Schedule& schedule() { return schedule_; }

    OozeResult submit(std::span<const OozeGpuCommand> commands) {
        return guarded([&] {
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
                const uint64_t nanoseconds = result.submission->nanoseconds(uint32_t(result.offset));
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

    OozeGpuId add(std::unique_ptr<Resource> imported) {
        state_.resources[new_id()] = std::move(imported);
        return last_id_;
    }

    void release(OozeGpuId id) {
        const auto found = state_.resources.find(id);
        if (found == state_.resources.end() || !found->second->is_hosts)
            throw Error(OOZE_STALE_ID, fmt::format("the runner has no imported image or buffer {}", id));
        state_.replays.forget(id);
        schedule_.destroy_later(std::move(state_.resources.extract(found).mapped()));
    }

private:
    template <class Work>
    OozeResult guarded(const Work& work) {
        return result_of(
            [&] {
                work();
                check_messages();
            },
            [&](const Error& error) { error_ = error.what(); });
    }

    void check_messages() {
        if (device_.own_instance) device_.own_instance->check_messages();
    }

    Device device_;
    RunnerState state_;
    Schedule schedule_;
    OozeGpuId last_id_ = 0;
    std::string error_;
};

Runner::Runner(const OozeVulkanDef& def)
    : engine_(std::make_unique<Engine>(def)),
      functions_{
          .version = OOZE_GPU_VERSION,
          .user = engine_.get(),
          .new_id = [](void* user) { return static_cast<Engine*>(user)->new_id(); },
          .submit =
              [](void* user, const OozeGpuCommand* commands, size_t count) {
                  return static_cast<Engine*>(user)->submit({commands, count});
              },
          .read = [](void* user, OozeGpuId result, void* data,
                     size_t size) { return static_cast<Engine*>(user)->read(result, data, size); },
          .error = [](void* user) { return static_cast<Engine*>(user)->error(); },
          .describe =
              [](void* user, OozeGpuId resource, OozeGpuDescription* description) {
                  return int32_t(static_cast<Engine*>(user)->describe(resource, *description));
              },
      } {}

Runner::~Runner() = default;

OozeGpuId Runner::add_image(const OozeVulkanImageDef& def) {
    return engine_->add(import_image(engine_->device(), def));
}
OozeGpuId Runner::add_buffer(const OozeVulkanBufferDef& def) {
    return engine_->add(import_buffer(engine_->device(), def));
}
void Runner::release(OozeGpuId id) { engine_->release(id); }
void Runner::begin(VkCommandBuffer commands) { engine_->schedule().begin_hosts(commands); }
void Runner::end() { engine_->schedule().end_hosts(); }
void Runner::note_submitted() { engine_->schedule().note_submitted(); }

std::vector<OozeVulkanDevice> list_devices() {
    std::vector<OozeVulkanDevice> listed;
    try {
        for (const DeviceInfo& info : Instance(false).devices()) {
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

} // namespace ooze::vulkan
