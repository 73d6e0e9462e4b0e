// What a host does with one body while the rest of the world runs: pausing, saving, loading and redefining it.
#include <gmock/gmock.h>

#include "support/play.h"

namespace {

using namespace test;
using stage::check;

const std::string kGoo = "[[goo]]\nname = 'goo'\ncell_size = 0.07\n",
                  kSoft = "[[soft]]\nname = 'soft'\nbox = [0.4, 0.4, 0.4]\n";

OozeBody goo_of(const Play& play, size_t goo = 0) { return {OOZE_BODY_GOO, {.goo = play.simulation.goo_id(goo)}}; }
OozeBody soft_of(const Play& play) { return {OOZE_BODY_SOFT, {.soft = play.simulation.soft_bodies().id(0)}}; }

OozeSoftState soft_state(const Play& play) {
    OozeSoftState state;
    check(ooze_soft_get_state(play.simulation.world(), soft_of(play).as.soft, &state, sizeof state));
    return state;
}

std::string save(const Play& play, const OozeBody& body) {
    OozeBytes bytes;
    check(ooze_body_save(play.simulation.world(), body, &bytes));
    return {static_cast<const char*>(bytes.data), bytes.size};
}

OozeResult load(const Play& play, const OozeBody& body, const std::string& state) {
    const OozeBytes bytes = {state.data(), state.size()};
    return ooze_body_load(play.simulation.world(), body, &bytes);
}

SUITE_ON_EACH_BACKEND(OneBody);

TEST_P(OneBody, paused_goo_waits_while_another_falls_through_it_and_then_goes_on_as_it_would_have) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    Play play(kGoo +
                  "position = [0, 3, 0]\nvelocity = [0, 2, 0]\n[[goo]]\nname = 'other'\ncell_size = 0.07\nposition = "
                  "[0, 4, 0]",
              GetParam());
    play.step(6);
    check(ooze_body_set_paused(play.simulation.world(), goo_of(play), 1));
    const dvec3 paused_at = play.center();
    play.step(45);
    EXPECT_LT(distance(play.center(), paused_at), 1e-6);
    EXPECT_NEAR(play.velocity(1).y, -9.81 * 51 / 60, 0.1);
    check(ooze_body_set_paused(play.simulation.world(), goo_of(play), 0));
    play.step(6);
    EXPECT_NEAR(play.velocity().y, 2 - 9.81 * 12 / 60, 0.03);
}

TEST_P(OneBody, goo_that_is_loaded_into_another_world_has_its_size_mold_motion_and_stains) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    Play from(kGoo + "position = [0, 0.2, 0]\nstain = true", GetParam()),
        to(kGoo + "position = [9, 5, 0]\neyes = true\nstain = true", GetParam());
    OozeWorld* const world = from.simulation.world();
    const std::array<float, 12> corners = {0, 0, 0, 4, 0, 0, 0, 1.5f, 0, 0, 0, 1.5f};
    const std::array<uint32_t, 12> faces = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    const OozeMesh wedge = {corners.data(), faces.data(), 4, 4};
    int32_t shape = 0;
    check(ooze_world_add_shape(world, &wedge, &shape));
    check(ooze_goo_morph(world, goo_of(from).as.goo, shape, 0.2f));
    check(ooze_goo_grow(world, goo_of(from).as.goo, 0.02f));
    check(ooze_goo_move(world, goo_of(from).as.goo, std::array{0.0f, 0.0f, 1.5f}.data()));
    from.step(50);
    ASSERT_EQ(load(to, goo_of(to), save(from, goo_of(from))), OOZE_OK) << ooze_last_error();
    from.step(20);
    to.step(20);
    EXPECT_LT(distance(from.center(), to.center()), 0.02);
    EXPECT_LT(distance(from.high() - from.low(), to.high() - to.low()), 0.07);
    EXPECT_NEAR(to.simulation.goo(0).mass, 70, 0.2);
    EXPECT_EQ(to.simulation.goo(0).shape, OOZE_SHAPE_MESH);
    EXPECT_EQ(to.simulation.goo(0).eye_count, 2);
    OozeStainHit stain;
    check(ooze_world_find_stain(to.simulation.world(), std::array{0.0, 0.0, 0.2}.data(), &stain, sizeof stain));
    EXPECT_GT(stain.freshness, 0.5);
}

TEST_P(OneBody, redefined_goo_gets_eyes_and_new_cells_and_keeps_its_mass_and_velocity) {
    Play play(kGoo + "position = [0, 3, 0]\nvelocity = [2, 0, 0]", GetParam());
    play.step(3);
    const double mass = play.simulation.goo(0).mass;
    OozeGooDef def = play.scene.goos[0].def;
    def.eyes = 1;
    def.eye_count = 3;
    def.cell_size = 0.06f;
    check(ooze_goo_redefine(play.simulation.world(), goo_of(play).as.goo, &def));
    play.step(6);
    EXPECT_EQ(play.simulation.goo(0).eye_count, 3);
    EXPECT_EQ(play.simulation.goo(0).cell_size, 0.06f);
    EXPECT_NEAR(play.simulation.goo(0).mass, mass, 1e-3);
    EXPECT_NEAR(play.velocity().x, 2, 0.1);
}

TEST_P(OneBody, the_state_of_goo_in_flight_and_its_drift_add_up_to_where_it_is) {
    Play play(kGoo + "position = [0, 9, 0]\nvelocity = [3, 2, 0]\nhold = 0", GetParam());
    for (int i = 0; i < 30; ++i) check(ooze_world_step(play.simulation.world(), OOZE_STEP_SECONDS));
    OozeGooState state;
    check(ooze_goo_get_state(play.simulation.world(), goo_of(play).as.goo, &state, sizeof state));
    EXPECT_NEAR(state.center[0] + state.drift[0], 3 * 0.5, 0.005);
    EXPECT_NEAR(state.center[1] + state.drift[1], 9 + 2 * 0.5 - 9.81 * 0.125, 0.02);
}

TEST_P(OneBody, a_conveyor_carries_goo_and_stays_where_it_is) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    Play play("[[collider]]\nbox = [6, 1, 2]\nposition = [0, 0.5, 0]\nfriction = 1\n" + kGoo + "position = [0, 1.2, 0]",
              GetParam());
    OozeWorld* const world = play.simulation.world();
    check(ooze_collider_set_surface_motion(world, play.simulation.collider_id(0), std::array{1.0f, 0.0f, 0.0f}.data(),
                                           std::array<float, 3>{}.data()));
    play.step(50);
    EXPECT_NEAR(play.velocity().x, 1, 0.05);
    OozeColliderState belt;
    check(ooze_collider_get_state(world, play.simulation.collider_id(0), &belt, sizeof belt));
    EXPECT_EQ(belt.position[0], 0);
}

TEST(BodyState, a_state_that_is_cut_altered_or_of_another_kind_is_refused_and_changes_nothing) {
    Play play(kGoo + "position = [0, 1, 0]\n" + kSoft + "position = [3, 1, 0]", OOZE_BACKEND_CPU);
    const std::string state = save(play, goo_of(play));
    play.step(5);
    const std::string before = play.bytes();
    std::string altered = state;
    altered[altered.size() / 2] ^= 1;
    for (const std::string& bad : {state.substr(0, 500), altered, save(play, soft_of(play)), std::string()})
        EXPECT_EQ(load(play, goo_of(play), bad), OOZE_BAD_SNAPSHOT);
    EXPECT_EQ(play.bytes(), before);
}

TEST(BodyState, a_soft_body_keeps_its_pin_when_it_is_loaded_into_one_of_the_same_or_another_mesh) {
    Play from(kSoft + "position = [0, 2, 0]", OOZE_BACKEND_CPU);
    check(ooze_soft_pin(from.simulation.world(), soft_of(from).as.soft, std::array{0.2, 2.2, 0.2}.data(), 0));
    from.step(10);
    for (const std::string divisions : {"", "divisions = 2"}) {
        Play to(kSoft + divisions, OOZE_BACKEND_CPU);
        ASSERT_EQ(load(to, soft_of(to), save(from, soft_of(from))), OOZE_OK) << ooze_last_error();
        EXPECT_NEAR(soft_state(to).velocity[1], soft_state(from).velocity[1], 0.1);
        to.step(60);
        EXPECT_LT(distance(glm::make_vec3(soft_state(to).center), dvec3(0.2, 2.2, 0.2)), 0.55) << divisions;
    }
}

TEST(BodyState, a_soft_body_is_teleported_pauses_and_falls_by_its_own_gravity) {
    Play play(kSoft + "position = [0, 2, 0]", OOZE_BACKEND_CPU);
    OozeWorld* const world = play.simulation.world();
    const OozeSoftId id = soft_of(play).as.soft;
    const std::array turned = {0.0f, 0.6f, 0.0f, 0.8f};
    check(ooze_soft_teleport(world, id, std::array{5.0, 3.0, 0.0}.data(), turned.data(),
                             std::array{0.0f, 0.0f, 1.0f}.data()));
    check(ooze_soft_set_gravity(world, id, std::array{2.0f, 0.0f, 0.0f}.data()));
    play.step(15);
    check(ooze_body_set_paused(world, soft_of(play), 1));
    play.step(20);
    check(ooze_body_set_paused(world, soft_of(play), 0));
    play.step(15);
    EXPECT_LT(distance(glm::make_vec3(soft_state(play).center), dvec3(5 + 0.25, 3, 0.5)), 0.02);
    EXPECT_NEAR(std::abs(soft_state(play).orientation[1]), 0.6, 0.01);
}

TEST(BodyState, a_draw_delay_takes_the_mesh_back_along_the_velocity) {
    Play play(kGoo + "position = [0, 9, 0]\nvelocity = [3, 0, 0]\nhold = 0", OOZE_BACKEND_CPU);
    play.step(5);
    check(ooze_world_set_draw_delay(play.simulation.world(), 0.01));
    OozeGooMeshInfo info;
    check(ooze_goo_get_mesh_info(play.simulation.world(), goo_of(play).as.goo, OOZE_DETAIL_MEDIUM, &info, sizeof info));
    EXPECT_NEAR(info.center[0], play.center().x - 0.03, 1e-3);
}

} // namespace
