#pragma once

#include <ooze/gpu.h>

#include <span>

namespace ooze::gpu {

/// The library's kernels, as their SPIR-V describes them. A null follows the last.
std::span<const OozeGpuKernel* const> kernels();

} // namespace ooze::gpu
