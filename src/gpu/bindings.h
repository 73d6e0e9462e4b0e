// Resources are bound to kernels by name. The names and the kernels' types are generated from the shaders, into
// ooze_shaders.h. A list of bindings carries its names and uses in its type, so the compiler checks each dispatch.
#pragma once

#include <ooze/gpu.h>

#include <algorithm>
#include <array>
#include <type_traits>

namespace ooze::gpu {

using Id = OozeGpuId;

/// `Name` is a type from the namespace ooze::slot.
template <class Name, OozeGpuUse kHow>
struct SlotUse {
    using Slot = Name;
    static constexpr OozeGpuUse kUse = kHow;
};

/// One resource for each SlotUse.
template <class... Uses>
struct Bindings {
    std::array<Id, sizeof...(Uses)> resources;
};

/// One function for each OozeGpuUse.
template <class Slot>
Bindings<SlotUse<Slot, OOZE_GPU_READ_BUFFER>> read_buffer(Slot /*slot*/, Id buffer) {
    return {{buffer}};
}
template <class Slot>
Bindings<SlotUse<Slot, OOZE_GPU_WRITE_BUFFER>> write_buffer(Slot /*slot*/, Id buffer) {
    return {{buffer}};
}
template <class Slot>
Bindings<SlotUse<Slot, OOZE_GPU_UNIFORMS>> uniforms(Slot /*slot*/, Id buffer) {
    return {{buffer}};
}
template <class Slot>
Bindings<SlotUse<Slot, OOZE_GPU_SAMPLE_IMAGE>> sample_image(Slot /*slot*/, Id image) {
    return {{image}};
}
template <class Slot>
Bindings<SlotUse<Slot, OOZE_GPU_FETCH_IMAGE>> fetch_image(Slot /*slot*/, Id image) {
    return {{image}};
}
template <class Slot>
Bindings<SlotUse<Slot, OOZE_GPU_WRITE_IMAGE>> write_image(Slot /*slot*/, Id image) {
    return {{image}};
}

/// Joins lists of bindings, in any order.
template <class... First, class... Second, class... Rest>
auto join(const Bindings<First...>& first, const Bindings<Second...>& second, const Rest&... rest) {
    Bindings<First..., Second...> joined{};
    std::copy_n(first.resources.data(), sizeof...(First), joined.resources.data());
    std::copy_n(second.resources.data(), sizeof...(Second), joined.resources.data() + sizeof...(First));
    if constexpr (sizeof...(Rest) == 0) {
        return joined;
    } else {
        return gpu::join(joined, rest...);
    }
}

/// A dispatch may narrow a written buffer to a read one, and chooses a sampled image's filter.
constexpr bool is_allowed(OozeGpuUse given, OozeGpuUse declared) {
    return given == declared || (given == OOZE_GPU_READ_BUFFER && declared == OOZE_GPU_WRITE_BUFFER) ||
           (given == OOZE_GPU_FETCH_IMAGE && declared == OOZE_GPU_SAMPLE_IMAGE);
}

/// The binding for one slot of a kernel. The compiler's message for a failed assertion names the slot in `Declared`.
template <class Declared, class... Given>
OozeGpuBinding find_binding(const Bindings<Given...>& bindings, uint32_t slot_number) {
    constexpr std::array<bool, sizeof...(Given)> kMatches = {
        std::is_same_v<typename Declared::Slot, typename Given::Slot>...};
    constexpr auto kCount = std::count(kMatches.begin(), kMatches.end(), true);
    static_assert(kCount > 0, "the kernel uses a slot that is not bound");
    static_assert(kCount < 2, "a slot is bound twice");
    constexpr size_t kIndex = std::max_element(kMatches.begin(), kMatches.end()) - kMatches.begin();
    constexpr OozeGpuUse kUse = std::array{Given::kUse...}[kIndex];
    static_assert(kCount == 0 || is_allowed(kUse, Declared::kUse), "a slot is not bound as the kernel declares it");
    return {slot_number, kUse, bindings.resources[kIndex]};
}

/// A compute shader with `kConstantSize` bytes of push constants. `Declared` is a SlotUse for each slot, from slot 0
/// on.
template <size_t kConstantSize, class... Declared>
struct Kernel {
    /// Leaves out what the kernel does not use, so that one list can serve several kernels.
    template <class... Given>
    static std::array<OozeGpuBinding, sizeof...(Declared)> select(const Bindings<Given...>& bindings) {
        uint32_t slot_number = 0;
        return {find_binding<Declared>(bindings, slot_number++)...};
    }

    OozeGpuShader shader;
};

} // namespace ooze::gpu
