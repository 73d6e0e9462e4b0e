#include "core/parallel.h"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

#if defined(__SSE2__) || defined(_M_X64)
#include <xmmintrin.h>
#define OOZE_HAS_MXCSR
#endif

namespace ooze {
namespace {

/// Strain that relaxes to zero passes through the denormals, which x86 handles a hundred times slower.
class FlushDenormals {
#ifdef OOZE_HAS_MXCSR
public:
    FlushDenormals() { _mm_setcsr(saved_ | kFlushToZero | kDenormalsAreZero); }
    ~FlushDenormals() { _mm_setcsr(saved_); }

private:
    static constexpr unsigned kFlushToZero = 0x8000, kDenormalsAreZero = 0x40;
    unsigned saved_ = _mm_getcsr();
#endif
};

} // namespace

struct Threads::Arena : tbb::task_arena {
    using tbb::task_arena::task_arena;
};

Threads::Threads(int count)
    : arena_(std::make_unique<Arena>(count > 0 ? std::min(count, default_count()) : default_count())) {}

Threads::~Threads() = default;

int Threads::default_count() { return tbb::info::default_concurrency(); }

void Threads::for_ranges(int count, const std::function<void(int, int)>& body) {
    const auto run = [&](int begin, int end) {
        [[maybe_unused]] const FlushDenormals flush;
        body(begin, end);
    };
    if (count <= 1 || arena_->max_concurrency() == 1) return run(0, count);
    arena_->execute([&] {
        tbb::parallel_for(tbb::blocked_range<int>(0, count),
                          [&](const tbb::blocked_range<int>& range) { run(range.begin(), range.end()); });
    });
}

} // namespace ooze
