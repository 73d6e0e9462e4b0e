#pragma once

#include <ooze/gpu.h>

#include <deque>
#include <span>
#include <vector>

#include "stage/vectors.h"

namespace stage {

/// Records the host's own commands for a GPU runner. Owns the resources that it creates.
class HostCommandList {
public:
    explicit HostCommandList(const OozeGpuRunner& runner) : runner_(runner) {}
    ~HostCommandList();
    HostCommandList(const HostCommandList&) = delete;
    HostCommandList& operator=(const HostCommandList&) = delete;

    OozeGpuId create_buffer(size_t size);
    OozeGpuId create_image(Size size, OozeGpuFormat format = OOZE_GPU_RGBA16F);
    void add(const OozeGpuCommand& command) { commands_.push_back(command); }

    template <class T>
    void upload(OozeGpuId buffer, std::span<const T> items) {
        add({OOZE_GPU_UPLOAD,
             {.upload = {buffer, 0, items.size_bytes(), store_payload(items.data(), items.size_bytes())}}});
    }

    template <class Constants>
    OozeGpuArguments arguments(std::initializer_list<OozeGpuBinding> bindings, const Constants& constants) {
        const void* kept = store_payload(bindings.begin(), bindings.size() * sizeof(OozeGpuBinding));
        return {static_cast<const OozeGpuBinding*>(kept), store_payload(&constants, sizeof constants),
                uint32_t(bindings.size()), sizeof constants};
    }

    void dispatch(const OozeGpuShader& shader, const OozeGpuArguments& arguments, uint32_t groups_x,
                  uint32_t groups_y = 1) {
        add({OOZE_GPU_DISPATCH, {.dispatch = {&shader, arguments, {groups_x, groups_y, 1}}}});
    }

    /// Dispatches a kernel with groups of 8 by 8 invocations over an image of this size.
    template <class Constants = vec4>
    void dispatch_over_pixels(const OozeGpuShader& shader, Size size, std::initializer_list<OozeGpuBinding> bindings,
                              const Constants& constants = {}) {
        dispatch(shader, arguments(bindings, constants), (size.width + 7) / 8, (size.height + 7) / 8);
    }

    /// Records a GPU timestamp, and returns its id.
    OozeGpuId time();
    void submit();

    /// The next three functions submit the commands and wait for the result.
    double milliseconds_since(OozeGpuId start);
    uint64_t nanoseconds_at(OozeGpuId time);
    template <class T>
    std::vector<T> read(OozeGpuId buffer, size_t count) {
        std::vector<T> items(count);
        const OozeGpuId result = runner_.new_id(runner_.user);
        add({OOZE_GPU_READ_BACK, {.read_back = {result, buffer, 0, count * sizeof(T)}}});
        fetch(result, items.data(), count * sizeof(T));
        return items;
    }

private:
    const void* store_payload(const void* bytes, size_t size);
    void fetch(OozeGpuId result, void* into, size_t size);
    void check(OozeResult result) const;

    OozeGpuRunner runner_;
    std::vector<OozeGpuCommand> commands_;
    std::deque<std::vector<std::byte>> payloads_;
    std::vector<OozeGpuId> created_;
};

} // namespace stage
