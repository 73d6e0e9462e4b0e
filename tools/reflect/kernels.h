#pragma once

#include <span>

#include "files.h"

namespace reflect {

/// Numbers each kernel's bindings from 0, and writes ooze_shaders.h and ooze_shaders.cpp into `folder`. The header has
/// the slots' names and each kernel's type. The source has the SPIR-V and the table for ooze_gpu_kernels().
void write_kernels(std::span<const ShaderFiles> shaders, const Path& folder);

} // namespace reflect
