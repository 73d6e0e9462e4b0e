#version 450
// One invocation follows one photon from a light through a body to where it lands (after Wyman and Davis 2006). A
// photon that misses the body changes nothing, so open ground stays exactly as it was.
#include "render/goo/casters.glsl"
#include "render/goo/march.glsl"
#include "render/lights.glsl"

#include "render/goo/dyes.glsl"
#include "render/goo/eyes.glsl"
layout(std430) restrict buffer Photons { uint sums[]; };

const int kMaxSegments = 5;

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
    const int kHalvings = 8;
    float before = 0.0, at = kNever, thickness = 0.0;
    for (int step = 0, halvings = 0; at == kNever ? step < steps : halvings++ < kHalvings;) {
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
        uvec4 units = uvec4(power * (weight / (kPowerUnit * kPhotonsAcrossTexel * kPhotonsAcrossTexel)) + 0.5);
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
    vec3 to_light = -direction;
    bool inside = false;
    PhotonResult result = PhotonResult(1.0, 0.0, vec3(0.0), false, false, point);
    for (int segment = 0; segment < kMaxSegments; ++segment) {
        float eta = inside ? body.ior : 1.0 / body.ior, reflected = fresnel(-dot(direction, normal), eta);
        bool turns_back = inside && reflected > 0.5;
        result.fraction *= turns_back ? reflected : 1.0 - reflected;
        direction = turns_back ? reflect(direction, normal) : refract(direction, normal, eta);
        inside = turns_back || !inside;

        float cells = march_on(point, direction, normal, inside);
        float reach = cells == kNever ? caster.reach : (cells + 0.5) * body.cell_size;
        float to_ground = find_ground(from_cells(point), direction, reach, cells == kNever ? 10 : 3);
        if (to_ground < kNever) cells = to_ground / body.cell_size;
        if (hit_eyes(point, direction).distance < cells) result.fraction = 0.0;
        if (cells == kNever || result.fraction == 0.0) return result;
        if (inside) result.absorbed += absorption_along(point, direction, cells) * cells;
        result.point = point += direction * cells;
        result.crossed += inside ? cells : 0.0;
        if (to_ground < kNever) {
            // A photon that has only strayed into another object's shadow lands somewhere that the shadow map cannot
            // locate.
            result.lands = !is_buried(from_cells(point + to_light * 2.0) + to_light * 4.0 * caster.texel, 0.0, true);
            return result;
        }
        normal = normal_at(point, direction, inside, segment == 0);
    }
    result.is_trapped = true;
    return result;
}

void main() {
    caster = casters[draw.first + gl_WorkGroupID.y];
    ivec2 photon = invocation_texel(caster.side * kPhotonsAcrossTexel, int(gl_WorkGroupID.x));
    if (photon.y >= caster.side * kPhotonsAcrossTexel) return;
    choose_body(caster.scene_index);
    light = lights[draw.pass];
    vec2 at = (photon + 0.5) / kPhotonsAcrossTexel;
    vec3 offset = mat2x3(caster.right, caster.up) * ((at - 0.5 * caster.side) * caster.texel);
    vec3 along = caster.forward + offset * caster.convergence, direction = normalize(along);
    vec3 point = to_cells(caster.center + offset - along * caster.front), normal;

    float to_eye = hit_eyes(point, direction).distance;
    float to_goo = find_surface(point, direction, clip_to_body(point, direction), normal);
    if (min(to_eye, to_goo) == kNever) return;
    point += direction * min(to_eye, to_goo);
    if (is_buried(from_cells(point), min(to_eye, to_goo) * body.cell_size, true)) return;

    PhotonResult result =
        to_eye < to_goo ? PhotonResult(0.0, 0.0, vec3(0.0), false, false, point) : trace(point, direction, normal);
    // Light that is scattered, frosted or trapped makes no caustic, but mostly still goes forward. Some light is always
    // scattered, as in any real gel, which gives the whole shadow the goo's colour.
    const float kClearest = 0.7;
    vec3 kept = result.fraction * exp(-result.absorbed - 0.35 * body.scattering * result.crossed);
    float focused =
        result.is_trapped ? 0.0 : kClearest * exp(-0.65 * body.scattering * result.crossed - 6.0 * body.roughness);
    deposit(at, vec4(kept * (1.0 - focused), 1.0));
    if (result.lands) deposit(to_map(caster, from_cells(result.point)).xy, vec4(kept * focused, 0.0));
}
