#include <gtest/gtest.h>

#include "core/random.h"
#include "goo/grid_units.h"

namespace {

using namespace ooze;
using namespace ooze::scalar;

constexpr Strain kRest = {1, {1, 1, 1, 0, 0, 0}};
constexpr double kDt = 1e-3;

/// Pa, after shearing one particle steadily.
double shear_stress(const MaterialParams& substance, double rate, double seconds) {
    const Material material = material_of({substance, 0.01, 0.1}, kDt);
    Strain strain = kRest;
    for (int i = 0; i < seconds / kDt; ++i) strain = deform(strain, {{0, float(rate * kDt), 0}, {}, {}}, 1, material);
    return stress_of(strain, {}, material).xy / material.shear * substance.shear_modulus;
}

TEST(Material, steady_shear_follows_the_herschel_bulkley_curve) {
    for (const double index : {0.22, 0.6, 1.0, 1.5, 2.8}) {
        for (const double yield : {0.0, 150.0}) {
            for (const double rate : {0.5, 3.0}) {
                const double viscosity = 80, expected = yield / std::sqrt(3) + viscosity *
                                                                                   std::pow(2, -(1 + index) / 2) *
                                                                                   std::pow(rate, index);
                EXPECT_NEAR(shear_stress({1000, 1e5, 1e4, yield, viscosity, index, 0}, rate, 3) / expected, 1, 0.03)
                    << "flow index " << index << ", yield " << yield << ", rate " << rate;
            }
        }
    }
}

TEST(Material, is_a_spring_below_yield) {
    EXPECT_NEAR(shear_stress({1000, 1e5, 1e4, 1e4, 0, 1, 0}, 0.1, 1), 1e4 * 0.1, 5);
}

TEST(Material, with_no_viscosity_flows_at_the_yield_stress) {
    EXPECT_NEAR(shear_stress({1000, 1e5, 1e4, 300, 0, 0.5, 0}, 2, 1), 300 / std::sqrt(3), 1);
}

TEST(Material, stays_bounded_under_any_deformation) {
    Random random(1);
    const auto any = [&] { return vec3{random.between(-2, 2), random.between(-2, 2), random.between(-2, 2)}; };
    for (const double index : {0.2, 1.0, 3.0}) {
        for (const double strength : {0.0, 1e12}) {
            const Material material = material_of({{1000, 1e5, 1e4, strength, strength, index, 0}, 0.01, 0.1}, kDt);
            Strain strain = kRest;
            for (int i = 0; i < 20000; ++i) {
                strain = deform(strain, {any(), any(), any()}, 1, material);
                const Symmetric s = stress_of(strain, {}, material);
                ASSERT_LE(abs(s.xx) + abs(s.yy) + abs(s.zz) + abs(s.xy), 2 * material.bulk + 10 * material.shear);
            }
        }
    }
}

} // namespace
