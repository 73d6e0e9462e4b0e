// Prints the character's step and the close-up's drawing on the WebGPU runner, beside the Vulkan runner's.
#include <iostream>

#include "bench/frames.h"
#include "bench/pictures.h"
#include "webgpu/native_device.h"

int main() try {
    const stage::VulkanHandle vulkan = stage::open_vulkan(false);
    const test::WebGpuHandle webgpu = test::open_webgpu(true);
    const OozeGpuRunner &first = *ooze_vulkan_runner(vulkan.get()), &second = *ooze_webgpu_runner(webgpu.get());
    const bench::Json result = {{"step", bench::compare_steps(first, second)},
                                {"drawing", bench::compare_close_ups(first, second)}};
    std::cout << result.dump(2) << "\n";
} catch (const std::exception& failure) {
    std::cerr << failure.what() << "\n";
    return 1;
}
