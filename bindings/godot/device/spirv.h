#pragma once

#include <ooze/gpu.h>

#include "bind/variant.h"

namespace godot {

/// A shader's bytes for an RDShaderSPIRV. Godot 4.6 runs SPIR-V through its own optimiser, which corrupts code that is
/// already optimised. The optimiser skips a module with an unknown instruction, so this function inserts an OpNop.
/// Godot then prints "OpNop is not supported yet" on the terminal.
inline Variant bytecode_of(const OozeGpuShader& shader) {
    constexpr uint32_t kHeaderWords = 5, kOpReturn = 253, kOpNop = 1 << 16;
    std::vector<uint32_t> words(shader.spirv, shader.spirv + shader.word_count);
    size_t offset = kHeaderWords;
    while ((words.at(offset) & 0xffff) != kOpReturn) offset += words[offset] >> 16;
    words.insert(words.begin() + ptrdiff_t(offset), kOpNop);
    return Variant::bytes(words.data(), words.size() * sizeof(uint32_t));
}

} // namespace godot
