#include "geometry/field.h"

#include <fmt/format.h>

#include "core/error.h"
#include "geometry/iso_surface.h"

namespace ooze {

TriangleSoup soup_of(const OozeField& field) {
    constexpr double kMaxSamples = 1 << 27;
    constexpr float kBand = 2; // spacings on each side of the surface, beyond which distances are of no use
    const auto field_error = [](const std::string& why) {
        return Error(OOZE_BAD_ARGUMENT, "the field " + why, "field");
    };
    const dvec3 counts = load3(field.counts);
    if (field.distances == nullptr) throw field_error("has no distances");
    if (any(lessThan(counts, dvec3(2))) || counts.x * counts.y * counts.z > kMaxSamples) {
        throw field_error(
            fmt::format("has {} x {} x {} distances, but needs 2 or more along each axis and at most {} in all",
                        counts.x, counts.y, counts.z, kMaxSamples));
    }
    if (!(field.spacing >= 1e-6f && field.spacing <= 1e4f))
        throw field_error(fmt::format("has a spacing of {:g}, which must be from 1e-06 to 10000 m", field.spacing));

    SparseField depths;
    const ivec3 size = counts;
    for (int i = 0; i < size.x * size.y * size.z; ++i) {
        if (std::isnan(field.distances[i]))
            throw field_error(fmt::format("holds no number at index {}; distances must not be NaN", i));
        const float depth = min(kBand - field.distances[i] / field.spacing, 2 * kBand);
        if (depth > 0) depths.set({i % size.x, i / size.x % size.y, i / (size.x * size.y)}, depth);
    }
    Vector<vec3> positions;
    Vector<uint32_t> indices;
    depths.iso_surface(kBand, positions, indices);
    if (indices.empty())
        throw field_error("has no negative distance, and so no inside; distances must be negative inside the solid");
    for (vec3& position : positions) position = (position - vec3(counts - 1.0) / 2.0f) * field.spacing;
    return make_soup({&positions[0].x, indices.data(), positions.size(), indices.size() / 3}, "field");
}

} // namespace ooze
