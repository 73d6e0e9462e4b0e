#pragma once

#include <ooze/gpu.h>

#include "bind/variant.h"

namespace godot {

/// A shader's bytes for an RDShaderSPIRV.
inline Variant bytecode_of(const OozeGpuShader& shader) {
    return Variant::bytes(shader.spirv, shader.word_count * sizeof(uint32_t));
}

/// The same for a compute kernel. Godot 4.6 runs SPIR-V through its own optimiser, which corrupts kernels that are
/// already optimised. Godot leaves a kernel alone if it has a specialisation constant, so this adds an unused one.
inline Variant kernel_bytecode_of(const OozeGpuShader& shader) {
    constexpr uint32_t kHeaderWords = 5, kBound = 3, kOpTypeInt = 21, kOpSpecConstant = 50, kOpDecorate = 71;
    constexpr uint32_t kFourWords = 4 << 16, kSpecId = 1;
    std::vector<uint32_t> words(shader.spirv, shader.spirv + shader.word_count);
    const auto first = [&](uint32_t opcode) {
        size_t offset = kHeaderWords;
        while ((words.at(offset) & 0xffff) != opcode) offset += words[offset] >> 16;
        return words.begin() + ptrdiff_t(offset);
    };
    const uint32_t constant = words[kBound]++, integer = first(kOpTypeInt)[1];
    words.insert(first(kOpTypeInt) + 4, {kFourWords | kOpSpecConstant, integer, constant, 0});
    words.insert(first(kOpDecorate), {kFourWords | kOpDecorate, constant, kSpecId, 0});
    return Variant::bytes(words.data(), words.size() * sizeof(uint32_t));
}

} // namespace godot
