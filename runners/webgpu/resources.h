#pragma once

#include <unordered_map>
#include <vector>

#include "webgpu/api.h"

namespace ooze::webgpu {

struct Resource {
    Buffer buffer;
    Texture texture;
    TextureView view;
    bool is_imported = false;
    uint64_t size = 0; ///< bytes of the buffer; wgpuBufferGetSize() fails under Emscripten 4

    WGPUExtent3D extent() const;
};

/// The runner's buffers and images.
class Resources {
public:
    explicit Resources(WGPUDevice device);

    void create(const OozeGpuCreateBuffer& command);
    void create(const OozeGpuCreateImage& command);
    void import(OozeGpuId id, WGPUTexture texture);
    void import(OozeGpuId id, WGPUBuffer buffer, uint64_t size);
    /// Forgets an id at once. The memory is freed by free_destroyed().
    void destroy(OozeGpuId id);
    /// Call once the commands that used the destroyed resources have been submitted.
    void free_destroyed();

    /// Throws unless the range lies in a buffer, at whole words.
    WGPUBuffer buffer(OozeGpuId id, uint64_t offset = 0, uint64_t size = 0) const;
    uint64_t size_of(OozeGpuId buffer) const { return by_id_.at(buffer).size; }
    const Resource& image(OozeGpuId id) const;
    /// Few devices let a kernel read an image that it writes, so such a kernel reads this copy.
    OozeGpuId copy_of(OozeGpuId original);
    bool describe(OozeGpuId id, OozeGpuDescription& description) const;

    /// The filterable format that stands for R16F, which few devices can store to.
    WGPUTextureFormat half_format() const { return half_format_; }

private:
    Resource make_image(WGPUExtent3D extent, WGPUTextureFormat format) const;

    WGPUDevice device_;
    WGPUTextureFormat half_format_;
    std::unordered_map<OozeGpuId, Resource> by_id_;
    std::vector<Resource> destroyed_;
};

} // namespace ooze::webgpu
