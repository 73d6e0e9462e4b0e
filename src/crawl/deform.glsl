// Stretches a model and drapes it over the ground. Compiles as GLSL and as C++. Needs core/vectors.glsl.
// Reads the array `ground`, which holds each node's height (x) and blurred height (y).

SHARED vec3 lattice_z_of(CrawlerPose pose) { return cross(pose.lattice_x, pose.up); }

SHARED vec3 node_position(CrawlerPose pose, int node) {
    vec2 at = pose.first_node + vec2(float(node % kDrapeSide), float(node / kDrapeSide)) * pose.spacing;
    return pose.lattice_x * at.x + lattice_z_of(pose) * at.y;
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

SHARED vec2 ground_at(CrawlerPose pose, int first, vec3 position) {
    vec2 at = (vec2(dot(position, pose.lattice_x), dot(position, lattice_z_of(pose))) - pose.first_node) / pose.spacing;
    at = clamp(at, 0.0f, float(kDrapeSide) - 1.001f);
    vec2 f = at - floor(at);
    int i = first + int(at.y) * kDrapeSide + int(at.x);
    return mix(mix(ground[i], ground[i + 1], f.x), mix(ground[i + kDrapeSide], ground[i + kDrapeSide + 1], f.x), f.y);
}

// Rotates a vector from the model's axes to the world's.
SHARED vec3 posed(CrawlerPose pose, vec3 v) {
    return cross(pose.up, pose.front) * v.x + pose.up * v.y + pose.front * v.z;
}

// How far a position is along the body, from 0 at the tail to 1 at the front edge. The stretch grows with the square of
// this fraction.
SHARED float along_body(CrawlerPose pose, vec3 position) {
    return max(dot(position, pose.forward) + pose.radius, 0.0f) / (pose.edge + pose.radius);
}

// Each slice thins by as much as it lengthens, and draping is a shear, so the volume is conserved.
SHARED vec3 deformed(CrawlerPose pose, int first, vec3 position) {
    float along = along_body(pose, position);
    float longer = 1.0f + 2.0f * along * pose.stretch / (pose.edge + pose.radius);
    float ahead =
        dot(position, pose.forward) * min(1.0f / (pose.squeeze * pose.squeeze), 2.2f) + pose.stretch * along * along;
    float under_back = clamp(1.0f - dot(position, pose.up) / pose.height, 0.0f, 1.0f);
    position =
        project_on_plane(position, pose.forward) * (pose.squeeze / sqrt(max(longer, 0.2f))) + pose.forward * ahead;
    // The belly follows every step. The back is smoother, as goo runs off a stair's nosing and gathers in a corner.
    vec2 under = ground_at(pose, first, position);
    float smoothing = 0.78f * (under.y - under.x) * (1.0f - under_back * under_back * under_back);
    smoothing = max(smoothing, -0.7f * dot(position, pose.up));
    return position + pose.up * (pose.drape * (under.x + smoothing));
}

SHARED Vertex deformed(CrawlerPose pose, int first, Vertex vertex) {
    vec3 position = posed(pose, vertex.position - pose.model_base) * pose.scale;
    vec3 normal = posed(pose, vertex.normal);
    vec3 u = normalize(cross(normal, abs(vertex.normal.y) < 0.9f ? pose.up : pose.front)) * (0.4f * pose.spacing);
    vec3 v = cross(normal, u);
    vec3 area = cross(deformed(pose, first, position + u) - deformed(pose, first, position - u),
                      deformed(pose, first, position + v) - deformed(pose, first, position - v));
    vertex.position = deformed(pose, first, position);
    vertex.normal = normalize_or(area / (pose.spacing * pose.spacing), normal);
    return vertex;
}
