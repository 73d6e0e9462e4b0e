// The yard's light in WebGL 2, with what goo does to it. Follows yard.glsl.
uniform sampler2D goo_shadows; // a quarter of the light that goo bends there, and whether goo covers the texel

vec3 radiance_of(Hit hit, vec3 origin, vec3 direction, float travelled) {
    vec3 position = origin + direction * hit.distance, ambient, direct;
    light_hit(hit, position, direction, travelled + hit.distance, ambient, direct);
    float is_behind_goo = 0.0;
    for (int i = 0; i < kBalls; ++i) {
        vec3 toward = balls[2 * i].xyz - position;
        float radius = balls[2 * i].w, square = max(dot(toward, toward), 1e-6);
        float covered = min(radius * radius / square, 1.0) * max(dot(toward, hit.normal), 0.0) * inversesqrt(square);
        ambient *= 1.0 - covered * balls[2 * i + 1].w * (1.0 - 0.8 * balls[2 * i + 1].rgb);
        if (radius > 0.0 && dot(toward, to_sun.xyz) > -2.5 * radius) is_behind_goo = 1.0;
    }
    vec2 uv = 0.5 * in_sun_map(position) + 0.5, blur = vec2(0.9, 0.35) / vec2(textureSize(goo_shadows, 0));
    vec4 shadow = 0.25 * (textureLod(goo_shadows, uv + blur, 0.0) + textureLod(goo_shadows, uv - blur, 0.0) +
                          textureLod(goo_shadows, uv + vec2(-blur.y, blur.x), 0.0) +
                          textureLod(goo_shadows, uv + vec2(blur.y, -blur.x), 0.0));
    if (uv != clamp(uv, 0.0, 1.0)) is_behind_goo = 0.0;
    return ambient + direct * (1.0 + is_behind_goo * (4.0 * shadow.rgb - shadow.a));
}
