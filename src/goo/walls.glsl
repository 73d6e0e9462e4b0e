// Samples the level at a node, at the start of a transfer. Compiles as GLSL and as C++.
// Needs level/query.glsl, and witness_at(node) for the block's nodes and one more on every side. A triangle soup has no
// inside, so the goo supplies the sign. Particles never cross a surface; a node is therefore behind a wall exactly when
// the nearest particle, its witness, has no line of sight to the node.

// The nearest witness within `rings` nodes that lies beyond the plane dot(offset, normal) = limit. xyz is the offset
// from the node, and w the squared distance, or 99 if there is no witness.
SHARED vec4 nearest_witness(ivec3 node, int rings, vec3 normal, float limit) {
    vec4 best = vec4(0.0f, 0.0f, 0.0f, 99.0f);
    for (int z = -rings; z <= rings; ++z) {
        for (int y = -rings; y <= rings; ++y) {
            uint row = kNoWitness; // most rows are empty, and one test is quicker than three
            FOR_UNROLLED (x, 3) row &= witness_at(node + ivec3(x - 1, y, z));
            if (row == kNoWitness) continue;
            FOR_UNROLLED (i, 3) {
                uint bits = witness_at(node + ivec3(i - 1, y, z));
                vec3 offset = vec3(ivec3(i - 1, y, z)) + unpack_witness(bits);
                vec4 found = vec4(offset, dot(offset, offset));
                bool is_better =
                    all(bvec4(bits != kNoWitness, abs(i - 1) <= rings, found.w < best.w, dot(offset, normal) < limit));
                best = is_better ? found : best;
            }
        }
    }
    return best;
}

// Cells from a wall within which a node cannot move toward the wall. Goo stops at the outermost such nodes. Nodes above
// the wall leave a visible gap; below the wall, the packing term makes up the difference. So this is not the half cell
// that would centre the boundary.
CONSTANT float kWallMargin = 0.25f;

SHARED uint packed_gap(SurfaceContact contact) {
    return uint(clamp(ceil((contact.distance - kWallMargin) * kWallDistanceSteps), 0.0f, 255.0f));
}

// The first surface from `from` to a little past `to`, so that a surface exactly at `to` counts. The distance is
// measured to `point`.
SHARED SurfaceContact wall_between(LevelFrame frame, vec3 from, vec3 to, vec3 point, float time) {
    vec3 past = to + (to - from) * (0.02f / max(length(to - from), 1e-6f));
    SurfaceContact contact = first_contact(frame, from, time, past, time);
    contact.distance += dot(point - past, contact.normal);
    return contact;
}

// Returns the node's walls, packed as goo_types.glsl describes.
SHARED uvec4 sample_walls(LevelFrame frame, ivec3 node, float time, bool is_mls) {
    vec3 point = vec3(node);
    SurfaceContact first = closest_contact(frame, point, time, kWallReach, vec3(0.0f));
    uvec4 walls = uvec4(0u, 0u, 0u, uint(max(first.distance, 0.0f) * kWallDistanceSteps));
    if (first.collider < 0) return walls;

    vec4 witness = vec4(0.0f, 0.0f, 0.0f, 99.0f);
    for (int rings = 0; rings <= 1 && witness.w == 99.0f; ++rings)
        witness = nearest_witness(node, rings, vec3(0.0f), 1.0f);
    if (witness.w == 99.0f) return walls;
    vec3 seen_from = point + vec3(witness);
    if (witness.w * 1.1f > first.distance * abs(first.distance)) {
        SurfaceContact hiding = wall_between(frame, seen_from, point, point, time);
        if (hiding.collider >= 0) first = hiding;
    }
    float solid = solid_fraction(first.distance, is_mls);

    // Look for a second surface: the other side of an inner corner, or else the surface that holds back goo behind the
    // first, which is the other side of an outer corner or of a thin wall.
    SurfaceContact second = first;
    second.collider = -1;
    if (first.distance < 1.5f) {
        vec3 lifted = point + first.normal * max(0.25f - first.distance, 0.0f);
        if (first.distance < 0.0f) second = wall_between(frame, seen_from, lifted, point, time);
        if (second.collider < 0 || !is_distinct_normal(second.normal, first.normal)) {
            second = closest_contact(frame, lifted, time, 1.5f, first.normal);
            second.distance += dot(point - lifted, second.normal);
        }
        // The back of a thin plate faces away from the goo.
        if (dot(seen_from - point, second.normal) + second.distance < 0.0f) second.collider = -1;
        if (second.collider >= 0) solid += (1.0f - solid) * solid_fraction(second.distance, is_mls);
        if (second.collider < 0 || second.distance > kWallMargin) {
            vec4 behind = nearest_witness(node, 1, first.normal, -first.distance);
            SurfaceContact back = second;
            if (behind.w != 99.0f) back = wall_between(frame, point + vec3(behind), lifted, point, time);
            if (behind.w != 99.0f && back.collider >= 0) {
                second = back;
                float other = solid_fraction(second.distance, is_mls);
                solid = dot(first.normal, second.normal) < -0.5f ? max(solid + other - 1.0f, 0.0f) : solid * other;
            }
        }
    }

    walls.x = pack_direction(first.normal);
    walls.z = uint(first.collider - frame.first_collider);
    walls.w |= (uint(solid * 255.0f + 0.5f) << 8u) | (packed_gap(first) << 16u);
    if (second.collider >= 0) {
        walls.y = pack_direction(second.normal);
        walls.z |= uint(second.collider - frame.first_collider) << 16u;
        walls.w |= packed_gap(second) << 24u;
    }
    return walls;
}
