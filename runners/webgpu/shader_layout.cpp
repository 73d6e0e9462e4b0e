#include "webgpu/shader_layout.h"

#include <algorithm>
#include <charconv>

namespace ooze::webgpu {
namespace {

void describe_binding(std::string_view line, bool is_fetched, WGPUBindGroupLayoutEntry& entry) {
    const auto has = [&](std::string_view word) { return line.find(word) != std::string_view::npos; };
    const bool is_nearest = is_fetched || has("// nearest");
    const WGPUTextureViewDimension dimension = has("_3d<") ? WGPUTextureViewDimension_3D : WGPUTextureViewDimension_2D;
    if (has("var<")) {
        entry.buffer.type = has("<uniform>")    ? WGPUBufferBindingType_Uniform
                            : has("read_write") ? WGPUBufferBindingType_Storage
                                                : WGPUBufferBindingType_ReadOnlyStorage;
    } else if (has(": sampler")) {
        entry.sampler.type = is_nearest ? WGPUSamplerBindingType_NonFiltering : WGPUSamplerBindingType_Filtering;
    } else if (has("texture_storage")) {
        entry.storageTexture.access =
            has("write>") ? WGPUStorageTextureAccess_WriteOnly : WGPUStorageTextureAccess_ReadOnly;
        entry.storageTexture.format = has("rgba16float")   ? WGPUTextureFormat_RGBA16Float
                                      : has("rgba32float") ? WGPUTextureFormat_RGBA32Float
                                                           : WGPUTextureFormat_R32Float;
        entry.storageTexture.viewDimension = dimension;
    } else {
        entry.texture.sampleType = is_nearest ? WGPUTextureSampleType_UnfilterableFloat : WGPUTextureSampleType_Float;
        entry.texture.viewDimension = dimension;
    }
}

} // namespace

void add_layout_entries(std::string_view wgsl, uint64_t stage, std::span<const OozeGpuBinding> given,
                        std::vector<WGPUBindGroupLayoutEntry>& entries) {
    constexpr std::string_view kStart = "@group(0) @binding(";
    for (size_t at = wgsl.find(kStart); at != std::string_view::npos; at = wgsl.find(kStart, at + 1)) {
        const std::string_view line = wgsl.substr(at + kStart.size(), wgsl.find('\n', at) - at - kStart.size());
        uint32_t binding = 0;
        std::from_chars(line.data(), line.data() + line.size(), binding);
        auto entry = std::ranges::find(entries, binding, &WGPUBindGroupLayoutEntry::binding);
        if (entry == entries.end()) entry = entries.insert(entry, {.binding = binding});
        entry->visibility |= decltype(entry->visibility)(stage);
        const auto bound = std::ranges::find(given, binding / kRoles, &OozeGpuBinding::slot);
        describe_binding(line, bound != given.end() && bound->use == OOZE_GPU_FETCH_IMAGE, *entry);
    }
}

} // namespace ooze::webgpu
