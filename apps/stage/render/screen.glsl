// Bindings and functions shared by the kernels that use the camera.
#include "stage/render/stage_types.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
layout(std430, binding = 0) restrict readonly buffer FrameBuffer { SampleUniforms frame; };
layout(binding = 1) uniform sampler2D depth_image;

vec3 from_screen(vec2 uv, float depth) {
    vec4 point = frame.eye_from_clip * vec4(uv * 2.0 - 1.0, depth, 1.0);
    return point.xyz / max(point.w, 1e-20);
}
