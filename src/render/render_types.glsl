// Types and bindings that the renderer's kernels share with the host. Compiles as GLSL and as C++.
// Positions are metres from the camera, or cells from a body's corner. In the names of matrices, "eye" is the camera.
// goo/goo_volume.h defines fill, block, brick, slab and flow.
#ifndef OOZE_RENDER_LAYOUT_GLSL
#define OOZE_RENDER_LAYOUT_GLSL
#include "core/shared.glsl"

// Each block of the grid becomes a brick in two 3D atlases. One has the fill and its gradient at nodes -2 to 5, enough
// for a cubic filter. The other has momentum and mass at nodes 0 to 4.
CONSTANT int kBrickSide = 8;
CONSTANT int kBrickApron = 2;
CONSTANT int kFlowSide = 5;
CONSTANT int kAtlasBricks = 32; // bricks along x and along y

// A compact body's fill is also copied to a slab: a dense box in a third image, which rays cross with no table
// look-ups.
CONSTANT int kSlabImageBlocks = 64; // the image's size along x and y, and its maximum along z

// Absorption per cell is summed in this unit, up to this value, at which goo is opaque anyway.
CONSTANT float kDyeUnit = 1.0f / 1048576.0f;
CONSTANT float kMaxDye = 32.0f;

CONSTANT int kBubbleMarksAcross = 16; // cells along each axis of the grid that locates a body's bubbles; see marks.glsl

CONSTANT int kTileSide = 8;
CONSTANT int kTileSize = kTileSide * kTileSide; // also the size of every group
CONSTANT int kGroupsAcross = 256;               // a long list of groups is dispatched in rows
CONSTANT int kMaxTilesInGroup = 4; // for cheap kernels, since a GPU starts only about one group per nanosecond
CONSTANT int kSplatPlanes = 4;
CONSTANT int kCoarseTilesInGroup = 12;
CONSTANT int kStringSlices = 8;   // groups that share the pixels of one part of a string
CONSTANT int kMaxOtherBodies = 6; // that one body's rays may meet
CONSTANT float kMaxRewind = 2.0f; // cells by which a shape is taken back to the time that is drawn

// How finely a body is traced.
CONSTANT int kLowDetail = 0;
CONSTANT int kMediumDetail = 1;
CONSTANT int kHighDetail = 2;

struct DrawConstants {
    uint table_mask;
    int block_capacity;
    int point_stride; // in vec4s
    float clock;      // seconds
    int first, end;   // the range of bodies, patches or casters that this dispatch covers
    int plane_size;   // words in one plane of the splat buffer
    int pass;         // the light's index; a filter's round; whether there are old bricks; or FillView::first_dye
    ivec2 first_pixel;
    ivec2 end_pixel;
    float atlas_texel, slab_texel; // 1 / depth in texels, of the atlas and of the slab image
    int tiles;                     // count of tiles in the layer
    int parity;                    // alternates between 0 and 1; see tiles.glsl
};

// The values of OozeDebugView.
CONSTANT int kShowParticles = 1;
CONSTANT int kShowBlocks = 2;
CONSTANT int kShowNormals = 3;
CONSTANT int kShowThickness = 4;
CONSTANT int kShowMold = 5;
CONSTANT int kShowLevel = 6;

struct ViewConstants {
    mat4 clip_from_eye;
    mat4 eye_from_clip;
    mat4 previous_from_eye; // to the previous picture's clip space, with no jitter
    vec4 depth_to_z;        // metres along the view axis are (x depth + y) / (z depth + w)
    vec3 forward;
    float near_depth; // clip depth of the near plane: 0 or 1
    vec3 fog_color;
    float fog_density;
    vec2 size;
    vec2 jitter;
    vec2 pixel_size; // a pixel's width in metres is x + y * (metres along the view axis)
    float steps;     // simulation steps since the previous picture
    int debug;
    int light_count;
    int has_sky_image;
    int has_motion;
    int has_probe;
    vec4 sky[9];
    vec4 probe_position, probe_low, probe_high;
};

struct Light {
    vec3 position;
    int is_sun;
    vec3 direction;
    float inverse_range;
    vec3 intensity;
    int first_shadow;
    vec2 cone; // cosines of the outer angle (dark beyond) and the inner angle (full within)
    int end_shadow;
    int unused;
};

struct ShadowView {
    mat4 clip_from_eye;
    vec4 area; // the view's rectangle in the shadow map, in texture coordinates: offset in xy, and size in zw
};

// Two separate lists share a buffer, since WebGPU binds few.
struct LightRow {
    Light light;
    ShadowView shadow_view;
};

// A goo body on the GPU. The host knows only roughly where a body is, so poses.comp fills in the fields marked "posed".
struct DrawnBody {
    ivec4 first_key; // the block at `corner`, then the body's index
    vec3 corner;     // origin of the body's cells, in metres from the camera
    float cell_size;
    vec3 low;     // posed; with `high`, a box around the surface, drops and eyes
    float radius; // cells; radius of the sphere with the body's volume
    vec3 high;    // posed
    float ior;
    vec3 anchor;      // posed; a cell near the centre of mass
    float eye_radius; // cells
    vec3 velocity;    // posed; cells per step
    float blink;
    vec3 absorption; // per cell, like `scattering` and `emission`
    float scattering;
    vec3 emission;
    float dispersion;
    vec3 up;
    float roughness;
    int first_particle, particles;
    int first_bubble, bubbles;
    float margin; // cells by which the surface may reach beyond the particles
    int is_asleep;
    uint seed;
    float fill_scale;      // factor on the fill that offsets the shrinkage from blurring
    ivec3 slab_first;      // cells
    int is_in_slab;        // posed
    ivec3 slab_size;       // blocks
    int first_bubble_mark; // start of the body's grid of bubble marks; see marks.glsl
    ivec3 to_slab;         // offset from cells to texels of the slab image
    float lead;            // steps by which the body is drawn back along its motion
    vec3 base_absorption;  // per cell; see dye.glsl
    float dye_contrast;    // times the cell size; 0 for a body of one colour
    vec4 gaze;             // see gaze_of()
    vec3 eye_color;
    int eye_count;
    vec3 iris_color; // negative for the goo's own hue
    int first_eye;
    vec3 center; // posed; of mass
    int has_spray;
    float glitter;
    float grip; // posed; from 0 in the air to 1 on the ground
    int unused0, unused1;
};

// A ring of a string's tube, in metres from the camera. See StringRing.
struct DrawnRing {
    vec3 center;
    float radius;
    vec3 axis;
    float slope;
    vec3 velocity;    // metres per step
    int patch_number; // -1 for the last ring of a tube
};

CONSTANT int kRingBits = 14; // for a ring's number within its patch

// One of a goo character's eyes: an ellipsoid.
struct Eye {
    vec4 to_ball[3]; // the rows of the matrix from a body's cells to the unit ball, which looks along +Z
    vec4 bound;      // bounding sphere: centre and radius, in cells
    vec2 pupil;
    float open; // factor on the eye's height; 0 if there is no eye
    float unused;
};

// The tiles of the picture that one body may cover. The patches of one layer are drawn together.
struct GooPatch {
    ivec2 first_pixel;
    ivec2 tiles;
    ivec2 first_group; // first workgroup within the layer: x over pixels, and y over particles
    int scene_index;
    int is_splat;
    int first_ring, end_ring;
    vec2 ring_depths; // the least and the greatest of the rings, along the view axis
    int paint_number; // the body's DrawnPaint, or -1
    int detail;
    int overlaps; // another patch of the layer covers some of the same pixels
    int other_count;
    int others[kMaxOtherBodies];
};

// What is known of a tile before its rays are traced.
struct TileCullResult {
    ivec2 first_pixel;
    int patch_number;
    float clear; // cells that the tile's rays may skip; see cull.comp
};

// Two separate lists, as in LightRow.
struct TileRow {
    TileCullResult cull_result;
    ivec2 listed; // the patch with the flags of tiles.glsl, and the tile's first pixel in 16 bits per axis
    ivec2 unused;
};

// A body as one light sees it, with a square map of the body's shadow and caustics.
struct Caster {
    vec3 center; // the map's plane passes through here, at right angles to `forward`
    float texel; // a texel's width in metres
    vec3 right;
    float convergence; // 1 / the distance to the light, or 0 for the sun
    vec3 up;
    float front; // no goo is more metres than this from the map's plane
    vec3 forward;
    float reach; // metres behind the map at which the shadow has faded out
    int side;    // texels; a whole number of tiles
    int first_texel;
    int scene_index;
    int detail;
    ivec4 pixels; // the rectangle that the shadow may fall on: first pixel, and end
    int first_ring, end_ring;
    int is_kept; // the map from the last picture still holds
    int unused;
};

CONSTANT int kLanesInNode = kTileSide;
CONSTANT float kAmbientReach = 1.75f; // radii beyond a body's box within which it changes the ambient light

// A body, with the grid that tells how much of the sky it hides from each point near it. See occlusion.comp.
struct AmbientOccluder {
    ivec3 first_texel;
    int side; // nodes along each axis
    int scene_index;
    float depth; // cells
    int is_kept; // the grid from the last picture still holds
    int unused;
};

// What a body takes from the ambient light and adds to it, where it covers the whole sky.
struct AmbientExchange {
    vec4 opacity, glow;
};

#endif
