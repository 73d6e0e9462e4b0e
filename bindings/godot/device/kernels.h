#pragma once

#include <unordered_map>

#include "device/resources.h"

namespace godot {

/// Godot's compute pipelines and uniform sets for the library's kernels. Render thread only.
class GodotKernels {
public:
    GodotKernels(const Variant& device, GodotResources& resources);

    /// Compiles all of the library's kernels, on Godot's worker threads.
    void compile_all();
    /// Each dispatch is its own compute list, which Godot orders by the writes that the shader declares.
    void dispatch(const OozeGpuDispatch& command);
    /// Godot frees the set when the shader or any bound resource is freed.
    Rid uniform_set(Rid shader, std::span<const OozeGpuBinding> bindings);

private:
    struct CompiledKernel {
        const OozeGpuKernel* description = nullptr; ///< null for the plugin's shaders, which use every binding
        OwnedRid shader;
        Rid pipeline; ///< freed with the shader
    };

    struct UniformSet {
        std::vector<OozeGpuId> resources;
        Rid shader, set;
        bool has_imported = false; ///< Godot may free one of its own textures, and the set with it, at any time
    };

    void compile(const OozeGpuShader& shader, CompiledKernel& kernel) const;
    const CompiledKernel& compiled(const OozeGpuShader& shader);

    Variant device_;
    GodotResources& resources_;
    std::unordered_map<const OozeGpuShader*, CompiledKernel> kernels_;
    std::unordered_multimap<uint64_t, UniformSet> sets_; ///< by a hash of the shader and the resources
    std::vector<OozeGpuBinding> used_bindings_;
    std::array<Variant, 9> constants_; ///< byte arrays for push constants, by their size over 16
    size_t sets_to_sweep_at_ = 0;
};

} // namespace godot
