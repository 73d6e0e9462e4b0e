// The radiance of the sky, without the sun's disc. Compiles as GLSL and as C++.

vec3 sky_radiance(vec3 direction, vec4 uniform_color, vec3 to_sun) {
    if (uniform_color.w != 0.0f) return vec3(uniform_color);
    float haze = exp(-4.0f * max(direction.y, 0.0f));
    float glow = exp(5.0f * (dot(direction, to_sun) - 1.0f));
    return mix(vec3(0.16f, 0.3f, 0.62f), vec3(0.62f, 0.7f, 0.8f), haze) + vec3(0.5f, 0.42f, 0.3f) * glow;
}
