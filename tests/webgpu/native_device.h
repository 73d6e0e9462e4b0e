#pragma once

#include <ooze/webgpu.h>

#include <memory>

namespace test {

using WebGpuHandle = std::unique_ptr<OozeWebGpu, void (*)(OozeWebGpu*)>;

/// A runner on the program's one wgpu-native device, which has Chromium's limits. Shaders that are not the library's
/// are translated when they are first used, and kept in a folder of the build, or in OOZE_TEST_WGSL.
WebGpuHandle open_webgpu(bool may_wait, bool is_lazy = true);

} // namespace test
