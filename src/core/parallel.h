#pragma once

#include <functional>
#include <memory>

namespace ooze {

/// Parallel loops on a fixed number of threads. Loops may nest. Their bodies run with denormals flushed to zero.
class Threads {
public:
    /// 0 takes default_count().
    explicit Threads(int count);
    ~Threads();
    Threads(const Threads&) = delete;
    Threads& operator=(const Threads&) = delete;

    static int default_count();

    /// Calls body(i) for i in [0, count), in any order.
    template <class Body>
    void for_each(int count, const Body& body) {
        for_ranges(count, [&](int begin, int end) {
            for (int i = begin; i < end; ++i) body(i);
        });
    }

private:
    void for_ranges(int count, const std::function<void(int, int)>& body);

    struct Arena;
    std::unique_ptr<Arena> arena_;
};

} // namespace ooze
