// One group adds the light of the large particles and of the splats to one tile, and clears the splats.
// The including kernel defines kIsUntexturedBillboard, which when true compiles out the other forms.
#define CELLS_ACCESS readonly
#include "render/particles/particle_common.glsl"

#include "render/texels.glsl"

#include "render/particles/forms.glsl"
layout(rgba16f) restrict uniform image2D picture;

// The particles of a batch that touch the tile. A billboard has (centre in pixels, z, 1 / radius in pixels). Any other
// form has (centre in its own axes, size).
shared vec4 shapes[kParticleGroupSize];
shared vec4 colors[kParticleGroupSize]; // w is a pixel's width as a fraction of the particle's
shared int kept, listed[1];             // an array of one is uniform in WGSL
// The lists that may hold a particle on this tile: in each grid, a row of two cells and the row above. Each entry is
// (start in `order`, start in the concatenation of the lists).
shared ivec2 lists[2 * kMaxGrids + 1];

mat3 to_form() {
    return transpose(
        mat3(drawn_emitter.form_axes[0].xyz, drawn_emitter.form_axes[1].xyz, drawn_emitter.form_axes[2].xyz));
}

void find_lists(int lane) {
    if (lane < 2 * drawn_emitter.grids) {
        ivec2 position = (ivec2(gl_WorkGroupID.xy) >> lane / 2) - ivec2(0, lane & 1);
        int cell = drawn_emitter.layouts[lane / 2].x + position.y * drawn_emitter.layouts[lane / 2].y + position.x;
        int start = position.y < 0 ? 0 : cells[cell - min(position.x, 1)];
        lists[lane] = ivec2(start, position.y < 0 ? 0 : cells[cell + 1] - start);
    }
    barrier();
    if (lane == 0) {
        for (int i = 0, sum = 0; i <= 2 * drawn_emitter.grids; ++i) {
            int count = lists[i].y;
            listed[0] = lists[i].y = sum;
            sum += count;
        }
    }
    barrier();
}

void keep_if_it_touches(int number) {
    int list = 0;
    while (lists[list + 1].y <= number) ++list;
    ivec4 entry = order[lists[list].x + number - lists[list].y];
    ivec4 tiles = ivec4(entry.y & 0xffff, entry.y >> 16, entry.z & 0xffff, entry.z >> 16) / kParticleTileSide;
    if (ivec2(gl_WorkGroupID.xy) != clamp(ivec2(gl_WorkGroupID.xy), tiles.xy, tiles.zw)) return;
    LargeParticle large_particle = large_particles[entry.x];
    int slot = atomicAdd(kept, 1);
    float footprint = pixel_size_at(large_particle.center) / large_particle.size;
    shapes[slot] = kIsUntexturedBillboard || drawn_emitter.form == kBillboard
                       ? vec4(large_particle.middle, dot(large_particle.center, view.forward), 2.0 * footprint)
                       : vec4(to_form() * large_particle.center, large_particle.size);
    colors[slot] = vec4(unpackHalf2x16(large_particle.color.x), unpackHalf2x16(large_particle.color.y).x, footprint);
}

// Each form has its own loop, so that the commonest is the shortest.
uvec3 light_of_batch(ParticleRay particle_ray, int count) {
    uvec3 sum = uvec3(0u);
    if (kIsUntexturedBillboard) {
        for (int i = 0; i < count; ++i) {
            vec2 off = (particle_ray.pixel - shapes[i].xy) * shapes[i].w;
            sum +=
                to_glow(colors[i].rgb * round_glow(dot(off, off)) * visibility_at(shapes[i].z, particle_ray.scene_z));
        }
    } else if (drawn_emitter.form == kBillboard) {
        // The picture's rows may run either way.
        float down = sign(dot(cross(view.eye_from_clip[0].xyz, view.eye_from_clip[1].xyz), view.forward));
        for (int i = 0; i < count; ++i) {
            vec2 off = (particle_ray.pixel - shapes[i].xy) * shapes[i].w;
            if (max(abs(off.x), abs(off.y)) < 1.0)
                sum += to_glow(colors[i].rgb * painted(0.5 + off * vec2(0.5, 0.5 * down), colors[i].a) *
                               visibility_at(shapes[i].z, particle_ray.scene_z));
        }
    } else if (drawn_emitter.form == kCube) {
        for (int i = 0; i < count; ++i)
            sum += to_glow(colors[i].rgb * cube_light(particle_ray, shapes[i].xyz, shapes[i].w, colors[i].a));
    } else {
        for (int i = 0; i < count; ++i)
            sum += to_glow(colors[i].rgb * model_light(particle_ray, shapes[i].xyz, shapes[i].w, colors[i].a));
    }
    return sum;
}

uvec3 light_of_large_particles(ivec2 pixel) {
    int lane = int(gl_LocalInvocationIndex);
    find_lists(lane);
    Ray ray = ray_through(pixel);
    vec3 direction = to_form() * ray.direction / dot(ray.direction, view.forward);
    ParticleRay particle_ray =
        ParticleRay(pixel + 0.5, to_form() * ray.origin, mix(direction, vec3(1e-12), equal(direction, vec3(0.0))),
                    dot(ray.origin, view.forward), z_of(texelFetch(scene_depth, min(pixel, draw.end_pixel - 1), 0).x));
    uvec3 sum = uvec3(0u);
    for (int first = 0, total = listed[0]; first < total; first += kParticleGroupSize) {
        if (lane == 0) kept = 0;
        barrier();
        if (first + lane < total) keep_if_it_touches(first + lane);
        barrier();
        sum += light_of_batch(particle_ray, kept);
        barrier();
    }
    return sum;
}

void main() {
    ivec2 pixel = draw.first_pixel + ivec2(gl_GlobalInvocationID.xy);
    uvec3 sum = large_particle_count > 0 ? light_of_large_particles(pixel) : uvec3(0u);
    if (any(greaterThanEqual(pixel, draw.end_pixel))) return;
    int at = glow_at(pixel);
    uvec3 splats = uvec3(glow[at], glow[at + 1], glow[at + 2]);
    if (splats != uvec3(0u)) glow[at] = glow[at + 1] = glow[at + 2] = 0u;
    if (sum + splats != uvec3(0u))
        imageStore(picture, pixel, min(imageLoad(picture, pixel) + vec4(vec3(sum + splats) * kGlowUnit, 0.0), 6e4));
}
