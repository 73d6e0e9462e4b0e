// The numbers are from the SPIR-V specification, section 3. Only the library's own shaders are read, so they are
// trusted.
#include "gpu/kernels.h"

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "ooze_shaders.h"

namespace ooze::gpu {
namespace {

constexpr size_t kHeaderWords = 5;
constexpr uint32_t kOpExecutionMode = 16, kOpTypeImage = 25, kOpTypeSampledImage = 27, kOpTypeStruct = 30,
                   kOpTypePointer = 32, kOpVariable = 59, kOpDecorate = 71, kOpMemberDecorate = 72;
constexpr uint32_t kLocalSize = 17;                                // an execution mode
constexpr uint32_t kNonWritable = 24, kBinding = 33, kOffset = 35; // decorations
constexpr uint32_t kUniform = 2, kPushConstant = 9;                // storage classes

/// A type or a variable.
struct Declared {
    uint32_t opcode = 0;
    uint32_t inner = 0; ///< a variable's type, what a pointer points to, or a struct's last member
    uint32_t storage = 0, last_offset = 0;
    std::optional<uint32_t> slot;
    bool is_read_only = false;
};

class Kernel {
public:
    explicit Kernel(const OozeGpuShader& shader) : described_{.shader = &shader} {
        Declarations declarations;
        for (size_t at = kHeaderWords; at < shader.word_count; at += shader.spirv[at] >> 16)
            read(shader.spirv[at] & 0xffff, {shader.spirv + at + 1, (shader.spirv[at] >> 16) - 1}, declarations);
        for (const auto& [id, variable] : declarations) {
            if (variable.opcode != kOpVariable) continue;
            const uint32_t type = declarations.at(variable.inner).inner;
            if (variable.storage == kPushConstant) described_.constant_size = size_of(type, declarations);
            if (variable.slot) slots_.push_back({*variable.slot, use_of(variable, declarations.at(type))});
        }
        std::ranges::sort(slots_, {}, &OozeGpuSlot::slot);
        described_.slots = slots_.data();
        described_.slot_count = uint32_t(slots_.size());
    }

    const OozeGpuKernel* described() const { return &described_; }

private:
    using Declarations = std::map<uint32_t, Declared>;

    void read(uint32_t opcode, std::span<const uint32_t> words, Declarations& declarations) {
        const auto declare = [&](uint32_t id) -> Declared& {
            declarations[id].opcode = opcode;
            return declarations[id];
        };
        switch (opcode) {
            case kOpExecutionMode:
                if (words[1] == kLocalSize) std::ranges::copy(words.last(3), described_.group_size);
                break;
            case kOpDecorate:
                if (words[1] == kBinding) declarations[words[0]].slot = words[2];
                break;
            case kOpMemberDecorate: {
                Declared& block = declarations[words[0]];
                if (words[2] == kNonWritable) block.is_read_only = true;
                if (words[2] == kOffset) block.last_offset = std::max(block.last_offset, words[3]);
                break;
            }
            case kOpTypeImage:
            case kOpTypeSampledImage:
            case kOpTypeStruct:
            case kOpTypePointer: declare(words[0]).inner = words.back(); break;
            case kOpVariable: declare(words[1]).inner = words[0], declare(words[1]).storage = words[2]; break;
            default: break;
        }
    }

    static OozeGpuUse use_of(const Declared& variable, const Declared& type) {
        if (type.opcode == kOpTypeSampledImage) return OOZE_GPU_SAMPLE_IMAGE;
        if (type.opcode == kOpTypeImage) return OOZE_GPU_WRITE_IMAGE;
        if (variable.storage == kUniform) return OOZE_GPU_UNIFORMS;
        return type.is_read_only ? OOZE_GPU_READ_BUFFER : OOZE_GPU_WRITE_BUFFER;
    }

    /// Constants end in a number or a vector, and neither crosses a multiple of 16 bytes.
    static uint32_t size_of(uint32_t block, const Declarations& declarations) {
        uint32_t offset = 0;
        for (auto type = declarations.find(block); type != declarations.end();
             type = declarations.find(type->second.inner))
            offset += type->second.last_offset;
        return offset / 16 * 16 + 16;
    }

    OozeGpuKernel described_;
    std::vector<OozeGpuSlot> slots_;
};

struct Table {
    Table() {
        for (const OozeGpuShader* const* shader = shaders::all; *shader != nullptr; ++shader)
            listed.push_back(kernels.emplace_back(**shader).described());
        listed.push_back(nullptr);
    }

    std::deque<Kernel> kernels;
    std::vector<const OozeGpuKernel*> listed;
};

} // namespace

std::span<const OozeGpuKernel* const> kernels() {
    static const Table table;
    return std::span(table.listed).first(table.kernels.size());
}

} // namespace ooze::gpu
