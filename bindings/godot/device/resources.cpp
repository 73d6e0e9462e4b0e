#include "device/resources.h"

#include <fmt/format.h>

#include <cstring>
#include <utility>

namespace godot {
namespace {

constexpr uint64_t kMaxUniformBytes = 16384;

Variant make_sampler(const Variant& device, int filter) {
    // The default sampler state clamps to the edge.
    return device.call("sampler_create",
                       Variant::create("RDSamplerState", {{"mag_filter", filter}, {"min_filter", filter}}));
}

} // namespace

int data_format_of(OozeGpuFormat format) {
    switch (format) {
        case OOZE_GPU_RGBA16F: return 96;
        case OOZE_GPU_RGBA32F: return 108;
        case OOZE_GPU_R16F: return 75;
        case OOZE_GPU_R32F: return 99;
        default: throw GodotError("Godot's runner does not support depth images");
    }
}

GodotResources::GodotResources(const Variant& device)
    : device_(device), linear_(device, make_sampler(device, 1)), nearest_(device, make_sampler(device, 0)) {}

OwnedRid GodotResources::own(const Variant& made, const char* what) const {
    if (!made.rid()) throw GodotError(fmt::format("Godot's GPU device could not make {}", what));
    return {device_, made};
}

void GodotResources::create(const OozeGpuCreateBuffer& command) {
    if (command.size > INT32_MAX)
        throw GodotError(fmt::format("a buffer of {} bytes exceeds Godot's limit of 2 GiB", command.size));
    Resource& made = by_id_[command.buffer];
    made.size = (command.size + 15) / 16 * 16;
    if (made.size <= kMaxUniformBytes)
        made.pending_data.resize(made.size);
    else
        made.rid = own(device_.call("storage_buffer_create", made.size), "a buffer");
}

void GodotResources::create(const OozeGpuCreateImage& command) {
    const Variant format = Variant::create("RDTextureFormat", {{"format", data_format_of(command.format)},
                                                               {"width", command.width},
                                                               {"height", command.height},
                                                               {"depth", command.depth},
                                                               {"texture_type", command.depth > 1 ? 2 : 1},
                                                               {"usage_bits", kSampledAndStored}});
    by_id_[command.image].rid =
        own(device_.call("texture_create", format, Variant::create("RDTextureView")), "an image");
}

void GodotResources::upload(const OozeGpuUpload& command) {
    Resource& target = find(command.buffer);
    if (command.offset + command.size > target.size) throw GodotError("an upload runs past the end of its buffer");
    if (command.size == 0) return;
    if (*target.rid)
        device_.call("buffer_update", *target.rid, command.offset, command.size,
                     Variant::bytes(command.data, command.size));
    else
        std::memcpy(target.pending_data.data() + command.offset, command.data, command.size);
}

GodotResources::Resource& GodotResources::find(OozeGpuId id) {
    const auto found = by_id_.find(id);
    if (found == by_id_.end()) throw GodotError(fmt::format("there is no GPU resource {}", id));
    return found->second;
}

Rid GodotResources::rid_of(OozeGpuId id, OozeGpuUse use) {
    if ((id & kImported) != 0) return {id & ~kImported};
    Resource& resource = find(id);
    if (!*resource.rid) {
        const StringName create =
            use == OOZE_GPU_UNIFORMS ? StringName("uniform_buffer_create") : StringName("storage_buffer_create");
        resource.rid = own(
            device_.call(create, resource.size, Variant::packed(std::exchange(resource.pending_data, {}))), "a buffer");
    }
    return *resource.rid;
}

Variant GodotResources::uniform_of(const OozeGpuBinding& binding) {
    constexpr int kSampledTexture = 1, kStorageImage = 3, kUniformBuffer = 7, kStorageBuffer = 8;
    const bool is_sampled = binding.use == OOZE_GPU_SAMPLE_IMAGE || binding.use == OOZE_GPU_FETCH_IMAGE;
    const int type = is_sampled                            ? kSampledTexture
                     : binding.use == OOZE_GPU_WRITE_IMAGE ? kStorageImage
                     : binding.use == OOZE_GPU_UNIFORMS    ? kUniformBuffer
                                                           : kStorageBuffer;
    Variant uniform = Variant::create("RDUniform", {{"uniform_type", type}, {"binding", binding.slot}});
    if (is_sampled) uniform.call("add_id", binding.use == OOZE_GPU_SAMPLE_IMAGE ? *linear_ : *nearest_);
    uniform.call("add_id", rid_of(binding.resource, binding.use));
    return uniform;
}

} // namespace godot
