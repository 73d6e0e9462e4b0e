// The one WebGPU runner of a module, on the device that load() was given.
#include <emscripten/emscripten.h>
#include <emscripten/html5_webgpu.h>
#include <ooze/webgpu.h>

namespace {

OozeWebGpu* webgpu = nullptr;

} // namespace

extern "C" {

EMSCRIPTEN_KEEPALIVE const OozeGpuRunner* ooze_web_open_runner(int32_t lazy) {
    const OozeWebGpuDef def = {.device = emscripten_webgpu_get_device(), .lazy = lazy};
    ooze_webgpu_create(&def, &webgpu);
    return ooze_webgpu_runner(webgpu);
}

EMSCRIPTEN_KEEPALIVE int32_t ooze_web_kernels_compiling() { return ooze_webgpu_kernels_compiling(webgpu); }

EMSCRIPTEN_KEEPALIVE OozeGpuId ooze_web_import(WGPUTexture texture) {
    OozeGpuId id = 0;
    ooze_webgpu_import_texture(webgpu, texture, &id);
    return id;
}

EMSCRIPTEN_KEEPALIVE void ooze_web_release(OozeGpuId id) { ooze_webgpu_release(webgpu, id); }
}
