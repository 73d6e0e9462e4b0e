/* A runner for the command lists of gpu.h, on a Vulkan 1.3 device that it opens itself.
 * The Vulkan loader is looked for at run time, so a program that never calls this does not need it. */
#ifndef OOZE_VULKAN_H
#define OOZE_VULKAN_H

#include "gpu.h"

/* NOLINTBEGIN(modernize-*): this header is C. */
#ifdef __cplusplus
extern "C" {
#endif

/* It and all the worlds that use it belong to one thread at a time. */
typedef struct OozeVulkan OozeVulkan;

typedef struct OozeVulkanDevice {
    char name[256];
    int32_t hardware; /* zero for a software driver */
} OozeVulkanDevice;

typedef struct OozeVulkanDef {
    size_t size;
    int32_t device;   /* an index into ooze_vulkan_list_devices(); 0, the default, is the best */
    int32_t validate; /* nonzero: use the validation layer, synchronisation checks too; any message fails the call */
} OozeVulkanDef;

/* The devices that can run Ooze, best first. Fills up to `capacity` and returns how many there are. */
OOZE_API size_t ooze_vulkan_list_devices(OozeVulkanDevice* devices, size_t capacity);

OOZE_API void ooze_vulkan_def_init(OozeVulkanDef* def, size_t size);
OOZE_API OozeResult ooze_vulkan_create(const OozeVulkanDef* def, OozeVulkan** vulkan);
/* Destroy its worlds first. */
OOZE_API void ooze_vulkan_destroy(OozeVulkan* vulkan);
OOZE_API const OozeGpuRunner* ooze_vulkan_runner(OozeVulkan* vulkan);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */
#endif
