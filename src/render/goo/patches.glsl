// Addresses a layer's patches, and the per-pixel buffers that the layer's passes share.
#include "render/view.glsl"

layout(std430) restrict readonly buffer Patches { GooPatch patches[]; };

const int kOverPixels = 0, kOverParticles = 1;

// The patch that this group works for, and the group's number within it.
GooPatch area;
int patch_number, group_in_patch;

void choose_patch(int over, int group) {
    int low = draw.first, high = draw.end - 1;
    while (low < high) {
        int middle = (low + high + 1) >> 1;
        if (patches[middle].first_group[over] <= group)
            low = middle;
        else
            high = middle - 1;
    }
    area = patches[patch_number = low];
    group_in_patch = group - area.first_group[over];
}

bool is_in_patch(ivec2 pixel) {
    ivec2 within = pixel - area.first_pixel;
    return all(greaterThanEqual(within, ivec2(0))) && all(lessThan(within, kTileSide * area.tiles));
}

// A pixel's index in the buffers of splats and hits.
int index_of(ivec2 pixel) {
    uvec2 within = uvec2(pixel - area.first_pixel), tile = within / kTileSide, lane = within % kTileSide;
    return (area.first_group.x + int(tile.y) * area.tiles.x + int(tile.x)) * kTileSize +
           int(lane.y * kTileSide + lane.x);
}

ivec2 first_pixel_of_tile() {
    return area.first_pixel + kTileSide * ivec2(group_in_patch % area.tiles.x, group_in_patch / area.tiles.x);
}

// Finds this invocation's pixel, or returns false if there is none. The pixel may lie past the picture's edge.
bool choose_pixel(out ivec2 pixel) {
    choose_patch(kOverPixels, group_number());
    pixel = first_pixel_of_tile() + ivec2(gl_LocalInvocationID.xy);
    return group_in_patch < area.tiles.x * area.tiles.y;
}

bool is_in_picture(ivec2 pixel) { return all(lessThan(vec2(pixel), view.size)); }

// What a pixel's ray meets first.
const uint kNothing = 0u, kSurface = 1u, kEye = 2u;
const uint kBall = 3u;   // a drop or a splat, whose far side is taken to mirror its near side
const uint kInside = 4u; // the ray starts in goo
const uint kString = 5u; // like a ball, but the ray may go on into the body

struct GooHit {
    uint kind;
    float distance; // metres from the near plane
    vec3 normal;
};

// Where patches overlap, the greatest rank wins the pixel. See resolve_overlaps.comp.
uint rank_of(GooHit hit) { return (~floatBitsToUint(max(hit.distance, 0.0)) & ~255u) | uint(patch_number & 255); }
// The ranks follow the splat buffer's planes.
int rank_at(ivec2 pixel) { return kSplatPlanes * draw.plane_size + pixel.y * int(view.size.x) + pixel.x; }
// The shaded colours follow the hits.
int shaded_at(int index) { return index + draw.plane_size; }

// The normal takes 28 bits on an octahedron (Cigolle et al. 2014).
vec2 folded(vec3 v) { return v.z >= 0.0 ? v.xy : (1.0 - abs(v.yx)) * (step(0.0, v.xy) * 2.0 - 1.0); }

uvec2 pack_hit(GooHit hit) {
    uvec2 bits = uvec2(round((folded(hit.normal / dot(abs(hit.normal), vec3(1.0))) + 1.0) * 8191.0));
    return uvec2(floatBitsToUint(hit.distance), hit.kind | (bits.x << 4) | (bits.y << 18));
}

GooHit unpack_hit(uvec2 bits) {
    vec2 xy = vec2((bits.y >> 4) & 16383u, bits.y >> 18) / 8191.0 - 1.0;
    float z = 1.0 - abs(xy.x) - abs(xy.y);
    return GooHit(bits.y & 15u, uintBitsToFloat(bits.x), normalize(vec3(folded(vec3(xy, z)), z)));
}

// Indices into the four planes of the splat buffer. All but the scratch plane are zero between layers.
int nearness_at(int index) { return index; }                     // see to_nearness(); 0 for no splat
int scratch_at(int index) { return index + draw.plane_size; }    // filter scratch, later a sphere's chord and coverage
int volume_at(int index) { return index + 2 * draw.plane_size; } // thickness in fixed point, on a coarser grid
int has_drops_at(int index) { return volume_at(index & -kTileSize); } // a flag per tile, used without splats
int string_at(int index) { return index + 3 * draw.plane_size; }      // see strings.comp; 0 for no string
