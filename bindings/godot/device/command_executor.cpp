#include "device/command_executor.h"

#include <godot_shaders.h>

#include <cstring>

namespace godot {

CommandExecutor::CommandExecutor(const Variant& device)
    : device_(device),
      resources_(device),
      kernels_(device, resources_),
      sync_buffer_(device, device.call("storage_buffer_create", 16)) {
    for (OwnedRid& buffer : swapped_buffers_) buffer = {device, device.call("storage_buffer_create", 16)};
}

// Godot must not be left holding the callback of a read.
CommandExecutor::~CommandExecutor() {
    guarded([&] { finish_all(); });
}

void CommandExecutor::run(const OozeGpuCommand& command) {
    const auto& as = command.as;
    switch (command.type) {
        case OOZE_GPU_CREATE_BUFFER: return resources_.create(as.create_buffer);
        case OOZE_GPU_CREATE_IMAGE: return resources_.create(as.create_image);
        case OOZE_GPU_DESTROY: results_.erase(as.destroy.resource); return resources_.destroy(as.destroy.resource);
        case OOZE_GPU_UPLOAD: return resources_.upload(as.upload);
        case OOZE_GPU_CLEAR: return clear(as.clear);
        case OOZE_GPU_DISPATCH: return kernels_.dispatch(as.dispatch);
        case OOZE_GPU_READ_BACK: return read_back(as.read_back);
        case OOZE_GPU_COPY:
            if (as.copy.size == 0) return;
            device_.call("buffer_copy", resources_.buffer(as.copy.from), resources_.buffer(as.copy.to),
                         as.copy.from_offset, as.copy.to_offset, as.copy.size);
            return;
        case OOZE_GPU_TIME: {
            // Godot's timestamps serve its own profiler, and each one would stop Godot from reordering the frame.
            constexpr uint64_t kNever = 0;
            results_[as.time.result] = std::make_shared<Result>(Variant::bytes(&kNever, sizeof kNever));
            return;
        }
        default: throw GodotError("Godot's runner does not support draw commands");
    }
}

void CommandExecutor::clear(const OozeGpuClear& command) {
    const uint64_t size = resources_.size_of(command.buffer);
    if (command.word == 0) return void(device_.call("buffer_clear", resources_.buffer(command.buffer), 0, size));
    const OozeGpuBinding words = {0, OOZE_GPU_WRITE_BUFFER, command.buffer};
    const glm::uvec4 word(command.word);
    kernels_.dispatch({&shaders::fill_comp, {&words, &word, 1, sizeof word}, {uint32_t(size / 65536 + 1), 1, 1}});
}

void CommandExecutor::read_back(const OozeGpuReadBack& command) {
    const auto result = results_[command.result] = std::make_shared<Result>();
    if (command.size == 0) return void(*result = Variant());
    device_.call("buffer_get_data_async", resources_.buffer(command.buffer),
                 Variant::callable([result](Arguments given) { *result = given[0]; }), command.offset, command.size);
}

bool CommandExecutor::has(OozeGpuId result) const {
    const auto found = results_.find(result);
    return found != results_.end() && found->second->has_value();
}

void CommandExecutor::finish_all() { device_.call("buffer_get_data", *sync_buffer_); }

void CommandExecutor::wait_for_last_frame() {
    std::swap(swapped_buffers_[0], swapped_buffers_[1]);
    const OozeGpuBinding bindings[] = {{0, OOZE_GPU_READ_BUFFER, imported(*swapped_buffers_[0])},
                                       {1, OOZE_GPU_WRITE_BUFFER, imported(*swapped_buffers_[1])}};
    kernels_.dispatch({&shaders::copy_word_comp, {bindings, nullptr, 2, 0}, {1, 1, 1}});
}

void CommandExecutor::take(OozeGpuId result, void* data, size_t size) {
    if (!has(result)) throw GodotError("Godot's GPU device did not hand a result back");
    const Variant bytes = **results_.extract(result).mapped();
    if (bytes.span<uint8_t>().size() < size) throw GodotError("Godot's GPU device handed back part of a result");
    if (size > 0) std::memcpy(data, bytes.span<uint8_t>().data(), size);
}

} // namespace godot
