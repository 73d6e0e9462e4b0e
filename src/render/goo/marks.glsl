// Marks are a repeating grid of bit masks that tell which of the chosen body's bubbles may be near a point. A bubble's
// bit is its index modulo 32. Points are in cells from the body's anchor.

float marks_per_cell() { return 6.0 / body.radius; }

int index_of_mark(ivec3 mark) {
    mark &= kBubbleMarksAcross - 1;
    return body.first_bubble_mark + (mark.z * kBubbleMarksAcross + mark.y) * kBubbleMarksAcross + mark.x;
}
