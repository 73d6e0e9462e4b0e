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
    OOZE_GPU_WRITE_IMAGE = 4   /* a storage image; may read as well */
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

/* A list of two-sided triangles, whose vertex shader reads buffers by vertex index. The greater depth wins. */
typedef struct OozeGpuDraw {
    const OozeGpuShader* vertex_shader;
    const OozeGpuShader* fragment_shader; /* null, with `color`, to draw depth alone */
    OozeGpuArguments arguments;
    OozeGpuId color, depth;
    uint32_t first_vertex, vertex_count;
    int32_t clear; /* nonzero: set both images to 0 first */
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
} OozeGpuRunner;

/* ---- Drawing a world over the host's picture ---- */

/* All images have one size, and belong to the world's runner. */
typedef struct OozeViewDef {
    size_t size;
    double eye[3];
    float clip_from_eye[16]; /* column-major; takes (world position - eye) to clip space, with y down and z in 0..1 */
    int32_t reversed_depth;  /* nonzero if depth 1 is near */
    uint32_t width, height;
    float sun_direction[3];  /* the way the light travels */
    float sun_irradiance[3]; /* on a surface that faces it */
    float sky[9][3];         /* radiance as real spherical harmonics: 1, y, z, x, xy, yz, 3zz - 1, xz, xx - yy */
    OozeGpuId color;         /* read: the host's lit picture, in linear radiance */
    OozeGpuId depth;         /* read: its clip depth */
    OozeGpuId out_color;     /* written: OOZE_GPU_RGBA16F */
    OozeGpuId out_depth;     /* written: OOZE_GPU_R32F */
} OozeViewDef;

OOZE_API void ooze_view_def_init(OozeViewDef* def, size_t size);
/* Before the host lights its picture: reads `depth`, and writes to `out_color` the share of sunlight that slime lets
 * through to each pixel's surface. */
OOZE_API OozeResult ooze_world_draw_shadows(OozeWorld* world, const OozeViewDef* view);
/* After: writes the picture with the slime in it to `out_color` and `out_depth`. */
OOZE_API OozeResult ooze_world_draw(OozeWorld* world, const OozeViewDef* view);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */
#endif
