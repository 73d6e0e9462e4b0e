// Places a socket on the goo's surface, near its tracer particle. Compiles as GLSL and as C++.
// Needs particle_picks.glsl, and nearby_fill(node) for the 8^3 nodes from window_of(). Cells; offsets are from the
// body's centre.

SHARED ivec3 window_of(Socket socket, Character c) {
    return c.anchor + ivec3(floor(c.center + axes_of(c) * socket.smoothed)) - 3;
}

// Particles come and go under a socket, so the socket takes only its height from its tracer, unless the tracer is far
// to the side. Smoothing is done in the body's frame, since in the world's frame the socket would lag.
SHARED Socket following(Socket socket, SocketPose place, vec3 tracer, Character c) {
    vec3 aside = project_on_plane(vec3(place.point) - tracer, vec3(place.normal));
    vec3 wanted = (tracer + limit_length(aside, 1.5f) + 0.25f * vec3(place.normal)) * axes_of(c);
    socket.smoothed = wanted + limit_length(0.75f * (socket.smoothed - wanted), 1.0f);
    return socket;
}

// The gradient and value of the quadratic spline through the fill, at a point of the window.
SHARED vec4 smooth_fill(vec3 point) {
    vec3 base = clamp(floor(point - 0.5f), 0.0f, 5.0f);
    vec3 f = point - base;
    mat3 w = stencil_weights(f);
    mat3 slope = mat3(f - 1.5f, 2.0f - 2.0f * f, f - 0.5f);
    vec4 sum = vec4(0.0f);
    FOR_UNROLLED (z, 3)
        FOR_UNROLLED (y, 3)
            FOR_UNROLLED (x, 3) {
                sum += vec4(slope[x].x * w[y].y * w[z].z, w[x].x * slope[y].y * w[z].z, w[x].x * w[y].y * slope[z].z,
                            w[x].x * w[y].y * w[z].z) *
                       nearby_fill(ivec3(base) + ivec3(x, y, z));
            }
    return sum;
}

// Moves the socket onto the fill's isosurface. Call following() first.
SHARED Socket snapped(Socket socket, SocketPose place, Character c) {
    vec3 out_of_mold = vec3(place.normal);
    vec3 center = vec3(c.anchor - window_of(socket, c)) + c.center;
    vec3 start = center + axes_of(c) * socket.smoothed;
    vec3 point = start;
    vec3 outward = out_of_mold;
    for (int i = 0; i < 4; ++i) {
        vec4 fill = smooth_fill(point);
        outward = normalize_or(0.03f * out_of_mold - vec3(fill), out_of_mold);
        point += outward * clamp((fill.w - 0.5f) / max(length(vec3(fill)), 0.3f), -0.7f, 0.7f);
        point = start + limit_length(point - start, 2.0f);
    }
    // Smoothed, since the surface ripples a little as it crosses the grid.
    socket.offset = point - center + limit_length(0.7f * (socket.offset - (point - center)), 0.15f);
    socket.lift = max(dot(socket.offset - vec3(place.point), out_of_mold), 0.0f);
    // The fill's gradient is rough, so the mold's normal steadies it.
    outward = normalize_or(outward + 0.5f * out_of_mold, outward);
    socket.normal = normalize_or(mix(socket.normal, outward, 0.4f), outward);
    return socket;
}
