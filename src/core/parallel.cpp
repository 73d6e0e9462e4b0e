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

constexpr int kMaxPartitions = 64;

struct alignas(64) Cursor {
    std::atomic<int> next;
};

} // namespace

struct Threads::Arena : tbb::task_arena {
    using tbb::task_arena::task_arena;
};

Threads::Threads(int count, RunTasks run_tasks, void* user)
    : count_(count <= 0             ? default_count()
             : run_tasks != nullptr ? count
                                    : std::min(count, default_count())),
      run_tasks_(run_tasks),
      user_(user),
      arena_(run_tasks != nullptr ? nullptr : std::make_unique<Arena>(count_)) {}

Threads::~Threads() = default;

int Threads::default_count() { return tbb::info::default_concurrency(); }

// No exception may pass through the host's code.
void Threads::run_on_host_threads(int tasks, const std::function<void(int)>& work) {
    struct Job {
        const std::function<void(int)>& work;
        std::array<std::exception_ptr, kMaxPartitions> failures;
    } job = {work, {}};
    const auto task = [](void* context, int32_t index) {
        Job& shared = *static_cast<Job*>(context);
        try {
            shared.work(index);
        } catch (...) {
            shared.failures[index] = std::current_exception();
        }
    };
    is_in_hosts_tasks_ = true;
    run_tasks_(user_, task, &job, tasks);
    is_in_hosts_tasks_ = false;
    for (const std::exception_ptr& failure : job.failures) {
        if (failure) std::rethrow_exception(failure);
    }
}

void Threads::for_ranges(int count, const std::function<void(int, int)>& body) {
    const auto run = [&](int begin, int end) {
        [[maybe_unused]] const FlushDenormals flush;
        body(begin, end);
    };
    if (count <= 1 || count_ == 1 || is_in_hosts_tasks_) return run(0, count);
    // Each thread starts on the same partition every time, for the sake of its cache, and then steals from the others.
    const int threads = std::min(count_, kMaxPartitions), grain = 1 + count / (64 * threads);
    std::array<Cursor, kMaxPartitions> cursors;
    const auto start_of = [&](int partition) { return int(int64_t(count) * partition / threads); };
    for (int partition = 0; partition < threads; ++partition) cursors[partition].next = start_of(partition);
    const auto work = [&](int task) {
        const int own = arena_ ? tbb::this_task_arena::current_thread_index() : task;
        for (int attempt = 0; attempt < threads; ++attempt) {
            const int partition = (own + attempt) % threads, end = start_of(partition + 1);
            std::atomic<int>& next = cursors[partition].next;
            for (int first = next.fetch_add(grain); first < end; first = next.fetch_add(grain))
                run(first, std::min(first + grain, end));
        }
    };
    if (!arena_) return run_on_host_threads(std::min(threads, count), work);
    arena_->execute([&] { tbb::parallel_for(0, std::min(threads, count), work, tbb::simple_partitioner()); });
}

} // namespace ooze
