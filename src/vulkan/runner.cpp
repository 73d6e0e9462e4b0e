#include "vulkan/runner.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <deque>

#include "core/error.h"
#include "vulkan/recorder.h"

namespace ooze::vulkan {

class Runner::Engine {
public:
    explicit Engine(const OozeVulkanDef& def) : device_(def.device, def.validate != 0), state_(device_) {}
    ~Engine() { device_.vk.vkDeviceWaitIdle(device_.handle); }
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;

    OozeGpuId new_id() { return ++last_id_; }
    const char* error() const { return error_.c_str(); }

    OozeResult submit(std::span<const OozeGpuCommand> commands) {
        return guarded([&] {
            const std::shared_ptr<Submission> submission = idle_submission();
            try {
                record(commands, state_, submission);
                submission->submit();
            } catch (...) {
                // What it destroys may still be in use, and its results will never come.
                device_.vk.vkDeviceWaitIdle(device_.handle);
                std::erase_if(state_.results, [&](const auto& entry) { return entry.second.submission == submission; });
                throw;
            }
            running_.push_back(submission);
        });
    }

    OozeResult read(OozeGpuId id, void* data, size_t size) {
        return guarded([&] {
            const auto found = state_.results.find(id);
            if (found == state_.results.end() || found->second.size != size) {
                throw Error(OOZE_STALE_ID, fmt::format("the runner has no result {} of {} bytes", id, size));
            }
            const PendingResult result = found->second;
            state_.results.erase(found);
            result.submission->wait();
            if (result.is_time) {
                const uint64_t nanoseconds = result.submission->nanoseconds(uint32_t(result.offset));
                std::memcpy(data, &nanoseconds, size);
            } else {
                std::memcpy(data, result.submission->staging().mapped + result.offset, size);
            }
        });
    }

private:
    template <class Work>
    OozeResult guarded(const Work& work) {
        return result_of(
            [&] {
                work();
                device_.instance.check_messages();
            },
            [&](const Error& error) { error_ = error.what(); });
    }

    std::shared_ptr<Submission> idle_submission() {
        constexpr size_t kMaxRunning = 16;
        if (running_.size() >= kMaxRunning) running_.front()->wait();
        for (; !running_.empty() && running_.front()->is_finished(); running_.pop_front()) {
            running_.front()->release();
            finished_.push_back(running_.front());
        }
        const auto unread = [](const std::shared_ptr<Submission>& submission) { return submission.use_count() > 1; };
        const auto idle = std::ranges::find_if_not(finished_, unread);
        if (idle == finished_.end()) return std::make_shared<Submission>(device_);
        std::shared_ptr<Submission> submission = *idle;
        finished_.erase(idle);
        return submission;
    }

    Device device_;
    RunnerState state_;
    std::deque<std::shared_ptr<Submission>> running_, finished_;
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
      } {}

Runner::~Runner() = default;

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
