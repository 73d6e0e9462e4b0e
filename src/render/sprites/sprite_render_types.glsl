// Types and bindings that the sprite kernels share with the host. Compiles as GLSL and as C++.
// Needs geometry/geometry_types.glsl. A spot is a position in a sprite's plane, in image pixels from the sprite's foot.

// One sprite. See OozeSpriteDef for its look.
struct SpriteCard {
    vec3 right; // right, up and front are unit vectors that include the sprite's flips
    float melt;
    vec3 up;
    float height; // image pixels, like `radius`
    vec3 front;   // toward the eye
    float radius;
    vec2 to_texels; // offset from a spot to texels
    ivec2 size;
    int first_texel;
    int levels;
    int is_crisp;
    int is_plain;
    vec2 to_cells; // offset from a spot, measured in cells, to the wave grid
    float cell_size;
    int first_wave; // -1 if the sprite has no waves
    vec4 tint;
    vec4 flash;
    vec3 absorption;
    float scattering;
    vec3 body_color; // linear colour
    float paint;
    vec3 emission;
    float ior;
    vec3 moved; // metres since the previous picture
    float roughness;
    float refraction, gloss, caustics, shadow_rim;
    vec2 scrolled;
    float drop_shadow;
    float reach; // metres behind the sprite at which a cast shadow has faded out
    Texture caustic;
    float min_alpha; // the lowest alpha inside the sprite's outline
    float unused0, unused1, unused2;
};

CONSTANT int kBody = 0;
CONSTANT int kDropShadow = 1;
CONSTANT int kStroke = 2; // a segment of a sprite's trail

// One flat shape to draw: a sprite, a shadow or a stroke.
struct SpriteItem {
    ivec4 pixels; // the first pixel, and the end
    // In a picture, these are the columns of the matrix from a pixel, counted from the item's first, to a homogeneous
    // spot and a clip depth. A stroke's spots are in half widths, along and across. For a cast shadow, these are the
    // rows of the matrix from a position to its spot and its metres off the plane.
    vec4 mapping[3];
    vec4 stroke; // length and distance along the trail, in half widths; then the freshness at both ends
    int card;
    int kind;
    ivec2 unused;
};
