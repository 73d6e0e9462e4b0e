// The lattice of ground heights that a model drapes over. Compiles as GLSL and as C++. Needs core/vectors.glsl.
// Reads the array `ground`, which holds each node's height (x) and blurred height (y).

SHARED vec3 node_position(CrawlerPose pose, int node) {
    vec2 at = pose.first_node + vec2(float(node % kDrapeSide), float(node / kDrapeSide)) * pose.spacing;
    return pose.lattice_x * at.x + cross(pose.lattice_x, pose.up) * at.y;
}

// The expected ground height at a position (x), and the largest deviation that is not a wall or a pit (y).
SHARED vec2 expected_ground(CrawlerPose pose, vec3 position) {
    vec3 stride = pose.stride_to - pose.stride_from;
    vec3 run = project_on_plane(stride, pose.up);
    vec3 nearest = pose.stride_from +
                   stride * clamp(dot(position - pose.stride_from, run) / max(dot(run, run), 1e-20f), 0.0f, 1.0f);
    float away = min(length(project_on_plane(position - nearest, pose.up)), 1.3f * pose.radius);
    return vec2(dot(nearest, pose.up), 1.05f * pose.step_height + 0.75f * pose.steepest * away);
}

SHARED float blurred_ground(int first, int node) {
    float sum = 0.0f;
    for (int z = -2; z <= 2; ++z) {
        int row = first + clamp(node / kDrapeSide + z, 0, kDrapeSide - 1) * kDrapeSide;
        for (int x = -2; x <= 2; ++x)
            sum += float((4 - abs(x)) * (4 - abs(z))) * ground[row + clamp(node % kDrapeSide + x, 0, kDrapeSide - 1)].x;
    }
    return sum / 196.0f;
}
