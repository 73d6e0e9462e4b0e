#include "vulkan/lavapipe.h"

#include <set>

namespace ooze::vulkan {

bool is_lavapipe(const DeviceInfo& device) { return device.properties.vendorID == VK_VENDOR_ID_MESA; }

// The numbers are from the SPIR-V specification, section 3. Up to SPIR-V 1.3, a BufferBlock in the Uniform storage
// class is a storage buffer.
std::vector<uint32_t> with_uniforms_in_storage(const OozeGpuShader& shader) {
    constexpr size_t kHeaderWords = 5;
    constexpr uint32_t kOpTypePointer = 32, kOpDecorate = 71, kUniform = 2, kBlock = 2, kBufferBlock = 3;
    std::vector<uint32_t> words(shader.spirv, shader.spirv + shader.word_count);
    const auto for_each = [&](uint32_t opcode, const auto& visit) {
        for (size_t at = kHeaderWords; at < words.size(); at += words[at] >> 16) {
            if ((words[at] & 0xffff) == opcode) visit(&words[at + 1]);
        }
    };
    std::set<uint32_t> uniform_types;
    for_each(kOpTypePointer, [&](const uint32_t* operands) {
        if (operands[1] == kUniform) uniform_types.insert(operands[2]);
    });
    for_each(kOpDecorate, [&](uint32_t* operands) {
        if (operands[1] == kBlock && uniform_types.contains(operands[0])) operands[1] = kBufferBlock;
    });
    return words;
}

} // namespace ooze::vulkan
