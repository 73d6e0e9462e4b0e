/* Ooze's GPU work, as plain data.
 *
 * The library calls no graphics API. It hands lists of commands to a runner: the one of vulkan.h, or the host's own.
 * Commands take effect in order, within a list and from list to list. Each says what it reads and writes, and the
 * runner derives its barriers from that. */
#ifndef OOZE_GPU_H
#define OOZE_GPU_H

#include "ooze.h"

/* NOLINTBEGIN(modernize-*): this header is C. */
#ifdef __cplusplus
extern "C" {
#endif

/* A runner states the version that it was written for, and gets no command from a later one. */
#define OOZE_GPU_VERSION 1

/* A buffer, an image or a pending result. Zero is none. */
typedef uint64_t OozeGpuId;

/* Its address is its identity: it must last as long as the runner, which may keep a pipeline for it. */
typedef struct OozeGpuShader {
    const char* name;
    const uint32_t* spirv;
    size_t word_count;
} OozeGpuShader;

typedef enum OozeGpuFormat {
    OOZE_GPU_RGBA16F = 0,
    OOZE_GPU_RGBA32F = 1,
    OOZE_GPU_R16F = 2,
    OOZE_GPU_R32F = 3,
    OOZE_GPU_DEPTH32F = 4
} OozeGpuFormat;

typedef enum OozeGpuUse {
    OOZE_GPU_READ_BUFFER = 0,
    OOZE_GPU_WRITE_BUFFER = 1, /* may read as well */
    OOZE_GPU_SAMPLE_IMAGE = 2, /* a sampler: linear, clamped to the edge */
    OOZE_GPU_FETCH_IMAGE = 3,  /* a sampler: nearest, clamped to the edge */
    OOZE_GPU_WRITE_IMAGE = 4,  /* a storage image; may read as well */
    OOZE_GPU_UNIFORMS = 5      /* a buffer of at most 16 KB, as a uniform block. It has no other use but uploads. */
} OozeGpuUse;

typedef struct OozeGpuBinding {
    uint32_t slot; /* in descriptor set 0 */
    OozeGpuUse use;
    OozeGpuId resource;
} OozeGpuBinding;

/* A shader always gets the same slots, uses and size of constants. */
typedef struct OozeGpuArguments {
    const OozeGpuBinding* bindings;
    const void* constants; /* push constants */
    uint32_t binding_count;
    uint32_t constant_size; /* a multiple of 16, at most 128 */
} OozeGpuArguments;

/* The contents of a new resource are undefined. */
typedef struct OozeGpuCreateBuffer {
    OozeGpuId buffer;
    uint64_t size;
} OozeGpuCreateBuffer;

typedef struct OozeGpuCreateImage {
    OozeGpuId image;
    uint32_t width, height, depth; /* 2D if depth is 1 */
    OozeGpuFormat format;
} OozeGpuCreateImage;

typedef struct OozeGpuDestroy {
    OozeGpuId resource; /* also a result that will never be read */
} OozeGpuDestroy;

typedef struct OozeGpuUpload {
    OozeGpuId buffer;
    uint64_t offset, size;
    const void* data;
} OozeGpuUpload;

/* Sets every word of a buffer. */
typedef struct OozeGpuClear {
    OozeGpuId buffer;
    uint32_t word;
} OozeGpuClear;

typedef struct OozeGpuCopy {
    OozeGpuId from, to;
    uint64_t from_offset, to_offset, size;
} OozeGpuCopy;

typedef struct OozeGpuDispatch {
    const OozeGpuShader* shader;
    OozeGpuArguments arguments;
    uint32_t groups[3];
} OozeGpuDispatch;

typedef enum OozeGpuBlend {
    OOZE_GPU_REPLACE = 0,
    OOZE_GPU_BLEND_OVER = 1 /* adds its colour to (1 - its alpha) times what is there, and writes no depth */
} OozeGpuBlend;

/* A list of two-sided triangles, whose vertex shader reads buffers by vertex index. The greater depth wins. */
typedef struct OozeGpuDraw {
    const OozeGpuShader* vertex_shader;
    const OozeGpuShader* fragment_shader; /* null, with `color`, to draw depth alone */
    OozeGpuArguments arguments;
    OozeGpuId color, depth;
    uint32_t first_vertex, vertex_count;
    int32_t clear;    /* nonzero: set the area to 0 in both images first */
    uint32_t area[4]; /* left, top, width and height in pixels; all zero for the whole image */
    OozeGpuBlend blend;
} OozeGpuDraw;

/* The result is a uint64_t: the GPU's clock in nanoseconds, once all earlier commands are done. */
typedef struct OozeGpuTime {
    OozeGpuId result;
} OozeGpuTime;

typedef struct OozeGpuReadBack {
    OozeGpuId result, buffer;
    uint64_t offset, size;
} OozeGpuReadBack;

typedef enum OozeGpuCommandType {
    OOZE_GPU_CREATE_BUFFER = 0,
    OOZE_GPU_CREATE_IMAGE = 1,
    OOZE_GPU_DESTROY = 2,
    OOZE_GPU_UPLOAD = 3,
    OOZE_GPU_CLEAR = 4,
    OOZE_GPU_COPY = 5,
    OOZE_GPU_DISPATCH = 6,
    OOZE_GPU_DRAW = 7,
    OOZE_GPU_TIME = 8,
    OOZE_GPU_READ_BACK = 9
} OozeGpuCommandType;

typedef struct OozeGpuCommand {
    OozeGpuCommandType type;
    union {
        OozeGpuCreateBuffer create_buffer;
        OozeGpuCreateImage create_image;
        OozeGpuDestroy destroy;
        OozeGpuUpload upload;
        OozeGpuClear clear;
        OozeGpuCopy copy;
        OozeGpuDispatch dispatch;
        OozeGpuDraw draw;
        OozeGpuTime time;
        OozeGpuReadBack read_back;
        uint64_t reserved[15]; /* keeps the size fixed as commands are added */
    } as;
} OozeGpuCommand;

/* What a runner knows of a buffer or an image. */
typedef struct OozeGpuDescription {
    uint64_t buffer_size;   /* zero for an image */
    uint32_t width, height; /* zero for a buffer */
    int32_t storage_format; /* the OozeGpuFormat as which a kernel may write the image, or -1 if none may */
    int32_t is_filterable;  /* nonzero if it may be used as OOZE_GPU_SAMPLE_IMAGE */
} OozeGpuDescription;

typedef struct OozeGpuRunner {
    uint32_t version; /* OOZE_GPU_VERSION */
    void* user;
    /* An id that was never handed out before. */
    OozeGpuId (*new_id)(void* user);
    /* Starts the commands without waiting for them. What they point to, but for shaders, ends with the call. */
    OozeResult (*submit)(void* user, const OozeGpuCommand* commands, size_t count);
    /* Waits for a submitted result, copies it out and forgets it. */
    OozeResult (*read)(void* user, OozeGpuId result, void* data, size_t size);
    /* Why the last call failed. */
    const char* (*error)(void* user);
    /* Optional. Returns zero if there is no such resource. With it, a wrong image or buffer of the host's is refused by
     * name before any command is made. */
    int32_t (*describe)(void* user, OozeGpuId resource, OozeGpuDescription* description);
} OozeGpuRunner;

/* ---- The library's kernels, for a runner to compile before the game starts ---- */

/* The use is as the shader declares it. A dispatch may narrow a written buffer to a read one, and says which
 * sampler an OOZE_GPU_SAMPLE_IMAGE gets. */
typedef struct OozeGpuSlot {
    uint32_t slot;
    OozeGpuUse use;
} OozeGpuSlot;

/* A dispatch binds all of these slots, and may bind others, which the runner ignores. */
typedef struct OozeGpuKernel {
    const OozeGpuShader* shader; /* a compute shader, whose entry point is "main" */
    const OozeGpuSlot* slots;    /* in rising order */
    uint32_t slot_count;
    uint32_t constant_size; /* that of its dispatches, or zero if it reads no constants */
    uint32_t group_size[3];
    uint32_t reserved;
} OozeGpuKernel;

/* Every kernel that a world may dispatch, and then a null. It lasts as long as the library. Null if memory ran out. */
OOZE_API const OozeGpuKernel* const* ooze_gpu_kernels(void);

/* ---- Drawing a world over the host's picture ----
 *
 * Matrices are column-major. They take (world position - eye) to clip space, with z in 0..1 and y = -1 at an image's
 * first row. Light is linear radiance, at whatever exposure the host works in. */

typedef enum OozeLightKind { OOZE_LIGHT_SUN = 0, OOZE_LIGHT_POINT = 1, OOZE_LIGHT_SPOT = 2 } OozeLightKind;

typedef struct OozeLight {
    double position[3];
    int32_t kind;                   /* OozeLightKind */
    float direction[3];             /* the way the light travels */
    float intensity[3];             /* irradiance on a surface that faces it; for a point or a spot, at 1 m */
    float inner_angle, outer_angle; /* degrees from a spot's axis, between which it fades */
    float range;                    /* by which a point or a spot has faded out; 0 for none */
    uint32_t first_shadow;          /* its cascades or faces, in `shadows`. The first that holds a point is used. */
    uint32_t shadow_count;
    uint32_t reserved[6]; /* zero */
} OozeLight;

/* One view of the host's opaque things from a light. Leave slime out of it. */
typedef struct OozeShadowView {
    float clip_from_eye[16];
    float area[4]; /* left, top, width and height within `shadow_map`, from 0 to 1 */
} OozeShadowView;

typedef enum OozeGooStyle {
    OOZE_GOO_MARCH = 0, /* the true surface, for close-ups */
    OOZE_GOO_SPLAT = 1, /* smoothed particles, for the middle distance */
    OOZE_GOO_AUTO = 2   /* by each body's size on screen */
} OozeGooStyle;

typedef enum OozeDebugView {
    OOZE_DEBUG_NONE = 0,
    OOZE_DEBUG_PARTICLES = 1,
    OOZE_DEBUG_BLOCKS = 2,
    OOZE_DEBUG_NORMALS = 3,
    OOZE_DEBUG_THICKNESS = 4,
    OOZE_DEBUG_MOLD = 5,
    OOZE_DEBUG_LEVEL = 6,
    OOZE_DEBUG_SPRINGS = 7
} OozeDebugView;

/* Images belong to the world's runner. All but the sky and the shadow map are `width` by `height`. A step may be drawn
 * from any number of views, of any sizes, and none changes the picture of another. */
typedef struct OozeViewDef {
    size_t size;
    double eye[3];
    float clip_from_eye[16]; /* with the jitter in it */
    int32_t reversed_depth;  /* nonzero if depth 1 is near */
    uint32_t width, height;
    int32_t style; /* OozeGooStyle */
    int32_t debug; /* OozeDebugView */
    float fog_color[3];
    float fog_density; /* per metre; the host's picture has its fog already */
    float sky[9][3];   /* radiance as real spherical harmonics: 1, y, z, x, xy, yz, 3zz - 1, xz, xx - yy */

    /* Optional, for sharp reflections of what is off screen. A panorama: +Y on top, -Z in the middle, +X right of it.
     */
    OozeGpuId sky_image;
    const OozeLight* lights;
    const OozeShadowView* shadows;
    uint32_t light_count, shadow_count;
    OozeGpuId shadow_map; /* clip depth, reversed or not as the view's is */

    OozeGpuId color;     /* read: the host's lit picture */
    OozeGpuId depth;     /* read: its clip depth */
    OozeGpuId out_color; /* written: OOZE_GPU_RGBA16F. If these two are `color` and `depth`, nothing is copied. */
    OozeGpuId out_depth; /* written: OOZE_GPU_R32F */

    /* Optional, OOZE_GPU_RGBA16F, and written only where slime shows: the pixels that it moved along x and y since the
     * previous picture, and then how little to trust that picture there, from 0 to 1. */
    OozeGpuId out_motion;
    double previous_eye[3];
    float previous_clip_from_eye[16]; /* with no jitter; all zero for a camera that has not moved */
    float jitter[2];                  /* pixels by which `clip_from_eye` shifts the picture */
    float seconds;                    /* simulated since the previous picture */
    int32_t reserved;
} OozeViewDef;

OOZE_API void ooze_view_def_init(OozeViewDef* def, size_t size);
/* Before the host applies one of the view's lights: reads `depth`, and multiplies `mask` (OOZE_GPU_RGBA16F) by the
 * share of that light which slime lets through to each pixel's surface. In a caustic the share is above 1. */
OOZE_API OozeResult ooze_world_draw_shadows(OozeWorld* world, const OozeViewDef* view, uint32_t light, OozeGpuId mask);
/* After the opaque things and the sky, and before anti-aliasing and depth of field: draws the slime. */
OOZE_API OozeResult ooze_world_draw(OozeWorld* world, const OozeViewDef* view);
/* For a host's own material: deforms these crawlers' models on the GPU, one after another, into a buffer of its own.
 * Each vertex is eight floats: its position less `origin`, u, its normal, and v. `size` is the buffer's, in bytes. */
OOZE_API OozeResult ooze_world_deform_crawlers(OozeWorld* world, const OozeCrawlerId* crawlers, size_t count,
                                               const double origin[3], OozeGpuId buffer, uint64_t size);
/* The same for soft bodies. */
OOZE_API OozeResult ooze_world_deform_softs(OozeWorld* world, const OozeSoftId* softs, size_t count,
                                            const double origin[3], OozeGpuId buffer, uint64_t size);
/* The passes that were drawn with profiling on since this was last called. It waits for them. The array lasts until the
 * next call on this world. */
OOZE_API OozeResult ooze_world_get_draw_profile(OozeWorld* world, const OozePassTime** passes, size_t* count);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */
#endif
