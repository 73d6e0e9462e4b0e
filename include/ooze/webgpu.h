/* A runner that executes Ooze's GPU commands on WebGPU, in a browser or in a native program. It is the library
 * ooze_webgpu, apart from Ooze itself, since it links to your implementation of webgpu.h. See docs/webgpu.md. */
#ifndef OOZE_WEBGPU_H
#define OOZE_WEBGPU_H

/* NOLINTBEGIN(modernize-*): this header is C. */
#include <webgpu/webgpu.h>

#include "gpu.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The device's limit of storage buffers in one shader must be at least this. */
#define OOZE_WEBGPU_STORAGE_BUFFERS 10

typedef struct OozeWebGpu OozeWebGpu;

typedef struct OozeWebGpuDef {
    /* The runner processes this instance's events when it polls or waits. Null in a browser. */
    WGPUInstance instance;
    /* The device, which must outlive the runner. Its features `timestamp-query` and `float32-filterable` are used if it
     * has them. */
    WGPUDevice device;
    /* Nonzero lets a step wait for the GPU, which makes runs repeatable. Otherwise a step whose results are late is put
     * off to a later call. A browser cannot wait. */
    int32_t may_wait;
    /* Nonzero compiles each kernel at its first use, and not when the runner is created. */
    int32_t lazy;
    /* Returns the WGSL that tools/wgsl/translate.py made of one of your own shaders, or null. The function is needed
     * only if you submit commands of your own. The text is used at once. */
    const char* (*wgsl_of)(const OozeGpuShader* shader);
} OozeWebGpuDef;

/* Creates a runner. */
OOZE_API OozeResult ooze_webgpu_create(const OozeWebGpuDef* def, OozeWebGpu** webgpu);
/* Destroys a runner. Destroy its worlds first. */
OOZE_API void ooze_webgpu_destroy(OozeWebGpu* webgpu);
/* Returns the runner for `OozeWorldDef::gpu`. */
OOZE_API const OozeGpuRunner* ooze_webgpu_runner(OozeWebGpu* webgpu);
/* Returns the number of kernels that a browser is still compiling in the background. A world may be used meanwhile, but
 * would stall the GPU. */
OOZE_API int32_t ooze_webgpu_kernels_compiling(const OozeWebGpu* webgpu);
/* Gives one of your 2D textures an id for a view. A texture that Ooze writes needs the usages of a storage binding and
 * a texture binding. */
OOZE_API OozeResult ooze_webgpu_import_texture(OozeWebGpu* webgpu, WGPUTexture texture, OozeGpuId* id);
/* Gives the first `size` bytes of one of your storage buffers an id. */
OOZE_API OozeResult ooze_webgpu_import_buffer(OozeWebGpu* webgpu, WGPUBuffer buffer, uint64_t size, OozeGpuId* id);
/* Forgets an imported texture or buffer. Call it before you destroy the resource. */
OOZE_API void ooze_webgpu_release(OozeWebGpu* webgpu, OozeGpuId id);
/* Returns the reason that this thread's last call of one of these functions failed. */
OOZE_API const char* ooze_webgpu_last_error(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
