#version 450
// One invocation applies slime's shadow from one light to one pixel, and resets the mask for the next light. Godot has
// already lit the picture, so the light's fraction of the pixel is estimated as for a matte surface.
layout(local_size_x = 8, local_size_y = 8) in;

struct SceneLight {
    vec4 position;  // xyz: relative to the eye, m; w: 1 / range, or 0 for a sun
    vec4 direction; // w: cosine of a spot's angle
    vec4 intensity; // w: shadow strength
};

layout(push_constant) uniform ShadowConstants {
    int shadowed_light; // -1 for the ambient light
    int light_count;
    float sun_texel; // texel size of the first light's shadow map, m; 0 with no map
    float unused;
};
layout(std430, binding = 0) restrict readonly buffer Scene {
    mat4 eye_from_clip, sun_from_eye;
    vec4 sky[4];
    SceneLight scene_lights[];
};
layout(binding = 1) uniform sampler2D depth;
layout(binding = 2) uniform sampler2D sun_map;
layout(binding = 3, rgba16f) restrict uniform image2D mask;
layout(binding = 4, rgba16f) restrict uniform image2D color;

vec3 position_at(ivec2 pixel) {
    vec2 uv = (pixel + 0.5) / textureSize(depth, 0);
    vec4 point = eye_from_clip * vec4(2.0 * uv - 1.0, textureLod(depth, uv, 0.0).x, 1.0);
    return point.xyz / point.w;
}

// The tangent toward the neighbouring pixel that is more likely on the same surface.
vec3 tangent_at(ivec2 pixel, ivec2 along, vec3 point) {
    vec3 ahead = position_at(pixel + along) - point, behind = point - position_at(pixel - along);
    return dot(ahead, ahead) < dot(behind, behind) ? ahead : behind;
}

float sun_visibility(vec3 point) {
    vec3 at = (sun_from_eye * vec4(point, 1.0)).xyz;
    if (max(abs(at.x), abs(at.y)) >= 1.0) return 1.0;
    vec2 size = textureSize(sun_map, 0), texels = (0.5 * at.xy + 0.5) * size, f = texels - round(texels) + 0.5;
    vec4 lit = step(textureGather(sun_map, round(texels) / size), vec4(max(at.z, 0.0)));
    return mix(mix(lit.w, lit.z, f.x), mix(lit.x, lit.y, f.x), f.y);
}

vec3 irradiance_from(int index, vec3 point, vec3 normal) {
    SceneLight scene_light = scene_lights[index];
    if (scene_light.position.w == 0.0) {
        float lit = index == 0 && sun_texel > 0.0 ? sun_visibility(point + 2.0 * sun_texel * normal) : 1.0;
        return scene_light.intensity.rgb * (lit * max(-dot(normal, scene_light.direction.xyz), 0.0));
    }
    float light_distance = max(distance(scene_light.position.xyz, point), 1e-3),
          window = max(1.0 - pow(light_distance * scene_light.position.w, 4.0), 0.0);
    vec3 toward = (scene_light.position.xyz - point) / light_distance;
    float cone =
        smoothstep(scene_light.direction.w, scene_light.direction.w + 0.05, -dot(toward, scene_light.direction.xyz));
    return scene_light.intensity.rgb *
           (window * window * cone * max(dot(normal, toward), 0.0) / (light_distance * light_distance));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(color)))) return;
    vec3 transmittance = imageLoad(mask, pixel).rgb;
    if (transmittance == vec3(1.0)) return;
    imageStore(mask, pixel, vec4(1.0));

    vec3 point = position_at(pixel);
    vec3 normal = cross(tangent_at(pixel, ivec2(0, 1), point), tangent_at(pixel, ivec2(1, 0), point));
    // Zero, infinity and NaN are known by their bits, since Godot builds Metal's shaders with fast maths.
    uint exponent = floatBitsToUint(dot(normal, normal)) & 0x7f800000u;
    if (exponent == 0u || exponent == 0x7f800000u) return;
    normal = normalize(normal);
    // The first two bands of the sky, under a cosine (Ramamoorthi and Hanrahan 2001).
    vec3 ambient =
        max(0.886227 * sky[0] + 1.023328 * (sky[1] * normal.y + sky[2] * normal.z + sky[3] * normal.x), 1e-4).rgb;
    vec3 total = ambient;
    for (int i = 0; i < light_count; ++i) total += irradiance_from(i, point, normal);
    vec3 change =
        (transmittance - 1.0) * (shadowed_light < 0 ? ambient
                                                    : scene_lights[max(shadowed_light, 0)].intensity.w *
                                                          irradiance_from(max(shadowed_light, 0), point, normal));
    // The mask stood for a radiance of 1, so what rose above that is light that the slime gives off.
    if (shadowed_light < 0)
        change = mix(change, 3.14159265 * (transmittance - 1.0), greaterThan(transmittance, vec3(1.0)));
    vec4 lit = imageLoad(color, pixel);
    imageStore(color, pixel, vec4(min(lit.rgb * (1.0 + change / total), 6e4), lit.a));
}
