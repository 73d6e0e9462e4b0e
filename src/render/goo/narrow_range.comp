#version 450
// One invocation smooths one pixel of the splats' depth along one axis (Truong and Yuksel 2018). Even passes are
// horizontal and write the scratch plane; odd passes are vertical and write back.
#include "render/goo/march.glsl"
#include "render/goo/patches.glsl"

#include "render/goo/balls.glsl"
layout(std430) restrict buffer Splats { uint splats[]; };

const float kSigma = 0.9, kRange = 2.5; // cells
const int kMaxTaps = 12;                // to each side

bool is_across() { return (draw.pass & 1) == 0; }

float z_at(ivec2 pixel) {
    if (!is_in_patch(pixel)) return kNever;
    uint nearness = splats[is_across() ? nearness_at(index_of(pixel)) : scratch_at(index_of(pixel))];
    return nearness == 0u ? kNever : from_nearness(nearness);
}

float smoothed(ivec2 pixel, float z) {
    float sigma = kSigma * body.cell_size / (view.pixel_size.x + view.pixel_size.y * z);
    // Wide filters skip pixels, and the second round, being narrower, fills the gaps.
    sigma = min(sigma, 2.0 * kMaxPixels) * (draw.pass < 2 ? 1.0 : 0.6);
    int stride = int(ceil(2.5 * sigma / kMaxTaps)), taps = int(ceil(2.5 * sigma / stride));
    ivec2 step = is_across() ? ivec2(stride, 0) : ivec2(0, stride);
    float range = kRange * body.cell_size, sum = z, weights = 1.0;
    vec2 nearest = vec2(z - range), furthest = vec2(z + range); // the accepted depth range on each side
    for (int tap = 1; tap <= taps; ++tap) {
        vec2 pair = vec2(z_at(pixel - tap * step), z_at(pixel + tap * step));
        // Both taps are skipped, so that the filter stays centred.
        if (any(lessThan(pair, nearest))) continue;
        bvec2 is_far = greaterThan(pair, furthest);
        nearest = mix(min(nearest, pair - range), nearest, is_far);
        furthest = mix(max(furthest, pair + range), furthest, is_far);
        pair = mix(pair, furthest - range + kSplatRadius * body.cell_size, is_far);
        float weight = exp(-0.5 * float(tap * stride * tap * stride) / (sigma * sigma));
        sum += weight * (pair.x + pair.y);
        weights += 2.0 * weight;
    }
    return sum / weights;
}

void main() {
    ivec2 pixel;
    if (!choose_pixel(pixel) || !draws_splats()) return;
    choose_body(area.scene_index);
    float z = z_at(pixel);
    splats[is_across() ? scratch_at(index_of(pixel)) : nearness_at(index_of(pixel))] =
        z == kNever ? 0u : to_nearness(smoothed(pixel, z));
}
