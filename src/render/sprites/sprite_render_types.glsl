// What the sprites' kernels and their host agree on. Compiles as GLSL and as C++. Needs geometry/geometry_types.glsl.
// A spot is a place in a sprite's plane, in its image's pixels from its foot.

CONSTANT int kCardsSlot = 53;
CONSTANT int kItemsSlot = 54;
CONSTANT int kSheetsSlot = 55;
CONSTANT int kWavesSlot = 56;
CONSTANT int kBehindSlot = 57;

// One sprite. See OozeSpriteDef for its look.
struct Card {
    vec3 right; // these three are unit vectors, with its flips in them
    float melt;
    vec3 up;
    float height; // these two are pixels
    vec3 front;   // toward the eye
    float radius;
    vec2 to_texels; // from a spot
    ivec2 size;
    int first_texel;
    int levels;
    int is_crisp;
    int is_plain;
    vec2 to_cells; // from a spot that is measured in cells
    float cell_size;
    int first_wave; // -1 if it is still
    vec4 tint;
    vec4 flash;
    vec3 absorption;
    float scattering;
    vec3 body_color; // linear
    float paint;
    vec3 emission;
    float ior;
    vec3 moved; // metres since the previous picture
    float roughness;
    float refraction, gloss, caustics, shadow_rim;
    vec2 scrolled;
    float drop_shadow;
    float reach; // metres behind it, by which a cast shadow has faded out
    Texture caustic;
    float least_alpha; // within its outline
    float unused0, unused1, unused2;
};

CONSTANT int kBody = 0;
CONSTANT int kDropShadow = 1;
CONSTANT int kStroke = 2; // of its trail

// One flat thing to draw.
struct Item {
    ivec4 pixels; // the first, and the end
    // In a picture, these are the columns of the matrix from a pixel, counted from its first, to a homogeneous spot and
    // a clip depth. A stroke's spots are in its own half widths, along and across.
    // For a cast shadow, they are the rows of the matrix from a place to its spot, and to its metres off the plane.
    vec4 mapping[3];
    vec4 stroke; // its length, the distance along the trail to its start, and the freshness at both ends
    int card;
    int kind;
    ivec2 unused;
};
