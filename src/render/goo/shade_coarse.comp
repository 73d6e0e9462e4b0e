#version 450
// One group shades several tiles of clear goo from five rays each: the corners and the middle. Where the middle ray
// agrees with the corners, the lens is smooth, so each pixel interpolates where it looks in the picture, and reads that
// at full resolution. Other tiles are left to shade.glsl.
const bool kIsClearAndMarched = true, kIsCoarse = true;
#define TILES_ACCESS
#include "render/goo/path.glsl"

const int kRays = 5;

// A pixel's colour is `color`, plus `weight` times the picture's.
struct CoarseRay {
    vec4 color;  // w: SceneLookup::z
    vec4 weight; // w: the path's signature, or -1 if it cannot be interpolated
    vec4 place;  // SceneLookup::uv and fringe
};
shared CoarseRay rays[kRays * kCoarseTilesInGroup];

CoarseRay trace_coarse(ivec2 pixel) {
    CoarseRay traced = CoarseRay(vec4(0.0), vec4(-1.0), vec4(0.0));
    GooHit hit = unpack_hit(hits[index_of(pixel)]);
    if (hit.kind != kSurface) return traced;
    start_path(pixel, hit);
    enter(hit);
    SceneLookup end;
    if (follow(hit.normal, 0.0, false, end) || end.radius > 0.0) return traced;
    vec3 weight = path.weight * fog_transmittance;
    return CoarseRay(vec4(mix(view.fog_color, path.color, fog_transmittance) + weight * end.base, end.z),
                     vec4(weight * end.gain, 2 * (signature & 0xffff) + int(end.gain > 0.0)),
                     end.gain > 0.0 ? vec4(end.uv, end.fringe) : vec4(0.0));
}

CoarseRay interpolated(int first, ivec2 lane) {
    vec2 f = vec2(lane) / (kTileSide - 1);
    vec4 weights = vec4(1.0 - f.x, f.x, 1.0 - f.x, f.x) * vec4(1.0 - f.yy, f.yy);
    CoarseRay sum = CoarseRay(vec4(0.0), vec4(0.0), vec4(0.0));
    FOR_UNROLLED (i, 4) {
        sum.color += rays[first + i].color * weights[i];
        sum.weight += rays[first + i].weight * weights[i];
        sum.place += rays[first + i].place * weights[i];
    }
    return sum;
}

bool is_smooth(int first) {
    CoarseRay middle = rays[first + 4], guess = interpolated(first, ivec2(kTileSide / 2));
    bool is_alike = middle.weight.w >= 0.0;
    FOR_UNROLLED (i, 4) is_alike = is_alike && rays[first + i].weight.w == middle.weight.w;
    float tolerance = area.detail == kLowDetail ? 8.0 : 2.0;
    vec3 level = middle.color.rgb + middle.weight.rgb * ambient_light(vec3(0.0));
    return is_alike && length((guess.place.xy - middle.place.xy) * view.size) < 0.5 * tolerance &&
           max_of(abs(guess.weight.rgb - middle.weight.rgb)) < 0.006 * tolerance &&
           max_of(abs(guess.color.rgb - middle.color.rgb)) <= 0.008 * tolerance * max_of(level);
}

shared bool is_done[kCoarseTilesInGroup];

void main() {
    int lane = int(gl_LocalInvocationIndex), own = lane / kRays, ray = lane % kRays;
    int first_tile = group_number() * kCoarseTilesInGroup;
    ivec2 pixel;
    bool is_tried =
        own < kCoarseTilesInGroup && choose_listed_tile(first_tile + own, pixel) && (tile_flags & kIsPlain) != 0;
    if (is_tried)
        rays[lane] = trace_coarse(pixel + (ray == 4 ? ivec2(kTileSide / 2) : (kTileSide - 1) * tile_corner(ray).xy));
    barrier();
    if (own < kCoarseTilesInGroup && ray == 0) is_done[own] = is_tried && is_smooth(lane);
    barrier();
    FOR_ROLLED (tile, kCoarseTilesInGroup) {
        if (!is_done[tile]) continue;
        choose_listed_pixel(first_tile + tile, pixel);
        GooHit hit = unpack_hit(hits[index_of(pixel)]);
        if (hit.kind == kNothing) continue;
        CoarseRay here = interpolated(kRays * tile, ivec2(gl_LocalInvocationID.xy));
        start_path(pixel, hit);
        vec3 color = here.color.rgb + highlights(pixel, hit) * fog_transmittance;
        if (max_of(here.weight.rgb) > 0.0)
            color += here.weight.rgb *
                     color_of(SceneLookup(here.place.xy, here.place.zw, here.color.w, 0.0, vec3(0.0), 1.0));
        hits[shaded_at(index_of(pixel))] = pack_color(vec4(color, 1.0));
    }
    barrier();
    if (lane < kCoarseTilesInGroup && is_done[lane]) tile_rows[place_in_list(first_tile + lane)].listed.x |= kIsShaded;
}
