#pragma once

#include <optional>

#include "device/kernels.h"

namespace godot {

/// Carries out the library's commands on a RenderingDevice. For the render thread.
class Replayer {
public:
    explicit Replayer(const Value& device);
    Replayer(const Replayer&) = delete;
    Replayer& operator=(const Replayer&) = delete;
    ~Replayer();

    void run(const OozeGpuCommand& command);
    /// Godot hands a result over two frames after it was asked for. To have it sooner stalls the whole device.
    bool has(OozeGpuId result) const;
    void finish_all();
    void take(OozeGpuId result, void* data, size_t size);

    const Value& device() const { return device_; }
    Kernels& kernels() { return kernels_; }

private:
    using Result = std::optional<Value>; ///< bytes, once they have come

    void clear(const OozeGpuClear& command);
    void read_back(const OozeGpuReadBack& command);

    Value device_;
    Resources resources_;
    Kernels kernels_;
    Owned probe_; ///< is read in order to wait
    std::unordered_map<OozeGpuId, std::shared_ptr<Result>> results_;
};

} // namespace godot
