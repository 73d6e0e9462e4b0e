// Which of the chosen body's bubbles may be near a point: a bit for each, by its number modulo 32, in a grid that
// repeats. Points are in cells from the body's anchor.

float marks_per_cell() { return 6.0 / body.radius; }

int index_of_mark(ivec3 mark) {
    mark &= kMarksAcross - 1;
    return body.first_mark + (mark.z * kMarksAcross + mark.y) * kMarksAcross + mark.x;
}
