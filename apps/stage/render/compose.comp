#version 450
// One invocation makes one pixel of the picture without slime: the sky, or the level under ambient light and the first
// light.
#include "stage/render/surfaces.glsl"
layout(push_constant) uniform Constants { float has_light; };
layout(binding = 3) uniform sampler2D sky_image;
layout(binding = 4) uniform sampler2D ambient;
layout(binding = 5) uniform sampler2D direct;
layout(binding = 6, rgba16f) restrict writeonly uniform image2D out_color;

// Over a floor, the horizon's colour goes on below it.
vec3 sky_at(vec3 d) {
    float down =
        min(acos(clamp(d.y, -1.0, 1.0)) / kPi, frame.has_floor != 0 ? 0.5 - 0.5 / textureSize(sky_image, 0).y : 1.0);
    return textureLod(sky_image, vec2(0.5 + 0.5 * atan(d.x, 1e-20 - d.z) / kPi, down), 0.0).rgb;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(out_color);
    if (any(greaterThanEqual(pixel, size))) return;
    vec2 uv = (pixel + 0.5) / size;
    float depth = texelFetch(depth_image, pixel, 0).x;
    vec3 color = sky_at(direction_at(uv));
    if (depth > 0.0) {
        GBufferSurface surface = surface_at(pixel, uv, depth);
        color = surface.albedo * texelFetch(ambient, pixel, 0).rgb +
                mix(color * surface.haze, frame.fog_color, surface.fog);
        if (has_light != 0.0) color += texelFetch(direct, pixel, 0).rgb;
    }
    imageStore(out_color, pixel, vec4(min(color, 6e4), 1.0));
}
