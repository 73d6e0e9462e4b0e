#pragma once

#include <map>

#include "device/command_executor.h"

namespace godot {

/// Draws a fragment shader over the whole of Godot's colour and depth images. Render thread only.
class FullscreenPass {
public:
    FullscreenPass(const Variant& device, const OozeGpuShader& fragment_shader);

    /// `samples` is a RenderingDevice.TextureSamples. `depth` may be empty.
    void draw(GodotKernels& kernels, std::span<const OozeGpuBinding> bindings, Rid color, Rid depth, int samples);

private:
    Rid framebuffer_of(Rid color, Rid depth);

    Variant device_;
    OwnedRid shader_;
    std::map<int64_t, Rid> pipelines_;                ///< by framebuffer format; freed with the shader
    std::map<std::pair<Rid, Rid>, Rid> framebuffers_; ///< freed with their images
};

} // namespace godot
