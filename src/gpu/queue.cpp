#include "gpu/queue.h"

#include <algorithm>
#include <cstring>

#include "core/error.h"

namespace ooze::gpu {

Queue::Queue(const OozeGpuRunner& runner) : runner_() {
    std::memcpy(&runner_, &runner, runner.version < 2 ? offsetof(OozeGpuRunner, poll) : sizeof runner);
    if (runner.version < 1 || !runner.new_id || !runner.submit || !runner.read || !runner.error) {
        throw Error(OOZE_BAD_ARGUMENT, "the GPU runner must have its version and all four of its functions set");
    }
}

Queue::~Queue() {
    if (!commands_.empty()) runner_.submit(runner_.user, commands_.data(), commands_.size());
}

Id Queue::create_buffer(size_t size) {
    const Id id = runner_.new_id(runner_.user);
    commands_.push_back({OOZE_GPU_CREATE_BUFFER, {.create_buffer = {id, size}}});
    return id;
}

Id Queue::create_image(uint32_t width, uint32_t height, uint32_t depth, OozeGpuFormat format) {
    const Id id = runner_.new_id(runner_.user);
    commands_.push_back({OOZE_GPU_CREATE_IMAGE, {.create_image = {id, width, height, depth, format}}});
    return id;
}

void Queue::destroy(Id resource) {
    if (resource != 0) commands_.push_back({OOZE_GPU_DESTROY, {.destroy = {resource}}});
}

void Queue::upload(Id buffer, size_t offset, std::span<const std::byte> bytes) {
    if (!bytes.empty()) commands_.push_back({OOZE_GPU_UPLOAD, {.upload = {buffer, offset, bytes.size(), keep(bytes)}}});
}

void Queue::clear(Id buffer, uint32_t word) { commands_.push_back({OOZE_GPU_CLEAR, {.clear = {buffer, word}}}); }

void Queue::copy(const OozeGpuCopy& copy) {
    if (copy.size > 0) commands_.push_back({OOZE_GPU_COPY, {.copy = copy}});
}

void Queue::dispatch_bytes(const OozeGpuShader& shader, std::span<const OozeGpuBinding> bindings,
                           std::span<const std::byte> constants, int groups_x, int groups_y) {
    const OozeGpuArguments arguments = {static_cast<const OozeGpuBinding*>(keep(std::as_bytes(bindings))),
                                        keep(constants), uint32_t(bindings.size()), uint32_t(constants.size())};
    commands_.push_back(
        {OOZE_GPU_DISPATCH, {.dispatch = {&shader, arguments, {uint32_t(groups_x), uint32_t(groups_y), 1}}}});
}

Id Queue::time() {
    const Id id = runner_.new_id(runner_.user);
    commands_.push_back({OOZE_GPU_TIME, {.time = {id}}});
    return id;
}

Id Queue::read_back(Id buffer, size_t offset, size_t size) {
    const Id id = runner_.new_id(runner_.user);
    commands_.push_back({OOZE_GPU_READ_BACK, {.read_back = {id, buffer, offset, size}}});
    return id;
}

void Queue::submit() {
    if (commands_.empty()) return;
    const OozeResult result = runner_.submit(runner_.user, commands_.data(), commands_.size());
    commands_.clear();
    kept_.release();
    check(result);
}

bool Queue::should_read(Id result) {
    if (runner_.poll == nullptr) return true;
    submit();
    return runner_.poll(runner_.user, result) != 0;
}

uint64_t Queue::read_time(Id result) {
    uint64_t nanoseconds = 0;
    read(result, std::span(&nanoseconds, 1));
    return nanoseconds;
}

const void* Queue::keep(std::span<const std::byte> bytes) {
    return std::memcpy(kept_.allocate(bytes.size()), bytes.data(), bytes.size());
}

void Queue::check(OozeResult result) const {
    if (result != OOZE_OK) throw Error(result, runner_.error(runner_.user));
}

void Buffer::resize(size_t size) {
    size = std::max<size_t>(size, 256); // no API binds an empty buffer
    if (size == size_) return;
    queue_.destroy(id_);
    id_ = queue_.create_buffer(size);
    size_ = size;
}

bool Buffer::reserve(size_t size) {
    if (id_ != 0 && size <= size_) return false;
    resize(size + size / 64 * 16);
    return true;
}

void Buffer::splice_bytes(size_t used, size_t first, size_t removed, std::span<const std::byte> inserted) {
    const size_t needed = used - removed + inserted.size();
    const bool appends = first == used;
    if (appends ? id_ == 0 || needed > size_ : removed != inserted.size()) {
        Buffer next(queue_);
        // Spare room makes many small appends take linear time. One large append gets none.
        next.resize(appends ? std::max(needed, used + used / 256 * 64) : needed);
        queue_.copy({id_, next.id_, 0, 0, first});
        queue_.copy({id_, next.id_, first + removed, first + inserted.size(), used - first - removed});
        swap(next);
    }
    queue_.upload(id_, first, inserted);
}

void Buffer::swap(Buffer& other) noexcept {
    std::swap(id_, other.id_);
    std::swap(size_, other.size_);
}

} // namespace ooze::gpu
