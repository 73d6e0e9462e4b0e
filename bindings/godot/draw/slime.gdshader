// Slime as a mesh. The plugin puts shaders/ooze_goo.glsl before this text. Godot's own lighting gives the reflection,
// the highlights and the light that the slime scatters.
uniform sampler2D picture : hint_screen_texture, filter_linear, repeat_disable;
uniform sampler2D face : source_color, hint_default_transparent, filter_linear_mipmap, repeat_disable;
uniform sampler2D pattern : source_color, hint_default_transparent, filter_linear_mipmap, repeat_enable;
uniform vec4 face_frame = vec4(0.0, 0.0, 1.0, 1.0);
uniform vec2 pattern_scale;
uniform vec4 coat;
uniform vec3 glow;
uniform float scattering;
uniform float ior = 1.33;
uniform float surface_roughness;

varying vec4 medium; // absorption and thickness
varying vec3 rest;
varying vec3 in_face;

void vertex() {
    medium = CUSTOM0;
    rest = CUSTOM1.xyz;
    in_face = CUSTOM2.xyz;
}

vec4 over(vec4 top, vec4 under) { return vec4(top.rgb, 1.0) * top.a + under * (1.0 - top.a); }

// The result is premultiplied.
vec4 paint_at(vec3 point, vec3 weights, vec3 place) {
    vec2 scale = pattern_scale * vec2(1.0, -1.0);
    vec4 paint = weights.x * texture(pattern, point.zy * scale + 0.5) + weights.y * texture(pattern, point.xz * scale + 0.5) +
                 weights.z * texture(pattern, point.xy * scale + 0.5);
    vec4 front = texture(face, face_frame.xy + place.xy * face_frame.zw);
    front.a *= place.xy == clamp(place.xy, 0.0, 1.0) ? place.z : 0.0;
    return over(front, over(paint, over(coat, vec4(0.0))));
}

// The Compatibility renderer's picture is in sRGB, and so are the colours that it takes from a shader.
vec3 from_renderer(vec3 color) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    return pow(color, vec3(2.2));
#else
    return color;
#endif
}

vec3 to_renderer(vec3 color) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    return pow(color, vec3(1.0 / 2.2));
#else
    return color;
#endif
}

void fragment() {
    vec3 weights = pow(abs(normalize(rest + 0.0001)), vec3(12.0));
    vec4 paint = paint_at(rest, weights / dot(weights, vec3(1.0)), in_face);
    vec4 behind = PROJECTION_MATRIX * vec4(ooze_point_behind(VERTEX, NORMAL, VIEW, medium.w, ior, 0.05 * medium.w), 1.0);
    vec4 here = PROJECTION_MATRIX * vec4(VERTEX, 1.0);
    vec3 seen = from_renderer(texture(picture, SCREEN_UV + 0.5 * (behind.xy / behind.w - here.xy / here.w)).rgb);
    float path = ooze_path(NORMAL, VIEW, medium.w, ior);
    vec3 through = ooze_inside(seen, vec3(0.0), path, medium.rgb, scattering, glow);
    vec3 scattered = ooze_inside(vec3(0.0), vec3(1.0), path, medium.rgb, scattering, vec3(0.0));
    ALBEDO = to_renderer(scattered * (1.0 - paint.a) + from_renderer(paint.rgb));
    EMISSION = to_renderer(through * (1.0 - paint.a) * (1.0 - ooze_fresnel(dot(NORMAL, VIEW), ior)));
    SPECULAR = sqrt(ooze_fresnel(1.0, ior) / 0.16);
    ROUGHNESS = max(surface_roughness, 0.14);
}
