#include "kernels.h"

#include <fmt/format.h>

#include <array>
#include <cctype>
#include <map>
#include <set>
#include <spirv_cross.hpp>

namespace reflect {
namespace {

using spirv_cross::Compiler, spirv_cross::Resource, spirv_cross::ShaderResources;

struct Descriptor {
    Resource resource;
    const char* use; ///< the name of an OozeGpuUse
};

struct Kernel {
    std::string file, identifier;
    std::vector<uint32_t> words;
    std::map<std::string, const char*> uses; ///< by slot name; a slot's number is its rank here
    size_t declared_constant_size = 0;       ///< bytes that a dispatch must give
    bool reads_constants = false;
    std::array<uint32_t, 3> group_size{};
};

std::string to_snake_case(const std::string& name) {
    std::string snake;
    for (const char letter : name) {
        if (std::isupper(letter) != 0 && !snake.empty()) snake += '_';
        snake += char(std::tolower(letter));
    }
    return snake;
}

std::string to_pascal_case(const std::string& snake) {
    std::string pascal;
    for (size_t i = 0; i < snake.size(); ++i) {
        if (snake[i] != '_') pascal += i == 0 || snake[i - 1] == '_' ? char(std::toupper(snake[i])) : snake[i];
    }
    return pascal;
}

std::vector<Descriptor> descriptors_of(const Compiler& module) {
    const ShaderResources resources = module.get_shader_resources();
    if (!resources.separate_images.empty() || !resources.separate_samplers.empty())
        throw std::runtime_error("a runner binds no separate texture or sampler; use sampler2D or sampler3D");
    std::vector<Descriptor> descriptors;
    for (const Resource& buffer : resources.storage_buffers) {
        const bool is_read_only = module.get_buffer_block_flags(buffer.id).get(spv::DecorationNonWritable);
        descriptors.push_back({buffer, is_read_only ? "OOZE_GPU_READ_BUFFER" : "OOZE_GPU_WRITE_BUFFER"});
    }
    for (const Resource& buffer : resources.uniform_buffers) descriptors.push_back({buffer, "OOZE_GPU_UNIFORMS"});
    for (const Resource& image : resources.sampled_images) descriptors.push_back({image, "OOZE_GPU_SAMPLE_IMAGE"});
    for (const Resource& image : resources.storage_images) descriptors.push_back({image, "OOZE_GPU_WRITE_IMAGE"});
    return descriptors;
}

/// Slot names by the binding numbers that glslc chose. It numbers from 1, and gives 0 to what main() never reaches.
std::map<uint32_t, std::string> slot_names_of(const Compiler& named) {
    std::map<uint32_t, std::string> names;
    for (const auto& [resource, use] : descriptors_of(named)) {
        const uint32_t binding = named.get_decoration(resource.id, spv::DecorationBinding);
        if (named.get_decoration(resource.id, spv::DecorationDescriptorSet) != 0 ||
            !named.get_type(resource.type_id).array.empty()) {
            throw std::runtime_error(fmt::format("{} must be a single descriptor in set 0", resource.name));
        }
        if (binding != 0 && !names.emplace(binding, to_snake_case(resource.name)).second)
            throw std::runtime_error(fmt::format("{} shares binding {}; leave the number out", resource.name, binding));
    }
    return names;
}

/// Rounded up to the 16 bytes that a dispatch's constants come in. Zero if there is no push constant block.
size_t constant_size_of(const Compiler& module) {
    const ShaderResources resources = module.get_shader_resources();
    if (resources.push_constant_buffers.empty()) return 0;
    const auto& block = module.get_type(resources.push_constant_buffers.front().base_type_id);
    return (module.get_declared_struct_size(block) + 15) / 16 * 16;
}

Kernel reflect_kernel(const ShaderFiles& files) {
    Kernel kernel = {files.source.filename().string(), files.identifier, read_words(files.optimised)};
    const Compiler optimised(kernel.words);
    const Compiler named(read_words(files.named));
    const std::map<uint32_t, std::string> names = slot_names_of(named);

    std::map<std::string, uint32_t> binding_words; // where each slot's number lies in the SPIR-V
    for (const auto& [resource, use] : descriptors_of(optimised)) {
        const auto name = names.find(optimised.get_decoration(resource.id, spv::DecorationBinding));
        if (name == names.end()) throw std::runtime_error("a resource has binding 0; leave the number out");
        if (!kernel.uses.emplace(name->second, use).second)
            throw std::runtime_error(fmt::format("two resources would both be slot::{}", name->second));
        optimised.get_binary_offset_for_decoration(resource.id, spv::DecorationBinding, binding_words[name->second]);
    }
    for (uint32_t slot = 0; const auto& [name, word] : binding_words) kernel.words[word] = slot++;

    kernel.declared_constant_size = constant_size_of(named);
    kernel.reads_constants = constant_size_of(optimised) > 0;
    for (uint32_t axis = 0; axis < 3; ++axis)
        kernel.group_size[axis] = optimised.get_execution_mode_argument(spv::ExecutionModeLocalSize, axis);
    return kernel;
}

std::string header_of(const std::vector<Kernel>& kernels) {
    std::set<std::string> names;
    std::string declarations;
    for (const Kernel& kernel : kernels) {
        declarations += fmt::format("extern const gpu::Kernel<{}", kernel.declared_constant_size);
        for (const auto& [name, use] : kernel.uses) {
            names.insert(name);
            declarations += fmt::format(",\n    gpu::SlotUse<slot::{}, {}>", to_pascal_case(name), use);
        }
        declarations += fmt::format(">\n    {};\n\n", kernel.identifier);
    }
    std::string slots;
    for (const std::string& name : names)
        slots += fmt::format("inline constexpr struct {} {{}} {};\n", to_pascal_case(name), name);
    return fmt::format(R"(// Generated by ooze_reflect.
#pragma once

#include "gpu/bindings.h"

namespace ooze::slot {{
{}}}

namespace ooze::shaders {{
{}/// Every kernel, and then a null.
extern const OozeGpuKernel* const all[];
}}
)",
                       slots, declarations);
}

std::string definition_of(const Kernel& kernel) {
    constexpr size_t kWordsPerLine = 16;
    std::string words;
    for (size_t i = 0; i < kernel.words.size(); ++i)
        words += fmt::format("{}{},", i % kWordsPerLine == 0 ? "\n" : "", kernel.words[i]);
    std::string slots;
    for (int slot = 0; const auto& [name, use] : kernel.uses)
        slots += fmt::format("    {{{}, {}}}, // {}\n", slot++, use, name);
    return fmt::format(R"(
#ifdef __EMSCRIPTEN__ // a browser takes only WGSL
decltype({0}) {0} = {{{{"{2}"}}}};
#else
static const uint32_t {0}_words[] = {{{1}
}};
decltype({0}) {0} = {{{{"{2}", {0}_words, {3}}}}};
#endif
static const OozeGpuSlot {0}_slots[] = {{
{4}}};
static const OozeGpuKernel {0}_entry = {{&{0}.shader, {0}_slots, {5}, {6}, {{{7}}}, 0}};
)",
                       kernel.identifier, words, kernel.file, kernel.words.size(), slots, kernel.uses.size(),
                       kernel.reads_constants ? kernel.declared_constant_size : 0, fmt::join(kernel.group_size, ", "));
}

std::string source_of(const std::vector<Kernel>& kernels) {
    std::string definitions;
    std::string entries;
    for (const Kernel& kernel : kernels) {
        definitions += definition_of(kernel);
        entries += fmt::format("    &{}_entry,\n", kernel.identifier);
    }
    return fmt::format(R"(// Generated by ooze_reflect.
#include "ooze_shaders.h"

namespace ooze::shaders {{
{}
const OozeGpuKernel* const all[] = {{
{}    nullptr}};
}}
)",
                       definitions, entries);
}

/// A line for each kernel, with its file and its slots' names, for tools/wgsl/translate.py.
std::string slot_list_of(const std::vector<Kernel>& kernels) {
    std::string list;
    for (const Kernel& kernel : kernels) {
        list += kernel.file;
        for (const auto& [name, use] : kernel.uses) list += " " + name;
        list += "\n";
    }
    return list;
}

} // namespace

void write_kernels(std::span<const ShaderFiles> shaders, const Path& folder) {
    std::vector<Kernel> kernels;
    for (const ShaderFiles& shader : shaders) {
        try {
            kernels.push_back(reflect_kernel(shader));
        } catch (const std::exception& error) {
            throw std::runtime_error(fmt::format("{}: {}", shader.source.string(), error.what()));
        }
    }
    write_if_changed(folder / "ooze_shaders.h", header_of(kernels));
    write_if_changed(folder / "ooze_shaders.cpp", source_of(kernels));
    write_if_changed(folder / "slots.txt", slot_list_of(kernels));
}

} // namespace reflect
