#pragma once

#include <atomic>
#include <deque>
#include <mutex>

#include "device/replayer.h"

namespace godot {

/// The library's runner on Godot's own RenderingDevice. It may be called on any thread, and works on the render thread.
class Runner {
public:
    /// Made at the first call, and kept so that kernels are compiled once. Null unless the renderer is Forward+.
    static Runner* shared();
    static void shut_down();

    const OozeGpuRunner* handle() const { return &handle_; }
    OozeGpuId new_id() { return ++last_id_; }
    void submit(std::span<const OozeGpuCommand> commands);
    /// Does it on the render thread, in its turn among the commands.
    void post(std::function<void()> job);

    // These two are for the render thread.
    void run_posted();
    Replayer& replayer();

private:
    Runner();
    void read(OozeGpuId result, void* data, size_t size);
    /// Throws what the job throws.
    void post_and_wait(const std::function<void()>& job);

    OozeGpuRunner handle_;
    std::atomic<OozeGpuId> last_id_ = 0;
    std::mutex mutex_;
    std::deque<std::function<void()>> posted_;
    std::unique_ptr<Replayer> replayer_;
};

} // namespace godot
