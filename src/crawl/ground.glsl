// Finds the ground under a crawler. Compiles as GLSL and as C++. Needs level/query.glsl and drape_lattice.glsl.

// The ground's height at a lattice node, in metres above the root. The colliders tested are [collider_range.x,
// collider_range.y).
SHARED float ground_height(CrawlerPose pose, int node, ivec2 collider_range) {
    vec3 position = node_position(pose, node);
    vec2 expected = expected_ground(pose, position);
    LevelFrame frame;
    frame.origin = pose.root_cell;
    frame.first_collider = collider_range.x;
    frame.end_collider = pose.drape > 0.0f ? collider_range.y : 0;
    frame.layers = 0u;
    frame.mask = pose.mask;
    vec3 middle = pose.root_fraction + (position + pose.up * expected.x) / pose.cell_size;
    vec3 reach = pose.up * (expected.y / pose.cell_size);
    SurfaceContact contact = first_contact(frame, middle + reach, 0.0f, middle - reach, 0.0f);
    if (contact.collider < 0) return expected.x;
    return expected.x - expected.y - contact.distance * pose.cell_size / max(dot(contact.normal, pose.up), 1e-6f);
}
