#pragma once

#include <span>

#include "files.h"

namespace reflect {

/// Writes a C++ source of static_asserts for each struct in the shaders' buffers and push constants whose GLSL file is
/// also included by C++. They hold each member's offset and size, and each array stride, to those in the SPIR-V.
/// `root` is the folder from which both languages name their includes.
void write_layout_checks(std::span<const ShaderFiles> shaders, const Path& root, const Path& output);

} // namespace reflect
