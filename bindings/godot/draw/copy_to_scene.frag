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
    scene_color = vec4(now.rgb, z > 0.0 ? 1.0 : was.a);
}
