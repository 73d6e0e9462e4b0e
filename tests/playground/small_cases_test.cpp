// Tuning and rewinding goo, in cases small enough for a software Vulkan driver.
#include "support/sitting.h"
#include "support/small_scenes.h"

namespace {

using namespace test;

SUITE_ON_EACH_BACKEND(SmallPlayground);

TEST_P(SmallPlayground, tuned_goo_moves_as_goo_that_was_made_with_the_new_values) {
    Sitting tuned(small_world() + small_hero(), GetParam());
    Sitting made(small_world() + hero("material = 'water'\ndensity = 500"), GetParam());
    tuned.set({"goo"}, "material", "'water'");
    tuned.set({"goo"}, "density", "500");
    tuned.play(12);
    made.play(12);
    EXPECT_NEAR(tuned.simulation().goo(0).mass, 25, 0.1);
    EXPECT_NEAR(tuned.center("hero").y, made.center("hero").y, 1e-3);
    EXPECT_LT(tuned.center("hero").y, 0.12) << "water slumps";
}

TEST_P(SmallPlayground, a_rewound_run_gives_the_same_bytes) {
    Sitting sitting(small_world() + small_hero("velocity = [2, 0, 0]"), GetParam());
    sitting.play(20);
    const std::string particles = particle_bytes(sitting.simulation());
    sitting.game.session.run().rewind(5);
    ASSERT_LT(sitting.simulation().steps(), 20);
    sitting.play(20 - sitting.simulation().steps());
    EXPECT_TRUE(particle_bytes(sitting.simulation()) == particles);
}

} // namespace
