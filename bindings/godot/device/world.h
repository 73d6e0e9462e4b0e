#pragma once

#include <ooze/ooze.h>

#include <mutex>

#include "bind/costs.h"
#include "device/runner.h"

namespace godot {

/// Throws the library's error.
inline void check(OozeResult result) {
    if (result != OOZE_OK) throw Failure(ooze_last_error());
}

template <class Def>
Def default_def(void (*init)(Def*, size_t)) {
    Def def;
    init(&def, sizeof def);
    return def;
}

/// A world of the library's, which the main thread steps and the render thread draws. It is locked for one call at a
/// time and never across a call of Godot's, since many of those wait for the render thread.
class World {
public:
    explicit World(const OozeWorldDef& def) { check(ooze_world_create(&def, &handle_)); }
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    ~World() { ooze_world_destroy(handle_); }

    template <class Result, class... Taken, class... Given>
    auto call(Result (*function)(OozeWorld*, Taken...), const Given&... given) {
        const std::scoped_lock lock(mutex_);
        const Charge charge(Cost::kLibrary);
        if constexpr (std::is_same_v<Result, OozeResult>)
            check(function(handle_, given...));
        else
            return function(handle_, given...);
    }

    /// For a function that fills a struct, whose address and size come last.
    template <class Filled, class Function, class... Given>
    Filled get(Function function, const Given&... given) {
        Filled filled{};
        call(function, given..., &filled, sizeof filled);
        return filled;
    }

    /// For a function that lends an array.
    template <class Item, class Function, class... Given>
    std::span<const Item> list(Function function, const Given&... given) {
        const Item* first = nullptr;
        size_t count = 0;
        call(function, given..., &first, &count);
        return {first, count};
    }

    /// For the render thread. Whoever has the world may be waiting for work of the runner's, so it does that meanwhile.
    std::unique_lock<std::recursive_timed_mutex> hold(Runner& runner) {
        const Charge charge(Cost::kWaiting);
        std::unique_lock lock(mutex_, std::defer_lock);
        while (!lock.try_lock_for(std::chrono::microseconds(100))) runner.run_posted();
        return lock;
    }

private:
    OozeWorld* handle_ = nullptr;
    std::recursive_timed_mutex mutex_;
};

} // namespace godot
