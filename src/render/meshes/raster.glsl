// Rasterizes one face in compute, since a crowd's faces are a few pixels each, which suits no hardware rasterizer.
// Needs faces.glsl, and plot(ivec2 pixel, vec3 weights).

// This invocation's coordinates among the invocations that share its face.
ivec2 lane;

// Finds this invocation's face, or returns false if there is none.
bool choose_face(out int face) {
    choose_mesh(group_number(), true);
    int number = (group_number() - mesh.first_group) * kTileSize + int(gl_LocalInvocationIndex);
    lane = ivec2(number, number >> mesh.spread) & ((1 << mesh.spread) - 1);
    face = number >> (2 * mesh.spread);
    return face < mesh.faces;
}

// The corners are as weights_at() takes them.
void rasterize(mat3 corners) {
    vec3 w = vec3(corners[0].z, corners[1].z, corners[2].z);
    if (max_of(w) <= 0.0) return;
    ivec2 first = mesh.pixels.xy, end = mesh.pixels.zw;
    if (max_of(-w) < 0.0) {
        vec2 a = corners[0].xy / w.x, b = corners[1].xy / w.y, c = corners[2].xy / w.z;
        first = ivec2(clamp(ceil(min(a, min(b, c)) - 0.501), first, end));
        end = ivec2(clamp(floor(max(a, max(b, c)) + 0.501), first, end));
    }
    int stride = 1 << mesh.spread;
    for (int y = first.y + lane.y; y < end.y; y += stride) {
        for (int x = first.x + lane.x; x < end.x; x += stride) {
            vec3 weights = weights_at(corners, vec2(x, y) + 0.5);
            weights /= weights.x + weights.y + weights.z;
            // WGSL has no `precise`, so faces overlap by a rounding error.
            if (all(greaterThanEqual(weights, vec3(-1e-5))) && dot(weights, w) > 0.0) plot(ivec2(x, y), weights);
        }
    }
}
