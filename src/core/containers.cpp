#include "core/containers.h"

#include <atomic>
#include <new>

#include "core/error.h"

namespace ooze {
namespace {

OozeAllocator host_allocator{};
std::atomic<int> allocator_users = 0;

class HostMemoryResource final : public std::pmr::memory_resource {
    void* do_allocate(size_t size, size_t alignment) override { return allocate_bytes(size, alignment); }
    void do_deallocate(void* memory, size_t size, size_t alignment) override { free_bytes(memory, size, alignment); }
    bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

} // namespace

void* allocate_bytes(size_t size, size_t alignment) {
    if (host_allocator.allocate == nullptr) {
        return alignment > __STDCPP_DEFAULT_NEW_ALIGNMENT__ ? operator new(size, std::align_val_t(alignment)) :
                                                            operator new(size);
    }
    void* memory = host_allocator.allocate(host_allocator.user, size, alignment);
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}

void free_bytes(void* memory, size_t size, size_t alignment) noexcept {
    if (host_allocator.allocate != nullptr)
        host_allocator.deallocate(host_allocator.user, memory, size);
    else if (alignment > __STDCPP_DEFAULT_NEW_ALIGNMENT__)
        operator delete(memory, std::align_val_t(alignment));
    else
        operator delete(memory);
}

std::pmr::memory_resource* host_memory_resource() {
    static HostMemoryResource resource;
    return &resource;
}

void set_allocator(const OozeAllocator& allocator) {
    if ((allocator.allocate == nullptr) != (allocator.deallocate == nullptr))
        throw Error(OOZE_BAD_ARGUMENT, "an allocator needs both allocate and deallocate");
    if (allocator_users > 0)
        throw Error(OOZE_BAD_ARGUMENT, "the allocator cannot change while a world exists; destroy every world first");
    host_allocator = allocator;
}

AllocatorLock::AllocatorLock() { ++allocator_users; }
AllocatorLock::~AllocatorLock() { --allocator_users; }

} // namespace ooze
