#include "webgpu/results.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace ooze::webgpu {
namespace {

// A time is the start and the end of an empty pass, since Emscripten 4 can leave out neither.
constexpr uint32_t kMaxTimes = 2048; // in one list
constexpr size_t kTimeBytes = 2 * sizeof(uint64_t);

} // namespace

Results::Results(WGPUDevice device) : device_(device) {
    if (wgpuDeviceHasFeature(device, WGPUFeatureName_TimestampQuery) == 0) return;
    const WGPUQuerySetDescriptor descriptor = {.type = WGPUQueryType_Timestamp, .count = 2 * kMaxTimes};
    queries_.reset(wgpuDeviceCreateQuerySet(device, &descriptor));
    resolved_ = make_buffer(device, kMaxTimes * kTimeBytes, WGPUBufferUsage_QueryResolve | WGPUBufferUsage_CopySrc);
}

void Results::begin(std::span<const OozeGpuCommand> commands) {
    constexpr size_t kMaxFree = 6;
    current_.reset();
    time_count_ = 0;
    next_offset_ = queries_ ? kTimeBytes * std::ranges::count(commands, OOZE_GPU_TIME, &OozeGpuCommand::type) : 0;
    size_t size = next_offset_;
    for (const OozeGpuCommand& command : commands)
        size += command.type == OOZE_GPU_READ_BACK ? size_t(command.as.read_back.size) : 0;
    if (size == 0) return;

    size_t free = 0;
    std::erase_if(batches_, [&](const auto& batch) { return batch.use_count() == 1 && ++free > kMaxFree; });
    const size_t capacity = std::bit_ceil(std::max<size_t>(size, 4096));
    const auto found = std::ranges::find_if(
        batches_, [&](const auto& batch) { return batch.use_count() == 1 && batch->capacity == capacity; });
    current_ =
        found != batches_.end()
            ? *found
            : *batches_.insert(
                  batches_.begin(),
                  std::make_shared<Batch>(Batch{
                      make_buffer(device_, capacity, WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst), capacity}));
    if (std::exchange(current_->mapped, nullptr) != nullptr) wgpuBufferUnmap(current_->buffer.get());
    current_->size = size;
}

void Results::read_back(WGPUCommandEncoder encoder, const OozeGpuReadBack& command, WGPUBuffer from) {
    const auto size = size_t(command.size);
    places_[command.result] = {size > 0 ? current_ : nullptr, next_offset_, size};
    if (size > 0)
        wgpuCommandEncoderCopyBufferToBuffer(encoder, from, command.offset, current_->buffer.get(), next_offset_, size);
    next_offset_ += size;
}

void Results::time(WGPUCommandEncoder encoder, OozeGpuId result) {
    const bool is_timed = queries_ && time_count_ < kMaxTimes;
    places_[result] = {is_timed ? current_ : nullptr, time_count_ * kTimeBytes, sizeof(uint64_t)};
    if (!is_timed) return;
    const uint32_t first = 2 * time_count_++;
    const TimestampWrites writes = {
        .querySet = queries_.get(), .beginningOfPassWriteIndex = first, .endOfPassWriteIndex = first + 1};
    const WGPUComputePassDescriptor descriptor = {.timestampWrites = &writes};
    wgpuComputePassEncoderEnd(ComputePassEncoder(wgpuCommandEncoderBeginComputePass(encoder, &descriptor)).get());
}

void Results::resolve_times(WGPUCommandEncoder encoder) {
    if (time_count_ == 0) return;
    wgpuCommandEncoderResolveQuerySet(encoder, queries_.get(), 0, 2 * time_count_, resolved_.get(), 0);
    wgpuCommandEncoderCopyBufferToBuffer(encoder, resolved_.get(), 0, current_->buffer.get(), 0,
                                         time_count_ * kTimeBytes);
}

void Results::map() {
    if (!current_) return;
    const std::shared_ptr<Batch> batch = std::move(current_);
    batch->is_pending = true;
    map_for_reading(batch->buffer.get(), batch->size, [batch](const std::string& error) {
        if (error.empty())
            batch->mapped =
                static_cast<const std::byte*>(wgpuBufferGetConstMappedRange(batch->buffer.get(), 0, batch->size));
        batch->is_pending = false;
    });
}

bool Results::is_ready(OozeGpuId result) const {
    const auto found = places_.find(result);
    if (found == places_.end()) throw Error("the runner has no result " + std::to_string(result));
    return !found->second.batch || !found->second.batch->is_pending;
}

void Results::take(OozeGpuId result, void* data, size_t size) {
    if (!is_ready(result)) throw Error("the call needs a result that is still on the GPU, and a browser cannot wait");
    const Place place = std::move(places_.extract(result).mapped());
    if (size > place.size) throw Error("a result is smaller than what is asked of it");
    if (!place.batch) return void(std::fill_n(static_cast<std::byte*>(data), size, std::byte()));
    if (place.batch->mapped == nullptr) throw Error("the WebGPU device is lost");
    std::memcpy(data, place.batch->mapped + place.offset, size);
}

} // namespace ooze::webgpu
