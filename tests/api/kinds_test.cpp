// What holds for every kind of thing that a world has.
#include <gmock/gmock.h>
#include <malloc.h>

#include <cstring>
#include <thread>

#include "support/art.h"

namespace {

using namespace test;

/// A coarse world with one sheet.
stage::WorldHandle make_world() {
    OozeWorldDef def;
    ooze_world_def_init(&def, sizeof def);
    def.cell_size = 0.2f;
    OozeWorld* world = nullptr;
    stage::check(ooze_world_create(&def, &world));
    const stage::Sheet sheet = {draw_art({16, 16}, disc(0.9f, 16))};
    const OozeSheetDef files = sheet.view();
    int32_t number = 0;
    stage::check(ooze_world_add_sheet(world, &files, &number));
    return stage::WorldHandle(world);
}

size_t heap_bytes() {
#ifdef _WIN32
    size_t bytes = 0;
    for (_HEAPINFO block = {}; _heapwalk(&block) == _HEAPOK;) bytes += block._useflag == _USEDENTRY ? block._size : 0;
    return bytes;
#else
    return mallinfo2().uordblks + mallinfo2().hblkhd;
#endif
}

template <class Def, class Id>
void try_kind(OozeDefKind kind, void (*init)(Def*, size_t), OozeResult (*create)(OozeWorld*, const Def*, Id*),
              OozeResult (*destroy)(OozeWorld*, Id)) {
    SCOPED_TRACE(kind);
    const stage::WorldHandle world = make_world();
    Def def;
    init(&def, sizeof def);
    if constexpr (requires { def.sheet; }) def.sheet = 1;
    if constexpr (requires { def.navigates; }) def.navigates = 0;
    if constexpr (requires { def.to; }) def.to[0] = 1;
    Id id, first;
    EXPECT_EQ(create(nullptr, &def, &id), OOZE_BAD_ARGUMENT);
    EXPECT_EQ(create(world.get(), nullptr, &id), OOZE_BAD_ARGUMENT);
    EXPECT_EQ(create(world.get(), &def, nullptr), OOZE_BAD_ARGUMENT);
    EXPECT_EQ(destroy(nullptr, {}), OOZE_BAD_ARGUMENT);
    EXPECT_EQ(destroy(world.get(), {}), OOZE_STALE_ID);
    for (size_t i = 0; const OozeSetting* setting = ooze_setting(kind, i); ++i) {
        const size_t width = setting->type == OOZE_SETTING_DOUBLE ? 8 : 4;
        const bool takes_any_bits = setting->type == OOZE_SETTING_BOOL || setting->type == OOZE_SETTING_BITS;
        for (size_t part = 0; part < setting->count && !takes_any_bits; ++part) {
            Def broken = def;
            std::memset(reinterpret_cast<char*>(&broken) + setting->offset + part * width, 0xff, width); // NaN, or -1
            EXPECT_EQ(create(world.get(), &broken, &id), OOZE_BAD_ARGUMENT) << setting->name;
            EXPECT_STREQ(ooze_last_error_setting(), setting->name);
        }
    }

    ASSERT_EQ(create(world.get(), &def, &first), OOZE_OK) << ooze_last_error();
    ASSERT_EQ(destroy(world.get(), first), OOZE_OK);
    size_t warm = 0;
    for (int i = -500; i < (full_size() || kind != OOZE_DEF_GOO ? 10'000 : 1000); ++i) {
        if (i == 0) warm = heap_bytes();
        ASSERT_EQ(create(world.get(), &def, &id), OOZE_OK);
        if (i % 20 == 0) stage::check(ooze_world_step(world.get(), OOZE_STEP_SECONDS));
        ASSERT_EQ(destroy(world.get(), first), OOZE_STALE_ID);
        ASSERT_EQ(destroy(world.get(), id), OOZE_OK);
    }
    EXPECT_LT(heap_bytes(), warm + 20'000);
}

TEST(EveryKind, refuses_nulls_nans_and_stale_ids_and_leaks_nothing) {
    try_kind(OOZE_DEF_COLLIDER, ooze_collider_def_init, ooze_collider_create, ooze_collider_destroy);
    try_kind(OOZE_DEF_GOO, ooze_goo_def_init, ooze_goo_create, ooze_goo_destroy);
    try_kind(OOZE_DEF_SOFT, ooze_soft_def_init, ooze_soft_create, ooze_soft_destroy);
    try_kind(OOZE_DEF_CRAWLER, ooze_crawler_def_init, ooze_crawler_create, ooze_crawler_destroy);
    try_kind(OOZE_DEF_LINK, ooze_link_def_init, ooze_link_create, ooze_link_destroy);
    try_kind(OOZE_DEF_SPRITE, ooze_sprite_def_init, ooze_sprite_create, ooze_sprite_destroy);
    try_kind(OOZE_DEF_EMITTER, ooze_emitter_def_init, ooze_emitter_create, ooze_emitter_destroy);
}

TEST(EveryKind, steps_in_two_worlds_on_two_threads_as_it_does_alone) {
    const TempFolder folder;
    const std::string scene =
        sprite_table(save_art(folder, "a.png", draw_art({32, 32}, disc(0.9f, 32)))) +
        "[[goo]]\nname = 'goo'\ncell_size = 0.08\n[[soft]]\nname = 'soft'\ncopies = [1, 3, 1]\njumble = 30\n"
        "[[crawler]]\nname = 'hunter'\ntarget = [3, 0, 3]\n[[particles]]\nname = 'spores'\nsurface = 'goo'\n"
        "[[event]]\nbody = 'jelly'\npoke = [0, 0, 0]";
    const auto run = [&](std::string& bytes) {
        Play play(scene, OOZE_BACKEND_CPU);
        play.step(40);
        const auto add = [&](const auto* items, size_t count) {
            bytes.append(reinterpret_cast<const char*>(items), count * sizeof *items);
        };
        const stage::Simulation& simulation = play.simulation;
        bytes = play.bytes();
        add(simulation.soft_bodies().skin(2).positions, 24);
        add(simulation.crawlers().skin(0).positions, 24);
        add(simulation.sprites().waves(0).heights, 1024);
        add(simulation.emitters().motes(0).data(), 50);
    };
    std::string alone, first, second;
    run(alone);
    {
        const std::jthread other(run, std::ref(second));
        run(first);
    }
    EXPECT_TRUE(first == alone && second == alone);
}

} // namespace
