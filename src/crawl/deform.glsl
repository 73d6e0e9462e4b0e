// Stretches a model and drapes it over the ground. Compiles as GLSL, and as C++ with a vertex in each SIMD lane.
// Needs ground_node(), which gives a lattice node's height (x) and blurred height (y), and is_ground_level().

SHARED Real3 ground_at(CrawlerPose pose, Real3 position) {
    Real x = (dot(position, Real3(pose.lattice_x)) - pose.first_node.x) / pose.spacing;
    Real z = (dot(position, Real3(cross(pose.lattice_x, pose.up))) - pose.first_node.y) / pose.spacing;
    x = clamp(x, 0.0f, float(kDrapeSide) - 1.001f);
    z = clamp(z, 0.0f, float(kDrapeSide) - 1.001f);
    Real node = floor(z) * float(kDrapeSide) + floor(x), fx = x - floor(x), fz = z - floor(z);
    Real3 near = ground_node(node) * (1.0f - fx) + ground_node(node + 1.0f) * fx;
    Real3 far = ground_node(node + float(kDrapeSide)) * (1.0f - fx) + ground_node(node + float(kDrapeSide + 1)) * fx;
    return near + (far - near) * fz;
}

// Rotates a vector from the model's axes to the world's.
SHARED Real3 posed(CrawlerPose pose, Real3 v) {
    return Real3(cross(pose.up, pose.front)) * v.x + Real3(pose.up) * v.y + Real3(pose.front) * v.z;
}

// A model's vertex from the root, before it is deformed.
SHARED Real3 placed(CrawlerPose pose, Real3 vertex) {
    return posed(pose, vertex - Real3(pose.model_base)) * pose.scale;
}

// Each slice thins by as much as it lengthens, and draping is a shear, so the volume is conserved.
SHARED Real3 deformed(CrawlerPose pose, Real3 position) {
    Real3 forward = Real3(pose.forward), up = Real3(pose.up);
    Real ahead = dot(position, forward);
    // From 0 at the tail to 1 at the front edge. The stretch grows with the square of this fraction.
    float per_length = 1.0f / (pose.edge + pose.radius);
    Real along = max(ahead + pose.radius, 0.0f) * per_length;
    Real longer = 1.0f + along * (2.0f * pose.stretch * per_length);
    Real under_back = clamp(1.0f - dot(position, up) / pose.height, 0.0f, 1.0f);
    position = (position - forward * ahead) * (pose.squeeze / sqrt(max(longer, 0.2f))) +
               forward * (ahead * min(1.0f / (pose.squeeze * pose.squeeze), 2.2f) + pose.stretch * along * along);
    // The belly follows every step. The back is smoother, as goo runs off a stair's nosing and gathers in a corner.
    Real3 under = is_ground_level() ? Real3(vec3(0.0f)) : ground_at(pose, position);
    Real smoothing = 0.78f * (under.y - under.x) * (1.0f - under_back * under_back * under_back);
    smoothing = max(smoothing, -0.7f * dot(position, up));
    return position + up * (pose.drape * (under.x + smoothing));
}

// `position` is placed(), and `normal` is the model's.
SHARED Real3 deformed_normal(CrawlerPose pose, Real3 position, Real3 normal) {
    Real3 side = Real3(pose.up) + Real3(pose.front - pose.up) * step(0.9f, abs(normal.y));
    normal = posed(pose, normal);
    Real3 u = cross(normal, side);
    u = u * (0.4f * pose.spacing / max(length(u), 1e-9f));
    Real3 v = cross(normal, u);
    Real3 area = cross(deformed(pose, position + u) - deformed(pose, position - u),
                       deformed(pose, position + v) - deformed(pose, position - v));
    area = area * (1.0f / (pose.spacing * pose.spacing)) + normal * 1e-6f;
    return area * (1.0f / max(length(area), 1e-12f));
}
