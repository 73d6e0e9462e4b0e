#version 450
// One invocation follows one photon from a light through a body to where it lands (after Wyman and Davis 2006). One
// that misses the body changes nothing, so open ground stays exactly as it was.
#include "render/casters.glsl"
#include "render/lights.glsl"
#include "render/march.glsl"

#include "render/eyes.glsl"
layout(std430, binding = kPhotonsSlot) restrict buffer Photons { uint sums[]; };

const int kMaxSegments = 5;

Caster caster;
Light light;

// Past the first of the host's surfaces as the light sees them, or, with no shadow map, just behind one in the picture.
bool is_buried(vec3 place) {
    vec3 at;
    if (find_in_shadow_map(light, place, at)) return is_behind(at.z, textureLod(shadow_map, at.xy, 0.0).x);
    vec4 clip = to_clip(place);
    float behind = dot(place, view.forward) - z_of(depth_at(to_screen(clip).xy));
    return clip.w > 0.0 && behind > 0.0 && behind < 0.25 * caster.reach;
}

// Metres to where the ray is first buried, within `reach`; or kNever.
float find_ground(vec3 origin, vec3 direction, float reach, int steps) {
    const int kHalvings = 8;
    float before = 0.0, at = kNever;
    for (int step = 0, halvings = 0; at == kNever ? step < steps : halvings++ < kHalvings;) {
        float next = at == kNever ? reach * pow(float(++step) / steps, 2.0) : 0.5 * (before + at);
        if (is_buried(origin + direction * next))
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

// Returns the share that survives, and leaves `point` where it lands. `crossed` is the cells of goo on the way.
float trace(inout vec3 point, vec3 direction, vec3 normal, vec3 to_light, out float crossed) {
    bool inside = false;
    float share = 1.0;
    crossed = 0.0;
    for (int segment = 0; segment < kMaxSegments; ++segment) {
        float ratio = inside ? body.ior : 1.0 / body.ior, reflected = fresnel(-dot(direction, normal), ratio);
        bool turns_back = reflected > (inside ? 0.5 : 0.999);
        share *= turns_back ? reflected : 1.0 - reflected;
        direction = turns_back ? reflect(direction, normal) : refract(direction, normal, ratio);
        inside = inside != !turns_back;

        float cells = march_on(point, direction, normal, inside);
        float reach = cells == kNever ? caster.reach : (cells + 0.5) * body.cell_size;
        float to_ground = find_ground(from_cells(point), direction, reach, cells == kNever ? 10 : 3);
        if (to_ground < kNever) cells = to_ground / body.cell_size;
        if (cells == kNever || hit_eyes(point, direction).distance < cells) return 0.0;
        point += direction * cells;
        crossed += inside ? cells : 0.0;
        // A photon that has only strayed into the shadow of something else lands where the map cannot tell.
        if (to_ground < kNever)
            return is_buried(from_cells(point + to_light * 2.0) + to_light * 4.0 * caster.texel) ? 0.0 : share;
        normal = normal_at(point, direction, inside, segment == 0);
    }
    return 0.0;
}

void main() {
    caster = casters[draw.first + gl_WorkGroupID.y];
    ivec2 photon = place_in_square(caster.side * kPhotonsAcrossTexel);
    if (photon.y >= caster.side * kPhotonsAcrossTexel) return;
    choose_body(caster.body);
    light = lights[draw.pass];
    vec2 at = (photon + 0.5) / kPhotonsAcrossTexel;
    vec3 offset = mat2x3(caster.right, caster.up) * ((at - 0.5 * caster.side) * caster.texel);
    vec3 along = caster.forward + offset * caster.convergence, direction = normalize(along);
    vec3 point = to_cells(caster.center + offset - along * caster.front), normal;

    float to_eye = hit_eyes(point, direction).distance;
    float to_goo = find_surface(point, direction, clip_to_body(point, direction), normal);
    if (min(to_eye, to_goo) == kNever) return;
    point += direction * min(to_eye, to_goo);
    if (is_buried(from_cells(point))) return;

    float crossed = 0.0;
    float share = to_eye < to_goo ? 0.0 : trace(point, direction, normal, -direction, crossed);
    // Light that is scattered or frosted makes no caustic, and most of it still goes forward. Some always does so, as
    // in any real gel, which gives the whole shadow the goo's colour.
    const float kClearest = 0.7;
    vec3 kept = share * exp(-(body.absorption + 0.35 * body.scattering) * crossed);
    float focused = kClearest * exp(-0.65 * body.scattering * crossed - 6.0 * body.roughness);
    deposit(at, vec4(kept * (1.0 - focused), 1.0));
    if (share > 0.0) deposit(to_map(caster, from_cells(point)).xy, vec4(kept * focused, 0.0));
}
