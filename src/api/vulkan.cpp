#include <ooze/vulkan.h>

#include "api/boundary.h"
#include "vulkan/error.h"
#include "vulkan/runner.h"

using namespace ooze::api;

struct OozeVulkan : ooze::vulkan::VulkanRunner {
    using VulkanRunner::VulkanRunner;
};

namespace {

/// The runner sees none of the library's insides, so it throws errors of its own type.
template <class Work>
OozeResult call_runner(const Work& work) {
    return guarded([&] {
        try {
            work();
        } catch (const ooze::vulkan::Error& error) {
            throw ooze::Error(error.result, error.what(), error.setting);
        }
    });
}

OozeVulkan& runner_of(OozeVulkan* vulkan) { return required(vulkan, "the runner"); }

} // namespace

size_t ooze_vulkan_list_devices(OozeVulkanDevice* devices, size_t capacity) {
    std::vector<OozeVulkanDevice> found;
    call_runner([&] { found = ooze::vulkan::list_devices(); });
    if (devices != nullptr) std::copy_n(found.begin(), std::min(capacity, found.size()), devices);
    return found.size();
}

OozeResult ooze_vulkan_create(const OozeVulkanDef* def, OozeVulkan** vulkan) {
    return call_runner([&] {
        required(vulkan, "the place for the runner") = nullptr;
        *vulkan = new OozeVulkan(take_def(def));
    });
}

void ooze_vulkan_destroy(OozeVulkan* vulkan) { delete vulkan; }

const OozeGpuRunner* ooze_vulkan_runner(OozeVulkan* vulkan) {
    return vulkan != nullptr ? &vulkan->functions() : nullptr;
}

OozeResult ooze_vulkan_save_pipelines(OozeVulkan* vulkan, OozeBytes* bytes) {
    return call_runner([&] {
        required(bytes, "the place for the bytes") = {};
        const std::string_view saved = runner_of(vulkan).save_pipelines();
        *bytes = {saved.data(), saved.size()};
    });
}

OozeResult ooze_vulkan_import_image(OozeVulkan* vulkan, const OozeVulkanImageDef* def, OozeGpuId* id) {
    return call_runner([&] {
        required(id, "the place for the id") = 0;
        *id = runner_of(vulkan).add_image(take_def(def));
    });
}

OozeResult ooze_vulkan_import_buffer(OozeVulkan* vulkan, const OozeVulkanBufferDef* def, OozeGpuId* id) {
    return call_runner([&] {
        required(id, "the place for the id") = 0;
        *id = runner_of(vulkan).add_buffer(take_def(def));
    });
}

OozeResult ooze_vulkan_release(OozeVulkan* vulkan, OozeGpuId id) {
    return call_runner([&] { runner_of(vulkan).release(id); });
}

OozeResult ooze_vulkan_begin(OozeVulkan* vulkan, VkCommandBuffer_T* commands) {
    return call_runner([&] { runner_of(vulkan).begin(commands); });
}

OozeResult ooze_vulkan_end(OozeVulkan* vulkan) {
    return call_runner([&] { runner_of(vulkan).end(); });
}

OozeResult ooze_vulkan_submitted(OozeVulkan* vulkan) {
    return call_runner([&] { runner_of(vulkan).note_submitted(); });
}
