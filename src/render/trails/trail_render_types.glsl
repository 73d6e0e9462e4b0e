// What decals.comp and its host agree on. Compiles as GLSL and as C++. Metres from the eye.
// Needs geometry/geometry_types.glsl.

CONSTANT int kRunsSlot = 40;
CONSTANT int kTrailMarksSlot = 41;

CONSTANT int kMarksInRun = 4;
CONSTANT int kNoisePeriod = 256; // half widths

// Some marks that follow each other in one trail.
struct Run {
    vec4 ball; // around it
    int first_mark, end_mark;
    float distance;      // at its start, along what is left of its trail
    float texture_phase; // v there, less whole repeats
    vec3 tint;
    float seconds;
    vec3 glow;
    float texture_length;
    vec3 eye_in_noise; // in half widths, less whole periods
    int trail;
    Texture image;
};
