#pragma once

#include <optional>

#include "device/kernels.h"

namespace godot {

/// Executes the library's GPU commands on a RenderingDevice. Render thread only.
class CommandExecutor {
public:
    explicit CommandExecutor(const Variant& device);
    CommandExecutor(const CommandExecutor&) = delete;
    CommandExecutor& operator=(const CommandExecutor&) = delete;
    ~CommandExecutor();

    void run(const OozeGpuCommand& command);
    /// Whether a result has arrived. Godot delivers it two frames after the request; getting it sooner stalls the whole
    /// device.
    bool has(OozeGpuId result) const;
    void finish_all();
    /// Call once per frame. Godot makes no barrier between a buffer's last write in one frame and its first in the
    /// next. Two buffers that swap being read and written make one for all memory, and Godot sorts it to the frame's
    /// start.
    void wait_for_last_frame();
    void take(OozeGpuId result, void* data, size_t size);

    const Variant& device() const { return device_; }
    GodotKernels& kernels() { return kernels_; }

private:
    using Result = std::optional<Variant>; ///< the bytes, once they have arrived

    void clear(const OozeGpuClear& command);
    void read_back(const OozeGpuReadBack& command);

    Variant device_;
    GodotResources resources_;
    GodotKernels kernels_;
    OwnedRid sync_buffer_; ///< a buffer that is read only to wait for the device
    std::array<OwnedRid, 2> swapped_buffers_;
    std::unordered_map<OozeGpuId, std::shared_ptr<Result>> results_;
};

} // namespace godot
