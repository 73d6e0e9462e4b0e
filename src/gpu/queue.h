#pragma once

#include <ooze/gpu.h>

#include <cstddef>
#include <memory_resource>
#include <span>
#include <string>
#include <utility>

#include "core/containers.h"
#include "core/scratch.h"
#include "gpu/bindings.h"

namespace ooze::gpu {

/// Collects commands for a runner, and copies the data that they point to. Throws when the runner fails.
class Queue {
public:
    explicit Queue(const OozeGpuRunner& runner);
    /// Submits the remaining commands, which releases the resources destroyed last.
    ~Queue();
    Queue(const Queue&) = delete;
    Queue& operator=(const Queue&) = delete;

    Id create_buffer(size_t size);
    Id create_image(uint32_t width, uint32_t height, uint32_t depth, OozeGpuFormat format);
    void destroy(Id resource);
    void upload(Id buffer, size_t offset, std::span<const std::byte> bytes);
    void clear(Id buffer, uint32_t word);
    void copy(const OozeGpuCopy& copy);

    /// Launches one of the library's kernels. The compiler checks the bindings and constants against the shader.
    template <size_t kConstantSize, class... Declared, class... Given, class Constants>
    void dispatch(const Kernel<kConstantSize, Declared...>& kernel, const Bindings<Given...>& bindings,
                  const Constants& constants, int groups_x, int groups_y = 1) {
        static_assert(sizeof(Constants) == kConstantSize, "the kernel declares push constants of another size");
        dispatch_unchecked(kernel.shader, kernel.select(bindings), constants, groups_x, groups_y);
    }
    /// Launches a shader that numbers its own bindings.
    template <class Constants>
    void dispatch_unchecked(const OozeGpuShader& shader, std::span<const OozeGpuBinding> bindings,
                            const Constants& constants, int groups_x, int groups_y = 1) {
        static_assert(sizeof(Constants) % 16 == 0 && sizeof(Constants) <= 128);
        dispatch_bytes(shader, bindings, std::as_bytes(std::span(&constants, 1)), groups_x, groups_y);
    }

    /// time() and read_back() return the id of a result, to pass to read().
    Id time();
    Id read_back(Id buffer, size_t offset, size_t size);

    void submit();
    const OozeGpuRunner& runner() const { return runner_; }

    /// Submits, and waits for the result.
    template <class T>
    void read(Id result, std::span<T> into) {
        submit();
        check(runner_.read(runner_.user, result, into.data(), into.size_bytes()));
    }
    /// False if the result has yet to arrive and the runner asks not to be waited for.
    bool should_read(Id result);
    /// Nanoseconds, from a result of time().
    uint64_t read_time(Id result);

private:
    void dispatch_bytes(const OozeGpuShader& shader, std::span<const OozeGpuBinding> bindings,
                        std::span<const std::byte> constants, int groups_x, int groups_y);
    const void* keep(std::span<const std::byte> bytes);
    void check(OozeResult result) const;

    OozeGpuRunner runner_;
    Vector<OozeGpuCommand> commands_;
    ScratchPool pool_;
    std::pmr::monotonic_buffer_resource kept_{&pool_};
};

/// Owns a GPU buffer.
class Buffer {
public:
    explicit Buffer(Queue& queue) : queue_(queue) {}
    ~Buffer() { queue_.destroy(id_); }
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;

    /// A change of size loses the contents.
    void resize(size_t size);
    /// Grows the buffer, with room to spare, if it is too small. Returns true if it grew, which loses the contents.
    bool reserve(size_t size);
    /// Replaces the contents, and grows the buffer if needed.
    template <class Items>
    void assign(const Items& items) {
        const auto bytes = std::as_bytes(std::span(items));
        if (id_ == 0 || bytes.size() > size_) resize(bytes.size());
        queue_.upload(id_, 0, bytes);
    }
    /// Replaces `removed` items from index `first` with `inserted`, and keeps the rest of the `count` items.
    template <class T>
    void splice(size_t count, size_t first, size_t removed, std::span<const T> inserted) {
        splice_bytes(count * sizeof(T), first * sizeof(T), removed * sizeof(T), std::as_bytes(inserted));
    }
    void swap(Buffer& other) noexcept;

    Id id() const { return id_; }
    size_t size() const { return size_; }
    template <class Slot>
    auto read_at(Slot slot) const {
        return read_buffer(slot, id_);
    }
    template <class Slot>
    auto write_at(Slot slot) const {
        return write_buffer(slot, id_);
    }

private:
    void splice_bytes(size_t used, size_t first, size_t removed, std::span<const std::byte> inserted);

    Queue& queue_;
    Id id_ = 0;
    size_t size_ = 0;
};

/// The GPU's copy of a list that is mostly appended to.
class GrowingBuffer : public Buffer {
public:
    using Buffer::Buffer;

    /// Sends only what was appended, unless `revision` has changed.
    template <class T>
    void catch_up(const Vector<T>& items, uint64_t revision) {
        if (std::exchange(revision_, revision) != revision) {
            resize(items.size() * sizeof(T));
            sent_ = 0;
        }
        if (items.size() > sent_) splice(sent_, sent_, 0, std::span(items).subspan(sent_));
        sent_ = items.size();
    }

private:
    size_t sent_ = 0;
    uint64_t revision_ = 0;
};

/// The GPU's copy of a list that seldom changes.
class SteadyBuffer : public Buffer {
public:
    using Buffer::Buffer;

    /// Uploads `items` only if they differ from the last upload.
    template <class T>
    void catch_up(const Vector<T>& items) {
        const std::string_view bytes(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T));
        if (id() != 0 && bytes == sent_) return;
        assign(items);
        sent_ = bytes;
    }

private:
    std::string sent_;
};

/// Owns a GPU image.
class Image {
public:
    explicit Image(Queue& queue) : queue_(queue) {}
    ~Image() { queue_.destroy(id_); }
    Image(const Image&) = delete;
    Image& operator=(const Image&) = delete;

    void create(uint32_t width, uint32_t height, uint32_t depth, OozeGpuFormat format) {
        queue_.destroy(id_);
        id_ = queue_.create_image(width, height, depth, format);
    }
    Id id() const { return id_; }

private:
    Queue& queue_;
    Id id_ = 0;
};

} // namespace ooze::gpu
