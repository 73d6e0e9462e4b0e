// Tuning a scene as it runs, and its file.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "playground/brush.h"
#include "playground/effective_default.h"
#include "playground/video_recorder.h"
#include "support/art.h"
#include "support/sitting.h"

namespace {

using namespace test;
using namespace playground;
using stage::BadInput, stage::KeyType;
using testing::HasSubstr, testing::ThrowsMessage;

const std::string kOthers =
    "[[collider]]\nname = 'crate'\nbox = [0.3, 0.3, 0.3]\nposition = [2, 0.15, 0]\nvelocity = [3, 0, 0]\nmass = 2\n"
    "[[soft]]\nname = 'jelly'\nposition = [0, 0.25, 2]\nvelocity = [3, 0, 0]\n"
    "[[crawler]]\nname = 'hunter'\nposition = [0, 0, -2]\ntarget = [5, 0, -2]\n[[particles]]\nname = 'fumes'\ntrail = "
    "'hunter'\n";

TEST(Tuning, a_body_that_is_edited_goes_on_from_where_it_is_and_the_rest_do_not_notice) {
    Sitting edited(kSmallHero + kOthers), left_alone(kSmallHero + kOthers);
    edited.play(30, {-1, 0});
    left_alone.play(30, {-1, 0});
    edited.set({"collider"}, "friction", "0.6");
    edited.set({"soft"}, "stiffness", "0.8");
    edited.set({"crawler"}, "speed", "2");
    edited.set({"goo"}, "look", "'honey'");
    edited.set({"particles"}, "rate", "5");
    EXPECT_EQ(edited.simulation().steps(), 30);
    for (const char* name : {"crate", "jelly"})
        EXPECT_LT(distance(edited.center(name), left_alone.center(name)), 0.03) << name;
    const OozeGooState goo = edited.simulation().goo(0);
    EXPECT_GT(goo.color[0], goo.color[2]) << "honey is red, and teal is not";
    const double start = edited.simulation().crawlers().state(0).root[0];
    EXPECT_NEAR(start, left_alone.simulation().crawlers().state(0).root[0], 0.01);
    edited.play(60, {-1, 0});
    left_alone.play(60, {-1, 0});
    EXPECT_NEAR(edited.simulation().crawlers().state(0).root[0] - start, 2, 0.4);
    EXPECT_TRUE(particle_bytes(edited.simulation()) == particle_bytes(left_alone.simulation()));
}

SUITE_ON_EACH_BACKEND(TunedGoo);

TEST_P(TunedGoo, moves_as_goo_that_was_made_of_its_new_material) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    Sitting tuned(kSmallHero, GetParam()), made(kSmallHero + "material = 'water'\ndensity = 500", GetParam());
    tuned.set({"goo"}, "material", "'water'");
    tuned.set({"goo"}, "density", "500");
    EXPECT_NEAR(tuned.simulation().goo(0).mass, 25, 0.1);
    tuned.play(30);
    made.play(30);
    EXPECT_NEAR(tuned.center("hero").y, made.center("hero").y, 1e-3);
    EXPECT_LT(tuned.center("hero").y, 0.1);
}

TEST(Tuning, every_key_of_a_body_takes_its_usual_value_as_it_runs) {
    const TempFolder art;
    Sitting sitting(kSmallHero + kOthers +
                    sprite_table(save_art(art, "a.png", draw_art({16, 16}, disc(0.9f, 16))), "flat") + "[[light]]");
    EditSession& session = sitting.game.session;
    const std::string original = session.document().text();
    int taken = 0;
    for (const TableRef& place : std::vector<TableRef>{{"goo"},
                                                       {"soft"},
                                                       {"crawler"},
                                                       {"crawler", 0, "trail"},
                                                       {"sprite"},
                                                       {"particles"},
                                                       {"particles", 0, "noise"},
                                                       {"collider"},
                                                       {"light"},
                                                       {"camera"},
                                                       {"sky"},
                                                       {"sun"},
                                                       {"fog"},
                                                       {"render"},
                                                       {"world"}}) {
        for (const stage::Key& key : place.section().keys) {
            const std::vector<double> values = effective_default(session, place, key).values;
            if (values.empty()) continue;
            const size_t row = key.type == KeyType::kCurve || key.type == KeyType::kGradient ? key.count : 0;
            const std::string written = !key.choices.empty()         ? write_text(key.choices[0])
                                        : key.type == KeyType::kFlag ? "true"
                                                                     : write_numbers(values, row);
            ASSERT_NO_THROW(sitting.set(place, key.name.c_str(), written.c_str()))
                << place.table << " " << key.name << " = " << written;
            session.undo();
            ++taken;
        }
    }
    EXPECT_GT(taken, 190);
    EXPECT_EQ(session.document().text(), original);
}

TEST(Tuning, a_refused_edit_leaves_the_run_as_it_was) {
    Sitting edited(kSmallHero + kOthers), left_alone(kSmallHero + kOthers);
    edited.play(10);
    left_alone.play(10);
    // The crate has been made anew by the time that the goo is refused.
    const SceneDocument both =
        edited.game.session.document().with({"collider"}, "mass", "9").with({"goo"}, "bulk_modulus", "1e14");
    EXPECT_THAT([&] { edited.game.session.edit(both); },
                ThrowsMessage<BadInput>(HasSubstr(":5: the material is too stiff")));
    EXPECT_TRUE(edited.game.session.is_saved());
    edited.play(10);
    left_alone.play(10);
    EXPECT_EQ(edited.center("crate"), left_alone.center("crate"));
    EXPECT_TRUE(particle_bytes(edited.simulation()) == particle_bytes(left_alone.simulation()));
}

TEST(Tuning, a_drag_is_undone_as_one_and_a_preset_displaces_its_keys) {
    Sitting sitting(kSmallHero);
    EditSession& session = sitting.game.session;
    for (const char* ior : {"1.4", "1.5", "1.6"}) session.set({"goo"}, stage::section("goo").key("ior"), ior);
    session.end_gesture();
    sitting.set({"goo"}, "look", "'oil'");
    EXPECT_FALSE(session.document().get({"goo"}, "ior"));
    session.undo();
    EXPECT_FLOAT_EQ(sitting.simulation().scene().goos[0].def.ior, 1.6f);
    session.undo();
    EXPECT_TRUE(session.is_saved());
    session.redo();
    EXPECT_EQ(session.document().get({"goo"}, "ior")->written, "1.6");
}

TEST(Saving, writes_a_scene_that_runs_the_same_from_another_folder_with_its_painted_map) {
    Sitting sitting(kSmallHero);
    EditSession& session = sitting.game.session;
    session.edit(with_file(session.draft(), save_art(sitting.folder, "my art.png", draw_art({32, 32}, disc(0.9f, 32))),
                           FileUse::kSprite, sitting.game.spot()));
    stage::Image map = transmittance_of(*sitting.simulation().scene().sprites[0].sheet);
    const stage::Image before = map;
    playground::Brush{.radius = 0.1f, .flow = 1}.stroke(map, {0.2f, 0.25f}, {0.8f, 0.25f}, 0);
    const auto grey = [](const stage::Image& image, size_t x, size_t y) { return int(image.pixels[4 * (32 * y + x)]); };
    EXPECT_LT(grey(map, 16, 8), 0.5 * grey(before, 16, 8));
    EXPECT_EQ(grey(map, 16, 20), grey(before, 16, 20));
    session.edit(with_map(session.draft(), {"sprite"}, map));
    session.edit(with_toy(session.document(), Toy::kCrate, sitting.game.spot()));
    sitting.set({"goo"}, "viscosity", "50");

    std::filesystem::create_directory(sitting.folder / "kept");
    const std::filesystem::path other = sitting.folder.write("kept/new.myart.png", "somebody's own");
    session.save(sitting.folder / "kept/new.toml");
    EXPECT_EQ(read_file(other), "somebody's own");
    sitting.game.restart();
    sitting.play(40);
    const stage::Scene saved = stage::read_scene(sitting.folder / "kept/new.toml");
    stage::Simulation rerun(saved, {});
    for (int step = 0; step < 40; ++step) rerun.step();
    EXPECT_TRUE(particle_bytes(rerun) == particle_bytes(sitting.simulation()));
    EXPECT_EQ(rerun.extent_of("crate").center, sitting.center("crate"));
    EXPECT_EQ(grey(saved.sprites.at(0).sheet->transmittance_map, 16, 8), grey(map, 16, 8));
}

TEST(Saving, replaces_no_image_and_no_map_that_was_edited_since_and_goes_through_a_link) {
    namespace fs = std::filesystem;
    Sitting sitting(kSmallHero);
    EditSession& session = sitting.game.session;
    const std::string art = save_art(sitting.folder, "art.png", draw_art({16, 16}, disc(0.9f, 16)));
    session.edit(with_file(session.draft(), art, FileUse::kSprite, sitting.game.spot()));
    session.edit(
        with_map(session.draft(), {"sprite"}, transmittance_of(*sitting.simulation().scene().sprites[0].sheet)));
    EXPECT_THAT([&] { session.save(art); }, ThrowsMessage<BadInput>(HasSubstr("is not a scene")));
    EXPECT_EQ(stage::read_image(art).size.width, 16U);

    const fs::path link = sitting.folder / "link.toml", draft = sitting.folder.write("scene.toml.part", "mine");
    fs::create_symlink("scene.toml", link);
    session.save(link);
    session.save(link);
    EXPECT_TRUE(is_symlink(link) && read_file(draft) == "mine");
    EXPECT_THAT(read_file(sitting.folder / "scene.toml"), HasSubstr("link.art.png"));

    const fs::path map = sitting.folder.write("link.art.png", "painted over");
    session.save(link);
    EXPECT_EQ(read_file(map), "painted over");
    EXPECT_THAT(read_file(link), HasSubstr("link.art-2.png"));
}

TEST(Recording, replaces_no_file_that_appeared_while_it_ran) {
    const TempFolder folder;
    playground::VideoRecorder recorder(folder / "film.webp", {16, 16});
    ASSERT_TRUE(recorder.wants_picture(0.1));
    recorder.add(std::vector<uint32_t>(256), {16, 16});
    folder.write("film.webp", "mine");
    recorder.finish();
    EXPECT_EQ(read_file(folder / "film.webp"), "mine");
    EXPECT_THAT(read_file(recorder.file()), HasSubstr("WEBP"));
}

TEST(Reloading, takes_a_changed_file_and_outlives_a_broken_one) {
    Sitting sitting(kSmallHero);
    EditSession& session = sitting.game.session;
    sitting.play(5);
    sitting.set({"goo"}, "bubbles", "7");
    const auto rewrite = [&](const std::string& text) {
        sitting.folder.write("scene.toml", text);
        EXPECT_FALSE(session.reload_if_changed()) << "it may be half written";
        return session.reload_if_changed();
    };
    EXPECT_THAT([&] { rewrite(kSmallHero + "viscocity = 3"); },
                ThrowsMessage<BadInput>(HasSubstr("scene.toml:5: unknown key")));
    EXPECT_FALSE(session.reload_if_changed() || session.may_replace_its_file());
    sitting.play(5);
    EXPECT_TRUE(rewrite(kSmallHero + "density = 2000"));
    EXPECT_NEAR(sitting.simulation().goo(0).mass, 100, 0.1);
    EXPECT_EQ(sitting.simulation().steps(), 10);
    EXPECT_TRUE(session.is_saved() && session.may_replace_its_file());
    session.undo();
    EXPECT_EQ(sitting.simulation().scene().goos[0].def.bubbles, 7);
}

TEST(Bringing, a_mesh_becomes_goo_a_soft_body_or_a_level_whatever_its_units) {
    Sitting sitting(kSmallHero);
    EditSession& session = sitting.game.session;
    // A slab in millimetres, well below its origin.
    const std::filesystem::path slab =
        sitting.folder.write("Slab #1.OBJ",
                             "v 0 -9000 0\nv 8000 -9000 0\nv 8000 -9000 8000\nv 0 -9000 8000\nv 0 -5000 0\nv 8000 "
                             "-5000 0\nv 8000 -5000 8000\nv 0 -5000 8000\n"
                             "f 1 2 3 4\nf 8 7 6 5\nf 1 5 6 2\nf 2 6 7 3\nf 3 7 8 4\nf 4 8 5 1\n");
    EXPECT_EQ(kind_of(slab), FileKind::kMesh);
    EXPECT_THAT([] { kind_of("a.txt"); }, ThrowsMessage<BadInput>(HasSubstr("a mesh (glTF")));
    for (const FileUse use : {FileUse::kGoo, FileUse::kSoft})
        session.edit(with_file(session.draft(), slab, use, sitting.game.spot()));
    for (const char* name : {"Slab1", "Slab1_2"}) {
        const stage::BodyExtent extent = sitting.simulation().extent_of(name);
        EXPECT_NEAR((extent.high - extent.low).x / (extent.high - extent.low).y, 2, 0.3) << name;
        EXPECT_TRUE(extent.low.y > 0 && length(extent.center) < 1.5) << name;
    }
    session.edit(with_file(session.draft(), slab, FileUse::kLevel, sitting.game.spot()));
    session.set_quality({.particles = 1000});
    sitting.play(40);
    EXPECT_NEAR(sitting.simulation().extent_of("hero").low.y, 5.02, 0.05);
}

TEST(Bringing, each_new_table_works_as_it_is) {
    Sitting sitting(kSmallHero);
    for (const char* table :
         {"collider", "goo", "soft", "crawler", "particles", "light", "link", "event", "tap", "drain"}) {
        sitting.game.session.edit(with_new(sitting.game.session.document(), table, sitting.game.spot()));
        sitting.play(1);
    }
    EXPECT_EQ(sitting.simulation().scene().names.size(), 8U);
}

} // namespace
