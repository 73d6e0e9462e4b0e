#pragma once

#include <functional>

#include "support/play.h"

namespace test {

/// The size of the default blob, in metres.
inline constexpr double kBlobWidth = 0.4976, kBlobHeight = 0.3856;

/// A [[goo]] named "hero", which starts standing at the origin unless `keys` give it a position.
std::string hero(const std::string& keys = "");
std::string event(double time, const std::string& keys, const std::string& body = "hero");
std::string box(dvec3 size, dvec3 position, const std::string& keys = "");

/// Signed distance to a solid of unit volume that is centred on the origin. Independent of the library's baked molds.
using Solid = std::function<double(dvec3)>;
Solid solid_of(OozeShape shape);
Solid solid_of(const stage::Mesh& closed);

/// Whether fit() keeps the solid upright or gives the solid the goo's orientation.
enum class Pose { kUpright, kAsTurned };
/// The fraction of a goo's particles within half a cell of the solid, scaled to the goo's volume and centred on the
/// goo.
double fit(const Play& play, const Solid& solid, Pose pose = Pose::kAsTurned, size_t goo = 0);

glm::dquat orientation_of(const Play& play, size_t goo = 0);
double distance_to_surface(const Play& play, dvec3 point, size_t goo = 0);

} // namespace test

/// A test with characters of the default particle count, which a software driver skips.
#define HERO_TEST(Suite, name)                \
    void Suite##_##name(OozeBackend backend); \
    TEST_P(Suite, name) {                     \
        SKIP_ON_SOFTWARE_GPU();               \
        Suite##_##name(GetParam());           \
    }                                         \
    void Suite##_##name(OozeBackend backend)
