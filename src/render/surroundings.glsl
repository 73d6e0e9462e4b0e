// What a ray sees once it has left the goo: the host's picture where it can be found there, and else the sky.

layout(binding = kColorSlot) uniform sampler2D host_color;

vec3 sky_radiance(vec3 d) {
    vec4 sum = 0.282095 * view.sky[0] + 0.488603 * (view.sky[1] * d.y + view.sky[2] * d.z + view.sky[3] * d.x) +
               1.092548 * (view.sky[4] * d.x * d.y + view.sky[5] * d.y * d.z + view.sky[7] * d.x * d.z) +
               0.315392 * view.sky[6] * (3.0 * d.z * d.z - 1.0) + 0.546274 * view.sky[8] * (d.x * d.x - d.y * d.y);
    return max(sum.rgb, 0.0);
}

struct SceneHit {
    vec2 uv;
    float distance; // negative for a miss
};

bool is_past_scene(vec4 clip) {
    vec3 screen = to_screen(clip);
    return clip.w > 0.0 && is_behind(screen.z, depth_at(screen.xy));
}

// Marches against the host's depth in steps that grow. Whatever stands in front of `goo_depth` and well clear of the
// ray only hides it, and must not leak into the goo.
SceneHit trace_scene(vec3 origin, vec3 direction, float reach, int steps, float goo_depth) {
    vec4 start = to_clip(origin), per_metre = view.clip_from_eye * vec4(direction, 0.0);
    float before = 0.0, at = 0.0;
    bool hit = false;
    for (int i = 1; i <= steps && !hit; ++i) {
        before = at;
        at = reach * float(i * i) / float(steps * steps);
        hit = is_past_scene(start + per_metre * at);
    }
    float tolerance = at - before + 0.02 * reach;
    for (int halvings = 0; halvings < 6 && hit; ++halvings) {
        float middle = 0.5 * (before + at);
        if (is_past_scene(start + per_metre * middle))
            at = middle;
        else
            before = middle;
    }
    vec2 uv = to_screen(start + per_metre * at).xy;
    float depth = depth_at(uv);
    hit = hit &&
          (is_behind(depth, goo_depth) || distance(from_screen(vec3(uv, depth)), origin + direction * at) < tolerance);
    return SceneHit(uv, hit ? at : -1.0);
}

vec3 color_at(vec2 uv) { return textureLod(host_color, uv, 0.0).rgb; }

vec3 surroundings(vec3 origin, vec3 direction, float reach, float goo_depth) {
    SceneHit hit = trace_scene(origin, direction, reach, 14, goo_depth);
    if (hit.distance < 0.0) {
        vec4 far = to_clip(origin + direction * (4.0 * reach));
        hit.uv = to_screen(far).xy;
        if (far.w <= 0.0 || !is_behind(depth_at(hit.uv), to_screen(to_clip(origin + direction * reach)).z))
            return sky_radiance(direction);
    }
    vec2 off_screen = max(abs(hit.uv - 0.5) - 0.5, 0.0);
    return mix(color_at(hit.uv), sky_radiance(direction), smoothstep(0.0, 0.2, length(off_screen)));
}

// The sun in a wet surface: a GGX lobe (Walter et al. 2007), since harmonics carry no highlight.
vec3 sun_highlight(vec3 direction, vec3 normal, float ior) {
    const float kRoughness = 0.03;
    vec3 halfway = normalize(view.to_sun - direction);
    float lit = max(dot(normal, view.to_sun), 0.0), facing = max(dot(normal, -direction), 0.0);
    vec3 off_axis = cross(normal, halfway);
    float spread = dot(off_axis, off_axis) * (1.0 - kRoughness * kRoughness) + kRoughness * kRoughness;
    float distribution = kRoughness * kRoughness / (kPi * spread * spread);
    float visibility = 0.5 / max(mix(2.0 * lit * facing, lit + facing, kRoughness), 1e-4);
    return view.sun_irradiance.rgb * (distribution * visibility * lit * fresnel(dot(halfway, view.to_sun), 1.0 / ior));
}
