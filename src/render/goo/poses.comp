#version 450
// One invocation fills in the exact position of one body and its eyes, which the host learns only some steps later.
#include "goo/character/character_types.glsl"
#include "render/constants.glsl"
layout(std430) restrict readonly buffer States { BodyState states[]; };
layout(std430) restrict readonly buffer GivenBodies { DrawnBody given[]; };
layout(std430) restrict writeonly buffer Bodies { DrawnBody bodies[]; };
layout(std430) restrict writeonly buffer Eyes { Eye eyes[]; };

#include "goo/character/eye_pose.glsl"

Eye eye_at(DrawnBody body, Character c, Socket socket) {
    Eye eye = Eye(vec4[3](vec4(0.0), vec4(0.0), vec4(0.0)), vec4(0.0), vec2(0.0), 0.0, 0.0);
    if (socket.normal == vec3(0.0)) return eye;
    EyePose pose = eye_pose(c, socket, body.eye_radius, body.blink, body.gaze);
    vec3 center = body.anchor + c.center + pose.offset;
    FOR_UNROLLED (i, 3) eye.to_ball[i] = vec4(pose.axes[i], -dot(pose.axes[i], center)) / pose.radii[i];
    eye.bound = vec4(center, max_of(pose.radii));
    eye.pupil = pose.pupil;
    eye.open = pose.open;
    return eye;
}

void main() {
    int b = group_number() * kTileSize + int(gl_LocalInvocationIndex);
    if (b >= draw.end) return;
    DrawnBody body = given[b];
    Character c = states[b].character;
    body.anchor = vec3(c.anchor - first_cell(body.first_key));
    body.low = body.anchor + c.min_corner - body.margin;
    body.high = body.anchor + c.max_corner + body.margin;
    body.center = body.anchor + c.center;
    body.grip = c.striding;
    body.velocity = c.velocity * kStepSeconds;
    body.corner -= body.velocity * (body.lead * body.cell_size);
    vec3 room = min(body.low - body.slab_first, body.slab_first + 4 * body.slab_size - 1 - body.high);
    body.is_in_slab = int(max_of(-room) <= 0.0);
    bodies[b] = body;
    for (int i = 0; i < body.eye_count; ++i) eyes[body.first_eye + i] = eye_at(body, c, states[b].sockets[i]);
}
