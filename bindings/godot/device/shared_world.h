#pragma once

#include <ooze/ooze.h>

#include <mutex>

#include "bind/category_timer.h"
#include "device/runner.h"

namespace godot {

/// Throws the library's error.
inline void check(OozeResult result) {
    if (result != OOZE_OK) throw GodotError(ooze_last_error());
}

template <class Def>
Def default_def(void (*init)(Def*, size_t)) {
    Def def;
    init(&def, sizeof def);
    return def;
}

/// Packs one of the library's ids into a unique integer.
inline uint64_t packed_id(const auto& id) { return uint64_t(id.generation) << 32 | id.index; }

/// An OozeWorld that the main thread steps and the render thread draws. The lock is held for one library call at a time
/// and never across a call into Godot, since many Godot calls wait for the render thread.
class SharedWorld {
public:
    explicit SharedWorld(const OozeWorldDef& def) { check(ooze_world_create(&def, &handle_)); }
    SharedWorld(const SharedWorld&) = delete;
    SharedWorld& operator=(const SharedWorld&) = delete;
    ~SharedWorld() { ooze_world_destroy(handle_); }

    template <class Result, class... Taken, class... Given>
    auto call(Result (*function)(OozeWorld*, Taken...), const Given&... given) {
        const std::scoped_lock lock(mutex_);
        const CategoryTimer timer(TimeCategory::kLibrary);
        if constexpr (std::is_same_v<Result, OozeResult>)
            check(function(handle_, given...));
        else
            return function(handle_, given...);
    }

    /// Calls a function whose last arguments are the address and size of a struct to fill.
    template <class Filled, class Function, class... Given>
    Filled get(Function function, const Given&... given) {
        Filled filled{};
        call(function, given..., &filled, sizeof filled);
        return filled;
    }

    /// Calls a function that returns a borrowed array and its length.
    template <class Item, class Function, class... Given>
    std::span<const Item> list(Function function, const Given&... given) {
        const Item* first = nullptr;
        size_t count = 0;
        call(function, given..., &first, &count);
        return {first, count};
    }

    /// Locks the world from the render thread. The lock's holder may be waiting for the runner, so posted jobs run
    /// meanwhile.
    std::unique_lock<std::recursive_timed_mutex> lock_for_rendering(GodotRunner& runner) {
        const CategoryTimer timer(TimeCategory::kWaiting);
        std::unique_lock lock(mutex_, std::defer_lock);
        while (!lock.try_lock_for(std::chrono::microseconds(100))) runner.run_posted();
        return lock;
    }

private:
    OozeWorld* handle_ = nullptr;
    std::recursive_timed_mutex mutex_;
};

} // namespace godot
