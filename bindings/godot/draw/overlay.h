#pragma once

#include <map>

#include "device/replayer.h"

namespace godot {

/// Draws a fragment shader over the whole of some of Godot's images. For the render thread.
class Overlay {
public:
    Overlay(const Value& device, const OozeGpuShader& fragment_shader);

    /// `samples` is a RenderingDevice.TextureSamples. There may be no depth.
    void draw(Kernels& kernels, std::span<const OozeGpuBinding> bindings, Rid color, Rid depth, int samples);

private:
    Rid framebuffer_of(Rid color, Rid depth);

    Value device_;
    Owned shader_;
    std::map<int64_t, Rid> pipelines_;                ///< by the framebuffer's format; they go with the shader
    std::map<std::pair<Rid, Rid>, Rid> framebuffers_; ///< they go with their images
};

} // namespace godot
