// Finds a body's surface along a ray. Points and distances are in cells from the body's corner.
#include "render/grid.glsl"

layout(std430, binding = kRangesSlot) restrict readonly buffer Ranges { vec2 ranges[]; };
layout(std430, binding = kBodiesSlot) restrict readonly buffer Bodies { DrawnBody bodies[]; };
layout(binding = kAtlasSlot) uniform sampler3D atlas;

// A little under one half, which gives back what the blur takes from round and thin parts.
const float kSurfaceLevel = 0.45;
const float kMarchStep = 0.6;

// The last block looked up.
struct Cursor {
    ivec4 key;
    int block;
    vec2 range;
};

Cursor new_cursor() { return Cursor(ivec4(0, 0, 0, -1), -1, vec2(0.0)); }

// Returns the point in the block's own cells.
vec3 seek(inout Cursor cursor, DrawnBody body, vec3 point) {
    vec3 blocks = floor(point / 4.0);
    ivec4 key = body.first_key + ivec4(blocks, 0);
    if (key != cursor.key) {
        cursor.key = key;
        cursor.block = find_block(key, draw.table_mask);
        cursor.range = cursor.block < 0 ? vec2(0.0) : ranges[cursor.block];
    }
    return point - 4.0 * blocks;
}

float linear_fill(Cursor cursor, vec3 in_block) {
    if (cursor.block < 0) return 0.0;
    return textureLod(atlas,
                      (brick_origin(cursor.block) + in_block + (kBrickApron + 0.5)) / vec3(textureSize(atlas, 0)), 0.0)
        .x;
}

// The gradient and value of the cubic B-spline through the fill. A linear filter's gradient jumps at every cell face,
// and refraction would magnify the jumps.
vec4 cubic_fill(DrawnBody body, vec3 point) {
    Cursor cursor = new_cursor();
    vec3 in_block = min(seek(cursor, body, point), 3.9999);
    vec3 f = fract(in_block), g = 1.0 - f;
    mat4x3 weight = mat4x3(g * g * g, 4.0 + f * f * (3.0 * f - 6.0), 4.0 + g * g * (3.0 * g - 6.0), f * f * f) / 6.0;
    mat4x3 slope = mat4x3(-g * g, f * (3.0 * f - 4.0), g * (4.0 - 3.0 * g), f * f) / 2.0;
    ivec3 first = brick_origin(max(cursor.block, 0)) + ivec3(in_block) + kBrickApron - 1;
    vec4 total = vec4(0.0);
    FOR_UNROLLED (z, 4) {
        vec3 plane = vec3(0.0);
        FOR_UNROLLED (y, 4) {
            vec2 row = vec2(0.0);
            FOR_UNROLLED (x, 4) row += vec2(slope[x].x, weight[x].x) * texelFetch(atlas, first + ivec3(x, y, z), 0).x;
            plane += row.xyy * vec3(weight[y].y, slope[y].y, weight[y].y);
        }
        total += plane.xyzz * vec4(weight[z].zz, slope[z].z, weight[z].z);
    }
    return cursor.block < 0 ? vec4(0.0) : total;
}

// Where the ray enters and leaves the body's box; it misses if x > y.
vec2 clip_to_box(DrawnBody body, vec3 origin, vec3 direction) {
    vec3 inverse_direction = 1.0 / mix(direction, vec3(1e-9), lessThan(abs(direction), vec3(1e-9)));
    vec3 a = -origin * inverse_direction, b = (body.cells - origin) * inverse_direction;
    vec3 enter = min(a, b), leave = max(a, b);
    return vec2(max(max(enter.x, enter.y), max(enter.z, 0.0)), min(leave.x, min(leave.y, leave.z)));
}

// The first distance within `span` at which the ray stops being inside, or starts to be; -1 if there is none.
float march(DrawnBody body, vec3 origin, vec3 direction, vec2 span, bool inside) {
    vec3 cells_to_distance = 1.0 / max(abs(direction), 1e-9);
    Cursor cursor = new_cursor();
    float before = span.x, at = span.x;
    bool crossed = false;
    for (int steps = 0; steps < 4096 && before < span.y && !crossed; ++steps) {
        vec3 in_block = seek(cursor, body, origin + direction * at);
        if (inside ? cursor.range.x >= kSurfaceLevel : cursor.range.y < kSurfaceLevel) {
            vec3 to_faces = mix(in_block, 4.0 - in_block, greaterThanEqual(direction, vec3(0.0))) * cells_to_distance;
            before = at + min(to_faces.x, min(to_faces.y, to_faces.z));
            at = before + 0.01;
        } else {
            crossed = (linear_fill(cursor, in_block) >= kSurfaceLevel) != inside;
            if (!crossed) before = at, at = min(at + kMarchStep, span.y);
        }
    }
    for (int halvings = 0; halvings < 5 && crossed; ++halvings) {
        float middle = 0.5 * (before + at);
        vec3 in_block = seek(cursor, body, origin + direction * middle);
        if ((linear_fill(cursor, in_block) >= kSurfaceLevel) == inside)
            before = middle;
        else
            at = middle;
    }
    return crossed ? 0.5 * (before + at) : -1.0;
}

// Moves a point that march() found onto the cubic surface, and returns the outward normal, or zero if there is none.
vec3 settle(DrawnBody body, inout vec3 point, vec3 direction) {
    vec4 fill = cubic_fill(body, point);
    float along = dot(fill.xyz, direction);
    point += direction * clamp((kSurfaceLevel - fill.w) * along / (along * along + 1e-4), -0.25, 0.25);
    return -fill.xyz / max(length(fill.xyz), 1e-6);
}
