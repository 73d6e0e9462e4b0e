#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "webgpu/api.h"

namespace ooze::webgpu {

/// What commands read back. The results of one list share a buffer, which is mapped once the list has run.
class Results {
public:
    explicit Results(WGPUDevice device);

    /// Makes room for a list's results. Call before recording the list.
    void begin(std::span<const OozeGpuCommand> commands);
    /// These three record outside any pass.
    void read_back(WGPUCommandEncoder encoder, const OozeGpuReadBack& command, WGPUBuffer from);
    void time(WGPUCommandEncoder encoder, OozeGpuId result);
    void resolve_times(WGPUCommandEncoder encoder);
    /// Call once the list has been submitted.
    void map();

    /// Whether a result has arrived, or has failed to. Throws for an unknown id.
    bool is_ready(OozeGpuId result) const;
    void take(OozeGpuId result, void* data, size_t size);
    bool discard(OozeGpuId result) { return places_.erase(result) > 0; }

private:
    struct Batch {
        Buffer buffer;
        size_t capacity = 0, size = 0;
        const std::byte* mapped = nullptr;
        bool is_pending = false;
    };
    struct Place {
        std::shared_ptr<Batch> batch; ///< null for a time on a device that has no timestamps
        size_t offset, size;
    };

    WGPUDevice device_;
    QuerySet queries_;
    Buffer resolved_;
    std::vector<std::shared_ptr<Batch>> batches_; ///< one that nothing else holds is free
    std::shared_ptr<Batch> current_;
    size_t next_offset_ = 0; ///< the times come first
    uint32_t time_count_ = 0;
    std::unordered_map<OozeGpuId, Place> places_;
};

} // namespace ooze::webgpu
