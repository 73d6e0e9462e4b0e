// The chosen body's unblurred mass and its velocity. Cells and steps. Include after bricks.glsl.

uniform sampler3D flow_atlas;

// The momentum, and in w the fill.
vec4 flow_at(vec3 point) {
    vec3 texels = clamp(seek(point), 0.01, 3.99) + 0.5 + kFlowSide * brick_coordinates(block_of(cached_brick));
    return cached_brick == 0u ? vec4(0.0) : textureLod(flow_atlas, texels / vec3(textureSize(flow_atlas, 0)), 0.0);
}

// Weighted by mass. Where there is no mass, the whole body's velocity is used.
vec3 velocity_at(vec3 point) {
    const float kTrace = 1e-3;
    vec4 flow = flow_at(point);
    return body.is_asleep != 0 ? vec3(0.0) : (flow.xyz + kTrace * body.velocity) / (flow.w + kTrace);
}

// Where a particle was at the time that is drawn, but for the whole body's motion. See rewind.comp.
vec3 rewound(vec3 point) {
    return body.lead > 0.0 ? point - limit_length((velocity_at(point) - body.velocity) * body.lead, kMaxRewind) : point;
}

// The true thickness of the goo under a point of its surface, over the thickness that the field gives it. This is 1 but
// for a film or a strand; see surface_field(). The stencil spreads a film's mass evenly over two cells.
float solidity_under(vec3 point, vec3 normal) {
    return min(1.35 * flow_at(point - 0.55 * normal).w + smoothstep(0.25, 0.8, flow_at(point - 1.8 * normal).w), 1.0);
}
