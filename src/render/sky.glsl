// The host's sky, and its fog.
#ifndef OOZE_RENDER_SKY_GLSL
#define OOZE_RENDER_SKY_GLSL
#include "render/view.glsl"

uniform sampler2D sky_image;

vec3 sky_harmonics(vec3 d) {
    vec4 sum = 0.282095 * view.sky[0] + 0.488603 * (view.sky[1] * d.y + view.sky[2] * d.z + view.sky[3] * d.x) +
               1.092548 * (view.sky[4] * d.x * d.y + view.sky[5] * d.y * d.z + view.sky[7] * d.x * d.z) +
               0.315392 * view.sky[6] * (3.0 * d.z * d.z - 1.0) + 0.546274 * view.sky[8] * (d.x * d.x - d.y * d.y);
    return max(sum.rgb, 0.0);
}

// The ambient light that a white, translucent surface returns.
vec3 ambient_light(vec3 normal) { return mix(0.282095 * view.sky[0].rgb, sky_harmonics(normal), 0.6); }

vec2 panorama_place(vec3 d) {
    return vec2(0.5 + 0.5 * atan(d.x, 1e-20 - d.z) / kPi, acos(clamp(d.y, -1.0, 1.0)) / kPi);
}

// `blur` is in radians.
vec3 sky_radiance(vec3 d, float blur) {
    float sharp = view.has_sky_image != 0 ? 1.0 - min(4.0 * blur, 1.0) : 0.0;
    vec3 color = sharp > 0.0 ? sharp * textureLod(sky_image, panorama_place(d), 0.0).rgb : vec3(0.0);
    if (sharp < 1.0) color += (1.0 - sharp) * sky_harmonics(d);
    return color;
}

// The fraction of the light from a position that the fog lets through.
float fog_transmittance_at(vec3 position) {
    return exp(-view.fog_density * (view.pixel_size.y > 0.0 ? length(position) : abs(dot(position, view.forward))));
}

#endif
