// Types and bindings that decals.comp shares with the host. Compiles as GLSL and as C++.
// Metres from the eye. Needs geometry/geometry_types.glsl.

CONSTANT int kMarksInRun = 4;
CONSTANT int kNoisePeriod = 256; // half widths

// Up to kMarksInRun consecutive marks of one trail.
struct TrailRun {
    vec4 ball; // bounding sphere: centre and radius
    int first_mark, end_mark;
    float distance;      // metres from the trail's oldest remaining mark to the run's start
    float texture_phase; // the texture's v at the run's start, modulo 1
    vec3 tint;
    float seconds;
    vec3 glow;
    float texture_length;
    vec3 eye_in_noise; // the eye's position in half widths, modulo kNoisePeriod
    int trail;
    Texture image;
};
