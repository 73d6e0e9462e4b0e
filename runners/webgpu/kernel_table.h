#pragma once

namespace ooze::webgpu {

struct WgslKernel {
    const char* name; ///< as in OozeGpuShader
    const char* code;
};

/// The library's kernels, and then a null row. tools/wgsl/translate.py writes the table.
extern const WgslKernel kKernels[];

} // namespace ooze::webgpu
