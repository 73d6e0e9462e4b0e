#pragma once

#include <ooze/gpu.h>

#include <unordered_map>

#include "bind/variant.h"

namespace godot {

/// The RenderingDevice.DataFormat of a format.
int data_format_of(OozeGpuFormat format);
constexpr int kSampledAndStored = 1 | 8;

/// Marks a resource id as the RID of one of Godot's own textures or buffers. No RID has the top bit set.
constexpr OozeGpuId kImported = uint64_t(1) << 63;
inline OozeGpuId imported(Rid texture) { return texture ? kImported | texture.number : 0; }

/// The runner's buffers and images. Render thread only.
class GodotResources {
public:
    explicit GodotResources(const Variant& device);

    void create(const OozeGpuCreateBuffer& command);
    void create(const OozeGpuCreateImage& command);
    void upload(const OozeGpuUpload& command);
    void destroy(OozeGpuId id) { by_id_.erase(id); }

    Rid buffer(OozeGpuId id) { return rid_of(id, OOZE_GPU_WRITE_BUFFER); }
    uint64_t size_of(OozeGpuId id) { return find(id).size; }
    /// Makes the RDUniform for a binding.
    Variant uniform_of(const OozeGpuBinding& binding);

private:
    struct Resource {
        OwnedRid rid;
        uint64_t size = 0;
        /// Godot must be told at creation whether a buffer is a uniform block, which is known only at first use. Until
        /// then, the contents of a buffer small enough to be one are kept here.
        std::vector<uint8_t> pending_data;
    };

    Resource& find(OozeGpuId id);
    Rid rid_of(OozeGpuId id, OozeGpuUse use);
    OwnedRid own(const Variant& made, const char* what) const;

    Variant device_;
    OwnedRid linear_, nearest_;
    std::unordered_map<OozeGpuId, Resource> by_id_;
};

} // namespace godot
