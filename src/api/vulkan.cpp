#include <ooze/vulkan.h>

#include "api/boundary.h"
#include "vulkan/runner.h"

using namespace ooze::api;

struct OozeVulkan : ooze::vulkan::Runner {
    using Runner::Runner;
};

size_t ooze_vulkan_list_devices(OozeVulkanDevice* devices, size_t capacity) {
    std::vector<OozeVulkanDevice> found;
    guarded([&] { found = ooze::vulkan::list_devices(); });
    if (devices != nullptr) std::copy_n(found.begin(), std::min(capacity, found.size()), devices);
    return found.size();
}

void ooze_vulkan_def_init(OozeVulkanDef* def, size_t size) { init_def(def, size); }

OozeResult ooze_vulkan_create(const OozeVulkanDef* def, OozeVulkan** vulkan) {
    return guarded([&] {
        required(vulkan, "the place for the runner") = nullptr;
        *vulkan = new OozeVulkan(take_def(def));
    });
}

void ooze_vulkan_destroy(OozeVulkan* vulkan) { delete vulkan; }

const OozeGpuRunner* ooze_vulkan_runner(OozeVulkan* vulkan) {
    return vulkan != nullptr ? &vulkan->functions() : nullptr;
}
