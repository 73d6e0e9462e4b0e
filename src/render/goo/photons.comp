#version 450
// One invocation follows one photon from a light through a body to where it lands (after Wyman and Davis 2006). A
// photon stands for one texel of light, and is spread as far as its neighbours land. One that misses the body changes
// nothing, so open ground stays exactly as it was. Later groups add the shadows of drops and strings.
#include "render/goo/casters.glsl"
#include "render/goo/march.glsl"
#include "render/lights.glsl"

#include "goo/surface/drops.glsl"
#include "render/goo/dyes.glsl"
#include "render/goo/eyes.glsl"
#include "render/goo/flows.glsl"
#include "render/goo/points.glsl"
layout(std430) restrict readonly buffer Rings { DrawnRing rings[]; };
layout(std430) restrict buffer Photons { uint sums[]; };

Caster caster;
Light light;

// Whether a position is behind the scene's depth by less than `thickness`. A position further behind is only hidden.
bool is_buried_on_screen(vec3 position, float thickness) {
    vec4 clip = to_clip(position);
    if (clip.w <= 0.0) return false;
    float behind = dot(position, view.forward) - z_of(depth_at(to_screen(clip).xy));
    return behind > 0.0 && behind < thickness;
}

// Whether a position is past the first of the host's surfaces in the light's shadow map, or else in the picture. A host
// may leave ground that casts no shadow out of its shadow map, so a search for the ground does not trust an empty
// texel.
bool is_buried(vec3 position, float thickness, bool trusts_empty_texel) {
    vec3 at;
    if (find_in_shadow_map(light, position, at)) {
        float depth = textureLod(shadow_map, at.xy, 0.0).x;
        if (trusts_empty_texel || depth != 1.0 - view.near_depth) return is_behind(at.z, depth);
    }
    return is_buried_on_screen(position, thickness);
}

// Metres to where the ray first goes under the ground, within `reach`; or kNever.
float find_ground(vec3 origin, vec3 direction, float reach, int steps) {
    int max_halvings = caster.detail == kLowDetail ? 4 : 7;
    float before = 0.0, at = kNever, thickness = 0.0;
    for (int step = 0, halvings = 0; at == kNever ? step < steps : halvings++ < max_halvings;) {
        float next = 0.5 * (before + at);
        if (at == kNever) {
            float part = float(++step) / steps;
            next = reach * part * part;
            thickness = 4.0 * (next - before); // ground that is seen at a slant hides a shallow point deeply
        }
        if (is_buried(origin + direction * next, thickness, false))
            at = next;
        else
            before = next;
    }
    return at;
}

void deposit(vec2 at, vec4 power) {
    FOR_UNROLLED (corner, 4) {
        float weight;
        int texel = texel_around(caster, at, corner, weight);
        uvec4 units = uvec4(power * (weight / kPowerUnit) + 0.5);
        FOR_UNROLLED (i, 4) {
            if (texel >= 0 && units[i] != 0u) atomicAdd(sums[4 * texel + i], units[i]);
        }
    }
}

struct PhotonResult {
    float fraction; // fraction of the light that the surfaces and eyes let through
    float crossed;  // cells of goo crossed
    vec3 absorbed;  // the optical depth of their absorption
    bool lands;     // the photon reached the ground at `point`
    bool is_trapped;
    vec3 point;
};

PhotonResult trace(vec3 point, vec3 direction, vec3 normal) {
    vec3 to_light = -direction, arrival;
    bool inside = false;
    PhotonResult result = PhotonResult(1.0, 0.0, vec3(0.0), false, false, point);
    float solidity = 1.0;
    for (int segment = 0; segment < 3 + 2 * caster.detail; ++segment) {
        if (!inside) {
            solidity = solidity_under(point, normal);
            arrival = direction;
        }
        float eta = inside ? body.ior : 1.0 / body.ior, reflected = fresnel(-dot(direction, normal), eta);
        bool turns_back = inside && reflected > 0.5;
        result.fraction *= turns_back ? reflected : 1.0 - reflected;
        direction = turns_back ? reflect(direction, normal) : refract(direction, normal, eta);
        inside = turns_back || !inside;
        // A film's sides are nearer to parallel than its noisy normals say.
        if (!inside) direction = normalize(mix(arrival, direction, solidity));

        float cells = march_on(point, direction, normal, inside);
        float reach = cells == kNever ? caster.reach : (cells + 1.5 * kWettingGap) * body.cell_size;
        float to_ground =
            find_ground(from_cells(point), direction, reach, cells == kNever ? 6 + 4 * min(caster.detail, 1) : 3);
        if (to_ground < kNever) cells = to_ground / body.cell_size;
        if (hit_eyes(point, direction).distance < cells) result.fraction = 0.0;
        if (cells == kNever || result.fraction == 0.0) return result;
        if (inside) result.absorbed += absorption_along(point, direction, cells) * (cells * solidity);
        result.point = point += direction * cells;
        result.crossed += inside ? cells * solidity : 0.0;
        if (to_ground < kNever) {
            // Radiance falls by n squared as it leaves the goo, which is why wet ground is dark.
            if (inside) result.fraction /= body.ior * body.ior;
            // A photon that has only strayed into another object's shadow lands somewhere that the shadow map cannot
            // locate.
            result.lands = !is_buried(from_cells(point + to_light * 2.0) + to_light * 4.0 * caster.texel, 0.0, true);
            return result;
        }
        normal = normal_at(point, direction, inside, segment < 2 * caster.detail);
    }
    result.is_trapped = true;
    return result;
}

// The part of a photon's texel that the body covers, from the greatest fill along its ray.
float coverage_of(vec3 origin, vec3 direction, vec2 span) {
    float band = min(0.2 * caster.texel / body.cell_size, 0.2), peak = 0.0, peak_at = 0.0;
    for (float at = span.x; at < span.y && peak < kSurfaceLevel + band;) {
        float value = fill_value(origin + direction * at);
        peak_at = value > peak ? at : peak_at;
        peak = max(peak, value);
        at += safe_step(min(value + band - kSurfaceLevel, 0.0), false);
    }
    float coverage = smoothstep(-band, band, peak - kSurfaceLevel);
    return coverage > 0.0 && is_buried(from_cells(origin + direction * peak_at), peak_at * body.cell_size, true)
               ? 0.0
               : coverage;
}

// Returns where the focused light lands, or kNever.
vec2 shoot(ivec2 texel, out vec3 power) {
    power = vec3(0.0);
    vec3 offset = mat2x3(caster.right, caster.up) * ((texel + 0.5 - 0.5 * caster.side) * caster.texel);
    vec3 along = caster.forward + offset * caster.convergence, direction = normalize(along);
    vec3 start = to_cells(caster.center + offset - along * caster.front), normal;
    vec2 span = clip_to_body(start, direction);
    if (span.x >= span.y) return vec2(kNever);
    float to_eye = hit_eyes(start, direction).distance, to_goo = find_surface(start, direction, span, normal);
    float to_body = min(to_eye, to_goo);
    if (to_body < kNever && is_buried(from_cells(start + direction * to_body), to_body * body.cell_size, true))
        return vec2(kNever);
    bool is_near_outline = to_eye == kNever && (to_goo == kNever || dot(normal, direction) > -0.6);
    float coverage = is_near_outline ? max(coverage_of(start, direction, span), to_goo < kNever ? 0.5 : 0.0) : 1.0;
    vec4 in_place = vec4(0.0, 0.0, 0.0, coverage);
    vec2 landed = vec2(kNever);
    if (to_goo < to_eye) {
        PhotonResult result = trace(start + direction * to_goo, direction, normal);
        vec3 kept = coverage * result.fraction * exp(-result.absorbed);
        // Frosted light, and some that is scattered, makes no caustic but still goes forward. ambient.comp has the
        // rest.
        float unscattered = exp(-body.scattering * result.crossed),
              focused = result.is_trapped ? 0.0 : exp(-8.0 * body.roughness);
        in_place.rgb =
            kept * (0.3 * (sqrt(unscattered) - unscattered) + (result.is_trapped ? 0.3 : 1.0 - focused) * unscattered);
        power = kept * (focused * unscattered);
        if (result.lands) landed = to_map(caster, from_cells(result.point)).xy;
    }
    FOR_UNROLLED (i, 4) {
        uint units = uint(in_place[i] / kPowerUnit + 0.5);
        if (units != 0u) atomicAdd(sums[4 * texel_index(caster, texel) + i], units);
    }
    return landed;
}

shared vec2 landings[kTileSize];

// How far a photon's landing moves from one texel to the next. Across an edge, the nearer neighbour is the right one.
vec2 spread_along(int axis) {
    int lane = int(gl_LocalInvocationIndex), place = int(gl_LocalInvocationID[axis]), step = axis == 0 ? 1 : kTileSide;
    vec2 own = landings[lane], ahead = vec2(1e6), behind = vec2(1e6);
    if (place < kTileSide - 1) ahead = min(landings[lane + step], 1e6) - own;
    if (place > 0) behind = own - min(landings[lane - step], 1e6);
    float least = min(length(ahead), length(behind));
    if (distance(ahead, behind) < 0.7 * least + 0.3) return 0.5 * (ahead + behind);
    return length(ahead) == least ? ahead : behind;
}

void cast_photon(int tile) {
    ivec2 texel = invocation_texel(caster.side, tile);
    vec3 power;
    vec2 landed = shoot(texel, power);
    landings[gl_LocalInvocationIndex] = landed;
    barrier();
    if (landed.x == kNever) return;
    mat2 spread = mat2(spread_along(0), spread_along(1));
    vec2 lengths = vec2(length(spread[0]), length(spread[1]));
    // Light that is spread very widely is too faint to see, and would show as specks.
    power *= 1.0 - smoothstep(7.0, 14.0, max(lengths.x, lengths.y));
    if (max_of(power) <= 0.0) return;
    ivec2 count = ivec2(clamp(ceil(lengths * 1.4), 1.0, 5.0));
    for (int i = 0; i < count.x * count.y; ++i)
        deposit(landed + spread * ((vec2(i % count.x, i / count.x) + 0.5) / count - 0.5),
                vec4(power / (count.x * count.y), 0.0));
}

// A drop or a string is a lens so strong that its light is lost to its shadow. `radius` is in metres.
void add_shadow(vec3 position, float radius, float area) {
    const float kOpacity = 0.8;
    if (is_buried(position, radius, true)) return;
    vec3 at = to_map(caster, position);
    float texel = caster.texel * max(1.0 + caster.convergence * at.z, 1e-3);
    int count = clamp(int(2.5 * radius * radius / (texel * texel)), 1, 16);
    for (int i = 0; i < count; ++i) {
        vec2 offset = radius / texel * sqrt(float(i) / count) * vec2(cos(2.39996323 * i), sin(2.39996323 * i));
        deposit(at.xy + offset, vec4(0.0, 0.0, 0.0, min(kOpacity * area / (texel * texel * count), 4.0)));
    }
}

void cast_drop(int number) {
    vec3 point = rewound(particle_at(number));
    float radius = fill_value(point) < 0.6 ? drop_radius_at(point) * body.cell_size : 0.0;
    if (radius > 0.0) add_shadow(from_cells(point), radius, kPi * radius * radius);
}

void cast_string(DrawnRing first, DrawnRing second) {
    float span = length(cross(second.center - first.center, caster.forward));
    int count = clamp(int(span / caster.texel) + 1, 1, 24);
    for (int i = 0; i < count; ++i) {
        float along = (i + 0.5) / count, radius = mix(first.radius, second.radius, along);
        add_shadow(mix(first.center, second.center, along), radius, 2.0 * radius * span / count);
    }
}

void main() {
    // WGSL lets a barrier depend on a local copy, but not on a global one.
    Caster own = caster = casters[draw.first + gl_WorkGroupID.y];
    if (own.is_kept != 0) return;
    choose_body(caster.scene_index);
    light = light_rows[draw.pass].light;
    int group = int(gl_WorkGroupID.x), tiles = own.side * own.side / kTileSize,
        ring_count = caster.end_ring - caster.first_ring;
    if (group < tiles) {
        cast_photon(group);
        return;
    }
    int count = ring_count + (body.has_spray != 0 && caster.detail != kLowDetail ? body.particles : 0);
    for (int i = (group - tiles) * kTileSize + int(gl_LocalInvocationIndex); i < count;
         i += (int(gl_NumWorkGroups.x) - tiles) * kTileSize) {
        if (i >= ring_count)
            cast_drop(i - ring_count);
        else if (rings[caster.first_ring + i].patch_number >= 0)
            cast_string(rings[caster.first_ring + i], rings[caster.first_ring + i + 1]);
    }
}
