// One group adds the light of the large particles to one tile, with that of the splats, and leaves those at zero.
#include "render/particles/swarm.glsl"

#include "render/texels.glsl"

#include "render/particles/forms.glsl"
layout(binding = kOutColorSlot, rgba16f) restrict uniform image2D picture;

// Those of a batch that touch the tile. A billboard has its middle in pixels, its z and 1 / its radius in pixels. Any
// other has its centre along its own axes, and its size.
shared vec4 shapes[kBlotGroup];
shared vec4 colors[kBlotGroup]; // and then a pixel's share of its width
shared int kept;
// The lists that may hold one: a row of two cells and the row above, in each grid. Each is its start, and its place in
// all.
shared ivec2 lists[2 * kMostGrids + 1];

mat3 to_form() { return transpose(mat3(swarm.form_axes[0].xyz, swarm.form_axes[1].xyz, swarm.form_axes[2].xyz)); }

void find_lists(int lane) {
    if (lane < 2 * swarm.grids) {
        ivec2 place = (ivec2(gl_WorkGroupID.xy) >> lane / 2) - ivec2(0, lane & 1);
        int cell = swarm.layouts[lane / 2].x + place.y * swarm.layouts[lane / 2].y + place.x;
        int start = place.y < 0 ? 0 : cells[cell - min(place.x, 1)];
        lists[lane] = ivec2(start, place.y < 0 ? 0 : cells[cell + 1] - start);
    }
    barrier();
    if (lane == 0) {
        for (int i = 0, sum = 0; i <= 2 * swarm.grids; ++i) {
            int count = lists[i].y;
            lists[i].y = sum;
            sum += count;
        }
    }
    barrier();
}

void keep_if_it_touches(int number) {
    int list = 0;
    while (lists[list + 1].y <= number) ++list;
    ivec4 entry = order[lists[list].x + number - lists[list].y];
    ivec4 tiles = ivec4(entry.y & 0xffff, entry.y >> 16, entry.z & 0xffff, entry.z >> 16) / kBlotTile;
    if (ivec2(gl_WorkGroupID.xy) != clamp(ivec2(gl_WorkGroupID.xy), tiles.xy, tiles.zw)) return;
    LargeParticle blot = blots[entry.x];
    int place = atomicAdd(kept, 1);
    float footprint = pixel_size_at(blot.center) / blot.size;
    shapes[place] = kIsRoundGlow || swarm.form == kBillboard
                        ? vec4(blot.middle, dot(blot.center, view.forward), 2.0 * footprint)
                        : vec4(to_form() * blot.center, blot.size);
    colors[place] = vec4(unpackHalf2x16(blot.color.x), unpackHalf2x16(blot.color.y).x, footprint);
}

// Each form has its own loop, so that the commonest is the shortest.
uvec3 light_of_batch(Sight sight, int count) {
    uvec3 sum = uvec3(0u);
    if (kIsRoundGlow) {
        for (int i = 0; i < count; ++i) {
            vec2 off = (sight.pixel - shapes[i].xy) * shapes[i].w;
            sum += to_glow(colors[i].rgb * round_glow(dot(off, off)) * unhidden(shapes[i].z, sight.scene_z));
        }
    } else if (swarm.form == kBillboard) {
        // The picture's rows may run either way.
        float down = sign(dot(cross(view.eye_from_clip[0].xyz, view.eye_from_clip[1].xyz), view.forward));
        for (int i = 0; i < count; ++i) {
            vec2 off = (sight.pixel - shapes[i].xy) * shapes[i].w;
            if (max(abs(off.x), abs(off.y)) < 1.0)
                sum += to_glow(colors[i].rgb * painted(0.5 + off * vec2(0.5, 0.5 * down), colors[i].a) *
                               unhidden(shapes[i].z, sight.scene_z));
        }
    } else if (swarm.form == kCube) {
        for (int i = 0; i < count; ++i)
            sum += to_glow(colors[i].rgb * cube_light(sight, shapes[i].xyz, shapes[i].w, colors[i].a));
    } else {
        for (int i = 0; i < count; ++i)
            sum += to_glow(colors[i].rgb * model_light(sight, shapes[i].xyz, shapes[i].w, colors[i].a));
    }
    return sum;
}

uvec3 light_of_blots(ivec2 pixel) {
    int lane = int(gl_LocalInvocationIndex);
    find_lists(lane);
    Ray ray = ray_through(pixel);
    vec3 direction = to_form() * ray.direction / dot(ray.direction, view.forward);
    Sight sight =
        Sight(pixel + 0.5, to_form() * ray.origin, mix(direction, vec3(1e-12), equal(direction, vec3(0.0))),
              dot(ray.origin, view.forward), z_of(texelFetch(scene_depth, min(pixel, draw.end_pixel - 1), 0).x));
    uvec3 sum = uvec3(0u);
    for (int first = 0, total = lists[2 * swarm.grids].y; first < total; first += kBlotGroup) {
        if (lane == 0) kept = 0;
        barrier();
        if (first + lane < total) keep_if_it_touches(first + lane);
        barrier();
        sum += light_of_batch(sight, kept);
        barrier();
    }
    return sum;
}

void main() {
    ivec2 pixel = draw.first_pixel + ivec2(gl_GlobalInvocationID.xy);
    uvec3 sum = blot_count > 0 ? light_of_blots(pixel) : uvec3(0u);
    if (any(greaterThanEqual(pixel, draw.end_pixel))) return;
    int at = glow_at(pixel);
    uvec3 splats = uvec3(glow[at], glow[at + 1], glow[at + 2]);
    if (splats != uvec3(0u)) glow[at] = glow[at + 1] = glow[at + 2] = 0u;
    if (sum + splats != uvec3(0u))
        imageStore(picture, pixel, min(imageLoad(picture, pixel) + vec4(vec3(sum + splats) * kGlowUnit, 0.0), 6e4));
}
