// Memory for what a step makes and drops again. It is kept for the next, so a steady step leaves the heap alone.
#pragma once

#include <memory_resource>
#include <vector>

#include "core/containers.h"

namespace ooze {

/// For one thread at a time.
class ScratchPool : public std::pmr::unsynchronized_pool_resource {
public:
    ScratchPool()
        : unsynchronized_pool_resource({.max_blocks_per_chunk = 4, .largest_required_pool_block = 1 << 20},
                                       host_memory_resource()) {}
};

template <class T>
using Scratch = std::pmr::vector<T>;

} // namespace ooze
