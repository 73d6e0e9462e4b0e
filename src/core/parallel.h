#pragma once

#include <ooze/ooze.h>

#include <functional>
#include <memory>

namespace ooze {

class Workers;

/// Parallel loops on a fixed number of threads. A loop within a parallel loop runs on one thread. Bodies run with
/// denormals flushed to zero.
class Threads {
public:
    using RunTasks = decltype(OozeWorldDef::run_tasks);

    /// A `count` of 0 means default_count(). With `run_tasks`, the host's threads run the loops.
    explicit Threads(int count, RunTasks run_tasks = nullptr, void* user = nullptr);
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

    /// Calls `work`, during which the other threads spin until it starts a loop. Such a loop starts in well under a
    /// microsecond. With the host's threads, this just calls `work`.
    void with_team(const std::function<void()>& work);
    int count() const { return count_; }

private:
    void for_ranges(int count, const std::function<void(int, int)>& body);

    void run_on_host_threads(int tasks, std::function<void(int)> work);

    struct Team;
    int count_;
    RunTasks run_tasks_;
    void* user_;
    bool is_in_hosts_tasks_ = false;
    std::shared_ptr<Workers> workers_; ///< null with the host's threads
    Team* team_ = nullptr;
};

} // namespace ooze
