#include "webgpu/resources.h"

namespace ooze::webgpu {

namespace {

constexpr OozeGpuId kCopyOf = OozeGpuId(1) << 63;

} // namespace

WGPUExtent3D Resource::extent() const {
    return {wgpuTextureGetWidth(texture.get()), wgpuTextureGetHeight(texture.get()),
            wgpuTextureGetDepthOrArrayLayers(texture.get())};
}

Resources::Resources(WGPUDevice device)
    : device_(device),
      half_format_(wgpuDeviceHasFeature(device, WGPUFeatureName_Float32Filterable) != 0
                       ? WGPUTextureFormat_R32Float
                       : WGPUTextureFormat_RGBA16Float) {}

void Resources::create(const OozeGpuCreateBuffer& command) {
    constexpr uint64_t kUsage =
        WGPUBufferUsage_Storage | WGPUBufferUsage_Uniform | WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst;
    const uint64_t size = (command.size + 15) / 16 * 16;
    by_id_[command.buffer] = {.buffer = make_buffer(device_, size, kUsage), .size = size};
}

Resource Resources::make_image(WGPUExtent3D extent, WGPUTextureFormat format) const {
    const bool is_flat = extent.depthOrArrayLayers == 1;
    WGPUTextureDescriptor descriptor = {.usage = WGPUTextureUsage_TextureBinding,
                                        .dimension = is_flat ? WGPUTextureDimension_2D : WGPUTextureDimension_3D,
                                        .size = extent,
                                        .format = format,
                                        .mipLevelCount = 1,
                                        .sampleCount = 1};
    if (is_flat) descriptor.usage |= WGPUTextureUsage_RenderAttachment;
    if (format != WGPUTextureFormat_Depth32Float) descriptor.usage |= WGPUTextureUsage_StorageBinding;
    Resource made = {.texture = Texture(wgpuDeviceCreateTexture(device_, &descriptor))};
    made.view.reset(wgpuTextureCreateView(made.texture.get(), nullptr));
    return made;
}

void Resources::create(const OozeGpuCreateImage& command) {
    const WGPUTextureFormat formats[] = {WGPUTextureFormat_RGBA16Float, WGPUTextureFormat_RGBA32Float, half_format_,
                                         WGPUTextureFormat_R32Float, WGPUTextureFormat_Depth32Float};
    if (size_t(command.format) >= std::size(formats)) throw Error("an image's format is unknown");
    by_id_[command.image] = make_image({command.width, command.height, command.depth}, formats[command.format]);
}

void Resources::import(OozeGpuId id, WGPUTexture texture) {
    by_id_[id] = {
        .texture = retain(texture), .view = TextureView(wgpuTextureCreateView(texture, nullptr)), .is_imported = true};
}

void Resources::import(OozeGpuId id, WGPUBuffer buffer, uint64_t size) {
    by_id_[id] = {.buffer = retain(buffer), .is_imported = true, .size = size / 4 * 4};
}

void Resources::destroy(OozeGpuId id) {
    for (const OozeGpuId each : {id, id | kCopyOf}) {
        if (auto entry = by_id_.extract(each)) destroyed_.push_back(std::move(entry.mapped()));
    }
}

// A browser would otherwise keep the memory until it collects garbage.
void Resources::free_destroyed() {
    for (const Resource& resource : destroyed_) {
        if (resource.is_imported) continue;
        resource.buffer ? wgpuBufferDestroy(resource.buffer.get()) : wgpuTextureDestroy(resource.texture.get());
    }
    destroyed_.clear();
}

WGPUBuffer Resources::buffer(OozeGpuId id, uint64_t offset, uint64_t size) const {
    const auto found = by_id_.find(id);
    if (found == by_id_.end() || !found->second.buffer) throw Error("the runner has no buffer " + std::to_string(id));
    WGPUBuffer buffer = found->second.buffer.get();
    if ((offset | size) % 4 != 0 || size > found->second.size || offset > found->second.size - size)
        throw Error(std::to_string(size) + " bytes at " + std::to_string(offset) +
                    " are not within a buffer, in whole words");
    return buffer;
}

const Resource& Resources::image(OozeGpuId id) const {
    const auto found = by_id_.find(id);
    if (found == by_id_.end() || !found->second.texture) throw Error("the runner has no image " + std::to_string(id));
    return found->second;
}

OozeGpuId Resources::copy_of(OozeGpuId original) {
    if (!by_id_.contains(original | kCopyOf))
        by_id_[original | kCopyOf] = make_image(image(original).extent(), WGPUTextureFormat_RGBA16Float);
    return original | kCopyOf;
}

bool Resources::describe(OozeGpuId id, OozeGpuDescription& description) const {
    const auto found = by_id_.find(id);
    if (found == by_id_.end()) return false;
    const Resource& resource = found->second;
    description = {.buffer_size = resource.size, .storage_format = -1};
    if (resource.buffer) return true;
    const WGPUTextureFormat format = wgpuTextureGetFormat(resource.texture.get());
    description.width = resource.extent().width;
    description.height = resource.extent().height;
    constexpr uint64_t kWritable = WGPUTextureUsage_StorageBinding | WGPUTextureUsage_TextureBinding;
    if ((wgpuTextureGetUsage(resource.texture.get()) & kWritable) == kWritable) {
        description.storage_format = format == WGPUTextureFormat_RGBA16Float   ? OOZE_GPU_RGBA16F
                                     : format == WGPUTextureFormat_RGBA32Float ? OOZE_GPU_RGBA32F
                                     : format == WGPUTextureFormat_R32Float    ? OOZE_GPU_R32F
                                                                               : -1;
    }
    const bool is_wide = format == WGPUTextureFormat_RGBA32Float || format == WGPUTextureFormat_R32Float;
    description.is_filterable =
        int(format != WGPUTextureFormat_Depth32Float && (!is_wide || half_format_ == WGPUTextureFormat_R32Float));
    return true;
}

} // namespace ooze::webgpu
