#version 450
// One invocation casts slime's shadow of one light on one pixel, and resets the mask for the next.
// Godot has lit the picture already, so the light's share of the pixel is estimated as for a matte surface.
layout(local_size_x = 8, local_size_y = 8) in;

struct Lamp {
    vec4 position;  // from the eye, and 1 / range; 0 for a sun
    vec4 direction; // and the cosine of a spot's angle
    vec4 intensity; // and the strength of its shadow
};

layout(push_constant) uniform Choice {
    int shadowed, lamp_count;
    float sun_texel; // m; 0 if there is no map, which is of the first lamp
    float unused;
};
layout(std430, binding = 0) restrict readonly buffer Scene {
    mat4 eye_from_clip, sun_from_eye;
    vec4 sky[4];
    Lamp lamps[];
};
layout(binding = 1) uniform sampler2D depth;
layout(binding = 2) uniform sampler2D sun_map;
layout(binding = 3, rgba16f) restrict uniform image2D mask;
layout(binding = 4, rgba16f) restrict uniform image2D color;

vec3 place_at(ivec2 pixel) {
    vec2 uv = (pixel + 0.5) / textureSize(depth, 0);
    vec4 place = eye_from_clip * vec4(2.0 * uv - 1.0, textureLod(depth, uv, 0.0).x, 1.0);
    return place.xyz / place.w;
}

// Toward whichever neighbour is more likely on the same surface.
vec3 tangent_at(ivec2 pixel, ivec2 along, vec3 place) {
    vec3 ahead = place_at(pixel + along) - place, behind = place - place_at(pixel - along);
    return dot(ahead, ahead) < dot(behind, behind) ? ahead : behind;
}

float sunlit(vec3 place) {
    vec3 at = (sun_from_eye * vec4(place, 1.0)).xyz;
    if (max(abs(at.x), abs(at.y)) >= 1.0) return 1.0;
    vec2 size = textureSize(sun_map, 0), texels = (0.5 * at.xy + 0.5) * size, f = texels - round(texels) + 0.5;
    vec4 lit = step(textureGather(sun_map, round(texels) / size), vec4(max(at.z, 0.0)));
    return mix(mix(lit.w, lit.z, f.x), mix(lit.x, lit.y, f.x), f.y);
}

vec3 irradiance_from(int number, vec3 place, vec3 normal) {
    Lamp lamp = lamps[number];
    if (lamp.position.w == 0.0) {
        float lit = number == 0 && sun_texel > 0.0 ? sunlit(place + 2.0 * sun_texel * normal) : 1.0;
        return lamp.intensity.rgb * (lit * max(-dot(normal, lamp.direction.xyz), 0.0));
    }
    float away = max(distance(lamp.position.xyz, place), 1e-3),
          window = max(1.0 - pow(away * lamp.position.w, 4.0), 0.0);
    vec3 toward = (lamp.position.xyz - place) / away;
    float cone = smoothstep(lamp.direction.w, lamp.direction.w + 0.05, -dot(toward, lamp.direction.xyz));
    return lamp.intensity.rgb * (window * window * cone * max(dot(normal, toward), 0.0) / (away * away));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(color)))) return;
    vec3 through = imageLoad(mask, pixel).rgb;
    if (through == vec3(1.0)) return;
    imageStore(mask, pixel, vec4(1.0));

    vec3 place = place_at(pixel);
    vec3 normal = normalize(cross(tangent_at(pixel, ivec2(0, 1), place), tangent_at(pixel, ivec2(1, 0), place)));
    if (any(isnan(normal))) return;
    // The first two bands of the sky, under a cosine (Ramamoorthi and Hanrahan 2001).
    vec3 total =
        max(0.886227 * sky[0] + 1.023328 * (sky[1] * normal.y + sky[2] * normal.z + sky[3] * normal.x), 1e-4).rgb;
    for (int i = 0; i < lamp_count; ++i) total += irradiance_from(i, place, normal);
    vec3 share = lamps[shadowed].intensity.w * irradiance_from(shadowed, place, normal) / total;
    vec4 lit = imageLoad(color, pixel);
    imageStore(color, pixel, vec4(min(lit.rgb * mix(vec3(1.0), through, share), 6e4), lit.a));
}
