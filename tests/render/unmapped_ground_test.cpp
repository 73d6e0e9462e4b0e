// A host whose shadow map leaves out the ground.
#include <gmock/gmock.h>

#include "support/studio.h"

namespace {

using namespace test;

TEST(Shadows, a_caustic_lands_on_ground_that_the_shadow_map_leaves_out) {
    const auto focus_brightness = [](bool is_ground_mapped) {
        const Scene ground = wall(-30, [](dvec3) { return vec3(1); });
        Studio studio;
        studio.add(sphere(16), kClear);
        studio.set_scene(ground);
        studio.add_light({.kind = OOZE_LIGHT_SUN, .direction = {0, 0, -1}, .intensity = {1, 1, 1}});
        studio.add_shadow_map(
            {.height = 200}, is_ground_mapped ? ground : [](dvec3, dvec3) { return vec4(0, 0, 0, kNowhere); });
        return studio.draw_shadows().at(0).g;
    };
    const float mapped = focus_brightness(true);
    EXPECT_GT(mapped, 3);
    EXPECT_NEAR(focus_brightness(false) / mapped, 1, 0.05);
}

} // namespace
