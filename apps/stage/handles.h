// Owners for the C API's objects.
#pragma once

#include <ooze/vulkan.h>

#include <memory>
#include <vector>

#include "stage/errors.h"

namespace stage {

struct HandleDeleter {
    void operator()(OozeWorld* world) const { ooze_world_destroy(world); }
    /// Keeps the runner's pipelines in the user's cache folder first.
    void operator()(OozeVulkan* vulkan) const;
};

using WorldHandle = std::unique_ptr<OozeWorld, HandleDeleter>;
using VulkanHandle = std::unique_ptr<OozeVulkan, HandleDeleter>;

template <class Id>
bool is_same_id(Id a, Id b) {
    return a.index == b.index && a.generation == b.generation;
}

/// Calls a getter of the C API with `arguments`, a struct and the struct's size, and returns the filled struct.
template <class Struct>
Struct fetch(auto function, auto... arguments) {
    Struct filled;
    check(function(arguments..., &filled, sizeof filled));
    return filled;
}

inline OozeGooState state_of(OozeWorld* world, OozeGooId id) {
    return fetch<OozeGooState>(ooze_goo_get_state, world, id);
}

/// The Vulkan devices, best first.
inline std::vector<OozeVulkanDevice> vulkan_devices() {
    std::vector<OozeVulkanDevice> devices(64);
    devices.resize(std::min(devices.size(), ooze_vulkan_list_devices(devices.data(), devices.size())));
    return devices;
}

inline bool has_hardware_gpu() {
    const std::vector<OozeVulkanDevice> devices = vulkan_devices();
    return !devices.empty() && devices[0].hardware != 0;
}

/// Creates a runner with the pipelines that earlier runs compiled.
VulkanHandle open_vulkan(OozeVulkanDef def);
VulkanHandle open_vulkan(bool validate);

} // namespace stage
