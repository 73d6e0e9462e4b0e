// Where a body's paint lies. Compiles as GLSL and as C++. Lengths are in radii, in the mold's frame.
// Needs geometry/geometry_types.glsl.

struct DrawnPaint {
    Texture face, pattern;
    Texture parts;   // see painted_parts.h
    vec4 face_frame; // the expression's rectangle in texture coordinates: offset in xy, and size in zw
    vec2 face_center;
    vec2 face_scale; // 1 over the face's size
    vec3 parts_low;
    float parts_weight;
    vec3 parts_scale; // 1 over the size of painted_bounds()
    float posed_weight;
    vec2 pattern_scale;
    int first_part, end_part; // range of PosedPart
};

// A ball of a posed mold.
struct PosedPart {
    vec4 ball;
    vec4 to_rest[3]; // the rows of the map to the rest pose
};
