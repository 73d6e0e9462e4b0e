#include "vulkan/functions.h"

#include <fmt/format.h>

#include <bit>

#include "vulkan/error.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace ooze::vulkan {
namespace {

/// The loader library is never unloaded.
PFN_vkGetInstanceProcAddr find_loader() {
    const char* const entry = "vkGetInstanceProcAddr";
#ifdef _WIN32
    if (HMODULE library = LoadLibraryA("vulkan-1.dll"))
        return std::bit_cast<PFN_vkGetInstanceProcAddr>(GetProcAddress(library, entry));
#else
    // macOS does not search the folders of the Vulkan SDK and of Homebrew.
    for (const char* name : {"libvulkan.so.1", "libvulkan.so", "libvulkan.1.dylib", "/usr/local/lib/libvulkan.1.dylib",
                             "/opt/homebrew/lib/libvulkan.1.dylib", "libMoltenVK.dylib",
                             "/usr/local/lib/libMoltenVK.dylib", "/opt/homebrew/lib/libMoltenVK.dylib"}) {
        if (void* library = dlopen(name, RTLD_NOW | RTLD_LOCAL))
            return reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(library, entry));
    }
#endif
    return nullptr;
}

PFN_vkVoidFunction require_function(PFN_vkVoidFunction function, const char* name) {
    if (function == nullptr) throw Error(OOZE_GPU_ERROR, fmt::format("the Vulkan loader does not give {}", name));
    return function;
}

} // namespace

void check(VkResult result, const char* doing) {
    const auto failure = [&](const std::string& why) { return fmt::format("Vulkan could not {}: {}", doing, why); };
    switch (result) {
        case VK_SUCCESS: return;
        case VK_ERROR_OUT_OF_HOST_MEMORY: throw Error(OOZE_OUT_OF_MEMORY, failure("out of memory"));
        case VK_ERROR_OUT_OF_DEVICE_MEMORY: throw Error(OOZE_OUT_OF_MEMORY, failure("out of GPU memory"));
        case VK_ERROR_DEVICE_LOST: throw Error(OOZE_GPU_ERROR, failure("the device was lost"));
        case VK_ERROR_LAYER_NOT_PRESENT: throw Error(OOZE_GPU_ERROR, failure("the validation layer is not installed"));
        case VK_ERROR_INCOMPATIBLE_DRIVER:
            throw Error(OOZE_GPU_ERROR, failure(std::string("no driver; ") + kInstallHint));
        default: throw Error(OOZE_GPU_ERROR, failure(fmt::format("error {}", int(result))));
    }
}

PFN_vkGetInstanceProcAddr open_loader() {
    static const PFN_vkGetInstanceProcAddr loader = find_loader();
    if (loader == nullptr) throw Error(OOZE_GPU_ERROR, std::string("there is no Vulkan loader; ") + kInstallHint);
    return loader;
}

#define OOZE_LOAD(name) name = reinterpret_cast<PFN_##name>(require_function(find(owner, #name), #name));

void InstanceFunctions::load(PFN_vkGetInstanceProcAddr find, VkInstance owner) { OOZE_INSTANCE_FUNCTIONS(OOZE_LOAD) }

void DeviceFunctions::load(PFN_vkGetDeviceProcAddr find, VkDevice owner) {
    OOZE_DEVICE_FUNCTIONS(OOZE_LOAD)
    vkCmdBeginRendering = reinterpret_cast<PFN_vkCmdBeginRendering>(find(owner, "vkCmdBeginRendering"));
    vkCmdEndRendering = reinterpret_cast<PFN_vkCmdEndRendering>(find(owner, "vkCmdEndRendering"));
}

} // namespace ooze::vulkan
