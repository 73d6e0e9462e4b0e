#include "stage/render/host_command_list.h"

#include <stdexcept>

namespace stage {

HostCommandList::~HostCommandList() {
    commands_.clear();
    for (const OozeGpuId id : created_) add({OOZE_GPU_DESTROY, {.destroy = {id}}});
    runner_.submit(runner_.user, commands_.data(), commands_.size());
}

OozeGpuId HostCommandList::create_buffer(size_t size) {
    add({OOZE_GPU_CREATE_BUFFER, {.create_buffer = {created_.emplace_back(runner_.new_id(runner_.user)), size}}});
    return created_.back();
}

OozeGpuId HostCommandList::create_image(Size size, OozeGpuFormat format) {
    add({OOZE_GPU_CREATE_IMAGE,
         {.create_image = {created_.emplace_back(runner_.new_id(runner_.user)), size.width, size.height, 1, format}}});
    return created_.back();
}

OozeGpuId HostCommandList::time() {
    add({OOZE_GPU_TIME, {.time = {runner_.new_id(runner_.user)}}});
    return commands_.back().as.time.result;
}

void HostCommandList::submit() {
    if (commands_.empty()) return;
    const OozeResult result = runner_.submit(runner_.user, commands_.data(), commands_.size());
    commands_.clear();
    payloads_.clear();
    check(result);
}

double HostCommandList::milliseconds_since(OozeGpuId start) {
    const uint64_t now = nanoseconds_at(time());
    return double(now - nanoseconds_at(start)) * 1e-6;
}

uint64_t HostCommandList::nanoseconds_at(OozeGpuId time) {
    uint64_t nanoseconds = 0;
    fetch(time, &nanoseconds, sizeof nanoseconds);
    return nanoseconds;
}

const void* HostCommandList::store_payload(const void* bytes, size_t size) {
    const auto* first = static_cast<const std::byte*>(bytes);
    return payloads_.emplace_back(first, first + size).data();
}

void HostCommandList::fetch(OozeGpuId result, void* into, size_t size) {
    submit();
    check(runner_.read(runner_.user, result, into, size));
}

void HostCommandList::check(OozeResult result) const {
    if (result != OOZE_OK) throw std::runtime_error(runner_.error(runner_.user));
}

} // namespace stage
