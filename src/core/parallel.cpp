#include "core/parallel.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <utility>

#include "core/workers.h"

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

} // namespace

/// Threads that share one loop after another. The leader waits only for ranges that have been taken, so a helper that
/// starts late or never does no harm.
struct Threads::Team {
    /// A partition's next and end items, in the low and the high half. A thread that takes a range thereby keeps the
    /// loop from ending, and only then reads the loop's other members.
    struct alignas(64) Partition {
        std::atomic<uint64_t> items;
    };

    void run_loop(int count, const std::function<void(int, int)>& loop_body) {
        start_loop(count, loop_body);
        finish_loop();
    }

    void start_loop(int count, const std::function<void(int, int)>& loop_body) {
        is_in_loop = true;
        body = &loop_body;
        remaining.store(count, std::memory_order_relaxed);
        for (int i = 0; i < size; ++i) {
            const auto start_of = [&](int partition) { return uint64_t(count) * partition / size; };
            partitions[i].items.store(start_of(i + 1) << 32 | start_of(i), std::memory_order_release);
        }
        loops.fetch_add(1, std::memory_order_release);
    }

    void finish_loop() {
        take_ranges(0);
        spin_until([&] { return remaining.load(std::memory_order_acquire) == 0; });
        is_in_loop = false;
        if (failure) std::rethrow_exception(std::exchange(failure, nullptr));
    }

    void help(int own) {
        [[maybe_unused]] const FlushDenormals flush;
        for (uint32_t seen = 0;;) {
            spin_until([&] { return loops.load(std::memory_order_acquire) != seen || has_ended.load(); });
            if (has_ended.load()) return;
            seen = loops.load(std::memory_order_acquire);
            take_ranges(own);
        }
    }

    /// Each thread starts on the same partition every time, for the sake of its cache, and then steals from the others.
    void take_ranges(int own) {
        for (int attempt = 0; attempt < size; ++attempt) {
            int done = 0;
            std::atomic<uint64_t>& items = partitions[(own + attempt) % size].items;
            for (uint64_t seen = items.load(std::memory_order_relaxed); uint32_t(seen) < uint32_t(seen >> 32);) {
                const int first = int(uint32_t(seen)), length = std::max((int(seen >> 32) - first) / 3, 1);
                if (!items.compare_exchange_weak(seen, seen + length, std::memory_order_acquire)) continue;
                run_range(first, first + length);
                done += length;
                seen = items.load(std::memory_order_relaxed);
            }
            if (done > 0 && remaining.fetch_sub(done, std::memory_order_release) == done) return;
        }
    }

    void run_range(int first, int end) {
        try {
            (*body)(first, end);
        } catch (...) {
            const std::scoped_lock lock(failure_mutex);
            failure = std::current_exception();
        }
    }

    int size;
    bool is_in_loop = false;
    const std::function<void(int, int)>* body = nullptr;
    std::exception_ptr failure{};
    std::mutex failure_mutex{};
    std::array<Partition, kMaxPartitions> partitions{};
    alignas(64) std::atomic<int> remaining = 0;
    alignas(64) std::atomic<uint32_t> loops = 0;
    std::atomic<bool> has_ended = false;
};

Threads::Threads(int count, RunTasks run_tasks, void* user)
    : count_(count <= 0             ? default_count()
             : run_tasks != nullptr ? count
                                    : std::min(count, default_count())),
      run_tasks_(run_tasks),
      user_(user),
      workers_(run_tasks != nullptr ? nullptr : Workers::shared()) {}

Threads::~Threads() = default;

int Threads::default_count() { return Workers::processor_count(); }

// No exception passes through the host's code, since a team catches those of its loop.
void Threads::run_on_host_threads(int tasks, std::function<void(int)> work) {
    const auto task = [](void* context, int32_t index) { (*static_cast<std::function<void(int)>*>(context))(index); };
    is_in_hosts_tasks_ = true;
    run_tasks_(user_, task, &work, tasks);
    is_in_hosts_tasks_ = false;
}

void Threads::with_team(const std::function<void()>& work) {
    if (!workers_ || count_ == 1 || team_ != nullptr) return work();
    Team team = {std::min(count_, kMaxPartitions)};
    Workers::Job job = {[&](int seat) { team.help(seat); }};
    workers_->offer(job, team.size - 1);
    [[maybe_unused]] const FlushDenormals flush;
    std::exception_ptr failure;
    team_ = &team;
    try {
        work();
    } catch (...) {
        failure = std::current_exception();
    }
    team_ = nullptr;
    team.has_ended = true;
    workers_->withdraw(job);
    if (failure) std::rethrow_exception(failure);
}

void Threads::for_ranges(int count, const std::function<void(int, int)>& body) {
    [[maybe_unused]] const FlushDenormals flush;
    if (count <= 1 || count_ == 1 || is_in_hosts_tasks_ || (team_ != nullptr && team_->is_in_loop))
        return body(0, count);
    if (team_ != nullptr) return team_->run_loop(count, body);
    if (workers_) return with_team([&] { team_->run_loop(count, body); });
    Team team = {std::min({count_, count, kMaxPartitions})};
    team.start_loop(count, body);
    run_on_host_threads(team.size, [&](int task) {
        [[maybe_unused]] const FlushDenormals flush_in_task;
        team.take_ranges(task);
    });
    team.finish_loop();
}

} // namespace ooze
