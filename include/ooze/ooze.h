/* Ooze, a slime engine for games.
 *
 * Units are SI, +Y is up, the frame is right-handed and angles are degrees. Positions are doubles, so that goo works
 * far from the origin. One world belongs to one thread at a time; worlds that share no runner are independent.
 *
 * Objects are made from a definition: fill it with its `_init` function, change what matters, and create. Structs only
 * ever grow at the end, which is why the functions that fill them take their size.
 *
 * A frame is: move the colliders and give commands, ooze_world_step(), read states and events, and draw (gpu.h).
 *
 * In order: results, worlds, ids, colliders, goo, textures and models, soft bodies, crawlers, trails, sprites,
 * emitters, queries, events, snapshots, settings. */
#ifndef OOZE_OOZE_H
#define OOZE_OOZE_H

/* NOLINTBEGIN(modernize-*): this header is C. */
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(OOZE_BUILDING_DLL)
#define OOZE_API __declspec(dllexport)
#elif defined(__GNUC__)
#define OOZE_API __attribute__((visibility("default")))
#else
#define OOZE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Results ---- */

typedef enum OozeResult {
    OOZE_OK = 0,
    OOZE_BAD_ARGUMENT = 1,
    OOZE_STALE_ID = 2,
    OOZE_OUT_OF_MEMORY = 3,
    OOZE_GPU_ERROR = 4,
    OOZE_INTERNAL_ERROR = 5,
    OOZE_BAD_SNAPSHOT = 6
} OozeResult;

/* Why this thread's last failed call failed. The text lasts until its next failure. */
OOZE_API const char* ooze_last_error(void);
/* The name of the setting that caused that failure, or "". */
OOZE_API const char* ooze_last_error_setting(void);

OOZE_API const char* ooze_version(void);
/* The instruction set that the CPU solver picks on this machine, such as "AVX2". */
OOZE_API const char* ooze_simd_target(void);
/* How many threads a world uses by default. */
OOZE_API int32_t ooze_default_threads(void);

typedef struct OozeAllocator {
    void* (*allocate)(void* user, size_t size, size_t alignment);
    void (*deallocate)(void* user, void* memory, size_t size);
    void* user;
} OozeAllocator;

/* ---- Worlds ---- */

typedef struct OozeWorld OozeWorld;
struct OozeGpuRunner; /* gpu.h */

#define OOZE_STEP_SECONDS (1.0 / 60.0)

typedef enum OozeBackend { OOZE_BACKEND_CPU = 0, OOZE_BACKEND_GPU = 1 } OozeBackend;

typedef void OozeTask(void* context, int32_t index);

/* ooze_setting() gives each field's range and default. */
typedef struct OozeWorldDef {
    size_t size;
    const struct OozeGpuRunner* gpu; /* for the GPU back end and for drawing; must outlive the world; may be null */
    /* The host's job system, in place of Ooze's threads: calls task(context, i) for each i below `count`, on any
     * threads, and returns when all are done. A task never waits for another, and never calls this. May be null. */
    void (*run_tasks)(void* user, OozeTask* task, void* context, int32_t count);
    /* Gets a line when a step first has to cut a corner, on the thread that steps. May be null. */
    void (*log)(void* user, const char* warning);
    void* user;       /* for those two */
    double bounds[6]; /* least and greatest corner of a closed box; all zero for none */
    float gravity[3];
    int32_t floor;        /* nonzero: an endless plane at y = 0 */
    float floor_friction; /* of the floor and the bounds */
    float cell_size;      /* 0: the first goo that has none of its own sets it, so as to get 16,000 particles */
    int32_t substeps;     /* the least in a step; stability may ask for more */
    int32_t max_substeps; /* stiffer goo is refused, and faster goo is slowed */
    int32_t max_steps;    /* the most steps in one call; time beyond them is dropped */
    int32_t seed;
    int32_t backend;  /* OozeBackend */
    int32_t threads;  /* or the most tasks at once; 0: ooze_default_threads() */
    int32_t sleep;    /* nonzero: bodies at rest are not simulated */
    float fall_limit; /* metres below all that stands still, at which goo is lost; 0 for never */
} OozeWorldDef;

typedef struct OozeWorldStats {
    uint64_t steps;        /* since the world was made */
    uint64_t memory;       /* bytes held for goo: its particles and its grid */
    uint64_t level_memory; /* bytes held for the colliders' triangles */
    double step_ms;        /* of the newest finished step, on the processor that ran it */
    float cell_size;
    int32_t substeps;         /* the most that any goo or soft body took in the last step; 0 if all slept */
    int32_t slowed_steps;     /* steps so far in which max_substeps may have limited some goo's speed */
    int32_t stalled_steps;    /* steps so far in which GPU goo waited for a larger grid */
    uint64_t crawl_memory;    /* bytes held for navigation meshes and trails */
    double crawl_ms;          /* that crawlers and trails took in the last step, on the CPU */
    uint64_t soft_memory;     /* bytes held for soft bodies' points and contacts */
    double soft_ms;           /* that they took in the last step */
    double sprite_ms;         /* that sprites took in the last step, on the CPU */
    int32_t rippling_sprites; /* whose waves were updated in it */
    float lead; /* seconds, under one step, by which states are ahead of the host's time and of pictures */
} OozeWorldStats;

typedef struct OozePassTime {
    const char* name;
    double ms;
} OozePassTime;

OOZE_API void ooze_world_def_init(OozeWorldDef* def, size_t size);
OOZE_API OozeResult ooze_world_create(const OozeWorldDef* def, OozeWorld** world);
OOZE_API void ooze_world_destroy(OozeWorld* world);

/* Takes any frame time. It runs whole steps of OOZE_STEP_SECONDS until it has caught up, which may be none, and
 * drawing goes back by the part of a step that it is then ahead. Time beyond `max_steps` steps is dropped: colliders
 * that glide jump through it, with the slime that they carry or push. */
OOZE_API OozeResult ooze_world_step(OozeWorld* world, double seconds);
/* States and stats from the GPU are up to two steps old. This waits until they are current, and changes no result. */
OOZE_API OozeResult ooze_world_sync(OozeWorld* world);
OOZE_API OozeResult ooze_world_get_stats(OozeWorld* world, OozeWorldStats* stats, size_t size);

/* While on, steps and draws time each of their passes, which slows a GPU a little. */
OOZE_API OozeResult ooze_world_set_profiling(OozeWorld* world, int32_t on);
/* The passes of the newest finished step. The array lasts until the next call on this world. */
OOZE_API OozeResult ooze_world_get_profile(OozeWorld* world, const OozePassTime** passes, size_t* count);

typedef struct OozeQualityDef {
    size_t size;
    double viewer[3];
    float quality;         /* the share of its particles that goo keeps */
    float budget_ms;       /* for OozeWorldStats::step_ms; 0 for none */
    float detail_distance; /* metres from the viewer, beyond which cells grow with the distance; 0 for never */
    int32_t reserved;
} OozeQualityDef;

OOZE_API void ooze_quality_def_init(OozeQualityDef* def, size_t size);
/* Call it once a frame, before stepping. It gives goo coarser cells and fewer substeps, or gives them back, and waits
 * for the GPU when it does. With a budget, results depend on the machine's speed. */
OOZE_API OozeResult ooze_world_adapt(OozeWorld* world, const OozeQualityDef* def);

/* ---- Ids. Zero is none, and the id of what was destroyed is refused for ever. ---- */

typedef struct OozeColliderId {
    uint32_t index, generation;
} OozeColliderId;

typedef struct OozeGooId {
    uint32_t index, generation;
} OozeGooId;

typedef struct OozeSoftId {
    uint32_t index, generation;
} OozeSoftId;

typedef struct OozeCrawlerId {
    uint32_t index, generation;
} OozeCrawlerId;

typedef struct OozeSpriteId {
    uint32_t index, generation;
} OozeSpriteId;

/* Each is a bit, so that a query can name several. */
typedef enum OozeBodyKind {
    OOZE_BODY_NONE = 0,
    OOZE_BODY_COLLIDER = 1, /* with a zero id, the floor or the bounds */
    OOZE_BODY_GOO = 2,
    OOZE_BODY_SOFT = 4,
    OOZE_BODY_CRAWLER = 8,
    OOZE_BODY_SPRITE = 16
} OozeBodyKind;

/* Anything that can be hit or touched. */
typedef struct OozeBody {
    int32_t kind; /* OozeBodyKind */
    union {
        OozeColliderId collider;
        OozeGooId goo;
        OozeSoftId soft;
        OozeCrawlerId crawler;
        OozeSpriteId sprite;
    } as;
} OozeBody;

/* A body is on the layers whose bits are set in its `layers`. A slime meets the colliders that are on any layer of its
 * `mask`, and two slimes meet if each is in the other's mask. The floor and the bounds are on the first layer. */
#define OOZE_ALL_LAYERS 0xffffffffu

/* ---- Colliders ---- */

/* Any triangles will do: open, closed, one-sided or overlapping. They are copied. */
typedef struct OozeMesh {
    const float* positions;  /* x, y, z of each vertex */
    const uint32_t* indices; /* three for each triangle */
    size_t vertex_count;
    size_t triangle_count;
} OozeMesh;

typedef enum OozeColliderShape {
    OOZE_COLLIDER_BOX = 0,
    OOZE_COLLIDER_SPHERE = 1,
    OOZE_COLLIDER_MESH = 2,
    OOZE_COLLIDER_FIELD = 3
} OozeColliderShape;

/* Signed distances in metres, negative inside, on a lattice that is centred on the collider's position. Beyond the
 * lattice nothing is solid. They are copied. */
typedef struct OozeField {
    const float* distances; /* x runs fastest, and then y */
    uint32_t counts[3];     /* along each axis */
    float spacing;
} OozeField;

typedef struct OozeColliderDef {
    size_t size;
    OozeMesh mesh;
    OozeField field;
    double position[3];
    float orientation[4]; /* quaternion x, y, z, w */
    int32_t shape;        /* OozeColliderShape */
    float box[3];         /* full size */
    float sphere;         /* radius */
    float friction;
    float adhesion; /* Pa; the pull that goo can hang on by */
    float velocity[3];
    float spin[3]; /* degrees a second about the world's axes, through `position` */
    uint32_t layers;
    /* For a rigid body of the host's. Ooze does not move it, but needs these to give it impulses that are stable. */
    float mass;              /* kg; 0 for what slime cannot move */
    float center_of_mass[3]; /* in its own frame */
    float inertia[3];        /* kg m^2 about that, along its own axes; the preset is that of a solid box or ball */
    int32_t reserved;
} OozeColliderDef;

typedef struct OozeColliderState {
    double position[3];
    double min[3], max[3];
    float orientation[4];
    /* What slime gave it in the time of the last ooze_world_step(). Apply both to the rigid body, once, before its next
     * step. */
    float impulse[3];         /* N s */
    float angular_impulse[3]; /* N m s, about its centre of mass */
    OozeGooId swallowed_by;
} OozeColliderState;

OOZE_API void ooze_collider_def_init(OozeColliderDef* def, size_t size);
OOZE_API OozeResult ooze_collider_create(OozeWorld* world, const OozeColliderDef* def, OozeColliderId* id);
OOZE_API OozeResult ooze_collider_destroy(OozeWorld* world, OozeColliderId id);
/* The collider keeps this motion until it is given another. */
OOZE_API OozeResult ooze_collider_set_motion(OozeWorld* world, OozeColliderId id, const float velocity[3],
                                             const float spin[3]);
/* Glides there in this time, pushing slime as it goes, and stops. For a rigid body, call it before each
 * ooze_world_step() with the pose that the host has reached and the same seconds. A null `orientation` keeps it. */
OOZE_API OozeResult ooze_collider_move_to(OozeWorld* world, OozeColliderId id, const double position[3],
                                          const float orientation[4], double seconds);
/* Puts it there at once, and at rest. */
OOZE_API OozeResult ooze_collider_teleport(OozeWorld* world, OozeColliderId id, const double position[3],
                                           const float orientation[4]);
OOZE_API OozeResult ooze_collider_set_layers(OozeWorld* world, OozeColliderId id, uint32_t layers);
OOZE_API OozeResult ooze_collider_get_state(OozeWorld* world, OozeColliderId id, OozeColliderState* state, size_t size);

/* ---- Goo ---- */

typedef enum OozeShape {
    OOZE_SHAPE_BLOB = 0,
    OOZE_SHAPE_CUBE = 1,
    OOZE_SHAPE_DONUT = 2,
    OOZE_SHAPE_PILL = 3,
    OOZE_SHAPE_STAR = 4,
    OOZE_SHAPE_SPHERE = 5,
    OOZE_SHAPE_MESH = 6
} OozeShape;

typedef enum OozeMaterial {
    OOZE_MATERIAL_SLIME = 0,
    OOZE_MATERIAL_JELLY = 1,
    OOZE_MATERIAL_HONEY = 2,
    OOZE_MATERIAL_WATER = 3,
    OOZE_MATERIAL_PUTTY = 4
} OozeMaterial;

typedef enum OozeLook {
    OOZE_LOOK_TEAL = 0,
    OOZE_LOOK_WATER = 1,
    OOZE_LOOK_HONEY = 2,
    OOZE_LOOK_OIL = 3,
    OOZE_LOOK_MILKY = 4,
    OOZE_LOOK_OPAQUE = 5
} OozeLook;

/* A field that holds this takes its value from `material` or `look`, scaled to the body's size. */
#define OOZE_FROM_PRESET (-3.0e38f)

typedef struct OozeGooDef {
    size_t size;
    OozeMesh mesh;      /* for OOZE_SHAPE_MESH */
    double position[3]; /* of the centre of mass */
    float velocity[3];
    int32_t shape;         /* OozeShape */
    float volume;          /* m^3; the shape is scaled to this */
    int32_t material;      /* OozeMaterial */
    float density;         /* kg/m^3 */
    float bulk_modulus;    /* Pa */
    float shear_modulus;   /* Pa */
    float yield_stress;    /* Pa; below this the goo springs back */
    float viscosity;       /* Pa s^flow_index */
    float flow_index;      /* below 1 thins under shear, above 1 thickens */
    float surface_tension; /* N/m */
    int32_t look;          /* OozeLook */
    float absorption[3];   /* per metre */
    float scattering;      /* per metre */
    float ior;
    float cell_size;    /* 0: the world's */
    float hold;         /* 0 is plain goo, and 1 keeps its shape firmly; the preset is 1 for slime and 0 for the rest */
    float squash;       /* scales its squash, stretch and lean */
    int32_t eyes;       /* nonzero: sockets 0 and 1 are its left and right eye */
    float acceleration; /* m/s^2, on the ground */
    float air_control;  /* the share of that in the air */
    float jump_buffer;  /* seconds for which a jump waits for the ground */
    float jump_grace;   /* seconds after leaving the ground in which it can still jump */
    float dispersion;   /* the index of refraction for blue, less that for red */
    float roughness;    /* the spread of its surface's slopes: 0 is wet, and 0.3 is frosted */
    float emission[3];  /* the radiance that each metre of it adds */
    int32_t bubbles;
    uint32_t layers, mask;
    int32_t reserved;
} OozeGooDef;

typedef struct OozeGooState {
    double center[3];
    double min[3], max[3]; /* of the particles */
    float velocity[3];
    uint32_t particle_count;
    int32_t grounded; /* nonzero while some of it rests on a collider or on other goo */
    int32_t asleep;
    double mass;            /* kg */
    float ground_normal[3]; /* zero unless it is grounded */
    float orientation[4];   /* of its shape, whose front is +Z: quaternion x, y, z, w */
    float gaze[3];          /* the way that its eyes look */
    float blink;            /* 0 open, 1 shut */
    float cell_size;
    int32_t eye_count;
    int32_t socket_count; /* eyes included */
    float color[3];       /* linear; roughly that of white light once it has crossed the goo */
    int32_t reserved;
} OozeGooState;

typedef struct OozeParticle {
    double position[3];
    double velocity[3];
} OozeParticle;

/* Closed, with its triangles counter-clockwise from outside. */
typedef struct OozeSurface {
    const double* positions; /* x, y, z of each vertex */
    const uint32_t* indices; /* three for each triangle */
    size_t vertex_count;
    size_t triangle_count;
    double volume; /* m^3 enclosed */
} OozeSurface;

OOZE_API void ooze_goo_def_init(OozeGooDef* def, size_t size);
OOZE_API OozeResult ooze_goo_create(OozeWorld* world, const OozeGooDef* def, OozeGooId* id);
/* Waits for the GPU. */
OOZE_API OozeResult ooze_goo_destroy(OozeWorld* world, OozeGooId id);
/* Zero once it has been destroyed, or has merged into another. */
OOZE_API int32_t ooze_goo_exists(OozeWorld* world, OozeGooId id);
OOZE_API OozeResult ooze_goo_get_state(OozeWorld* world, OozeGooId id, OozeGooState* state, size_t size);

/* These two wait for the GPU, so they are for tools rather than for every frame of a game. What they point to lasts
 * until the same function is next called on this world. Particles keep their order; a split deals them out, and a merge
 * appends. */
OOZE_API OozeResult ooze_goo_read_particles(OozeWorld* world, OozeGooId id, const OozeParticle** particles,
                                            size_t* count);
OOZE_API OozeResult ooze_goo_read_surface(OozeWorld* world, OozeGooId id, OozeSurface* surface, size_t size);

/* ---- Goo as a character. Each command acts on the next step, and wakes the goo. ---- */

/* The velocity to keep over the ground, until the next call; zero stops it. The goo turns to face a new velocity,
 * unless ooze_goo_turn() is called before the same step. */
OOZE_API OozeResult ooze_goo_move(OozeWorld* world, OozeGooId id, const float velocity[3]);
OOZE_API OozeResult ooze_goo_turn(OozeWorld* world, OozeGooId id, const float direction[3]);
/* Leaps at this upward speed, if it stands on anything. Call it when the button is pressed: the solver decides. */
OOZE_API OozeResult ooze_goo_jump(OozeWorld* world, OozeGooId id, float speed);
/* N s, shared by all of the goo. */
OOZE_API OozeResult ooze_goo_apply_impulse(OozeWorld* world, OozeGooId id, const float impulse[3]);
/* Its own gravity, and so its own up; null gives it the world's again. */
OOZE_API OozeResult ooze_goo_set_gravity(OozeWorld* world, OozeGooId id, const float gravity[3]);

/* Dents it at a point on or near its surface. A strength of 1 is a firm finger. */
OOZE_API OozeResult ooze_goo_poke(OozeWorld* world, OozeGooId id, const double point[3], float strength);
/* Takes hold of it at a point, pulls that toward another, and lets go. It keeps its speed, so it can be thrown. */
OOZE_API OozeResult ooze_goo_grab(OozeWorld* world, OozeGooId id, const double point[3]);
OOZE_API OozeResult ooze_goo_drag(OozeWorld* world, OozeGooId id, const double point[3]);
OOZE_API OozeResult ooze_goo_release(OozeWorld* world, OozeGooId id);

/* Makes a mesh, which may be open, into a shape to morph to. Do it ahead, since it is slow. While the shape is held,
 * goo is also quick to create from the same mesh. */
OOZE_API OozeResult ooze_world_add_shape(OozeWorld* world, const OozeMesh* mesh, int32_t* shape);
/* See ooze_world_release_texture(). */
OOZE_API OozeResult ooze_world_release_shape(OozeWorld* world, int32_t shape);
/* Blends its mold, from whatever that is now, to a built-in OozeShape or an added one. 0 seconds suits its size. */
OOZE_API OozeResult ooze_goo_morph(OozeWorld* world, OozeGooId id, int32_t shape, float seconds);
OOZE_API OozeResult ooze_goo_set_hold(OozeWorld* world, OozeGooId id, float hold);

OOZE_API OozeResult ooze_goo_set_layers(OozeWorld* world, OozeGooId id, uint32_t layers, uint32_t mask);

/* Draws a collider into the goo and carries it there; no slime meets it meanwhile. One with a mass is carried by its
 * impulses, and one without is moved. It is let go when it is spat out, or the goo is destroyed. */
OOZE_API OozeResult ooze_goo_swallow(OozeWorld* world, OozeGooId id, OozeColliderId collider);
/* Sends it off at a velocity relative to the goo's. It is solid again once it is out, or after a second. */
OOZE_API OozeResult ooze_goo_spit(OozeWorld* world, OozeGooId id, OozeColliderId collider, const float velocity[3]);

/* These five wait for the GPU when they act. */

/* Gives it the material, the look, the handling and the layers of a definition. Its shape, volume, position, velocity,
 * cell size and eyes stay as they are, and the presets follow its present size. */
OOZE_API OozeResult ooze_goo_tune(OozeWorld* world, OozeGooId id, const OozeGooDef* def);
/* Adds this many m^3 all over its surface, or takes them if it is negative. Its presets follow its size. */
OOZE_API OozeResult ooze_goo_grow(OozeWorld* world, OozeGooId id, float volume);
/* Puts its centre at `position`, and releases it if it was grabbed. A null `velocity` keeps the one that it has.
 * Here and when it is created, goo that would be well inside a wall goes to the nearest free place. */
OOZE_API OozeResult ooze_goo_teleport(OozeWorld* world, OozeGooId id, const double position[3],
                                      const float velocity[3]);
/* Cuts it by a plane through `point`, or through its centre if that is null. What lies along the normal becomes
 * `half`, with the same shape, look and settings. */
OOZE_API OozeResult ooze_goo_split(OozeWorld* world, OozeGooId id, const float normal[3], const double point[3],
                                   OozeGooId* half);
/* `other` joins this goo once they touch, and then no longer exists. The whole takes the cells of the larger. */
OOZE_API OozeResult ooze_goo_merge(OozeWorld* world, OozeGooId id, OozeGooId other);

/* A place on the goo's surface, for a hat or a held thing. */
typedef struct OozeSocket {
    double position[3];
    float normal[3];
    float orientation[4]; /* the goo's, tilted as its surface is there */
    int32_t reserved;
} OozeSocket;

/* `direction` is from the centre, in the goo's own frame: (0, 1, 0) is its top. A goo has at most 8, eyes included. */
OOZE_API OozeResult ooze_goo_add_socket(OozeWorld* world, OozeGooId id, const float direction[3], int32_t* socket);
OOZE_API OozeResult ooze_goo_get_socket(OozeWorld* world, OozeGooId id, int32_t socket, OozeSocket* state, size_t size);

/* ---- Textures and models. Each is copied, and lasts until it is released. ---- */

/* Four bytes a pixel: sRGB, then alpha. The first row is at v = 0. It repeats. Textures are numbered from 1. */
OOZE_API OozeResult ooze_world_add_texture(OozeWorld* world, const uint8_t* pixels, uint32_t width, uint32_t height,
                                           int32_t* texture);
/* Gives up a number, which is then refused until a later asset is given it. Whatever uses the asset already goes on
 * using it, and its memory is freed after the last of those. */
OOZE_API OozeResult ooze_world_release_texture(OozeWorld* world, int32_t texture);

/* The next triangles of a model, and their paint. Where the paint's alpha is 0 the body is goo, tinted by the paint. */
typedef struct OozeModelPart {
    size_t triangle_count;
    float color[4];  /* linear; multiplies the texture */
    int32_t texture; /* or 0 */
    int32_t reserved;
} OozeModelPart;

/* An artist's mesh, at any scale, with +Y up and its front toward +Z. */
typedef struct OozeModelDef {
    size_t size;
    OozeMesh mesh;
    const float* normals;       /* x, y, z of each vertex; where they are null or zero, it is smoothed */
    const float* uvs;           /* u, v of each vertex; may be null */
    const OozeModelPart* parts; /* may be null, for goo all over */
    size_t part_count;
} OozeModelDef;

OOZE_API void ooze_model_def_init(OozeModelDef* def, size_t size);
/* Model 0 is a built-in blob with eyes. */
OOZE_API OozeResult ooze_world_add_model(OozeWorld* world, const OozeModelDef* def, int32_t* model);
/* See ooze_world_release_texture(). */
OOZE_API OozeResult ooze_world_release_model(OozeWorld* world, int32_t model);

/* A model as it is deformed. Its vertices and triangles keep their order. It lasts until the next is read from its
 * world. */
typedef struct OozeSkin {
    const double* positions; /* x, y, z of each vertex */
    const float* normals;
    const float* uvs;
    const uint32_t* indices; /* three for each triangle */
    size_t vertex_count;
    size_t triangle_count;
} OozeSkin;

/* ---- Soft bodies: point masses and springs, on the CPU ---- */

typedef enum OozeSoftShape { OOZE_SOFT_BOX = 0, OOZE_SOFT_SPHERE = 1, OOZE_SOFT_MODEL = 2 } OozeSoftShape;

typedef struct OozeSoftDef {
    size_t size;
    double position[3];   /* of its model's origin, or of a box's or a sphere's centre */
    float orientation[4]; /* quaternion x, y, z, w */
    float velocity[3];
    int32_t shape;     /* OozeSoftShape */
    float box[3];      /* full size */
    float sphere;      /* radius */
    int32_t divisions; /* of a box's or a sphere's edges; 0 gives them 8 and 162 points */
    float rounding; /* above 0, they are drawn with a finer skin, and a box's edges get this share of its shortest side
                       for a radius */
    int32_t model;
    float scale;
    int32_t max_points;    /* a mesh with more is carried by a coarser one */
    float mass;            /* kg; the preset is that of as much water */
    float stiffness;       /* 0 to 1, which feels the same at any size, mass and fineness */
    float spring_constant; /* N/m; the preset comes from `stiffness` */
    float damping;         /* the share of critical damping that its wobble has */
    float friction;
    int32_t visible; /* zero: the library does not draw it */
    float color[4];  /* linear; an opaque coat, which covers its model's paint by its alpha */
    int32_t look;    /* OozeLook; this and the rest are as for goo */
    float absorption[3];
    float scattering;
    float ior;
    float dispersion;
    float roughness;
    float emission[3];
    uint32_t layers, mask;
} OozeSoftDef;

/* Of its points. The skin that they carry may differ a little. */
typedef struct OozeSoftState {
    double center[3];
    double min[3], max[3];
    double volume;        /* m^3, with any holes capped */
    double mass;          /* kg */
    float orientation[4]; /* the turn of its model that fits it best */
    float velocity[3];
    int32_t grounded; /* nonzero while it rests on a collider or on another soft body */
    int32_t asleep;
    int32_t reserved;
} OozeSoftState;

/* What its mesh was made into. */
typedef struct OozeSoftNetwork {
    double spring_constant; /* N/m, while nothing rests on it */
    int32_t points;
    int32_t is_coarser; /* nonzero: they are fewer than the mesh's own */
    int32_t caps;       /* triangles that were added, to close holes */
    int32_t edge_springs;
    int32_t face_springs; /* added across flat faces */
    int32_t braces;       /* springs that were added where it could fold */
} OozeSoftNetwork;

OOZE_API void ooze_soft_def_init(OozeSoftDef* def, size_t size);
/* The first of a mesh works out its springs, which is slow. The rest share them, at any scale. */
OOZE_API OozeResult ooze_soft_create(OozeWorld* world, const OozeSoftDef* def, OozeSoftId* id);
OOZE_API OozeResult ooze_soft_destroy(OozeWorld* world, OozeSoftId id);
OOZE_API OozeResult ooze_soft_get_state(OozeWorld* world, OozeSoftId id, OozeSoftState* state, size_t size);
OOZE_API OozeResult ooze_soft_get_network(OozeWorld* world, OozeSoftId id, OozeSoftNetwork* network, size_t size);
/* Deforms its mesh on the CPU; gpu.h has the GPU's way. */
OOZE_API OozeResult ooze_soft_read_skin(OozeWorld* world, OozeSoftId id, OozeSkin* skin, size_t size);

/* Each of these wakes it. The first five are as for goo. */
OOZE_API OozeResult ooze_soft_apply_impulse(OozeWorld* world, OozeSoftId id, const float impulse[3]);
OOZE_API OozeResult ooze_soft_poke(OozeWorld* world, OozeSoftId id, const double point[3], float strength);
OOZE_API OozeResult ooze_soft_grab(OozeWorld* world, OozeSoftId id, const double point[3]);
OOZE_API OozeResult ooze_soft_drag(OozeWorld* world, OozeSoftId id, const double point[3]);
OOZE_API OozeResult ooze_soft_release(OozeWorld* world, OozeSoftId id);
/* Fixes its points within `radius` of a place, or else the nearest, where they are; and frees them. */
OOZE_API OozeResult ooze_soft_pin(OozeWorld* world, OozeSoftId id, const double point[3], float radius);
OOZE_API OozeResult ooze_soft_unpin(OozeWorld* world, OozeSoftId id, const double point[3], float radius);
OOZE_API OozeResult ooze_soft_set_layers(OozeWorld* world, OozeSoftId id, uint32_t layers, uint32_t mask);

/* ---- Crawlers: slimes that find their own way over the colliders, with +Y up ---- */

/* A smooth curve through keys, whose times rise from 0 to 1 and whose values start at 0 and end at 1. */
typedef struct OozeCurve {
    const float* keys; /* the time and the value of each; null for the default */
    size_t key_count;
} OozeCurve;

/* Its values at two or more even times from 0 to 1, for an editor. It must have keys. */
OOZE_API OozeResult ooze_curve_sample(const OozeCurve* curve, float* values, size_t count);

typedef struct OozeCrawlerDef {
    size_t size;
    OozeCurve stretch_curve; /* the share of the full stretch, while it reaches */
    OozeCurve release_curve; /* the share of the way to the reach point, while it pulls */
    double position[3];      /* on the ground, or above it */
    OozeGooId goo;           /* nonzero: it steers this goo, from wherever that is, and has no mesh */
    int32_t model;           /* scaled to `radius` */
    float facing[3];
    float speed;         /* m/s, on average */
    float radius;        /* the preset is 0.3, or its goo's */
    float step_height;   /* the preset is its radius */
    float max_slope;     /* degrees */
    float reach;         /* metres to the next reach point; the preset is 4/3 of its radius */
    float overshoot;     /* its edge stretches to this many reaches from its root */
    float stretch_share; /* of each stride's time */
    int32_t navigates;   /* zero: no navigation mesh is built for it, and it only follows paths */
    int32_t visible;     /* zero: the library does not draw it */
    float wiggle;        /* the depth of its ripples, in radii */
    float wiggle_speed;  /* ripples a second */
    int32_t look;        /* OozeLook; this and the rest are as for goo */
    float absorption[3];
    float scattering;
    float ior;
    float dispersion;
    float roughness;
    float emission[3];
    uint32_t layers, mask; /* the first is for queries */
} OozeCrawlerDef;

typedef enum OozeCrawlStatus {
    OOZE_CRAWL_ARRIVED = 0, /* or has no target */
    OOZE_CRAWL_CRAWLING = 1,
    OOZE_CRAWL_BLOCKED = 2 /* as near as it can get; it goes on if a way opens */
} OozeCrawlStatus;

typedef struct OozeCrawlerState {
    double root[3]; /* under its body. It moves smoothly, so on stairs it is up to a step off the ground. */
    double reach_point[3];
    double distance; /* metres crawled */
    float front[3], up[3];
    float stretch; /* metres by which its edge is drawn out */
    float phase;   /* of the stride, from 0 to 1; 0 at rest */
    float radius;
    int32_t status; /* OozeCrawlStatus */
} OozeCrawlerState;

OOZE_API void ooze_crawler_def_init(OozeCrawlerDef* def, size_t size);
/* It needs ground, so add the colliders first. Crawlers of one size share a navigation mesh, which the steps build a
 * little at a time. A crawler stands still until the mesh has its path. */
OOZE_API OozeResult ooze_crawler_create(OozeWorld* world, const OozeCrawlerDef* def, OozeCrawlerId* id);
/* For a loading screen: builds the navigation meshes of the crawlers that exist now, on all threads, so that those set
 * out at once. It leaves a level that is more than about 500 crawlers' radii across to be built as it is needed. */
OOZE_API OozeResult ooze_world_build_navigation(OozeWorld* world);
OOZE_API OozeResult ooze_crawler_destroy(OozeWorld* world, OozeCrawlerId id);
OOZE_API OozeResult ooze_crawler_get_state(OozeWorld* world, OozeCrawlerId id, OozeCrawlerState* state, size_t size);
/* Deforms its mesh on the CPU; gpu.h has the GPU's way. */
OOZE_API OozeResult ooze_crawler_read_skin(OozeWorld* world, OozeCrawlerId id, OozeSkin* skin, size_t size);

/* Each of these takes effect when its stride ends. */

/* Crawls until its root is `within` metres of the ground under the target. Call it again as the target moves. */
OOZE_API OozeResult ooze_crawler_go_to(OozeWorld* world, OozeCrawlerId id, const double target[3], float within);
/* Follows the host's own path from where it is: x, y, z of each point, and of the surface's normal there. With normals
 * it crawls over walls and ceilings; null keeps +Y up. */
OOZE_API OozeResult ooze_crawler_follow(OozeWorld* world, OozeCrawlerId id, const double* points, const float* normals,
                                        size_t count);
/* Stops, and turns to face a point, unless that is null. */
OOZE_API OozeResult ooze_crawler_stop(OozeWorld* world, OozeCrawlerId id, const double face[3]);
OOZE_API OozeResult ooze_crawler_set_speed(OozeWorld* world, OozeCrawlerId id, float speed);

/* A straight way between two places on the ground, which crawlers take though they could not walk it. */
typedef struct OozeLinkId {
    uint32_t index, generation;
} OozeLinkId;

typedef struct OozeLinkDef {
    size_t size;
    double from[3], to[3];
    float width;       /* of a vent, which they squeeze through; 0 for a drop or a gap, which they hop */
    int32_t both_ways; /* nonzero: also from `to` to `from` */
} OozeLinkDef;

OOZE_API void ooze_link_def_init(OozeLinkDef* def, size_t size);
OOZE_API OozeResult ooze_link_create(OozeWorld* world, const OozeLinkDef* def, OozeLinkId* id);
OOZE_API OozeResult ooze_link_destroy(OozeWorld* world, OozeLinkId id);

/* ---- Trails ---- */

/* Zero is no trail. A trail outlasts its maker, and dries away, but keeps its id until it is destroyed. */
typedef struct OozeTrailId {
    uint32_t index, generation;
} OozeTrailId;

typedef struct OozeTrailDef {
    size_t size;
    OozeCrawlerId crawler; /* one of these two leaves it */
    OozeGooId goo;
    float width;          /* the preset is 1.5 times its maker's radius */
    float seconds;        /* in which it dries away; 0 for never */
    float tint[3];        /* multiplies the ground's colour; the preset comes from its maker's look */
    int32_t texture;      /* painted on the ground by its alpha, with u across and v along; or 0 */
    float texture_length; /* metres in which that repeats; the preset keeps its pixels square */
    int32_t max_marks;    /* beyond these, the oldest go */
} OozeTrailDef;

/* A cut across a trail. */
typedef struct OozeTrailRung {
    double left[3], right[3];
    double distance; /* metres along the trail */
    float freshness; /* 1 when it is laid, and 0 when it has dried */
    int32_t joined;  /* to the rung before; zero where its maker had been off the ground */
} OozeTrailRung;

typedef struct OozeTrailHit {
    OozeTrailId trail; /* zero if the point is on none */
    double distance;   /* metres along it */
    float age;         /* seconds */
    float freshness;
    float direction[3]; /* in which its maker went */
    int32_t reserved;
} OozeTrailHit;

OOZE_API void ooze_trail_def_init(OozeTrailDef* def, size_t size);
OOZE_API OozeResult ooze_trail_create(OozeWorld* world, const OozeTrailDef* def, OozeTrailId* id);
OOZE_API OozeResult ooze_trail_destroy(OozeWorld* world, OozeTrailId id);
/* Its ribbon, oldest first. It lasts until this is next called on this world. */
OOZE_API OozeResult ooze_trail_read(OozeWorld* world, OozeTrailId id, const OozeTrailRung** rungs, size_t* count);
/* The freshest trail at a point on the ground. */
OOZE_API OozeResult ooze_world_find_trail(OozeWorld* world, const double point[3], OozeTrailHit* hit, size_t size);

/* ---- Sprites: flat images that look and move like slime ---- */

/* A transmittance map holds exp(-OOZE_SPRITE_DEPTH * t), where t is 1 at the body's thickest. Near 0 it is dense. */
#define OOZE_SPRITE_DEPTH 1.4

/* One picture of a sheet. Pixels count from the top left. */
typedef struct OozeSpriteFrame {
    uint32_t x, y, width, height; /* as it is stored */
    int32_t rotated;              /* nonzero: it is stored turned 90 degrees clockwise */
    uint32_t trim[2];             /* the clear columns and rows that were cut from its left and top */
    uint32_t full_size[2];        /* before it was trimmed; may be zero */
} OozeSpriteFrame;

typedef enum OozeGreen { OOZE_GREEN_AUTO = 0, OOZE_GREEN_UP = 1, OOZE_GREEN_DOWN = 2 } OozeGreen;
typedef enum OozeFilter { OOZE_FILTER_AUTO = 0, OOZE_FILTER_SMOOTH = 1, OOZE_FILTER_CRISP = 2 } OozeFilter;

/* Each image has four channels a pixel, and the same size. The top row is first. */
typedef struct OozeSheetDef {
    size_t size;
    const uint8_t* pixels;            /* sRGB, then alpha, which has not multiplied it */
    const uint8_t* normal_map;        /* (n + 1) / 2; made if null */
    const uint8_t* transmittance_map; /* grey; made if null */
    const OozeSpriteFrame* frames;    /* with none, the whole image is one */
    size_t frame_count;
    uint32_t width, height;
    int32_t green;  /* OozeGreen: the way that the normal map's points */
    int32_t filter; /* OozeFilter */
    /* The maps with 16 bits a channel. Each, if not null, is used in place of its 8-bit form. A world stores 12 bits
     * of a normal's x and y, and 8 of transmittance. */
    const uint16_t* normal_map_16;
    const uint16_t* transmittance_map_16;
} OozeSheetDef;

OOZE_API void ooze_sheet_def_init(OozeSheetDef* def, size_t size);
/* Writes both maps as a world would use them, with green up. Each needs as many bytes as the image. */
OOZE_API OozeResult ooze_sheet_make_maps(const OozeSheetDef* def, uint8_t* normal_map, uint8_t* transmittance_map);
/* Writes both maps with 16 bits a channel. Each needs 4 * width * height values. */
OOZE_API OozeResult ooze_sheet_make_maps_16(const OozeSheetDef* def, uint16_t* normal_map, uint16_t* transmittance_map);
/* It is copied, and lasts until it is released. Sheets are numbered from 1. */
OOZE_API OozeResult ooze_world_add_sheet(OozeWorld* world, const OozeSheetDef* def, int32_t* sheet);
/* See ooze_world_release_texture(). */
OOZE_API OozeResult ooze_world_release_sheet(OozeWorld* world, int32_t sheet);

typedef enum OozeFaces { OOZE_FACES_FRONT = 0, OOZE_FACES_LEFT = 1, OOZE_FACES_RIGHT = 2 } OozeFaces;

typedef enum OozeSpriteLook {
    OOZE_SPRITE_PAINTED = 0, /* the image's own colours */
    OOZE_SPRITE_TEAL = 1,
    OOZE_SPRITE_WATER = 2,
    OOZE_SPRITE_HONEY = 3,
    OOZE_SPRITE_OIL = 4,
    OOZE_SPRITE_MILKY = 5,
    OOZE_SPRITE_OPAQUE = 6
} OozeSpriteLook;

typedef struct OozeSpriteDef {
    size_t size;
    double position[3];   /* of its frame's centre */
    float orientation[4]; /* quaternion x, y, z, w; unturned, it faces +Z */
    int32_t sheet;
    int32_t frame;
    float height; /* of that frame, untrimmed */
    int32_t flip[2];
    float tint[4]; /* linear; multiplies its colour and its alpha */
    int32_t visible;
    int32_t faces; /* OozeFaces: the way that the art looks, so that it can turn to where it goes */
    int32_t falls; /* nonzero: it falls onto colliders, and stops at walls */
    float hop;     /* the upward speed of the hops in which it moves; 0 to slide */
    float squash;
    float jiggle;
    float wave_speed;    /* frame sides a second */
    float wave_decay;    /* per second */
    int32_t look;        /* OozeSpriteLook */
    float paint;         /* the share of the image's colour in its body */
    float absorption[3]; /* these two are across its thickest part */
    float scattering;
    float ior;
    float roughness;
    float refraction;
    float gloss;
    float emission[3];
    int32_t plain; /* nonzero: unlit and alpha-blended, as for a backdrop */
    int32_t casts_shadow;
    float drop_shadow;      /* the strength of a shadow in its own plane, for a 2D view */
    float shadow_offset[2]; /* of that, in its heights */
    float shadow_slant[2];  /* where that puts a point that is one unit above the ground */
    float shadow_rim;
    float caustics;
    int32_t caustic_texture; /* or 0, to derive them from its normals and ripples */
    float caustic_scroll[2]; /* repeats a second */
    int32_t trail;
    float trail_seconds;
    float trail_width;     /* in its heights */
    uint32_t layers, mask; /* the first is for queries */
    int32_t reserved;
} OozeSpriteDef;

typedef struct OozeSpriteState {
    double center[3];
    double foot[3];        /* the middle of the bottom of what shows */
    double min[3], max[3]; /* of its frame, as it is squashed */
    float velocity[3];
    float melted; /* 1 once it is gone */
    int32_t frame;
    int32_t playing;
    int32_t flip[2];
    int32_t grounded;
    int32_t rippling;
} OozeSpriteState;

typedef struct OozeSpriteKey {
    int32_t frame;
    float seconds;
} OozeSpriteKey;

typedef struct OozeSpriteWaves {
    const float* heights; /* metres, for each pixel of its untrimmed frame; the top row is first */
    uint32_t width, height;
} OozeSpriteWaves;

OOZE_API void ooze_sprite_def_init(OozeSpriteDef* def, size_t size);
OOZE_API OozeResult ooze_sprite_create(OozeWorld* world, const OozeSpriteDef* def, OozeSpriteId* id);
OOZE_API OozeResult ooze_sprite_destroy(OozeWorld* world, OozeSpriteId id);
OOZE_API OozeResult ooze_sprite_get_state(OozeWorld* world, OozeSpriteId id, OozeSpriteState* state, size_t size);

/* For a host that moves it: the change counts as its velocity, so it leans and ripples. `orientation` may be null. */
OOZE_API OozeResult ooze_sprite_place(OozeWorld* world, OozeSpriteId id, const double position[3],
                                      const float orientation[4]);
OOZE_API OozeResult ooze_sprite_teleport(OozeWorld* world, OozeSpriteId id, const double position[3]);
/* The velocity to keep until the next call. */
OOZE_API OozeResult ooze_sprite_move(OozeWorld* world, OozeSpriteId id, const float velocity[3]);
OOZE_API OozeResult ooze_sprite_jump(OozeWorld* world, OozeSpriteId id, float speed);
/* Starts a wave at the nearest point of its plane, unless it is clear there. `hit` may be null. */
OOZE_API OozeResult ooze_sprite_poke(OozeWorld* world, OozeSpriteId id, const double point[3], float strength,
                                     int32_t* hit);
/* With no keys, it stays on its present frame. */
OOZE_API OozeResult ooze_sprite_play(OozeWorld* world, OozeSpriteId id, const OozeSpriteKey* keys, size_t count,
                                     int32_t loops);
OOZE_API OozeResult ooze_sprite_set_flip(OozeWorld* world, OozeSpriteId id, int32_t x, int32_t y);
OOZE_API OozeResult ooze_sprite_set_tint(OozeWorld* world, OozeSpriteId id, const float tint[4]);
OOZE_API OozeResult ooze_sprite_flash(OozeWorld* world, OozeSpriteId id, const float color[3], float seconds);
/* It slumps into a puddle and fades. 0 seconds makes it whole again. */
OOZE_API OozeResult ooze_sprite_melt(OozeWorld* world, OozeSpriteId id, float seconds);

/* These two wait for the GPU. What they point to lasts until the next waves, or the next skin, is read. */
OOZE_API OozeResult ooze_sprite_read_waves(OozeWorld* world, OozeSpriteId id, OozeSpriteWaves* waves, size_t size);
/* Its grid mesh as the waves have moved it. The texture coordinates are those of its untrimmed frame. */
OOZE_API OozeResult ooze_sprite_read_skin(OozeWorld* world, OozeSpriteId id, OozeSkin* skin, size_t size);

/* ---- Emitters: glowing particles that noise moves. They are worked out on the GPU as they are drawn. ---- */

typedef struct OozeEmitterId {
    uint32_t index, generation;
} OozeEmitterId;

typedef enum OozeEmitterSource {
    OOZE_FROM_BOX = 0,
    OOZE_FROM_GRID = 1,    /* they last for ever */
    OOZE_FROM_INSIDE = 2,  /* of `goo`, which carries them */
    OOZE_FROM_SURFACE = 3, /* of `goo` */
    OOZE_FROM_SPLASH = 4,  /* around `goo`, as it lands hard */
    OOZE_FROM_TRAIL = 5
} OozeEmitterSource;

typedef enum OozeEmitterDraw { OOZE_DRAW_BILLBOARD = 0, OOZE_DRAW_CUBE = 1, OOZE_DRAW_MODEL = 2 } OozeEmitterDraw;

typedef struct OozeColorKey {
    float time;     /* from 0 at birth to 1 */
    float color[4]; /* linear */
} OozeColorKey;

/* With n = simplex((centre + time * noise_speed) * noise_frequency), a particle is lifted by noise_amplitude * mix(n,
 * (n + 1) / 2, noise_abs). It adds its texture * its gradient * mix(color_a, color_b, (n + 1) / 2), times that's alpha.
 */
typedef struct OozeEmitterDef {
    size_t size;
    const OozeColorKey* gradient; /* up to 8, in order; with none, they fade in and out */
    size_t key_count;
    double position[3];   /* these three place a box or a grid. The particles keep their size. */
    float orientation[4]; /* quaternion x, y, z, w */
    float scale[3];
    int32_t source; /* OozeEmitterSource */
    OozeGooId goo;
    OozeTrailId trail;
    float box[3]; /* full size */
    int32_t grid[3];
    float spacing;
    float rate; /* a second */
    float lifetime;
    int32_t max; /* the rate is lowered to keep within this many; 0 for no such limit */
    int32_t prewarm;
    float sizes[2]; /* the least and the greatest */
    float speed;    /* at birth: along a box's +Y, or away from goo or a trail */
    float spread;   /* degrees from that way */
    float gravity;  /* the share of the world's that they feel */
    float impact;   /* the least speed of a landing that splashes */
    int32_t draw;   /* OozeEmitterDraw */
    int32_t model;  /* of up to 256 triangles */
    int32_t texture;
    float noise_speed[3];
    float noise_frequency;
    float noise_amplitude;
    float noise_abs;
    float noise_curl; /* m/s at which they drift in a swirling flow */
    float color_a[4], color_b[4];
    int32_t reserved;
} OozeEmitterDef;

typedef struct OozeEmitterState {
    double min[3], max[3]; /* of all that its particles can reach */
    uint32_t count;
    int32_t reserved;
} OozeEmitterState;

/* One particle, as it is drawn. */
typedef struct OozeMote {
    double position[3];
    float color[4];
    float size;
    float age; /* seconds */
} OozeMote;

OOZE_API void ooze_emitter_def_init(OozeEmitterDef* def, size_t size);
OOZE_API OozeResult ooze_emitter_create(OozeWorld* world, const OozeEmitterDef* def, OozeEmitterId* id);
OOZE_API OozeResult ooze_emitter_destroy(OozeWorld* world, OozeEmitterId id);
OOZE_API OozeResult ooze_emitter_get_state(OozeWorld* world, OozeEmitterId id, OozeEmitterState* state, size_t size);
/* Moves a box or a grid, with its particles. `orientation` may be null. */
OOZE_API OozeResult ooze_emitter_place(OozeWorld* world, OozeEmitterId id, const double position[3],
                                       const float orientation[4]);
/* No more are born, and the rest live out their time. */
OOZE_API OozeResult ooze_emitter_stop(OozeWorld* world, OozeEmitterId id);
/* Works them out on the CPU, oldest first, so it is for tools. They last until this is next called on this world. */
OOZE_API OozeResult ooze_emitter_read(OozeWorld* world, OozeEmitterId id, const OozeMote** motes, size_t* count);

/* ---- Queries. None waits for the GPU: goo there is met as it was two steps ago, moved on by its velocity. ---- */

/* Wherever one is asked for, null stands for the defaults: every kind of slime, on every layer. */
typedef struct OozeQueryDef {
    size_t size;
    uint32_t kinds; /* OozeBodyKind, or-ed together */
    uint32_t mask;
    OozeBody ignored; /* such as whoever asks */
    int32_t reserved;
} OozeQueryDef;

/* A place on a body's surface. A sprite is met where it shows, and a plain one is passed over. */
typedef struct OozeHit {
    double point[3];
    double distance;
    float normal[3];
    OozeBody body; /* of kind OOZE_BODY_NONE for a miss */
    uint32_t reserved[4];
} OozeHit;

OOZE_API void ooze_query_def_init(OozeQueryDef* def, size_t size);
/* The first surface that a ray enters within `reach` metres. A body that it starts in is passed over. */
OOZE_API OozeResult ooze_world_cast_ray(OozeWorld* world, const double origin[3], const float direction[3],
                                        double reach, const OozeQueryDef* query, OozeHit* hit, size_t size);
/* Every body that a ball touches, nearest first, each with the nearest place on its surface. The distance is from the
 * ball's centre, and is negative if that is inside. The array lasts until this is next called on this world. */
OOZE_API OozeResult ooze_world_overlap_sphere(OozeWorld* world, const double center[3], float radius,
                                              const OozeQueryDef* query, const OozeHit** hits, size_t* count);
/* Metres from a point to the goo's surface: positive inside, and negative outside. */
OOZE_API OozeResult ooze_goo_get_depth(OozeWorld* world, OozeGooId id, const double point[3], double* depth);

/* ---- Events, for sound and for game rules. Those of goo on the GPU come two steps late, and so stall nothing. ---- */

/* More may be added, so pass over those that you do not know. */
typedef enum OozeEventKind {
    OOZE_EVENT_LANDED = 0,  /* goo, a soft body or a sprite came down on `other` */
    OOZE_EVENT_TOUCHED = 1, /* goo or a soft body began to touch `other` in any other way; two slimes report it once */
    OOZE_EVENT_SPLIT = 2,   /* `other` is the new half */
    OOZE_EVENT_MERGED = 3,  /* `other` is gone */
    OOZE_EVENT_REACHED = 4, /* a crawler's edge has got to its reach point */
    OOZE_EVENT_PULLED = 5,  /* and its body has followed */
    OOZE_EVENT_ARRIVED = 6,
    OOZE_EVENT_BLOCKED = 7,
    OOZE_EVENT_BUBBLE_POPPED = 8,
    OOZE_EVENT_LOST = 9 /* goo fell past `fall_limit`, where it hangs, or was put deep in a solid */
} OozeEventKind;

typedef struct OozeEvent {
    double point[3];
    float normal[3]; /* from `other` toward `body`; or up, or out of the goo */
    int32_t kind;    /* OozeEventKind */
    OozeBody body, other;
    float speed;   /* m/s at which the two met */
    float impulse; /* N s that it takes to cancel that speed; a sprite weighs as much as a ball of water its size */
    float size;    /* metres: the radius of the body, or of the bubble */
    uint32_t reserved[5];
} OozeEvent;

/* What happened in the last ooze_world_step() and in the commands before it, in order. The array lasts until the next
 * step. */
OOZE_API OozeResult ooze_world_get_events(OozeWorld* world, const OozeEvent** events, size_t* count);

/* ---- Snapshots: a whole world as bytes, with a version and a checksum ---- */

typedef struct OozeBytes {
    const void* data;
    size_t size;
} OozeBytes;

/* Waits for the GPU, and changes no later step. `extra` is the host's own, is kept under the same checksum, and may be
 * null. The snapshot lasts until this is next called on this world. */
OOZE_API OozeResult ooze_world_save(OozeWorld* world, const OozeBytes* extra, OozeBytes* snapshot);
/* Replaces all that the world holds, and its settings but for `gpu`, `backend`, `threads`, `fall_limit` and the hooks.
 * Ids are then as they were when it was saved. On any failure the world stays as it was. */
OOZE_API OozeResult ooze_world_load(OozeWorld* world, const OozeBytes* snapshot);
/* Whether it is whole, and of a version that can be loaded. `extra` is set to the host's part of it, and may be null.
 */
OOZE_API OozeResult ooze_snapshot_check(const OozeBytes* snapshot, OozeBytes* extra);

/* ---- Settings: the fields of the definitions, for editors and file readers ---- */

typedef enum OozeDefKind {
    OOZE_DEF_WORLD = 0,
    OOZE_DEF_COLLIDER = 1,
    OOZE_DEF_GOO = 2,
    OOZE_DEF_CRAWLER = 3,
    OOZE_DEF_LINK = 4,
    OOZE_DEF_TRAIL = 5,
    OOZE_DEF_SOFT = 6,
    OOZE_DEF_SHEET = 7,
    OOZE_DEF_SPRITE = 8,
    OOZE_DEF_EMITTER = 9,
    OOZE_DEF_QUALITY = 10
} OozeDefKind;

typedef enum OozeSettingType {
    OOZE_SETTING_BOOL = 0,   /* int32_t */
    OOZE_SETTING_INT = 1,    /* int32_t */
    OOZE_SETTING_CHOICE = 2, /* int32_t, an index into `choices` */
    OOZE_SETTING_FLOAT = 3,
    OOZE_SETTING_DOUBLE = 4,
    OOZE_SETTING_BITS = 5 /* uint32_t, a bit for each layer */
} OozeSettingType;

typedef struct OozeSetting {
    const char* name;
    const char* unit;
    const char* help;
    size_t offset; /* in the definition */
    OozeSettingType type;
    uint32_t count; /* of values, side by side */
    double min, max;
    double defaults[6];
    const char* const* choices; /* max + 1 names, or null */
} OozeSetting;

/* Null past the last one. */
OOZE_API const OozeSetting* ooze_setting(OozeDefKind kind, size_t index);
/* Replaces each OOZE_FROM_PRESET and null curve by what it stands for, in the definition of a goo, of a sprite, or of a
 * crawler that steers no goo or has a radius. Other definitions depend on their meshes, and are left as they are. */
OOZE_API OozeResult ooze_def_resolve(OozeDefKind kind, void* def);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */
#endif
