// The C API of ooze/webgpu.h, and the OozeGpuRunner behind it.
#include <cstdio>
#include <thread>

#include "webgpu/recorder.h"

using namespace ooze::webgpu;

namespace {

// A string here, which a thread would construct inside a catch block, traps in WebAssembly.
thread_local char last_error[2048];

OozeResult fail(OozeResult result, const char* message) {
    std::snprintf(last_error, sizeof last_error, "%s", message);
    return result;
}

OozeResult result_of(const auto& work) {
    try {
        work();
        return OOZE_OK;
    } catch (const std::exception& failure) {
        return fail(OOZE_GPU_ERROR, failure.what());
    }
}

} // namespace

struct OozeWebGpu {
    explicit OozeWebGpu(const OozeWebGpuDef& given) : def(given) {
        if (def.lazy == 0) checked([&] { pipelines.compile_kernels(); });
    }

    /// WebGPU reports an error later, so it fails a later call.
    void checked(const auto& work) {
        const auto pop = [&] {
            for (int scope = 0; scope < 2; ++scope) {
                pop_error_scope(def.device, [first = device_error](const std::string& error) {
                    if (first->empty()) *first = error;
                });
            }
        };
        if (!device_error->empty()) throw Error(*device_error);
        wgpuDevicePushErrorScope(def.device, WGPUErrorFilter_Validation);
        wgpuDevicePushErrorScope(def.device, WGPUErrorFilter_OutOfMemory);
        try {
            work();
        } catch (const Error&) {
            pop();
            throw;
        }
        pop();
    }

    bool poll(OozeGpuId result) const {
        if (!results.is_ready(result)) process_events(def.instance);
        return results.is_ready(result);
    }

    void read(OozeGpuId result, void* data, size_t size) {
        while (!poll(result) && def.instance != nullptr) std::this_thread::yield();
        if (!device_error->empty()) throw Error(*device_error);
        results.take(result, data, size);
    }

    OozeResult import(auto* resource, OozeGpuId* id, auto... size) {
        if (resource == nullptr || id == nullptr) return fail(OOZE_BAD_ARGUMENT, "an import's argument is null");
        return result_of([&] { resources.import(*id = ++last_id, resource, size...); });
    }

    static OozeWebGpu& of(void* user) { return *static_cast<OozeWebGpu*>(user); }

    OozeWebGpuDef def;
    std::shared_ptr<std::string> device_error = std::make_shared<std::string>();
    OozeGpuId last_id = 0;
    Resources resources{def.device};
    Pipelines pipelines{def, resources};
    Results results{def.device};
    Recorder recorder{def.device, resources, pipelines, results};
    OozeGpuRunner runner = {
        .version = OOZE_GPU_VERSION,
        .user = this,
        .new_id = [](void* user) { return ++of(user).last_id; },
        .submit =
            [](void* user, const OozeGpuCommand* commands, size_t count) {
                return result_of([&] { of(user).checked([&] { of(user).recorder.submit({commands, count}); }); });
            },
        .read = [](void* user, OozeGpuId result, void* data,
                   size_t size) { return result_of([&] { of(user).read(result, data, size); }); },
        .error = [](void*) { return static_cast<const char*>(last_error); },
        .describe = [](void* user, OozeGpuId resource,
                       OozeGpuDescription* description) { return int32_t(of(user).resources.describe(resource, *description)); },
        .poll = def.may_wait != 0 ? nullptr : +[](void* user, OozeGpuId result) {
            int32_t is_ready = 1; // so that reading an unknown result reports it
            result_of([&] { is_ready = int32_t(of(user).poll(result)); });
            return is_ready;
        }};
};

OozeResult ooze_webgpu_create(const OozeWebGpuDef* def, OozeWebGpu** webgpu) {
    if (def == nullptr || webgpu == nullptr || def->device == nullptr ||
        (def->may_wait != 0 && def->instance == nullptr))
        return fail(OOZE_BAD_ARGUMENT, "a WebGPU runner needs a device, and an instance if it may wait");
    return result_of([&] { *webgpu = new OozeWebGpu(*def); });
}

void ooze_webgpu_destroy(OozeWebGpu* webgpu) { delete webgpu; }

const OozeGpuRunner* ooze_webgpu_runner(OozeWebGpu* webgpu) { return webgpu != nullptr ? &webgpu->runner : nullptr; }

int32_t ooze_webgpu_kernels_compiling(const OozeWebGpu* webgpu) { return webgpu->pipelines.kernels_compiling(); }

OozeResult ooze_webgpu_import_texture(OozeWebGpu* webgpu, WGPUTexture texture, OozeGpuId* id) {
    return webgpu->import(texture, id);
}

OozeResult ooze_webgpu_import_buffer(OozeWebGpu* webgpu, WGPUBuffer buffer, uint64_t size, OozeGpuId* id) {
    return webgpu->import(buffer, id, size);
}

void ooze_webgpu_release(OozeWebGpu* webgpu, OozeGpuId id) {
    result_of([&] { webgpu->recorder.destroy(id); });
}

const char* ooze_webgpu_last_error(void) { return last_error; }
