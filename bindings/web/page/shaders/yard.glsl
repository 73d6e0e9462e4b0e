// Traces rays through the yard. Follows frame.glsl.
SLOT(1) uniform sampler2DArray textures;

struct Hit {
    float distance; // kFar for the sky
    vec3 normal;
    float layer;
};

Hit trace(vec3 origin, vec3 direction) {
    Hit hit = Hit(direction.y < -1e-3 ? max(origin.y, 0.0) / -direction.y : kFar, vec3(0.0, 1.0, 0.0), 0.0);
    vec3 per_metre = 1.0 / (direction + 1e-9);
    for (int i = 0; i < kBoxes; ++i) {
        vec3 middle = (boxes[2 * i].xyz - origin) * per_metre, reach = 0.5 * boxes[2 * i + 1].xyz * abs(per_metre);
        vec3 enters = middle - reach, leaves = middle + reach;
        float distance = max(max(enters.x, enters.y), enters.z), end = min(min(leaves.x, leaves.y), leaves.z);
        if (distance < end && end > 0.0 && distance < hit.distance)
            hit = Hit(max(distance, 0.0), -sign(direction) * step(distance, enters), boxes[2 * i].w);
    }
    return hit;
}

vec3 sky_toward(vec3 direction) {
    return mix(vec3(0.72, 0.78, 0.84), vec3(0.22, 0.4, 0.75), sqrt(max(direction.y, 0.0)));
}

// The fraction of the sky that the boxes leave open, judged by the nearest point of each.
float openness_at(vec3 position, vec3 normal) {
    float open = 1.0 - 0.4 * (1.0 - abs(normal.y)) * exp(-5.0 * position.y);
    for (int i = 0; i < kBoxes; ++i) {
        vec3 low = boxes[2 * i].xyz - 0.5 * boxes[2 * i + 1].xyz, high = low + boxes[2 * i + 1].xyz;
        float size = min(boxes[2 * i + 1].y, 0.5);
        float rise = dot(clamp(position + normal * 0.1, low, high) - position, normal);
        open *= 1.0 -
                0.5 * clamp(rise * 12.0, 0.0, 1.0) * exp(-2.5 * distance(clamp(position, low, high), position) / size);
    }
    return open;
}

// The light that leaves a hit, from the sky and from the sun. `travelled` sets the texture's level of detail.
void light_hit(Hit hit, vec3 position, vec3 direction, float travelled, out vec3 ambient, out vec3 direct) {
    vec2 uv = abs(hit.normal.y) > 0.5 ? position.xz : abs(hit.normal.x) > 0.5 ? position.zy : position.xy;
    float tile = hit.layer == 0.0 ? 1.6 : hit.layer == 1.0 ? 1.1 : 0.7;
    float pixel =
        2.0 * length(view.up.xyz) / picture.y * travelled * inversesqrt(abs(dot(direction, hit.normal)) + 0.01);
    vec3 albedo = textureLod(textures, vec3(uv / tile, hit.layer), log2(400.0 * pixel / tile + 1e-6)).rgb;
    float clearness = exp(-0.002 * hit.distance * hit.distance), facing = max(dot(hit.normal, to_sun.xyz), 0.0);
    if (facing > 0.0 && trace(position + 0.002 * hit.normal, to_sun.xyz).distance < kFar) facing = 0.0;
    ambient = mix(sky_toward(direction), albedo * mean_sky.rgb * openness_at(position, hit.normal), clearness);
    direct = albedo * sunlight.rgb * (clearness * facing / kPi);
}
