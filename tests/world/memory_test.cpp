// What a world keeps follows what is alive. A snapshot's size is the measure, since it holds every asset.
#include <gmock/gmock.h>

#include "bench/bare_world.h"
#include "support/jelly.h"

namespace {

using namespace test;
using bench::default_def;
using stage::check;
using testing::HasSubstr;

class Memory : public testing::Test {
protected:
    OozeWorld* world() const { return world_.get(); }
    void step(int steps = 1) const {
        for (int i = 0; i < steps; ++i) check(ooze_world_step(world(), OOZE_STEP_SECONDS));
    }
    size_t saved_size() const {
        OozeBytes bytes;
        check(ooze_world_save(world(), nullptr, &bytes));
        return bytes.size;
    }
    OozeGooId add_coarse_goo(const stage::Mesh* mesh = nullptr) const {
        OozeGooDef def = default_def(ooze_goo_def_init);
        def.cell_size = 0.08f;
        if (mesh != nullptr) {
            def.shape = OOZE_SHAPE_MESH;
            def.mesh = mesh->view();
        }
        OozeGooId id;
        check(ooze_goo_create(world(), &def, &id));
        return id;
    }
    /// A ball of some 100 kB, with a texture of 260 kB.
    std::pair<int32_t, int32_t> add_model_and_texture() const {
        const std::vector<uint8_t> pixels(size_t(4) * 256 * 256, 200);
        const stage::Mesh ball = stage::sphere_mesh(0.3f, 24);
        OozeModelPart part = {ball.indices.size() / 3, {1, 1, 1, 1}};
        check(ooze_world_add_texture(world(), pixels.data(), 256, 256, &part.texture));
        OozeModelDef def = default_def(ooze_model_def_init);
        def.mesh = ball.view();
        def.parts = &part;
        def.part_count = 1;
        int32_t model = 0;
        check(ooze_world_add_model(world(), &def, &model));
        return {model, part.texture};
    }

    /// Bytes that may stay: slots of ids, and the like.
    static constexpr size_t kSlack = 8000;

private:
    stage::WorldHandle world_ = bench::make_bare_world(true);
};

TEST_F(Memory, soft_boxes_of_many_sizes_leave_nothing) {
    const size_t empty = saved_size();
    for (int i = 0; i < 100; ++i) {
        OozeSoftDef def = default_def(ooze_soft_def_init);
        def.box[0] = 0.2f + 0.001f * float(i);
        def.rounding = 0.2f;
        OozeSoftId id;
        check(ooze_soft_create(world(), &def, &id));
        check(ooze_soft_destroy(world(), id));
    }
    EXPECT_LT(saved_size(), empty + kSlack);
}

TEST_F(Memory, goo_from_many_meshes_leaves_nothing) {
    check(ooze_goo_destroy(world(), add_coarse_goo()));
    const size_t empty = saved_size();
    for (int i = 0; i < 5; ++i) {
        const stage::Mesh mesh = stage::box_mesh({1 + 0.1f * float(i), 1, 1});
        const OozeGooId id = add_coarse_goo(&mesh);
        step();
        check(ooze_goo_destroy(world(), id));
    }
    EXPECT_LT(saved_size(), empty + kSlack);
}

TEST_F(Memory, crawlers_of_many_radii_leave_no_navigation_mesh) {
    bench::add_box(world(), {1, 1, 1}, {3, 0.5, 0});
    const size_t empty = saved_size();
    for (int i = 0; i < 10; ++i) {
        OozeCrawlerDef def = default_def(ooze_crawler_def_init);
        def.radius = 0.1f * std::pow(1.3f, float(i));
        OozeCrawlerId id;
        check(ooze_crawler_create(world(), &def, &id));
        check(ooze_crawler_go_to(world(), id, value_ptr(dvec3(7, 0, 0)), 0));
        step(30);
        check(ooze_crawler_destroy(world(), id));
    }
    step();
    EXPECT_LT(stage::fetch<OozeWorldStats>(ooze_world_get_stats, world()).crawl_memory, kSlack);
    EXPECT_LT(saved_size(), empty + kSlack);
}

TEST_F(Memory, emitters_on_a_surface_take_space_in_proportion_to_their_particles) {
    constexpr size_t kEmitters = 100, kBytesForAParticle = 100;
    OozeEmitterDef def = default_def(ooze_emitter_def_init);
    def.source = OOZE_FROM_SURFACE;
    def.goo = add_coarse_goo();
    step();
    const size_t before = saved_size();
    for (size_t i = 0; i < kEmitters; ++i) {
        OozeEmitterId id;
        check(ooze_emitter_create(world(), &def, &id));
    }
    step(10);
    EXPECT_LT(saved_size(), before + kEmitters * size_t(def.rate * def.lifetime) * kBytesForAParticle);
}

TEST_F(Memory, a_released_model_and_its_texture_last_as_long_as_a_body_uses_them) {
    const size_t empty = saved_size();
    const auto [model, texture] = add_model_and_texture();
    OozeSoftDef def = default_def(ooze_soft_def_init);
    def.shape = OOZE_SOFT_MODEL;
    def.model = model;
    OozeSoftId id, refused;
    check(ooze_soft_create(world(), &def, &id));
    const size_t vertices = stage::fetch<OozeSkin>(ooze_soft_read_skin, world(), id).vertex_count;
    check(ooze_world_release_texture(world(), texture));
    check(ooze_world_release_model(world(), model));
    step();
    EXPECT_GT(saved_size(), empty + 260'000);
    EXPECT_EQ(stage::fetch<OozeSkin>(ooze_soft_read_skin, world(), id).vertex_count, vertices);
    EXPECT_EQ(ooze_soft_create(world(), &def, &refused), OOZE_BAD_ARGUMENT);
    EXPECT_EQ(ooze_world_release_model(world(), model), OOZE_BAD_ARGUMENT);
    EXPECT_EQ(ooze_world_release_model(world(), 0), OOZE_BAD_ARGUMENT) << "it is built in";
    check(ooze_soft_destroy(world(), id));
    EXPECT_LT(saved_size(), empty + kSlack);
}

TEST_F(Memory, freeing_one_model_leaves_the_others_as_they_were) {
    const auto [first, first_texture] = add_model_and_texture();
    OozeCrawlerDef def = default_def(ooze_crawler_def_init);
    def.model = add_model_and_texture().first;
    OozeCrawlerId id;
    check(ooze_crawler_create(world(), &def, &id));
    const auto skin = [&] {
        const auto read = stage::fetch<OozeSkin>(ooze_crawler_read_skin, world(), id);
        return std::vector(read.positions, read.positions + 3 * read.vertex_count);
    };
    const auto before = skin();
    const size_t with_both = saved_size();
    check(ooze_world_release_model(world(), first));
    check(ooze_world_release_texture(world(), first_texture));
    EXPECT_LT(saved_size(), with_both - 260'000);
    EXPECT_EQ(skin(), before);
}

TEST_F(Memory, a_released_shape_and_sheet_are_freed_after_their_last_user) {
    const OozeGooId goo = add_coarse_goo();
    step(60); // until it lies on the floor, whose samples a snapshot holds
    const size_t before = saved_size();
    int32_t shape = 0;
    const stage::Mesh mesh = stage::box_mesh({2, 1, 1});
    const OozeMesh view = mesh.view();
    check(ooze_world_add_shape(world(), &view, &shape));
    check(ooze_goo_morph(world(), goo, shape, 0.1f));
    check(ooze_world_release_shape(world(), shape));
    EXPECT_EQ(ooze_goo_morph(world(), goo, shape, 0), OOZE_BAD_ARGUMENT);

    const std::vector<uint8_t> pixels(size_t(4) * 128 * 128, 255);
    OozeSheetDef sheet = default_def(ooze_sheet_def_init);
    sheet.pixels = pixels.data();
    sheet.width = sheet.height = 128;
    OozeSpriteDef def = default_def(ooze_sprite_def_init);
    check(ooze_world_add_sheet(world(), &sheet, &def.sheet));
    OozeSpriteId sprite;
    check(ooze_sprite_create(world(), &def, &sprite));
    check(ooze_world_release_sheet(world(), def.sheet));
    step(90);
    const OozeGooState state = stage::state_of(world(), goo);
    EXPECT_GT(state.max[0] - state.min[0], 1.5 * (state.max[2] - state.min[2]));
    EXPECT_GT(stage::fetch<OozeSkin>(ooze_sprite_read_skin, world(), sprite).vertex_count, 0U);

    check(ooze_sprite_destroy(world(), sprite));
    check(ooze_goo_morph(world(), goo, default_def(ooze_goo_def_init).shape, 0.1f));
    step(60);
    EXPECT_LT(saved_size(), before + kSlack);
}

TEST_F(Memory, goo_past_the_worlds_limit_is_refused_with_that_limit) {
    add_coarse_goo();
    OozeGooDef def = default_def(ooze_goo_def_init);
    def.cell_size = 0.1f;
    def.volume = 999.99f; // 7,999,920 particles, which would fit an empty world
    OozeGooId id;
    EXPECT_EQ(ooze_goo_create(world(), &def, &id), OOZE_BAD_ARGUMENT);
    EXPECT_THAT(ooze_last_error(), HasSubstr("a world holds at most 8000000 particles"));
}

} // namespace
