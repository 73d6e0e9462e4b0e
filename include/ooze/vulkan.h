/* A runner for the command lists of gpu.h: on the host's Vulkan device, or on one that it opens itself.
 * The library does not link to Vulkan, so a program that never calls this does not need it.
 *
 * A host's device needs:
 *   - Vulkan 1.1, and no extension;
 *   - the feature shaderStorageImageExtendedFormats, enabled;
 *   - a queue that can compute and write timestamps;
 *   - maxComputeWorkGroupInvocations and maxComputeWorkGroupSize[0] of 256, maxComputeSharedMemorySize of 32768 and
 *     maxPerStageDescriptorStorageBuffers of 16.
 * OOZE_GPU_DRAW, which no world issues, also needs Vulkan 1.3, dynamicRendering and a graphics queue. */
#ifndef OOZE_VULKAN_H
#define OOZE_VULKAN_H

#include "gpu.h"

/* NOLINTBEGIN(modernize-*): this header is C. */
#ifdef __cplusplus
extern "C" {
#endif

/* VkInstance and the like point to these. */
struct VkInstance_T;
struct VkPhysicalDevice_T;
struct VkDevice_T;
struct VkQueue_T;
struct VkCommandBuffer_T;

/* It, all the worlds that use it, and its queue belong to one thread at a time. */
typedef struct OozeVulkan OozeVulkan;

typedef struct OozeVulkanDevice {
    char name[256];
    int32_t hardware; /* zero for a software driver */
} OozeVulkanDevice;

typedef struct OozeVulkanDef {
    size_t size;

    /* The host's device, which must outlive the runner. Set all of these, or none. */
    void (*get_instance_proc_addr)(void); /* its vkGetInstanceProcAddr, through which every function is found */
    struct VkInstance_T* instance;
    struct VkPhysicalDevice_T* physical_device;
    struct VkDevice_T* device;
    struct VkQueue_T* queue;
    uint64_t pipeline_cache; /* optional: a VkPipelineCache */
    uint32_t queue_family;

    /* Or a Vulkan 1.3 device of the runner's own. */
    int32_t device_index; /* into ooze_vulkan_list_devices(); 0, the default, is the best */
    int32_t validate; /* nonzero: use the validation layer, synchronisation checks too; any message fails the call */

    int32_t lazy; /* nonzero: compile each kernel when it is first used. For tools; a game would stutter. */
} OozeVulkanDef;

/* The devices that the runner can open, best first. Fills up to `capacity` and returns how many there are. */
OOZE_API size_t ooze_vulkan_list_devices(OozeVulkanDevice* devices, size_t capacity);

OOZE_API void ooze_vulkan_def_init(OozeVulkanDef* def, size_t size);
/* Compiles all of ooze_gpu_kernels(), so that no world compiles anything later. */
OOZE_API OozeResult ooze_vulkan_create(const OozeVulkanDef* def, OozeVulkan** vulkan);
/* Destroy its worlds first. It waits for the queue. */
OOZE_API void ooze_vulkan_destroy(OozeVulkan* vulkan);
OOZE_API const OozeGpuRunner* ooze_vulkan_runner(OozeVulkan* vulkan);

/* ---- The host's images and buffers ----
 *
 * They must be bound to memory, and usable by the queue's family. Ooze's commands wait for all that came before them on
 * the queue, and all that comes after waits for them, so the host adds no barrier. */

/* One level of one layer of a 2D image, with optimal tiling and one sample. Each needs VK_IMAGE_USAGE_SAMPLED_BIT.
 *   color, sky_image              any format that samples as floats; the sky's must filter linearly
 *   depth, shadow_map             the same, or a depth format, with or without stencil
 *   out_color, out_motion, mask   VK_FORMAT_R16G16B16A16_SFLOAT, with VK_IMAGE_USAGE_STORAGE_BIT
 *   out_depth                     VK_FORMAT_R32_SFLOAT, with VK_IMAGE_USAGE_STORAGE_BIT */
typedef struct OozeVulkanImageDef {
    size_t size;
    uint64_t image;         /* a VkImage */
    int32_t format;         /* its VkFormat */
    uint32_t usage;         /* its VkImageUsageFlags */
    uint32_t width, height; /* of the level */
    uint32_t mip_level, array_layer;
    int32_t layout; /* the VkImageLayout in which each call finds it, and leaves it; not UNDEFINED */
    int32_t reserved;
} OozeVulkanImageDef;

/* A range of a buffer that has VK_BUFFER_USAGE_STORAGE_BUFFER_BIT. */
typedef struct OozeVulkanBufferDef {
    size_t size;
    uint64_t buffer; /* a VkBuffer */
    uint64_t offset; /* a multiple of minStorageBufferOffsetAlignment */
    uint64_t range;  /* bytes; not VK_WHOLE_SIZE */
    uint32_t usage;  /* its VkBufferUsageFlags */
    int32_t reserved;
} OozeVulkanBufferDef;

OOZE_API void ooze_vulkan_image_def_init(OozeVulkanImageDef* def, size_t size);
OOZE_API OozeResult ooze_vulkan_import_image(OozeVulkan* vulkan, const OozeVulkanImageDef* def, OozeGpuId* id);
OOZE_API void ooze_vulkan_buffer_def_init(OozeVulkanBufferDef* def, size_t size);
OOZE_API OozeResult ooze_vulkan_import_buffer(OozeVulkan* vulkan, const OozeVulkanBufferDef* def, OozeGpuId* id);
/* Forgets an imported id, without waiting. The host destroys the thing itself, once the frames that use it are done. */
OOZE_API OozeResult ooze_vulkan_release(OozeVulkan* vulkan, OozeGpuId id);

/* ---- The host's command buffers ----
 *
 * A frame is: ooze_world_step, begin, draws, end, the host's vkQueueSubmit, and submitted.
 *
 * The GPU does the worlds' work in the order of the calls. Between begin and end it goes into the host's command
 * buffer, from end until submitted it is held back, and otherwise the runner submits it to the queue at once. A call
 * that would have to wait for work that is not yet submitted, such as ooze_world_sync, fails instead.
 *
 * Any number of frames may be in flight, and the host says nothing of their ends. Recording never waits. A step of GPU
 * goo waits for the step two before it, and the runner waits before a 65th unfinished submission of its own. */

/* The command buffer is a primary one, recording, and outside a render pass. Until the end the host may add commands of
 * its own between calls, but a call unbinds its compute pipeline, compute descriptor sets and push constants. */
OOZE_API OozeResult ooze_vulkan_begin(OozeVulkan* vulkan, struct VkCommandBuffer_T* commands);
/* Another begin may follow, with the same command buffer or a later one, unless work is being held back. */
OOZE_API OozeResult ooze_vulkan_end(OozeVulkan* vulkan);
/* Says that all that was recorded has been submitted to the runner's queue, in order. Each command buffer must be,
 * exactly once, since later frames build on it. If one was dropped, a later begin fails and says so. */
OOZE_API OozeResult ooze_vulkan_submitted(OozeVulkan* vulkan);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */
#endif
