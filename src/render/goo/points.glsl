// Reads the positions of the chosen body's particles, in cells. Include after march.glsl.

layout(std430) restrict readonly buffer Points { ivec4 points[]; };

vec3 particle_at(int number) {
    int i = (body.first_particle + number) * draw.point_stride;
    return intBitsToFloat(points[i].xyz) + vec3(first_cell(points[i + 1] - body.first_key));
}
