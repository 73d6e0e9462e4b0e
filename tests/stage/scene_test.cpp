#include <gmock/gmock.h>

#include "support/play.h"

namespace {

using namespace test;
using testing::HasSubstr;

struct Mistake {
    const char* scene;
    int line;
    const char* cause;
};

TEST(Scene, a_mistake_is_reported_with_its_file_line_and_cause) {
    const TempFolder folder;
    folder.write("broken.glb", "glTF, but not really");
    folder.write("points.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nl 1 2\n");
    folder.write("nan.obj", "v 0 0 0\nv nan 0 0\nv 0 1 0\nf 1 2 3\n");
    folder.write("flat.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    const std::string hdr = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n";
    folder.write("huge.hdr", hdr + "-Y 90000 +X 90000\n");
    folder.write("short.hdr", hdr + "-Y 8 +X 16\n\2\2" + '\0' + "\x10\x84\1");
    for (const Mistake& mistake : std::initializer_list<Mistake>{
             {"[world]\n\ngravity = [0, -9.81", 3, "not valid TOML"},
             {"[wrold]", 1, R"(nearest known key is "world")"},
             {"[[goo]]\nname = 'a'\nviscocity = 3", 3, R"(nearest known key is "viscosity")"},
             {"[[goo]]\nnmae = 'a'", 2, R"(nearest known key is "name")"},
             {"\n[[goo]]\nvolume = 1", 2, "needs a name"},
             {"[[goo]]\nname = '../a'", 2, "letters, digits"},
             {"[[collider]]\nname = 'a'\n[[goo]]\nname = 'a'", 4, "is taken"},
             {"[goo]\nname = 'a'", 1, "[[goo]]"},
             {"[[goo]]\nname = 'a'\nposition = [0, nan, 0]", 3, "position holds nan"},
             {"[[goo]]\nname = 'a'\nposition = [0, 1]", 3, "three numbers"},
             {"[[goo]]\nname = 'a'\nvolume = -1", 3, "volume is -1 but must be"},
             {"[[goo]]\nname = 'a'\nvolume = '1'", 3, "must be a number"},
             {"[[goo]]\nname = 'a'\nmaterial = 'mud'", 3, "one of slime, jelly"},
             {"[[goo]]\nname = 'a'\nshape = 'ball'", 3, "one of blob, cube"},
             {"[[goo]]\nname = 'a'\nshape = 'flat.obj'", 3, "encloses no volume"},
             {"[[goo]]\nname = 'a'\nbulk_modulus = 1e12", 3, "max_substeps is 1000"},
             {"[world]\nmax_substeps = 60\n[[goo]]\nname = 'a'\n\nshear_modulus = 1e7", 6, "too stiff: shear_modulus"},
             {"[world]\ncell_size = 0.0001\n[[goo]]\nname = 'a'\nvolume = 1", 5, "particles"},
             {"[world]\ncell_size = -0.1", 2, "cell_size is -0.1"},
             {"[world]\nsubsteps = 1.5", 2, "whole number"},
             {"[world]\nbounds = [[1, 1, 1], [0, 2, 2]]", 2, "first corner"},
             {"[[goo]]\nname = 'a'\nhold = -1", 3, "hold is -1"},
             {"[[goo]]\nname = 'a'\n[[event]]\ntime = 1", 3, "exactly one action"},
             {"[[goo]]\nname = 'a'\n[[event]]\nmove = [1, 0, 0]\njump = 1", 5, "exactly one action"},
             {"[[goo]]\nname = 'a'\n[[event]]\njmup = 1", 4, R"(nearest known key is "jump")"},
             {"[[goo]]\nname = 'a'\n[[event]]\njump = 1\ntime = -1", 5, "time is -1"},
             {"[[goo]]\nname = 'a'\n[[event]]\njump = 1\nbody = 'b'", 5, "must name a goo"},
             {"[[goo]]\nname = 'a'\n[[event]]\njump = 1\ninto = 'b'", 5, "into goes with split"},
             {"[[goo]]\nname = 'a'\n[[event]]\nsplit = [0, 0, 0]", 4, "split is zero"},
             {"[[goo]]\nname = 'a'\n[[event]]\nsplit = [1, 0, 0]\ninto = '../b'", 5, "letters, digits"},
             {"[[goo]]\nname = 'a'\n[[event]]\nsplit = [1, 0, 0]\ninto = 'a'", 5, "is taken"},
             {"[[goo]]\nname = 'a'\n[[event]]\ntime = 2\nsplit = [1, 0, 0]\ninto = 'b'\n[[event]]\nmerge = 'b'", 8,
              "exists by then"},
             {"[[goo]]\nname = 'a'\n[[event]]\nmerge = 'a'", 4, "another goo"},
             {"[[goo]]\nname = 'a'\n[[event]]\ndrag = [0, 1, 0]", 4, "earlier grab"},
             {"[[goo]]\nname = 'a'\n[[event]]\nmorph = 'flat.obj'", 4, "encloses no volume"},
             {"[[collider]]\nbox = [1, -1, 1]", 2, "box holds -1"},
             {"[[collider]]\nsphere = -2", 2, "sphere is -2"},
             {"[[collider]]\nsphere = 1\nscale = -1", 3, "scale is -1"},
             {"[[collider]]\nsphere = 1\nbox = [1, 1, 1]", 2, "only one of"},
             {"[[collider]]\ncolor = 'red'", 2, "must be a colour"},
             {"[[collider]]\n\nmesh = 'missing.glb'", 3, "missing.glb\": there is no such file"},
             {"[[collider]]\nmesh = 'broken.glb'", 2, "it is broken"},
             {"[[collider]]\nmesh = 'points.obj'", 2, "no triangles"},
             {"[[collider]]\nmesh = 'nan.obj'", 2, "nan"},
             {"[sun]\ndirection = [0, 0, 0]", 2, "direction is zero"},
             {"[[light]]\nangle = 200", 2, "angle is 200"},
             {"[fog]\ndensity = -1", 2, "density is -1"},
             {"[render]\ngoo = 'mesh'", 2, "one of march, splat, auto"},
             {"[[goo]]\nname = 'a'\nbubbles = -1", 3, "bubbles is -1"},
             {"[sky]\nimage = 'flat.obj'", 2, "a Radiance .hdr"},
             {"[sky]\nimage = 'huge.hdr'", 2, "it is 90000x90000"},
             {"[sky]\nimage = 'short.hdr'", 2, "cut short"},
             {"[sky]\ncolor = [1, 1, 1]\nimage = 'short.hdr'", 3, "only one of color and image"},
             {"[camera]\nfollow = 'nobody'", 2, "a body's name"},
             {"[[particles]]\nname = 'a'\nrate = -1", 3, "rate is -1 but must be a number from 0"},
             {"[[particles]]\nname = 'a'\nlifetime = 0", 3, "lifetime is 0 but must be a number from 0.001"},
             {"[[particles]]\nname = 'a'\nmax = 4000001", 3, "from 0 to 4e+06"},
             {"[[particles]]\nname = 'a'\nrate = 1e6", 3, "5000000 particles, but an emitter may have at most 4000000"},
             {"[[particles]]\nname = 'a'\ngrid = [4000, 4000, 4000]", 3, "may have at most 4000000"},
             {"[[particles]]\nname = 'a'\ninside = 'b'", 3, "must name a [[goo]]"},
             {"[[particles]]\nname = 'a'\nbox = [1, 1, 1]\ngrid = [1, 1, 1]", 4, "only one of"},
             {"[[particles]]\nname = 'a'\ngradient = [[0.5, 1, 1, 1, 1], [0.2, 1, 1, 1, 1]]", 3, "times must rise"},
             {"[[particles]]\nname = 'a'\nnoise = {sped = 1}", 3, R"(nearest known key is "speed")"},
         }) {
        const std::filesystem::path file = folder.write("scene.toml", mistake.scene);
        const auto start = [&] {
            const stage::Scene scene = stage::read_scene(file);
            const stage::Simulation simulation(scene, {});
        };
        EXPECT_THAT(start, testing::ThrowsMessage<stage::BadInput>(
                               AllOf(testing::StartsWith(fmt::format("{}:{}: ", file.string(), mistake.line)),
                                     HasSubstr(mistake.cause))))
            << mistake.scene;
    }
}

TEST(Scene, each_goo_gets_cells_that_suit_it) {
    const Play play(
        "[[goo]]\nname = 'small'\nvolume = 0.01\n[[goo]]\nname = 'large'\nvolume = 0.04\nposition = [2, 1, 0]",
        OOZE_BACKEND_CPU);
    EXPECT_EQ(play.simulation.goo(0).particle_count, 16'000U);
    EXPECT_EQ(play.simulation.goo(1).particle_count, 16'000U);
    EXPECT_LT(distance(play.center(1), dvec3(2, 1, 0)), 1e-6);
}

TEST(Scene, a_collider_is_scaled_then_turned_then_moved) {
    Play play(
        "[[collider]]\nbox = [1, 2, 3]\nscale = 2\nrotation = [0, 90, 0]\nposition = [10, 0, 0]\nvelocity = [0, 6, 0]",
        OOZE_BACKEND_CPU);
    play.step(10);
    EXPECT_LT(distance(glm::make_vec3(play.simulation.collider(0).max), dvec3(13, 3, 1)), 1e-5);
}

TEST(Scene, a_morph_that_can_have_no_effect_is_a_warning) {
    const std::string morph = "\n[[event]]\nmorph = 'cube'";
    EXPECT_THAT(Play("[[goo]]\nname = 'a'\nhold = 1" + morph, OOZE_BACKEND_CPU).scene.warnings, testing::IsEmpty());
    EXPECT_THAT(Play("[[goo]]\nname = 'a'\nhold = 0" + morph, OOZE_BACKEND_CPU).scene.warnings,
                ElementsAre(HasSubstr(":5: warning")));
}

TEST(Scene, every_sample_runs) {
    int count = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(source_folder() / "scenes")) {
        if (entry.path().extension() != ".toml") continue;
        const stage::Scene scene = stage::read_scene(entry.path());
        stage::Simulation simulation(scene, {});
        simulation.step();
        EXPECT_THAT(scene.warnings, testing::IsEmpty());
        const std::string& name = !scene.goos.empty()       ? scene.goos[0].name
                                  : !scene.softs.empty()    ? scene.softs[0].name
                                  : !scene.sprites.empty()  ? scene.sprites[0].name
                                  : !scene.emitters.empty() ? scene.emitters[0].name
                                                            : scene.crawlers.at(0).name;
        const stage::BodyExtent extent = simulation.extent_of(name);
        EXPECT_GT(extent.high.y, extent.low.y) << entry.path();
        ++count;
    }
    EXPECT_GT(count, 0);
}

} // namespace
