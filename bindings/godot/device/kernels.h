#pragma once

#include <map>

#include "device/resources.h"

namespace godot {

/// Shaders, and what is bound to them, as Godot has them. For the render thread.
class Kernels {
public:
    Kernels(const Value& device, Resources& resources);

    /// Each is a compute list of its own, which Godot orders by what the shader declares that it writes.
    void dispatch(const OozeGpuDispatch& command);
    /// Godot frees it when the shader or any of these is freed.
    Rid uniform_set(Rid shader, std::span<const OozeGpuBinding> bindings);

private:
    struct Kernel {
        const OozeGpuKernel* listed = nullptr; ///< null for the plugin's own, which use all that they are given
        Owned shader;
        Rid pipeline; ///< goes with its shader
    };

    const Kernel& compiled(const OozeGpuShader& shader);

    Value device_;
    Resources& resources_;
    std::unordered_map<const OozeGpuShader*, Kernel> kernels_;
    std::map<std::vector<uint64_t>, Rid> sets_;
    size_t sets_to_sweep_at_ = 0;
};

} // namespace godot
