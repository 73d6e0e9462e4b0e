#include "webgpu/native_device.h"

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <vector>

#include "stage/files.h"

namespace test {
namespace {

const char* wgsl_of(const OozeGpuShader* shader) {
    const std::string_view words(reinterpret_cast<const char*>(shader->spirv), 4 * shader->word_count);
    const char* folder = std::getenv("OOZE_TEST_WGSL"); // NOLINT(concurrency-mt-unsafe)
    const std::string path =
        fmt::format("{}/{:x}", folder != nullptr ? folder : OOZE_WGSL_CACHE, std::hash<std::string_view>()(words));
    if (!std::filesystem::exists(path + ".wgsl")) {
        std::filesystem::create_directories(std::filesystem::path(path).parent_path());
        std::ofstream(path + ".spv", std::ios::binary) << words;
        const std::string command = fmt::format("python3 -B '{0}/tools/wgsl/translate.py' '{1}' '{2}.spv' '{2}.wgsl'",
                                                OOZE_SOURCE_FOLDER, OOZE_TINT, path);
        if (std::system(command.c_str()) != 0) return nullptr; // NOLINT(cert-env33-c, concurrency-mt-unsafe)
    }
    static std::string text;
    return (text = stage::peek_bytes(path + ".wgsl")).c_str();
}

template <class Handle>
void receive(auto /*status*/, Handle handle, WGPUStringView /*message*/, void* to, void* /*unused*/) {
    *static_cast<Handle*>(to) = handle;
}

// wgpu-native answers each request at once.
OozeWebGpuDef open_device() {
    OozeWebGpuDef def = {.instance = wgpuCreateInstance(nullptr), .wgsl_of = wgsl_of};
    WGPUAdapter adapter = nullptr;
    const WGPURequestAdapterOptions options = {.powerPreference = WGPUPowerPreference_HighPerformance,
                                               .backendType = WGPUBackendType_Vulkan};
    wgpuInstanceRequestAdapter(def.instance, &options, {nullptr, WGPUCallbackMode_AllowSpontaneous, receive, &adapter});
    if (adapter == nullptr) throw std::runtime_error("there is no WebGPU adapter");
    WGPULimits most = WGPU_LIMITS_INIT, limits = WGPU_LIMITS_INIT;
    wgpuAdapterGetLimits(adapter, &most);
    limits.maxStorageBuffersPerShaderStage = OOZE_WEBGPU_STORAGE_BUFFERS;
    limits.maxStorageTexturesPerShaderStage = 8;
    limits.maxStorageBufferBindingSize = most.maxStorageBufferBindingSize;
    limits.maxBufferSize = most.maxBufferSize;
    std::vector features = {WGPUFeatureName_TimestampQuery, WGPUFeatureName_Float32Filterable};
    std::erase_if(features, [&](WGPUFeatureName feature) { return wgpuAdapterHasFeature(adapter, feature) == 0; });
    const WGPUDeviceDescriptor descriptor = {
        .requiredFeatureCount = features.size(), .requiredFeatures = features.data(), .requiredLimits = &limits};
    wgpuAdapterRequestDevice(adapter, &descriptor, {nullptr, WGPUCallbackMode_AllowSpontaneous, receive, &def.device});
    return def;
}

} // namespace

WebGpuHandle open_webgpu(bool may_wait, bool is_lazy) {
    static OozeWebGpuDef def = open_device();
    def.may_wait = int(may_wait);
    def.lazy = int(is_lazy);
    OozeWebGpu* webgpu = nullptr;
    if (ooze_webgpu_create(&def, &webgpu) != OOZE_OK) throw std::runtime_error(ooze_webgpu_last_error());
    return {webgpu, ooze_webgpu_destroy};
}

} // namespace test
