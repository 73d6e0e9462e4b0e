// The height field that makes a mesh wiggle. The field is 3D, so it needs no texture coordinates and has no seams.

// Returns the gradient in xyz, and the height from -0.5 to 0.5 in w. `point` is in the model's axes, in radii. Each
// wave's rate is a whole number of tenths, so all repeat after ten ripples.
vec4 ripples_at(vec3 point, float phase) {
    const vec4 kWaves[4] = {
        {0.9, 2.1, 5.6, 1.0}, {5.9, -3.3, 2.4, 0.7}, {-6.4, -4.7, 3.3, 1.3}, {2.9, -9.6, -5.2, -0.9}};
    const float kHeights[4] = {0.19, 0.13, 0.11, 0.07};
    vec4 sum = vec4(0.0);
    FOR_UNROLLED (i, 4) {
        float angle = dot(kWaves[i], vec4(point, phase));
        sum += kHeights[i] * vec4(kWaves[i].xyz * cos(angle), sin(angle));
    }
    return sum;
}

// Parallax occlusion mapping (Tatarchuk 2006): the height at which a ray first meets the height field. The ray descends
// from 0.5, moves by `drift` for each unit of descent, and passes `point` at height 0.
float height_met(vec3 point, vec3 drift, float phase) {
    const int kSteps = 6;
    float above = 0.5 - ripples_at(point - 0.5 * drift, phase).w;
    FOR_ROLLED (step, kSteps) {
        float height = 0.5 - (step + 1.0) / kSteps, left = height - ripples_at(point - height * drift, phase).w;
        if (left <= 0.0) return height - left / (kSteps * max(above - left, 1e-6));
        above = left;
    }
    return -0.5;
}
