#pragma once

#include "webgpu/pipelines.h"
#include "webgpu/results.h"

namespace ooze::webgpu {

/// Records and submits lists of commands.
class Recorder {
public:
    Recorder(WGPUDevice device, Resources& resources, Pipelines& pipelines, Results& results);

    void submit(std::span<const OozeGpuCommand> commands);
    void destroy(OozeGpuId id);

private:
    /// Bytes that a list's commands carry, which go to the GPU in one write before the list.
    struct Staging {
        Buffer buffer;
        size_t capacity = 0;
        std::vector<std::byte> bytes;

        /// Returns whether there is a new buffer.
        bool reserve(WGPUDevice device, size_t size, uint64_t usage);
        /// Returns the offset. The bytes are padded to `stride`.
        size_t add(const void* data, size_t size, size_t stride);
    };

    void reserve_staging(std::span<const OozeGpuCommand> commands);
    void record(const OozeGpuCommand& command);
    void upload(const OozeGpuUpload& command);
    void clear(const OozeGpuClear& command);
    uint32_t add_constants(const OozeGpuArguments& arguments);
    void copy_image(OozeGpuId image);
    void dispatch(const OozeGpuDispatch& command);
    void draw(const OozeGpuDraw& command);
    /// Ends the compute pass, if one is open.
    WGPUCommandEncoder outside_pass();

    WGPUDevice device_;
    Queue queue_;
    Resources& resources_;
    Pipelines& pipelines_;
    Results& results_;
    Staging uploads_, constants_;
    BindGroup constants_group_;
    CommandEncoder encoder_;
    ComputePassEncoder pass_;
    const Pipeline* bound_ = nullptr;
};

} // namespace ooze::webgpu
