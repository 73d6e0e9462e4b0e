#include "world/bodies/goo_limits.h"

#include <fmt/format.h>

#include "core/error.h"
#include "goo/plan.h"

namespace ooze {
namespace {

constexpr size_t kMaxBodies = 16'384;
constexpr double kMaxCellsOut = 5e8;

} // namespace

void check_stiffness(const GooBody& body, int max_substeps) {
    const double for_sound = std::ceil(substeps_for_sound(body)), for_tension = std::ceil(substeps_for_tension(body));
    if (max(for_sound, for_tension) <= max_substeps) return;
    const MaterialParams& s = body.material;
    const auto [setting, value] = for_tension > for_sound ? std::pair("surface_tension", s.surface_tension)
                                  : s.bulk_modulus > 4 * s.shear_modulus / 3
                                      ? std::pair("bulk_modulus", s.bulk_modulus)
                                      : std::pair("shear_modulus", s.shear_modulus);
    throw Error(
        OOZE_BAD_ARGUMENT,
        fmt::format("the material is too stiff: {} {:g} needs {:.0f} substeps with cells of {:g} m, but max_substeps "
                    "is {}; soften it, or raise cell_size or max_substeps",
                    setting, value, max(for_sound, for_tension), body.cell_size, max_substeps),
        setting);
}

void check_position(dvec3 position, double cell_size) {
    if (max_of(abs(position)) <= kMaxCellsOut * cell_size) return;
    throw Error(OOZE_BAD_ARGUMENT,
                fmt::format("position must be within {:g} m of the origin with cells of {:g} m",
                            kMaxCellsOut * cell_size, cell_size),
                "position");
}

void check_total_particles(int64_t held, double added) {
    if (double(held) + added <= kMaxParticles) return;
    throw Error(OOZE_BAD_ARGUMENT,
                fmt::format("a world holds at most {} particles of goo; it has {}, and this would add {:.0f}. Destroy "
                            "some goo, or use a larger cell_size",
                            int(kMaxParticles), held, added),
                "volume");
}

void check_particles(double volume, double cell_size, double particles, int64_t held) {
    if (particles < kMinParticles || particles > kMaxParticles) {
        throw Error(OOZE_BAD_ARGUMENT,
                    fmt::format("volume {:g} makes {:.0f} particles with cells of {:g} m, but must make from {} to {}; "
                                "change it or cell_size",
                                volume, particles, cell_size, kMinParticles, int(kMaxParticles)),
                    "volume");
    }
    check_total_particles(held, particles);
}

void check_body_count(size_t bodies) {
    if (bodies >= kMaxBodies)
        throw Error(OOZE_BAD_ARGUMENT, fmt::format("a world holds at most {} bodies of goo", kMaxBodies));
}

} // namespace ooze
