// Memory for a step's temporary data. It is reused by the next step, so a steady simulation does not allocate.
#pragma once

#include <memory_resource>
#include <vector>

#include "core/containers.h"

namespace ooze {

/// Not thread-safe.
class ScratchPool : public std::pmr::unsynchronized_pool_resource {
public:
    ScratchPool()
        : unsynchronized_pool_resource({.max_blocks_per_chunk = 4, .largest_required_pool_block = 1 << 20},
                                       host_memory_resource()) {}
};

template <class T>
using Scratch = std::pmr::vector<T>;

} // namespace ooze
