#version 450
// One invocation replaces the number of the triangle at one pixel with its normal and colour there (Burns and Hunt
// 2013).
#include "stage/render/gbuffer.glsl"
#include "stage/render/screen.glsl"
#include "stage/render/texture.glsl"
layout(std430, binding = 3) restrict readonly buffer Vertices { StageVertex vertices[]; };
layout(std430, binding = 4) restrict readonly buffer Materials { StageMaterial materials[]; };
layout(std430, binding = 5) restrict readonly buffer Parts { mat4 meshes_from_eye[]; };
layout(binding = 6, rgba16f) restrict uniform image2D surfaces;

// A checker pattern of -1 and 1, averaged over `width` around `p`, both in squares.
float checker(vec3 p, vec3 width) {
    vec3 wave = 2.0 * (abs(fract((p - 0.5 * width) * 0.5) - 0.5) - abs(fract((p + 0.5 * width) * 0.5) - 0.5)) / width;
    return wave.x * wave.y * wave.z;
}

// How far the point on a plane moves from this pixel to the one at `uv`. All are in the mesh's space.
vec3 step_to(vec2 uv, float depth, mat4 mesh_from_eye, vec3 point, vec3 plane) {
    vec3 near = from_screen(uv, 1.0), beside = from_screen(uv, depth),
         direction = mat3(mesh_from_eye) * normalize(beside - near);
    vec3 offset = (mesh_from_eye * vec4(beside, 1.0)).xyz - point;
    float slant = dot(direction, plane);
    return offset - direction * (dot(offset, plane) * slant / (slant * slant + 1e-10));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(surfaces);
    if (any(greaterThanEqual(pixel, size))) return;
    float depth = texelFetch(depth_image, pixel, 0).x;
    if (depth == 0.0) return;
    ivec3 digits = ivec3(imageLoad(surfaces, pixel).xyz);
    int first = 3 * (digits.x | digits.y << 10 | digits.z << 20);
    StageVertex a = vertices[first], b = vertices[first + 1], c = vertices[first + 2];
    int part = int(a.uv_material_part.w);
    mat4 mesh_from_eye = meshes_from_eye[part];
    vec3 point = (mesh_from_eye * vec4(from_screen((pixel + 0.5) / size, depth), 1.0)).xyz;
    vec3 ab = b.position.xyz - a.position.xyz, ac = c.position.xyz - a.position.xyz, area = cross(ab, ac);
    vec3 plane = normalize(area / max(abs(area.x), max(abs(area.y), abs(area.z))));
    point -= plane * dot(point - a.position.xyz, plane);
    // An offset times this matrix is the change in the weights of b and c.
    mat2x3 to_weights = mat2x3(cross(ac, plane), cross(plane, ab)) / dot(area, plane);
    vec2 weights = (point - a.position.xyz) * to_weights;
    vec3 normal =
        a.normal.xyz + mat2x3(b.normal.xyz - a.normal.xyz, c.normal.xyz - a.normal.xyz) * clamp(weights, 0.0, 1.0);

    StageMaterial material = materials[int(a.uv_material_part.z)];
    vec3 albedo = material.color;
    vec3 across = step_to((pixel + vec2(1.5, 0.5)) / size, depth, mesh_from_eye, point, plane);
    vec3 down = step_to((pixel + vec2(0.5, 1.5)) / size, depth, mesh_from_eye, point, plane);
    mat2 to_uv = mat2(b.uv_material_part.xy - a.uv_material_part.xy, c.uv_material_part.xy - a.uv_material_part.xy);
    // Between the two axes of the pixel's footprint, so that ground seen at a slant is neither blurred nor sparkling.
    vec2 lengths = vec2(length(to_uv * (across * to_weights)), length(to_uv * (down * to_weights)));
    albedo *= texture_color(material, a.uv_material_part.xy + to_uv * weights,
                            max(min(lengths.x, lengths.y), 0.4 * max(lengths.x, lengths.y)));
    // The offset along the normal keeps a face that lies on a boundary of the squares within one of them.
    if (material.checker > 0.0)
        albedo *= 0.85 + 0.15 * checker(point / material.checker - 0.02 * normal,
                                        (abs(across) + abs(down)) / material.checker + 1e-4);
    imageStore(surfaces, pixel, pack_gbuffer(GBufferTexel(normal * mat3(mesh_from_eye), albedo, part)));
}
