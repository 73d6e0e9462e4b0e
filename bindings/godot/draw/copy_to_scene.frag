#version 450
// Copies the pixels that slime changed back to Godot. Only a draw can write Godot's depth, or its images under MSAA.
layout(binding = 0) uniform sampler2D before;
layout(binding = 1) uniform sampler2D color;
layout(binding = 2) uniform sampler2D depth;
layout(location = 0) out vec4 scene_color;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 was = texelFetch(before, pixel, 0), now = texelFetch(color, pixel, 0);
    if (now.rgb == was.rgb) discard;
    float z = texelFetch(depth, pixel, 0).x;
    gl_FragDepth = z;
    // As much of the white backdrop as can be is taken for transparency. The colour is premultiplied.
    float darkest = min(now.r, min(now.g, now.b)), clearness = was.a * clamp(min(darkest, 2.0 - darkest), 0.0, 0.85);
    scene_color = vec4(now.rgb - clearness, 1.0 - clearness);
}
