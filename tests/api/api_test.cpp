#include <gmock/gmock.h>
#include <ooze/vulkan.h>

#include <array>
#include <cmath>
#include <cstring>

#include "stage/handles.h"
#include "support/machine.h"

extern "C" double drop_goo(int frames);

namespace {

using testing::HasSubstr;

class Api : public testing::Test {
protected:
    Api() {
        OozeWorldDef def;
        ooze_world_def_init(&def, sizeof def);
        def.cell_size = 0.1f;
        stage::check(ooze_world_create(&def, &world_));
        ooze_goo_def_init(&goo_, sizeof goo_);
        ooze_collider_def_init(&collider_, sizeof collider_);
    }
    ~Api() override { ooze_world_destroy(world_); }

    uint64_t steps_after(double seconds) {
        OozeWorldStats stats;
        stage::check(ooze_world_step(world_, seconds));
        stage::check(ooze_world_get_stats(world_, &stats, sizeof stats));
        return stats.steps;
    }

    OozeWorld* world_ = nullptr;
    OozeGooDef goo_{};
    OozeColliderDef collider_{};
};

TEST(Example, falls_freely) { EXPECT_NEAR(drop_goo(12), 1 - 9.81 * 0.2 * 0.2 / 2, 1e-3); }

TEST_F(Api, time_is_carried_over_and_capped) {
    EXPECT_EQ(steps_after(0), 0U);
    EXPECT_EQ(steps_after(0.008), 1U);
    EXPECT_EQ(steps_after(0.008), 1U);
    EXPECT_EQ(steps_after(5), 3U);
    EXPECT_EQ(steps_after(0), 3U) << "the rest was dropped";
    EXPECT_EQ(ooze_world_step(world_, -1), OOZE_BAD_ARGUMENT);
    EXPECT_EQ(ooze_world_step(world_, NAN), OOZE_BAD_ARGUMENT);
}

TEST_F(Api, an_id_goes_stale_and_the_others_keep_their_bodies) {
    std::array<OozeGooId, 3> ids{};
    for (int i = 0; i < 2; ++i) {
        goo_.position[0] = 5 * i;
        ASSERT_EQ(ooze_goo_create(world_, &goo_, &ids[i]), OOZE_OK);
    }
    ASSERT_EQ(ooze_goo_destroy(world_, ids[0]), OOZE_OK);
    ASSERT_EQ(ooze_goo_create(world_, &goo_, &ids[2]), OOZE_OK);
    OozeGooState state;
    EXPECT_EQ(ooze_goo_get_state(world_, ids[0], &state, sizeof state), OOZE_STALE_ID);
    EXPECT_EQ(ooze_goo_get_state(world_, {}, &state, sizeof state), OOZE_STALE_ID);
    EXPECT_EQ(ooze_collider_destroy(world_, {}), OOZE_STALE_ID);
    ASSERT_EQ(ooze_goo_get_state(world_, ids[1], &state, sizeof state), OOZE_OK);
    EXPECT_NEAR(state.center[0], 5, 1e-6);
}

TEST_F(Api, null_pointers_and_bad_meshes_are_errors) {
    OozeGooId goo;
    OozeColliderId id;
    EXPECT_EQ(ooze_goo_create(nullptr, &goo_, &goo), OOZE_BAD_ARGUMENT);
    EXPECT_EQ(ooze_goo_create(world_, nullptr, &goo), OOZE_BAD_ARGUMENT);
    EXPECT_EQ(ooze_goo_create(world_, &goo_, nullptr), OOZE_BAD_ARGUMENT);
    EXPECT_EQ(ooze_world_draw(world_, nullptr), OOZE_BAD_ARGUMENT);
    const OozeGooDef blank{};
    EXPECT_EQ(ooze_goo_create(world_, &blank, &goo), OOZE_BAD_ARGUMENT);
    EXPECT_THAT(ooze_last_error(), HasSubstr("_init"));

    const std::array<float, 9> positions = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    const std::array<uint32_t, 3> indices = {0, 1, 3};
    collider_.shape = OOZE_COLLIDER_MESH;
    collider_.mesh = {positions.data(), indices.data(), 3, 1};
    EXPECT_EQ(ooze_collider_create(world_, &collider_, &id), OOZE_BAD_ARGUMENT);
    EXPECT_THAT(ooze_last_error(), HasSubstr("uses vertex 3"));
}

TEST_F(Api, commands_refuse_what_makes_no_sense_and_change_nothing) {
    OozeGooId id, half;
    ASSERT_EQ(ooze_goo_create(world_, &goo_, &id), OOZE_OK);
    const std::array<float, 3> nan = {0, NAN, 0}, zero{}, up = {0, 1, 0};
    const std::array<double, 3> nowhere = {INFINITY, 0, 0}, above = {0, 5, 0};
    const auto refuses = [](OozeResult result, const char* cause) {
        EXPECT_EQ(result, OOZE_BAD_ARGUMENT) << cause;
        EXPECT_THAT(ooze_last_error(), HasSubstr(cause));
    };
    refuses(ooze_goo_move(world_, id, nan.data()), "velocity is nan");
    refuses(ooze_goo_move(world_, id, nullptr), "velocity is null");
    refuses(ooze_goo_turn(world_, id, zero.data()), "direction is zero");
    refuses(ooze_goo_jump(world_, id, -1), "speed is -1");
    refuses(ooze_goo_apply_impulse(world_, id, nan.data()), "impulse");
    refuses(ooze_goo_set_gravity(world_, id, nan.data()), "gravity");
    refuses(ooze_goo_poke(world_, id, nowhere.data(), 1), "point is inf");
    refuses(ooze_goo_drag(world_, id, above.data()), "must be grabbed");
    refuses(ooze_goo_teleport(world_, id, nowhere.data(), nullptr), "position");
    refuses(ooze_goo_morph(world_, id, OOZE_SHAPE_MESH, 0), "ooze_world_add_shape");
    refuses(ooze_goo_set_hold(world_, id, 3), "hold is 3");
    refuses(ooze_goo_split(world_, id, up.data(), above.data(), &half), "leaves 400 and 0 particles");
    refuses(ooze_goo_merge(world_, id, id), "itself");
    EXPECT_EQ(ooze_goo_merge(world_, id, half), OOZE_STALE_ID);
    OozeSocket socket;
    refuses(ooze_goo_get_socket(world_, id, 0, &socket, sizeof socket), "no socket 0");
    int32_t number = 0;
    for (int i = 0; i < 8; ++i) EXPECT_EQ(ooze_goo_add_socket(world_, id, up.data(), &number), OOZE_OK);
    refuses(ooze_goo_add_socket(world_, id, up.data(), &number), "at most 8");

    steps_after(OOZE_STEP_SECONDS);
    OozeGooState state;
    ASSERT_EQ(ooze_goo_get_state(world_, id, &state, sizeof state), OOZE_OK);
    EXPECT_EQ(state.particle_count, 400U);
    EXPECT_NEAR(std::hypot(state.velocity[0], state.velocity[1] + 9.81 / 60, state.velocity[2]), 0, 1e-3);
}

TEST_F(Api, a_caller_with_shorter_structs_gets_defaults_and_no_overrun) {
    OozeGooDef old;
    std::memset(&old, 0xff, sizeof old);
    ooze_goo_def_init(&old, offsetof(OozeGooDef, material));
    EXPECT_EQ(old.material, -1);
    OozeGooId id;
    ASSERT_EQ(ooze_goo_create(world_, &old, &id), OOZE_OK);
    OozeGooState state{};
    ASSERT_EQ(ooze_goo_get_state(world_, id, &state, offsetof(OozeGooState, particle_count)), OOZE_OK);
    EXPECT_NEAR(state.center[1], 0.5, 1e-6);
    EXPECT_EQ(state.particle_count, 0U);
}

} // namespace
