#pragma once

#include <cstdio>

#include "stage/errors.h"

namespace stage {

inline constexpr int kFailureStatus = 1, kBadInputStatus = 2;

/// Calls `work` and returns its exit status. Prints any exception and returns a failure status instead.
int exit_status_of(const auto& work) {
    try {
        return work();
    } catch (const BadInput& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return kBadInputStatus;
    } catch (const std::bad_alloc&) {
        std::fprintf(stderr, "ooze: out of memory; use fewer particles, triangles or pixels\n");
        return kFailureStatus;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "ooze: %s\n", error.what());
        return kFailureStatus;
    }
}

} // namespace stage
