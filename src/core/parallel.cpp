#include "core/parallel.h"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <atomic>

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

constexpr int kMostShares = 64;

struct alignas(64) Cursor {
    std::atomic<int> next;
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
    // Each thread starts on the same share every time, whose data its cache still holds, and then helps the others.
    const int threads = std::min(arena_->max_concurrency(), kMostShares), grain = 1 + count / (64 * threads);
    std::array<Cursor, kMostShares> cursors;
    const auto start_of = [&](int share) { return int(int64_t(count) * share / threads); };
    for (int share = 0; share < threads; ++share) cursors[share].next = start_of(share);
    const auto work = [&](int /*task*/) {
        for (int turn = 0; turn < threads; ++turn) {
            const int share = (tbb::this_task_arena::current_thread_index() + turn) % threads,
                      end = start_of(share + 1);
            std::atomic<int>& next = cursors[share].next;
            for (int first = next.fetch_add(grain); first < end; first = next.fetch_add(grain))
                run(first, std::min(first + grain, end));
        }
    };
    arena_->execute([&] { tbb::parallel_for(0, std::min(threads, count), work, tbb::simple_partitioner()); });
}

} // namespace ooze
