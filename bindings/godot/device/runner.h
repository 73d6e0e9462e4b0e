#pragma once

#include <atomic>
#include <deque>
#include <mutex>

#include "device/command_executor.h"

namespace godot {

/// The library's GPU runner on Godot's RenderingDevice. Any thread may call it; the work runs on the render thread.
class GodotRunner {
public:
    /// The shared runner, created on first use and kept so that kernels compile once. Null unless the renderer is
    /// Forward+.
    static GodotRunner* shared();
    static void shut_down();

    const OozeGpuRunner* handle() const { return &handle_; }
    OozeGpuId new_id() { return ++last_id_; }
    void submit(std::span<const OozeGpuCommand> commands);
    /// Runs `job` on the render thread, in order with the submitted commands.
    void post(std::function<void()> job);

    // run_posted() and executor() are for the render thread only.
    void run_posted();
    CommandExecutor& executor();

private:
    GodotRunner();
    void read(OozeGpuId result, void* data, size_t size);
    /// Rethrows any exception from `job`.
    void post_and_wait(const std::function<void()>& job);

    OozeGpuRunner handle_;
    std::atomic<OozeGpuId> last_id_ = 0;
    std::mutex mutex_;
    std::deque<std::function<void()>> posted_;
    std::unique_ptr<CommandExecutor> executor_;
};

} // namespace godot
