// The one WebGPU runner of a module, on the device that load() was given.
#include <emscripten/emscripten.h>
#include <emscripten/html5_webgpu.h>
#include <ooze/webgpu.h>

namespace {

OozeWebGpu* webgpu = nullptr;

} // namespace

extern "C" {

// A browser would compile all kernels before it ran any, and a page needs few of them.
EMSCRIPTEN_KEEPALIVE const OozeGpuRunner* ooze_web_open_runner() {
    const OozeWebGpuDef def = {.device = emscripten_webgpu_get_device(), .lazy = 1};
    ooze_webgpu_create(&def, &webgpu);
    return ooze_webgpu_runner(webgpu);
}

EMSCRIPTEN_KEEPALIVE OozeGpuId ooze_web_import(WGPUTexture texture) {
    OozeGpuId id = 0;
    ooze_webgpu_import_texture(webgpu, texture, &id);
    return id;
}

EMSCRIPTEN_KEEPALIVE void ooze_web_release(OozeGpuId id) { ooze_webgpu_release(webgpu, id); }
}
