// Finds the ground under a crawler. Compiles as GLSL and as C++. Needs level/query.glsl and deform.glsl.

// Metres above the root. `collider_range` is the first collider to try, and the end.
SHARED float ground_height(Pose pose, int node, ivec2 collider_range) {
    vec3 place = place_of_node(pose, node);
    vec2 expected = expected_ground(pose, place);
    LevelFrame frame;
    frame.origin = pose.root_cell;
    frame.first_collider = collider_range.x;
    frame.end_collider = pose.drape > 0.0f ? collider_range.y : 0;
    frame.layers = 0u;
    frame.mask = pose.mask;
    vec3 middle = pose.root_fraction + (place + pose.up * expected.x) / pose.cell_size;
    vec3 reach = pose.up * (expected.y / pose.cell_size);
    Contact contact = first_contact(frame, middle + reach, 0.0f, middle - reach, 0.0f);
    if (contact.collider < 0) return expected.x;
    return expected.x - expected.y - contact.distance * pose.cell_size / max(dot(contact.normal, pose.up), 1e-6f);
}
