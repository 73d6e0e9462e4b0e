// Ownership of WebGPU's objects, and the calls that differ between the standard webgpu.h and Emscripten's older one.
#pragma once

#include <ooze/webgpu.h>

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

namespace ooze::webgpu {

template <auto kRelease>
struct Releaser {
    void operator()(auto* object) const { kRelease(object); }
};
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a type's name
#define OOZE_OWNED(Type) using Type = std::unique_ptr<std::remove_pointer_t<WGPU##Type>, Releaser<wgpu##Type##Release>>;
OOZE_OWNED(BindGroup)
OOZE_OWNED(BindGroupLayout)
OOZE_OWNED(Buffer)
OOZE_OWNED(CommandBuffer)
OOZE_OWNED(CommandEncoder)
OOZE_OWNED(ComputePassEncoder)
OOZE_OWNED(ComputePipeline)
OOZE_OWNED(PipelineLayout)
OOZE_OWNED(QuerySet)
OOZE_OWNED(Queue)
OOZE_OWNED(RenderPassEncoder)
OOZE_OWNED(RenderPipeline)
OOZE_OWNED(Sampler)
OOZE_OWNED(ShaderModule)
OOZE_OWNED(Texture)
OOZE_OWNED(TextureView)
#undef OOZE_OWNED

using Error = std::runtime_error;
/// Is called once, with an empty text on success.
using Completion = std::function<void(const std::string& error)>;

/// Is called once, with null on failure.
using Compiled = std::function<void(ComputePipeline made)>;

inline void complete(void* completion, const std::string& error) {
    (*std::unique_ptr<Completion>(static_cast<Completion*>(completion)))(error);
}

inline Buffer make_buffer(WGPUDevice device, uint64_t size, uint64_t usage) {
    WGPUBufferDescriptor descriptor = {.size = size};
    descriptor.usage = decltype(descriptor.usage)(usage);
    return Buffer(wgpuDeviceCreateBuffer(device, &descriptor));
}

#ifdef WGPU_STRLEN

using TimestampWrites = WGPUPassTimestampWrites;

inline WGPUStringView text(const char* letters) { return {letters, WGPU_STRLEN}; }
inline WGPUOptionalBool optional_bool(bool is_on) { return is_on ? WGPUOptionalBool_True : WGPUOptionalBool_False; }
inline Texture retain(WGPUTexture texture) { return Texture((wgpuTextureAddRef(texture), texture)); }
inline Buffer retain(WGPUBuffer buffer) { return Buffer((wgpuBufferAddRef(buffer), buffer)); }
inline void process_events(WGPUInstance instance) {
    if (instance != nullptr) wgpuInstanceProcessEvents(instance);
}

inline ShaderModule make_module(WGPUDevice device, const char* name, const char* code) {
    WGPUShaderSourceWGSL source = {{nullptr, WGPUSType_ShaderSourceWGSL}, text(code)};
    const WGPUShaderModuleDescriptor descriptor = {&source.chain, text(name)};
    return ShaderModule(wgpuDeviceCreateShaderModule(device, &descriptor));
}

inline void map_for_reading(WGPUBuffer buffer, size_t size, Completion done) {
    const auto callback = [](WGPUMapAsyncStatus status, WGPUStringView, void* completion, void*) {
        complete(completion, status == WGPUMapAsyncStatus_Success ? "" : "the WebGPU device is lost");
    };
    wgpuBufferMapAsync(buffer, WGPUMapMode_Read, 0, size,
                       {nullptr, WGPUCallbackMode_AllowSpontaneous, callback, new Completion(std::move(done))});
}

inline void pop_error_scope(WGPUDevice device, Completion done) {
    const auto callback = [](WGPUPopErrorScopeStatus, WGPUErrorType type, WGPUStringView message, void* completion,
                             void*) {
        const bool has_error = type != WGPUErrorType_NoError && message.data != nullptr;
        complete(completion, !has_error                      ? ""
                             : message.length == WGPU_STRLEN ? message.data
                                                             : std::string(message.data, message.length));
    };
    wgpuDevicePopErrorScope(device,
                            {nullptr, WGPUCallbackMode_AllowSpontaneous, callback, new Completion(std::move(done))});
}

/// Not every native implementation has the asynchronous call, and a native program can wait.
inline void compile(WGPUDevice device, const WGPUComputePipelineDescriptor& descriptor, const Compiled& done) {
    done(ComputePipeline(wgpuDeviceCreateComputePipeline(device, &descriptor)));
}

#else

using TimestampWrites = WGPUComputePassTimestampWrites;

inline const char* text(const char* letters) { return letters; }
inline WGPUBool optional_bool(bool is_on) { return is_on; }
inline Texture retain(WGPUTexture texture) { return Texture((wgpuTextureReference(texture), texture)); }
inline Buffer retain(WGPUBuffer buffer) { return Buffer((wgpuBufferReference(buffer), buffer)); }
inline void process_events(WGPUInstance /*instance*/) {}

inline ShaderModule make_module(WGPUDevice device, const char* name, const char* code) {
    const WGPUShaderModuleWGSLDescriptor source = {{nullptr, WGPUSType_ShaderModuleWGSLDescriptor}, code};
    const WGPUShaderModuleDescriptor descriptor = {&source.chain, name};
    return ShaderModule(wgpuDeviceCreateShaderModule(device, &descriptor));
}

inline void map_for_reading(WGPUBuffer buffer, size_t size, Completion done) {
    const auto callback = [](WGPUBufferMapAsyncStatus status, void* completion) {
        complete(completion, status == WGPUBufferMapAsyncStatus_Success ? "" : "the WebGPU device is lost");
    };
    wgpuBufferMapAsync(buffer, WGPUMapMode_Read, 0, size, callback, new Completion(std::move(done)));
}

inline void pop_error_scope(WGPUDevice device, Completion done) {
    const auto callback = [](WGPUErrorType type, const char* message, void* completion) {
        complete(completion, type == WGPUErrorType_NoError ? "" : message != nullptr ? message : "GPU memory ran out");
    };
    wgpuDevicePopErrorScope(device, callback, new Completion(std::move(done)));
}

inline void compile(WGPUDevice device, const WGPUComputePipelineDescriptor& descriptor, const Compiled& done) {
    const auto callback = [](WGPUCreatePipelineAsyncStatus, WGPUComputePipeline made, const char*, void* user) {
        (*std::unique_ptr<Compiled>(static_cast<Compiled*>(user)))(ComputePipeline(made));
    };
    wgpuDeviceCreateComputePipelineAsync(device, &descriptor, callback, new Compiled(done));
}

#endif

} // namespace ooze::webgpu
