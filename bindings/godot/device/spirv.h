#pragma once

#include <ooze/gpu.h>

#include "bind/value.h"

namespace godot {

/// A shader's bytes for an RDShaderSPIRV.
///
/// Godot 4.6 runs SPIR-V through an optimiser of its own, which corrupts code that is optimised already. It passes over
/// a module with an instruction that it does not know, so this adds one that does nothing. Godot then prints "OpNop
/// is not supported yet" on the terminal.
inline Value bytecode_of(const OozeGpuShader& shader) {
    constexpr uint32_t kHeaderWords = 5, kOpReturn = 253, kOpNop = 1 << 16;
    std::vector<uint32_t> words(shader.spirv, shader.spirv + shader.word_count);
    size_t place = kHeaderWords;
    while ((words.at(place) & 0xffff) != kOpReturn) place += words[place] >> 16;
    words.insert(words.begin() + ptrdiff_t(place), kOpNop);
    return Value::bytes(words.data(), words.size() * sizeof(uint32_t));
}

} // namespace godot
