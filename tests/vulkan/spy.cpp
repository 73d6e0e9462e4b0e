#include "vulkan/spy.h"

#include <atomic>

#include <map>
#include <utility>

namespace test {
namespace {

/// The loader's function, which serves every device, and a stand-in that runs `Before` first.
template <class Function, auto Before>
struct Watched;

template <class Result, class... Arguments, auto Before>
struct Watched<Result(VKAPI_PTR*)(Arguments...), Before> {
    static Result VKAPI_CALL call(Arguments... arguments) {
        Before();
        return real(arguments...);
    }
    static inline Result(VKAPI_PTR* real)(Arguments...) = nullptr;
};

std::map<std::string, PFN_vkVoidFunction> stand_ins;

template <class Function>
void stand_in(VkInstance instance, const char* name, Function& real, Function instead) {
    real = reinterpret_cast<Function>(ooze::vulkan::open_loader()(instance, name));
    stand_ins[name] = reinterpret_cast<PFN_vkVoidFunction>(instead);
}

template <class Function, auto Before>
void watch(VkInstance instance, const char* name) {
    stand_in(instance, name, Watched<Function, Before>::real, &Watched<Function, Before>::call);
}

void note_compiled() { ++std::atomic_ref(spy.compiled); }
void note_allocated() { ++spy.allocated; }
void note_freed() { ++spy.freed; }
void note_dispatch() { ++spy.dispatches; }
void note_wait() {
    ++spy.waits;
    spy.catch_up();
}

PFN_vkQueueSubmit real_submit;
VkResult VKAPI_CALL submit(VkQueue queue, uint32_t count, const VkSubmitInfo* work, VkFence fence) {
    if (!spy.is_behind) return real_submit(queue, count, work, fence);
    spy.delayed.push_back({queue, {work->pCommandBuffers, work->pCommandBuffers + work->commandBufferCount}, fence});
    return VK_SUCCESS;
}

PFN_vkGetPhysicalDeviceProperties real_get_properties;
void VKAPI_CALL get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties* properties) {
    real_get_properties(device, properties);
    if (spy.change_properties) spy.change_properties(*properties);
}

PFN_vkGetDeviceProcAddr real_find_in_device;
PFN_vkVoidFunction VKAPI_CALL find_in_device(VkDevice device, const char* name) {
    if (name == spy.hidden) return nullptr;
    return stand_ins.contains(name) ? stand_ins[name] : real_find_in_device(device, name);
}

} // namespace

PFN_vkVoidFunction Spy::find(VkInstance instance, const char* name) {
    watch<PFN_vkCreateComputePipelines, note_compiled>(instance, "vkCreateComputePipelines");
    watch<PFN_vkCreateGraphicsPipelines, note_compiled>(instance, "vkCreateGraphicsPipelines");
    watch<PFN_vkAllocateMemory, note_allocated>(instance, "vkAllocateMemory");
    watch<PFN_vkFreeMemory, note_freed>(instance, "vkFreeMemory");
    watch<PFN_vkCmdDispatch, note_dispatch>(instance, "vkCmdDispatch");
    watch<PFN_vkWaitForFences, note_wait>(instance, "vkWaitForFences");
    watch<PFN_vkQueueWaitIdle, note_wait>(instance, "vkQueueWaitIdle");
    stand_in(instance, "vkQueueSubmit", real_submit, submit);
    stand_in(instance, "vkGetPhysicalDeviceProperties", real_get_properties, get_properties);
    stand_in(instance, "vkGetDeviceProcAddr", real_find_in_device, find_in_device);
    return stand_ins.contains(name) ? stand_ins[name] : ooze::vulkan::open_loader()(instance, name);
}

void Spy::catch_up() {
    is_behind = false;
    for (const Batch& batch : std::exchange(delayed, {})) {
        const VkSubmitInfo work = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                   .commandBufferCount = uint32_t(batch.commands.size()),
                                   .pCommandBuffers = batch.commands.data()};
        ooze::vulkan::check(real_submit(batch.queue, 1, &work, batch.fence), "submit a delayed batch");
    }
}

} // namespace test
