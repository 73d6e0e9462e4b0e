// Keeps a particle out of the level. Follows level_buffers.glsl and sums.glsl. CPU twin: sweep.cpp.

// Sweeps a particle that has moved from `start`, and adds the momentum that it loses to the collider's load.
Particle swept(Particle p, vec3 start, float friction_share, BodyParams body, SubstepRange substeps) {
    SweptPath path = sweep_path(frame_of(body, p.bin), start, p.position, velocity_of(p), friction_share, body,
                                substeps.first * body.dt, (substeps.first + substeps.count) * body.dt);
    if (path.collider >= 0 && colliders[path.collider].watch >= 0) {
        vec3 arm = lever_arm(vec3(first_cell(p.bin) - body.anchor) + path.position);
        mat4 load = load_of((path.velocity - velocity_of(p)) * body.dt, 0.0, arm, vec3(0.0));
        FOR_UNROLLED (i, 6)
            add_to_sum(watch_sums(colliders[path.collider].watch), 4 * (i / 3) + i % 3, load[i / 3][i % 3]);
    }
    p.position = path.position;
    FOR_UNROLLED (axis, 3) p.motion[axis].w = path.velocity[axis];
    return p;
}
