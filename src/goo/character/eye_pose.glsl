// An eye is a glossy ellipsoid, half sunk into the goo. Compiles as GLSL and as C++. Needs character_types.glsl.

struct EyePose {
    mat3 axes;   // the eye looks along the third
    vec3 radii;  // cells
    vec3 offset; // cells from the body's centre
    vec2 pupil;  // right and up, where the open eye has a radius of 1
    float open;  // factor on the eye's height
};

// `radius` is in cells. See gaze_of() for `gaze`.
SHARED EyePose eye_pose(Character c, Socket socket, float radius, float blink, vec4 gaze) {
    EyePose eye;
    float squash = exp(0.7f * c.squash);
    eye.open = mix(1.0f, 0.1f, blink);
    eye.radii = radius * vec3(1.0f / sqrt(squash), 1.25f * squash * eye.open, 0.62f);
    // Each eye is turned a little to the front, so that both look the same way.
    vec3 ahead = normalize(socket.normal + 0.35f * c.front), right = normalize(cross(c.top, ahead) + 1e-6f);
    eye.axes = mat3(right, cross(ahead, right), ahead);
    eye.offset = socket.offset - socket.normal * (0.15f * radius);
    eye.pupil = vec2(limit_length(vec3(0.6f * vec2(gaze_of(c, gaze) * eye.axes), 0.0f), 0.37f));
    return eye;
}
