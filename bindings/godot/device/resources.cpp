#include "device/resources.h"

#include <fmt/core.h>

#include <cstring>
#include <utility>

namespace godot {
namespace {

constexpr uint64_t kMostUniformBytes = 16384;

Value make_sampler(const Value& device, int filter) {
    // Its default is to clamp to the edge.
    return device.call("sampler_create",
                       Value::create("RDSamplerState", {{"mag_filter", filter}, {"min_filter", filter}}));
}

} // namespace

int data_format_of(OozeGpuFormat format) {
    switch (format) {
        case OOZE_GPU_RGBA16F: return 96;
        case OOZE_GPU_RGBA32F: return 108;
        case OOZE_GPU_R16F: return 75;
        case OOZE_GPU_R32F: return 99;
        default: throw Failure("Godot's runner makes no depth images");
    }
}

Resources::Resources(const Value& device)
    : device_(device), linear_(device, make_sampler(device, 1)), nearest_(device, make_sampler(device, 0)) {}

Owned Resources::own(const Value& made, const char* what) const {
    if (!made.rid()) throw Failure(fmt::format("Godot's GPU device could not make {}", what));
    return {device_, made};
}

void Resources::create(const OozeGpuCreateBuffer& command) {
    if (command.size > INT32_MAX) throw Failure(fmt::format("Godot makes no buffer of {} bytes", command.size));
    Resource& made = held_[command.buffer];
    made.size = (command.size + 15) / 16 * 16;
    if (made.size <= kMostUniformBytes)
        made.waiting.resize(made.size);
    else
        made.rid = own(device_.call("storage_buffer_create", made.size), "a buffer");
}

void Resources::create(const OozeGpuCreateImage& command) {
    const Value format = Value::create("RDTextureFormat", {{"format", data_format_of(command.format)},
                                                           {"width", command.width},
                                                           {"height", command.height},
                                                           {"depth", command.depth},
                                                           {"texture_type", command.depth > 1 ? 2 : 1},
                                                           {"usage_bits", kSampledAndStored}});
    held_[command.image].rid = own(device_.call("texture_create", format, Value::create("RDTextureView")), "an image");
}

void Resources::upload(const OozeGpuUpload& command) {
    Resource& target = find(command.buffer);
    if (command.offset + command.size > target.size) throw Failure("an upload runs past the end of its buffer");
    if (command.size == 0) return;
    if (*target.rid)
        device_.call("buffer_update", *target.rid, command.offset, command.size,
                     Value::bytes(command.data, command.size));
    else
        std::memcpy(target.waiting.data() + command.offset, command.data, command.size);
}

Resources::Resource& Resources::find(OozeGpuId id) {
    const auto found = held_.find(id);
    if (found == held_.end()) throw Failure(fmt::format("there is no GPU resource {}", id));
    return found->second;
}

Rid Resources::rid_of(OozeGpuId id, OozeGpuUse use) {
    if ((id & kImported) != 0) return {id & ~kImported};
    Resource& resource = find(id);
    if (!*resource.rid) {
        const Name create = use == OOZE_GPU_UNIFORMS ? Name("uniform_buffer_create") : Name("storage_buffer_create");
        resource.rid =
            own(device_.call(create, resource.size, Value::packed(std::exchange(resource.waiting, {}))), "a buffer");
    }
    return *resource.rid;
}

Value Resources::uniform_of(const OozeGpuBinding& binding) {
    constexpr int kSampledTexture = 1, kStorageImage = 3, kUniformBuffer = 7, kStorageBuffer = 8;
    const bool is_sampled = binding.use == OOZE_GPU_SAMPLE_IMAGE || binding.use == OOZE_GPU_FETCH_IMAGE;
    const int type = is_sampled                            ? kSampledTexture
                     : binding.use == OOZE_GPU_WRITE_IMAGE ? kStorageImage
                     : binding.use == OOZE_GPU_UNIFORMS    ? kUniformBuffer
                                                           : kStorageBuffer;
    Value uniform = Value::create("RDUniform", {{"uniform_type", type}, {"binding", binding.slot}});
    if (is_sampled) uniform.call("add_id", binding.use == OOZE_GPU_SAMPLE_IMAGE ? *linear_ : *nearest_);
    uniform.call("add_id", rid_of(binding.resource, binding.use));
    return uniform;
}

} // namespace godot
