// How much of the light that enters milky goo comes out again. Cells. Include after bricks.glsl and lights.glsl.

// The scattering that would turn light as fast if each event turned it any way alike.
float reduced_scattering() { return body.scattering * (1.0 - kAnisotropy); }

// The albedo of a ball of the chosen body's goo, by diffusion theory (Ishimaru 1978). The surface turns diffuse light
// back, so light crosses the ball about n squared times.
vec3 ball_albedo(vec3 absorption, float radius) {
    vec3 transport = absorption + reduced_scattering() + 1e-9, x = radius * sqrt(3.0 * absorption * transport);
    vec3 fading = exp(-2.0 * x), exact = x * (1.0 + fading) / max(1.0 - fading, 1e-6) - 1.0;
    vec3 slope = mix(exact, x * x / 3.0, lessThan(x, vec3(0.2))); // x coth x - 1
    vec3 once = exp(-4.0 * slope / (3.0 * transport * radius));
    float turned_back = 1.0 - 0.94 / (body.ior * body.ior);
    return (1.0 - turned_back) * once / (1.0 - turned_back * once) * body.scattering /
           max(body.scattering + 0.5 * absorption, 1e-20);
}
