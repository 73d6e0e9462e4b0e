#pragma once

#include <ooze/gpu.h>

#include <unordered_map>

#include "bind/value.h"

namespace godot {

/// RenderingDevice's numbers.
int data_format_of(OozeGpuFormat format);
constexpr int kSampledAndStored = 1 | 8;

/// One of Godot's own textures, as the runner knows it. No RID has the top bit set.
constexpr OozeGpuId kImported = uint64_t(1) << 63;
inline OozeGpuId imported(Rid texture) { return texture ? kImported | texture.number : 0; }

/// The buffers and images of a runner. For the render thread.
class Resources {
public:
    explicit Resources(const Value& device);

    void create(const OozeGpuCreateBuffer& command);
    void create(const OozeGpuCreateImage& command);
    void upload(const OozeGpuUpload& command);
    void destroy(OozeGpuId id) { held_.erase(id); }

    Rid buffer(OozeGpuId id) { return rid_of(id, OOZE_GPU_WRITE_BUFFER); }
    uint64_t size_of(OozeGpuId id) { return find(id).size; }
    /// An RDUniform.
    Value uniform_of(const OozeGpuBinding& binding);

private:
    struct Resource {
        Owned rid;
        uint64_t size = 0;
        /// Godot must be told whether a buffer is a uniform block, which shows only when it is first used. Until then,
        /// one that is small enough to be is kept here.
        std::vector<uint8_t> waiting;
    };

    Resource& find(OozeGpuId id);
    Rid rid_of(OozeGpuId id, OozeGpuUse use);
    Owned own(const Value& made, const char* what) const;

    Value device_;
    Owned linear_, nearest_;
    std::unordered_map<OozeGpuId, Resource> held_;
};

} // namespace godot
