#version 450
// One invocation follows one photon from a light through a body to where it lands (after Wyman and Davis 2006). One
// that misses the body changes nothing, so open ground stays exactly as it was.
#include "render/goo/casters.glsl"
#include "render/goo/march.glsl"
#include "render/lights.glsl"

#include "render/goo/eyes.glsl"
layout(std430, binding = kPhotonsSlot) restrict buffer Photons { uint sums[]; };

const int kMaxSegments = 5;

Caster caster;
Light light;

// Behind a surface in the picture by less than `thickness`, since what is further behind is only hidden.
bool is_buried_on_screen(vec3 place, float thickness) {
    vec4 clip = to_clip(place);
    if (clip.w <= 0.0) return false;
    float behind = dot(place, view.forward) - z_of(depth_at(to_screen(clip).xy));
    return behind > 0.0 && behind < thickness;
}

// Past the first of the host's surfaces as the light sees them, or else as the picture shows them. A host may leave
// ground that casts no shadow out of its shadow map, so a search for the ground does not trust an empty texel.
bool is_buried(vec3 place, float thickness, bool trusts_empty_texel) {
    vec3 at;
    if (find_in_shadow_map(light, place, at)) {
        float depth = textureLod(shadow_map, at.xy, 0.0).x;
        if (trusts_empty_texel || depth != 1.0 - view.near_depth) return is_behind(at.z, depth);
    }
    return is_buried_on_screen(place, thickness);
}

// Metres to where the ray is first buried, within `reach`; or kNever.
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

struct Fate {
    float share;   // that the surfaces and eyes let through
    float crossed; // cells of goo
    bool lands;    // at `point`
    bool is_trapped;
    vec3 point;
};

Fate trace(vec3 point, vec3 direction, vec3 normal) {
    vec3 to_light = -direction;
    bool inside = false;
    Fate fate = Fate(1.0, 0.0, false, false, point);
    for (int segment = 0; segment < kMaxSegments; ++segment) {
        float ratio = inside ? body.ior : 1.0 / body.ior, reflected = fresnel(-dot(direction, normal), ratio);
        bool turns_back = inside && reflected > 0.5;
        fate.share *= turns_back ? reflected : 1.0 - reflected;
        direction = turns_back ? reflect(direction, normal) : refract(direction, normal, ratio);
        inside = turns_back || !inside;

        float cells = march_on(point, direction, normal, inside);
        float reach = cells == kNever ? caster.reach : (cells + 0.5) * body.cell_size;
        float to_ground = find_ground(from_cells(point), direction, reach, cells == kNever ? 10 : 3);
        if (to_ground < kNever) cells = to_ground / body.cell_size;
        if (hit_eyes(point, direction).distance < cells) fate.share = 0.0;
        if (cells == kNever || fate.share == 0.0) return fate;
        fate.point = point += direction * cells;
        fate.crossed += inside ? cells : 0.0;
        if (to_ground < kNever) {
            // One that has only strayed into the shadow of something else lands where the map cannot tell.
            fate.lands = !is_buried(from_cells(point + to_light * 2.0) + to_light * 4.0 * caster.texel, 0.0, true);
            return fate;
        }
        normal = normal_at(point, direction, inside, segment == 0);
    }
    fate.is_trapped = true;
    return fate;
}

void main() {
    caster = casters[draw.first + gl_WorkGroupID.y];
    ivec2 photon = place_in_square(caster.side * kPhotonsAcrossTexel, int(gl_WorkGroupID.x));
    if (photon.y >= caster.side * kPhotonsAcrossTexel) return;
    choose_body(caster.subject);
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

    Fate fate = to_eye < to_goo ? Fate(0.0, 0.0, false, false, point) : trace(point, direction, normal);
    // Light that is scattered, frosted or bounced about makes no caustic, and most of it still goes forward. Some
    // always does so, as in any real gel, which gives the whole shadow the goo's colour.
    const float kClearest = 0.7;
    vec3 kept = fate.share * exp(-(body.absorption + 0.35 * body.scattering) * fate.crossed);
    float focused =
        fate.is_trapped ? 0.0 : kClearest * exp(-0.65 * body.scattering * fate.crossed - 6.0 * body.roughness);
    deposit(at, vec4(kept * (1.0 - focused), 1.0));
    if (fate.lands) deposit(to_map(caster, from_cells(fate.point)).xy, vec4(kept * focused, 0.0));
}
