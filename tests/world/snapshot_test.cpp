#include "stage/run/snapshot.h"

#include <gmock/gmock.h>

#include <random>

#include "support/art.h"

namespace {

using namespace test;
using testing::HasSubstr;

SUITE_ON_EACH_BACKEND(Snapshots);

/// Every kind of thing, busy for a second and a half.
std::string everything(const TempFolder& folder, double cell_size) {
    const auto ramp = folder.write("ramp.obj", "v 2 0 1\nv 2 0 3\nv 4 0.5 3\nv 4 0.5 1\nf 1 2 3\nf 1 3 4\n");
    return fmt::format(R"(
world = {{cell_size = {}}}
collider = [{{name = 'crate', box = [0.3, 0.3, 0.3], position = [0.55, 0.15, 0], mass = 8}},
            {{name = 'coin', sphere = 0.04, position = [0.2, 0.6, 0], mass = 0.1, edible = true}},
            {{name = 'door', box = [0.1, 1, 1], position = [1.5, 0.5, 2], velocity = [0, 0, 0.3]}}, {{mesh = '{}'}}]
goo = [{{name = 'goo', position = [0, 0.3, 0], eyes = true, bubbles = 30, trail = true}}]
soft = [{{name = 'soft', box = [0.2, 0.2, 0.2], position = [-0.1, 1, 0], copies = [1, 3, 1], jumble = 30}}]
crawler = [{{name = 'hunter', position = [0, 0, 2], target = [3.5, 0.4, 2], speed = 3, trail = true}},
           {{name = 'walker', position = [-2, 0, 0], path = [[-2, 0, 0], [-2, 0, 2], [-4, 0, 2]]}},
           {{name = 'chaser', position = [-2, 0, -2], target = 'goo'}}]
link = [{{from = [0.8, 0, 2], to = [2.1, 0.03, 2]}}]
sprite = [{{name = 'sprite', image = '{}', position = [0, 1, -3], falls = true, hop = 2, trail = true}}]
particles = [{{name = 'spores', surface = 'goo', lifetime = 0.3}}, {{name = 'motes', rate = 200}}]
event = [{{body = 'goo', move = [1, 0, 0]}}, {{body = 'sprite', move = [1, 0, 0]}}, {{time = 0.15, body = 'goo', morph = 'cube'}},
         {{time = 0.2, body = 'soft-1', poke = [0, 1, 0]}}, {{time = 0.5, body = 'goo', split = [0, 0, 1], into = 'half'}},
         {{time = 0.8, body = 'goo', merge = 'half'}}, {{time = 1, body = 'goo', grow = 0.01}}]
)",
                       cell_size, ramp.string(), save_art(folder, "a.png", draw_art({16, 16}, disc(0.9f, 16))));
}

std::string save(const Play& play) {
    return std::string(take_snapshot(play.simulation, stage::Camera(play.simulation, 1)));
}

void load(Play& play, const std::string& bytes) {
    stage::Camera camera(play.simulation, 1);
    restore_snapshot(bytes, play.simulation, camera);
}

/// All that the API tells of it.
std::string observe(const Play& play) {
    const stage::Simulation& simulation = play.simulation;
    std::string bytes = play.bytes();
    const auto add = [&](const auto* items, size_t count) {
        bytes.append(reinterpret_cast<const char*>(items), count * sizeof *items);
    };
    const auto add_skin = [&](const OozeSkin& skin) { add(skin.positions, 3 * skin.vertex_count); };
    const auto add_all = [&](auto items) { add(items.data(), items.size()); };
    for (size_t i = 0; i < play.scene.softs.size(); ++i) add_skin(simulation.soft_bodies().skin(i));
    for (size_t i = 0; i < play.scene.crawlers.size(); ++i) add_skin(simulation.crawlers().skin(i));
    for (const auto& [name, trail] : simulation.crawlers().trails()) add_all(simulation.crawlers().rungs(trail));
    add_skin(simulation.sprites().skin(0));
    for (size_t i = 0; i < 2; ++i) {
        add_all(simulation.emitters().motes(i));
        add_all(std::array{simulation.collider(i)});
    }
    return bytes;
}

std::string step_and_listen(Play& play, int steps) {
    std::string bytes;
    for (int step = 0; step < steps; ++step) {
        play.step(1);
        bytes.append(reinterpret_cast<const char*>(play.simulation.events().data()),
                     play.simulation.events().size_bytes());
    }
    return bytes;
}

TEST_P(Snapshots, a_run_that_goes_on_from_one_gives_the_same_bytes) {
    const TempFolder folder;
    const std::string scene = everything(folder, is_full_size() ? 0.03 : is_software() ? 0.1 : 0.06);
    Play unbroken(scene, GetParam()), broken(scene, GetParam());
    const std::string start = save(broken);
    for (int step = 0; step < (is_software() ? 36 : 120); step += 6) {
        SCOPED_TRACE(step);
        // By way of the start, so that nothing can be left over from the run.
        const std::string snapshot = save(broken);
        load(broken, start);
        load(broken, snapshot);
        ASSERT_TRUE(observe(broken) == observe(unbroken));
        ASSERT_TRUE(step_and_listen(broken, 6) == step_and_listen(unbroken, 6));
        ASSERT_TRUE(observe(broken) == observe(unbroken));
    }
    OozeBytes first, second;
    stage::check(ooze_world_save(broken.simulation.world(), nullptr, &first));
    stage::check(ooze_world_save(unbroken.simulation.world(), nullptr, &second));
    EXPECT_TRUE(first.size == second.size && std::memcmp(first.data, second.data, first.size) == 0);
}

TEST_P(Snapshots, one_from_either_back_end_opens_on_the_other) {
    const TempFolder folder;
    const std::string scene = everything(folder, 0.1);
    Play saved(scene, GetParam()), other(scene, GetParam() == OOZE_BACKEND_CPU ? OOZE_BACKEND_GPU : OOZE_BACKEND_CPU);
    saved.step(10);
    load(other, save(saved));
    EXPECT_TRUE(other.bytes() == saved.bytes());
    const auto peak = [](const Play& play) {
        const OozeSpriteWaves waves = play.simulation.sprites().waves(0);
        return *std::max_element(waves.heights, waves.heights + size_t(waves.width) * waves.height);
    };
    EXPECT_GT(peak(saved), 0);
    EXPECT_NEAR(peak(other), peak(saved), 0.01 * peak(saved));
    saved.step(8);
    other.step(8);
    EXPECT_LT(distance(other.center(), saved.center()), 0.02);
}

TEST(Snapshot, a_damaged_or_newer_one_is_refused_with_the_cause_and_changes_nothing) {
    const TempFolder folder;
    Play play(everything(folder, 0.1), OOZE_BACKEND_CPU);
    const std::string sound = save(play);
    play.step(5);
    const std::string before = save(play);
    const auto refuses = [&](const std::string& bytes, const char* cause) {
        const OozeBytes snapshot = {bytes.data(), bytes.size()};
        EXPECT_EQ(ooze_world_load(play.simulation.world(), &snapshot), OOZE_BAD_SNAPSHOT) << cause;
        EXPECT_THAT(ooze_last_error(), HasSubstr(cause));
    };
    const auto flipped = [&](size_t byte) {
        std::string bytes = sound;
        bytes[byte] ^= 4;
        return bytes;
    };
    refuses("", "empty");
    refuses("[world]\n", "not a snapshot");
    refuses(flipped(8), "newer Ooze: its format is version 6");
    refuses(sound + '\0', "added to");
    for (size_t size = 1; size < 40; ++size) refuses(sound.substr(0, size), "cut short");
    for (size_t byte = 0; byte < 40; ++byte) refuses(flipped(byte), "snapshot");
    std::mt19937 random(1);
    for (int i = 0; i < 100; ++i) {
        refuses(sound.substr(0, 1 + random() % (sound.size() - 1)), "cut short");
        refuses(flipped(24 + random() % (sound.size() - 24)), "altered");
    }
    EXPECT_TRUE(save(play) == before);

    Play other("[[goo]]\nname = 'goo'\ncell_size = 0.1", OOZE_BACKEND_CPU);
    EXPECT_THAT([&] { load(other, sound); },
                testing::ThrowsMessage<stage::BadInput>(HasSubstr(R"(it has [[collider]] "crate" where)")));
}

// The file was saved after 40 steps of everything(0.1) on the CPU. It must never be made again.
TEST_P(Snapshots, one_of_version_1_opens_whole) {
    const std::string bytes = read_gzip(source_folder() / "tests/world/version-1.ooze.gz");
    const TempFolder folder;
    Play play(everything(folder, 0.1), GetParam());
    load(play, bytes);
    const stage::Simulation& simulation = play.simulation;
    EXPECT_EQ(simulation.stats().steps, 40U);
    EXPECT_EQ(simulation.goo(0).particle_count + simulation.goo(1).particle_count, 400U);
    EXPECT_NE(simulation.collider(1).swallowed_by.generation, 0U);
    EXPECT_NEAR(simulation.collider(2).position[2], 2.2, 1e-6);
    EXPECT_NEAR(simulation.crawlers().state(1).distance, 40 / 60.0, 0.25);
    EXPECT_GT(simulation.crawlers().rungs(simulation.crawlers().trails().at("hunter")).size(), 2U);
    EXPECT_TRUE(simulation.sprites().state(0).rippling);
    EXPECT_EQ(simulation.emitters().state(1).count, 134U);
    const dvec3 center = play.center(), soft = simulation.extent_of("soft-3").center;
    play.step(2);
    EXPECT_LT(distance(play.center(), center), 0.06);
    EXPECT_LT(distance(simulation.extent_of("soft-3").center, soft), 0.25);
}

} // namespace
