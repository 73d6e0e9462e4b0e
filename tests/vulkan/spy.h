// A host's own vkGetInstanceProcAddr, which sees what the runner asks of Vulkan.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "vulkan/functions.h"

namespace test {

struct Spy {
    static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find(VkInstance instance, const char* name);

    /// As a GPU that is far behind: no submission reaches it until catch_up(), or until someone waits.
    void fall_behind() { is_behind = true; }
    void catch_up();

    int compiled = 0, allocated = 0, freed = 0, waits = 0, dispatches = 0;
    std::function<void(VkPhysicalDeviceProperties&)> change_properties;
    std::string hidden; ///< a function that is not found

    struct Batch {
        VkQueue queue;
        std::vector<VkCommandBuffer> commands;
        VkFence fence;
    };
    std::vector<Batch> delayed;
    bool is_behind = false;
};

inline Spy spy;

} // namespace test
