// The standard containers, with their memory from the host's allocator. See ooze_set_allocator().
#pragma once

#include <ooze/ooze.h>

#include <cstddef>
#include <deque>
#include <map>
#include <memory_resource>
#include <set>
#include <unordered_map>
#include <vector>

namespace ooze {

/// An allocator with null functions stands for operator new. Throws while an AllocatorLock exists.
void set_allocator(const OozeAllocator& allocator);

/// Held by whatever keeps memory between calls, since memory must go back to the allocator that gave it.
struct AllocatorLock {
    AllocatorLock();
    AllocatorLock(const AllocatorLock&) = delete;
    AllocatorLock& operator=(const AllocatorLock&) = delete;
    ~AllocatorLock();
};

/// Throws std::bad_alloc if the host's allocator returns null.
void* allocate_bytes(size_t size, size_t alignment);
void free_bytes(void* memory, size_t size, size_t alignment) noexcept;

/// The same allocator, for polymorphic containers.
std::pmr::memory_resource* host_memory_resource();

template <class T>
struct HostAllocator {
    using value_type = T; // NOLINT(readability-identifier-naming): the standard's name

    HostAllocator() = default;
    template <class Other>
    HostAllocator(const HostAllocator<Other>& /*other*/) noexcept {} // NOLINT(google-explicit-constructor)

    // NOLINTBEGIN(bugprone-sizeof-expression): T may be a pointer
    T* allocate(size_t count) { return static_cast<T*>(allocate_bytes(count * sizeof(T), alignof(T))); }
    void deallocate(T* memory, size_t count) noexcept { free_bytes(memory, count * sizeof(T), alignof(T)); }
    // NOLINTEND(bugprone-sizeof-expression)
    bool operator==(const HostAllocator&) const = default;
};

template <class T>
using Vector = std::vector<T, HostAllocator<T>>;
template <class T>
using Deque = std::deque<T, HostAllocator<T>>;
template <class Key>
using OrderedSet = std::set<Key, std::less<Key>, HostAllocator<Key>>;
template <class Key, class T>
using OrderedMap = std::map<Key, T, std::less<Key>, HostAllocator<std::pair<const Key, T>>>;

template <class Key, class T>
using HashMap = std::unordered_map<Key, T, std::hash<Key>, std::equal_to<Key>, HostAllocator<std::pair<const Key, T>>>;

/// The memory that some vectors hold.
template <class... T>
size_t bytes_of(const Vector<T>&... vectors) {
    return (... + (vectors.capacity() * sizeof(T)));
}

} // namespace ooze
