/* Ooze, a slime engine for games.
 *
 * Units are SI, +Y is up, the frame is right-handed and angles are degrees. Positions are doubles, so that goo works
 * far from the origin. One world belongs to one thread at a time; different worlds are independent.
 *
 * Objects are made from a definition: fill it with its `_init` function, change what matters, and create. Structs only
 * ever grow at the end, which is why the functions that fill them take their size. */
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
    OOZE_INTERNAL_ERROR = 5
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

/* ---- Worlds ---- */

typedef struct OozeWorld OozeWorld;
struct OozeGpuRunner; /* gpu.h */

#define OOZE_STEP_SECONDS (1.0 / 60.0)

typedef enum OozeBackend { OOZE_BACKEND_CPU = 0, OOZE_BACKEND_GPU = 1 } OozeBackend;

/* ooze_setting() gives each field's range and default. */
typedef struct OozeWorldDef {
    size_t size;
    const struct OozeGpuRunner* gpu; /* for the GPU back end and for drawing; must outlive the world; may be null */
    double bounds[6];                /* least and greatest corner of a closed box; all zero for none */
    float gravity[3];
    int32_t floor;        /* nonzero: an endless plane at y = 0 */
    float floor_friction; /* of the floor and the bounds */
    float cell_size;      /* 0: the first goo that has none of its own sets it, so as to get 16,000 particles */
    int32_t substeps;     /* the least in a step; stability may ask for more */
    int32_t max_substeps; /* stiffer goo is refused, and faster goo is slowed */
    int32_t max_steps;    /* the most steps in one call; time beyond them is dropped */
    int32_t seed;
    int32_t backend; /* OozeBackend */
    int32_t threads; /* 0: ooze_default_threads() */
    int32_t sleep;   /* nonzero: goo at rest is not simulated */
    int32_t reserved;
} OozeWorldDef;

typedef struct OozeWorldStats {
    uint64_t steps;        /* since the world was made */
    uint64_t memory;       /* bytes held for goo: its particles and its grid */
    uint64_t level_memory; /* bytes held for the colliders' triangles */
    double step_ms;        /* of the newest finished step, on the processor that ran it */
    float cell_size;
    int32_t substeps;      /* the most that any goo took in the last step; 0 if all slept */
    int32_t slowed_steps;  /* steps so far in which max_substeps may have limited some goo's speed */
    int32_t stalled_steps; /* steps so far in which GPU goo waited for a larger grid */
} OozeWorldStats;

typedef struct OozePassTime {
    const char* name;
    double ms;
} OozePassTime;

OOZE_API void ooze_world_def_init(OozeWorldDef* def, size_t size);
OOZE_API OozeResult ooze_world_create(const OozeWorldDef* def, OozeWorld** world);
OOZE_API void ooze_world_destroy(OozeWorld* world);

/* Advances by whole steps of OOZE_STEP_SECONDS, and carries what is left over to the next call. */
OOZE_API OozeResult ooze_world_step(OozeWorld* world, double seconds);
/* States and stats from the GPU are up to two steps old. This waits until they are current, and changes no result. */
OOZE_API OozeResult ooze_world_sync(OozeWorld* world);
OOZE_API OozeResult ooze_world_get_stats(OozeWorld* world, OozeWorldStats* stats, size_t size);

/* While on, steps and draws time each of their passes, which slows a GPU a little. */
OOZE_API OozeResult ooze_world_set_profiling(OozeWorld* world, int32_t on);
/* The passes of the newest finished step. The array lasts until the next call on this world. */
OOZE_API OozeResult ooze_world_get_profile(OozeWorld* world, const OozePassTime** passes, size_t* count);

/* ---- Colliders ---- */

/* Any triangles will do: open, closed, one-sided or overlapping. They are copied. */
typedef struct OozeMesh {
    const float* positions;  /* x, y, z of each vertex */
    const uint32_t* indices; /* three for each triangle */
    size_t vertex_count;
    size_t triangle_count;
} OozeMesh;

/* Zero is no collider. The id of a destroyed one is refused for ever. */
typedef struct OozeColliderId {
    uint32_t index, generation;
} OozeColliderId;

typedef enum OozeColliderShape {
    OOZE_COLLIDER_BOX = 0,
    OOZE_COLLIDER_SPHERE = 1,
    OOZE_COLLIDER_MESH = 2
} OozeColliderShape;

typedef struct OozeColliderDef {
    size_t size;
    OozeMesh mesh;
    double position[3];
    float orientation[4]; /* quaternion x, y, z, w */
    int32_t shape;        /* OozeColliderShape */
    float box[3];         /* full size */
    float sphere;         /* radius */
    float friction;
    float adhesion; /* Pa; the pull that goo can hang on by */
    float velocity[3];
    float spin[3]; /* degrees a second about the world's axes, through `position` */
    int32_t reserved;
} OozeColliderDef;

typedef struct OozeColliderState {
    double position[3];
    double min[3], max[3];
    float orientation[4];
} OozeColliderState;

OOZE_API void ooze_collider_def_init(OozeColliderDef* def, size_t size);
OOZE_API OozeResult ooze_collider_create(OozeWorld* world, const OozeColliderDef* def, OozeColliderId* id);
OOZE_API OozeResult ooze_collider_destroy(OozeWorld* world, OozeColliderId id);
/* The collider keeps this motion until it is given another. */
OOZE_API OozeResult ooze_collider_set_motion(OozeWorld* world, OozeColliderId id, const float velocity[3],
                                             const float spin[3]);
OOZE_API OozeResult ooze_collider_get_state(OozeWorld* world, OozeColliderId id, OozeColliderState* state, size_t size);

/* ---- Goo ---- */

/* Zero is no goo. The id of a destroyed one is refused for ever. */
typedef struct OozeGooId {
    uint32_t index, generation;
} OozeGooId;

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

/* Makes a mesh, which may be open, into a shape to morph to. Do it ahead, since it is slow. It lasts as long as the
 * world. */
OOZE_API OozeResult ooze_world_add_shape(OozeWorld* world, const OozeMesh* mesh, int32_t* shape);
/* Blends its mold, from whatever that is now, to a built-in OozeShape or an added one. 0 seconds suits its size. */
OOZE_API OozeResult ooze_goo_morph(OozeWorld* world, OozeGooId id, int32_t shape, float seconds);
OOZE_API OozeResult ooze_goo_set_hold(OozeWorld* world, OozeGooId id, float hold);

/* These three wait for the GPU when they act. */

/* Puts its centre at `position`, and releases it if it was grabbed. A null `velocity` keeps the one that it has. */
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

/* ---- Settings: the fields of the definitions, for editors and file readers ---- */

typedef enum OozeDefKind { OOZE_DEF_WORLD = 0, OOZE_DEF_COLLIDER = 1, OOZE_DEF_GOO = 2 } OozeDefKind;

typedef enum OozeSettingType {
    OOZE_SETTING_BOOL = 0,   /* int32_t */
    OOZE_SETTING_INT = 1,    /* int32_t */
    OOZE_SETTING_CHOICE = 2, /* int32_t, an index into `choices` */
    OOZE_SETTING_FLOAT = 3,
    OOZE_SETTING_DOUBLE = 4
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

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */
#endif
