#pragma once

#include <fmt/format.h>

#include "stage/errors.h"

namespace stage {

/// The maximum size of a mesh file, or of one of its buffers.
inline constexpr size_t kMaxMeshMegabytes = 512;

/// Throws BadInput for a mesh file that breaks its format's rules.
template <class... Args>
[[noreturn]] void refuse_broken(fmt::format_string<Args...> cause, Args&&... args) {
    throw BadInput("it is broken: " + fmt::format(cause, std::forward<Args>(args)...));
}

/// Counts the triangles of a file's instances, since a small file can repeat a large mesh.
class InstanceBudget {
public:
    /// Throws BadInput once there are more triangles than a collider may have.
    void spend(size_t triangles, size_t copies) {
        constexpr double kMaxTriangles = 50e6;
        triangles_ += double(triangles) * double(copies);
        if (triangles_ > kMaxTriangles) throw BadInput("its instances have more than 50 million triangles");
    }

private:
    double triangles_ = 0;
};

} // namespace stage
