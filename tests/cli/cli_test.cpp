// The program, as a script would use it.
#include <assimp/scene.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <assimp/Importer.hpp>
#include <cstring>
#include <nlohmann/json.hpp>
#include <regex>
#include <sstream>

#include "cli/program.h"
#include "goo/surface/surface_mesh.h"
#include "support/machine.h"
#include "support/triangles.h"

namespace {

using namespace test;
using Json = nlohmann::json;
using testing::HasSubstr, testing::StartsWith;

class Cli : public ProgramTest {
protected:
    Cli() {
        folder_.write("my scene.toml",
                      "world = {cell_size = 0.05, substeps = 30}\n[[collider]]\nname = 'crate'\nbox = [1, 1, 1]\n"
                      "position = [2, 0.5, 0]\n[[goo]]\nname = 'hero'\nposition = [0, 1, 0]");
    }
};

TEST_F(Cli, a_loaded_run_goes_on_as_one_that_never_stopped) {
    const auto timeless = [&](size_t first) {
        std::vector<Json> lines = stats();
        for (Json& line : lines) line.erase("sim_ms");
        return std::vector(lines.begin() + ptrdiff_t(first), lines.end());
    };
    ASSERT_EQ(ooze("run 'my scene.toml' --frames 30 --out out --export particles --every 20", kNoVulkan), 0);
    const std::vector<Json> unbroken = timeless(12);
    const std::string particles = file("out/hero.particles.00030.ply");
    std::filesystem::remove_all(folder_ / "out");
    ASSERT_EQ(ooze("run 'my scene.toml' --frames 12 --out early --save 'saves/my run.ooze'", kNoVulkan), 0);
    ASSERT_EQ(ooze("run 'my scene.toml' --frames 18 --out out --export particles --every 20 --load 'saves/my run.ooze'",
                   kNoVulkan),
              0)
        << file("stderr");
    EXPECT_EQ(timeless(0), unbroken);
    EXPECT_TRUE(file("out/hero.particles.00030.ply") == particles && exists(folder_ / "out/hero.particles.00020.ply"));
    EXPECT_THAT(file("out/stats.jsonl"), HasSubstr(R"("kind":"landed","body":"hero","other":null)"));
}

TEST_F(Cli, a_save_that_is_killed_leaves_the_old_one_and_a_cut_one_is_refused) {
    ASSERT_EQ(ooze("run 'my scene.toml' --frames 1 --out out --save a.ooze", kNoVulkan), 0);
    const std::string old = file("a.ooze");
    // The system kills a program whose file grows beyond this limit.
    EXPECT_NE(
        ooze("run 'my scene.toml' --frames 2 --out out --save a.ooze", fmt::format("ulimit -f 200 && {}", kNoVulkan)),
        0);
    EXPECT_GT(file("a.ooze.part").size(), 0U);
    EXPECT_TRUE(file("a.ooze") == old);
    EXPECT_EQ(ooze("run 'my scene.toml' --frames 1 --out out --load a.ooze.part", kNoVulkan), 2);
    EXPECT_THAT(file("stderr"), StartsWith("a.ooze.part:1: cannot load it: the snapshot is cut short"));
    EXPECT_EQ(stats().size(), 2U) << "the last run's are left alone";
}

TEST_F(Cli, a_run_without_vulkan_writes_stats_particles_and_meshes) {
    ASSERT_EQ(ooze("run 'my scene.toml' --frames 5 --out out --export particles,mesh --every 2", kNoVulkan), 0)
        << file("stderr");
    const std::vector<Json> lines = stats();
    ASSERT_EQ(lines.size(), 5U);
    const Json &last = lines[4], &hero = last["bodies"]["hero"];
    EXPECT_EQ(last["frame"], 5);
    EXPECT_EQ(last["time"], 5 / 60.0);
    EXPECT_EQ(last["substeps"], 30);
    EXPECT_EQ(last["bodies"]["crate"]["max"], Json({2.5, 1.0, 0.5}));
    EXPECT_NEAR(hero["velocity"][1].get<double>(), -9.81 * 5 / 60, 1e-3);
    for (int frame = 1; frame <= 5; ++frame) {
        EXPECT_EQ(exists(folder_ / fmt::format("out/hero.mesh.0000{}.obj", frame)), frame != 1 && frame != 3);
    }

    const std::string ply = file("out/hero.particles.00005.ply"), body = ply.substr(ply.find("end_header\n") + 11);
    EXPECT_THAT(ply, StartsWith("ply\nformat binary_little_endian 1.0\nelement vertex 3200\n"));
    std::vector<std::array<float, 6>> particles(hero["particles"].get<size_t>());
    ASSERT_EQ(body.size(), particles.size() * 24);
    std::memcpy(particles.data(), body.data(), body.size());
    double height = 0;
    for (const auto& particle : particles) height += particle[1] / 3200.0;
    EXPECT_NEAR(height, hero["center"][1].get<double>(), 1e-6);

    ooze::SurfaceMesh surface;
    std::istringstream obj(std::regex_replace(file("out/hero.mesh.00005.obj"), std::regex("//[0-9]+"), ""));
    std::string kind;
    size_t normals = 0;
    const dvec3 center(hero["center"][0].get<double>(), height, hero["center"][2].get<double>());
    for (dvec3 v; obj >> kind >> v.x >> v.y >> v.z;) {
        if (kind == "v") surface.vertices.push_back({v});
        if (kind == "vn") {
            EXPECT_GT(dot(v, normalize(dvec3(surface.vertices.at(normals++).position) - center)), 0.7);
        }
        if (kind == "f")
            surface.indices.insert(surface.indices.end(), {uint32_t(v.x - 1), uint32_t(v.y - 1), uint32_t(v.z - 1)});
    }
    EXPECT_EQ(normals, surface.vertices.size());
    EXPECT_TRUE(is_closed(surface.indices));
    EXPECT_NEAR(surface.volume(), hero["volume"].get<double>(), 1e-7);
}

TEST_F(Cli, soft_bodies_without_vulkan_say_what_was_added_and_write_states_and_meshes) {
    folder_.write("soft.toml", "[[soft]]\nname = 'cube'\nbox = [1, 0.5, 1]\ncopies = [2, 1, 1]");
    ASSERT_EQ(ooze("run soft.toml --frames 400 --out out --export mesh --every 400", kNoVulkan), 0) << file("stderr");
    EXPECT_THAT(file("stdout"), testing::AllOf(StartsWith("cube-1: 8 points"), HasSubstr("6 springs across faces")));
    const Json cube = stats().back()["bodies"]["cube-2"];
    EXPECT_TRUE(cube["grounded"] == true && cube["asleep"] == true);
    EXPECT_NEAR(cube["volume"].get<double>(), 0.5, 0.01);
    EXPECT_NEAR(cube["min"][1].get<double>(), 0, 1e-4);
    EXPECT_THAT(file("out/cube-2.mesh.00400.obj"), HasSubstr("\nf "));
}

TEST_F(Cli, goo_bakes_into_a_sprite_that_gets_maps_plays_and_ripples_without_vulkan) {
    ASSERT_EQ(ooze("sprite bake 'my scene.toml' --frames 6 --every 2 --size 48x32 --out baked", kNoVulkan), 0)
        << file("stderr");
    EXPECT_EQ(Json::parse(file("baked/sheet.json"))["frames"].size(), 3U);
    ASSERT_EQ(ooze("sprite maps baked/sheet.png --out maps", kNoVulkan), 0) << file("stderr");
    for (const char* map : {"maps/normal.png", "maps/transmittance.png", "baked/normal.png"})
        EXPECT_EQ(file(map).substr(16, 9), file("baked/sheet.png").substr(16, 9)) << map; // its size and depth
    folder_.write("sprite.toml",
                  "[[sprite]]\nname = 'jelly'\nimage = 'baked/sheet.png'\n[[event]]\npoke = [0, 0.5, 0]");
    ASSERT_EQ(ooze("run sprite.toml --frames 5 --out out --export waves", kNoVulkan), 0) << file("stderr");
    const Json jelly = stats().back()["bodies"]["jelly"];
    EXPECT_TRUE(jelly["frame"] == 2 && jelly["rippling"] == true && jelly["max"][0] == 0.75) << jelly;
    EXPECT_THAT(file("out/jelly.waves.00005.pfm"), StartsWith("Pf\n48 32\n"));
    EXPECT_EQ(ooze("sprite maps sprite.toml --out maps"), 2);
    EXPECT_THAT(file("stderr"), HasSubstr("it must be a PNG"));
}

TEST_F(Cli, particles_without_vulkan_write_their_count_and_places) {
    folder_.write("bed.toml", "[[particles]]\nname = 'bed'\nrate = 10\nprewarm = true\nsize = 0.25");
    ASSERT_EQ(ooze("run bed.toml --frames 1 --out out --export particles", kNoVulkan), 0) << file("stderr");
    EXPECT_EQ(stats()[0]["bodies"]["bed"]["particles"], 50);
    const std::string ply = file("out/bed.particles.00001.ply"), end = "property float size\nend_header\n";
    EXPECT_EQ(ply.size() - ply.find(end) - end.size(), 50 * 4 * sizeof(float));
    EXPECT_THAT(ply, testing::EndsWith(std::string("\0\0\x80\x3e", 4)));
}

TEST_F(Cli, a_baked_gltf_has_the_bodies_where_the_stats_say) {
    folder_.write("both.toml",
                  file("my scene.toml") +
                      "\n[[soft]]\nname = 'cube'\nposition = [-2, 0.3, 0]\nvelocity = [1, -4, 0]\nstiffness = 0.1");
    ASSERT_EQ(ooze("run both.toml --frames 6 --every 2 --out out --gltf a.glb", kNoVulkan), 0) << file("stderr");
    Assimp::Importer importer;
    const aiScene* scene = importer.ReadFile((folder_ / "a.glb").string(), 0);
    ASSERT_TRUE(scene != nullptr && scene->mNumAnimations == 1) << importer.GetErrorString();
    EXPECT_NEAR(scene->mAnimations[0]->mDuration / scene->mAnimations[0]->mTicksPerSecond, 4 / 60.0, 1e-6);
    const auto top_of = [&](const std::string& name, int target) {
        const aiMesh& mesh = *scene->mMeshes[scene->mRootNode->FindNode(name.c_str())->mMeshes[0]];
        float top = -9;
        for (const aiVector3D& vertex :
             std::span(target < 0 ? mesh.mVertices : mesh.mAnimMeshes[target]->mVertices, mesh.mNumVertices))
            top = std::max(top, vertex.y);
        for (const aiNodeAnim* channel :
             std::span(scene->mAnimations[0]->mChannels, scene->mAnimations[0]->mNumChannels)) {
            if (name == channel->mNodeName.C_Str())
                return top + channel->mPositionKeys[channel->mNumPositionKeys - 1].mValue.y;
        }
        return -9.0f;
    };
    const Json last = stats().back()["bodies"];
    EXPECT_NEAR(top_of("cube", 1), last["cube"]["max"][1].get<double>(), 1e-5);
    EXPECT_NEAR(top_of("hero-0003", -1), last["hero"]["max"][1].get<double>(), 0.025);
    EXPECT_EQ(ooze("run both.toml --frames 2000 --out out --gltf a.glb"), 2);
}

TEST_F(Cli, a_hunt_without_vulkan_writes_states_meshes_and_trails) {
    folder_.write("hunt.toml", "[[crawler]]\nname = 'hunter'\ntarget = [1.2, 0, 1.6]\nspeed = 2");
    ASSERT_EQ(ooze("run hunt.toml --frames 70 --out out --export mesh,trail --every 70", kNoVulkan), 0)
        << file("stderr");
    const std::vector<Json> lines = stats();
    EXPECT_EQ(lines[30]["bodies"]["hunter"]["state"], "crawling");
    const Json& hunter = lines.back()["bodies"]["hunter"];
    EXPECT_EQ(hunter["state"], "arrived");

    const auto most_of = [&](const std::string& name, const std::string& kind, int column) {
        std::istringstream obj(file(name));
        double most = 0;
        for (std::string line, word; std::getline(obj, line);) {
            std::istringstream words(line);
            dvec3 values(0);
            words >> word >> values.x >> values.y >> values.z;
            if (word == kind) most = std::max(most, values[column]);
        }
        return most;
    };
    EXPECT_NEAR(most_of("out/hunter.mesh.00070.obj", "v", 2), hunter["max"][2].get<double>(), 1e-5);
    EXPECT_NEAR(hunter["max"][2].get<double>(), 1.9, 0.02);
    EXPECT_NEAR(most_of("out/hunter.trail.00070.obj", "vt", 1), 2, 0.02);
}

TEST_F(Cli, a_run_writes_pictures_and_a_video) {
    ASSERT_EQ(ooze(std::string("run 'my scene.toml' --frames 3 --out out --backend cpu --export image,linear,depth "
                               "--size 64x48 --video film/a.webp") +
                   (validates() ? " --validate" : "")),
              0)
        << file("stderr");
    EXPECT_EQ(file("stderr"), "");
    EXPECT_EQ(file("out/image.00003.png").substr(12, 12), std::string("IHDR\0\0\0\x40\0\0\0\x30", 12));
    EXPECT_THAT(file("film/a.webp"), AllOf(StartsWith("RIFF"), HasSubstr("ANMF")));
    EXPECT_EQ(file("out/linear.00003.pfm").size(), std::strlen("PF\n64 48\n-1.0\n") + size_t(64) * 48 * 12);
    const std::string depth = file("out/depth.00003.pfm"), header = "Pf\n64 48\n-1.0\n";
    ASSERT_THAT(depth, StartsWith(header));
    float bottom = 0, top = 0;
    std::memcpy(&bottom, &depth[header.size()], 4);
    std::memcpy(&top, &depth[depth.size() - 4], 4);
    EXPECT_GT(top, 2 * bottom) << "the file starts with the bottom row, where the floor is near";
    EXPECT_GT(stats()[2]["render_ms"], 0);
}

TEST_F(Cli, goo_falls_on_the_gpu_as_it_does_on_the_cpu) {
    for (const char* backend : {"cpu", "gpu"}) {
        ASSERT_EQ(ooze(fmt::format("run 'my scene.toml' --frames 12 --out out --backend {}", backend)), 0)
            << file("stderr");
        EXPECT_NEAR(stats().back()["bodies"]["hero"]["center"][1], 1 - 9.81 * 0.2 * 0.2 / 2, 0.01) << backend;
    }
}

TEST_F(Cli, paths_may_hold_spaces_accents_and_other_scripts) {
    const std::string place = "gelée слизь 粘液";
    std::filesystem::create_directory(folder_ / place);
    folder_.write(place + "/sol é.obj", "v -1 0 -1\nv 0 0 2\nv 1 0 -1\nf 1 2 3\n");
    folder_.write(place + "/場面.toml",
                  "world = {cell_size = 0.06}\n[[collider]]\nmesh = 'sol é.obj'\n"
                  "[[goo]]\nname = 'hero'\nposition = [0, 0.2, 0]");
    for (const char* option : {"--save", "--load"}) {
        const char* words = "run '{0}/場面.toml' --frames 2 --export mesh --out '{0}/résultat' {1} '{0}/снимок.ooze'";
        ASSERT_EQ(ooze(fmt::format(fmt::runtime(words), place, option), kNoVulkan), 0) << file("stderr");
    }
    EXPECT_THAT(file(place + "/résultat/stats.jsonl"), HasSubstr("hero"));
    EXPECT_THAT(file(place + "/résultat/hero.mesh.00004.obj"), HasSubstr("\nf "));
    EXPECT_EQ(ooze("run '無い.toml' --frames 1 --out out"), 2);
    EXPECT_THAT(file("stderr"), HasSubstr("無い.toml"));
}

TEST_F(Cli, bad_input_and_usage_exit_with_2_and_write_nothing) {
    folder_.write("bad.toml", "[world]\ngravty = 1");
    EXPECT_EQ(ooze("run bad.toml --frames 1 --out out"), 2);
    EXPECT_THAT(file("stderr"), StartsWith("bad.toml:2: unknown key \"gravty\""));
    EXPECT_EQ(ooze("run missing.toml --frames 1 --out out"), 2);
    EXPECT_THAT(file("stderr"), StartsWith("missing.toml:1: cannot read the scene: there is no such file"));
    for (const char* flags :
         {"", "--frames 0", "--frames 1 --size 10", "--frames 1 --size 0x5", "--frames 1 --export movie",
          "--frames 1 --backend tpu", "--frames 1 --video a.avi", "--frames 1 --load a"}) {
        EXPECT_EQ(ooze(std::string("run 'my scene.toml' --out out ") + flags), 2) << flags;
        EXPECT_NE(file("stderr"), "") << flags;
    }
    EXPECT_EQ(ooze("bench nothing"), 2);
    EXPECT_FALSE(exists(folder_ / "out"));
}

TEST_F(Cli, a_failure_of_the_machine_exits_with_1) {
    EXPECT_EQ(ooze("run 'my scene.toml' --frames 1 --out out --backend gpu", kNoVulkan), 1);
    EXPECT_THAT(file("stderr"), HasSubstr("mesa-vulkan-drivers"));
    EXPECT_EQ(ooze("run 'my scene.toml' --frames 1 --backend cpu --out 'my scene.toml/out'"), 1);
    EXPECT_THAT(file("stderr"), HasSubstr("cannot make the folder"));
}

TEST_F(Cli, ctrl_c_or_a_full_disk_ends_a_run_with_a_message_and_whole_files) {
    const std::string run = "run 'my scene.toml' --frames 1000000 --out out";
    // A limit on the size of files stands for the full disk.
    for (const auto& [before, after, cause] :
         {std::tuple(
              "", " --export mesh & until [ -e out/hero.mesh.00002.obj ]; do sleep 0.01; done; kill -INT $! && wait $!",
              "stopped after"),
          {"trap '' XFSZ; ulimit -f 8;", "", "cannot write out/stats.jsonl"},
          {"trap '' XFSZ; ulimit -f 8;", " --export mesh", "cannot write out/hero.mesh.00001.obj"}}) {
        std::filesystem::remove_all(folder_ / "out");
        EXPECT_EQ(ooze(run + " 2>said" + after + "; }", fmt::format("{{ {} {}", before, kNoVulkan)), 1) << cause;
        EXPECT_THAT(file("said"), HasSubstr(cause));
        EXPECT_NO_THROW(stats());
        for (const auto& entry : std::filesystem::directory_iterator(folder_ / "out"))
            EXPECT_NE(entry.path().extension(), ".part");
    }
}

TEST_F(Cli, info_names_the_version_target_threads_and_devices) {
    ASSERT_EQ(ooze("info"), 0);
    EXPECT_THAT(file("stdout"), AllOf(HasSubstr(ooze_version()), HasSubstr(ooze_simd_target()), HasSubstr("threads: "),
                                      HasSubstr("Vulkan device 0: ")));
    ASSERT_EQ(ooze("info", kNoVulkan), 0);
    EXPECT_THAT(file("stdout"), HasSubstr("Vulkan devices: none"));
}

TEST_F(Cli, the_cpu_benchmark_and_its_baseline_simulate_the_same_fall) {
    if (!full_size()) GTEST_SKIP() << "a whole benchmark; scripts/acceptance runs it";
    ASSERT_EQ(ooze("bench cpu --json"), 0) << file("stderr");
    const Json result = Json::parse(file("stdout"))["cpu"];
    const Json& ours = result[ooze_simd_target()];
    EXPECT_NEAR(ours["threads_1"]["center_height_m"].get<double>(),
                result["scalar_baseline"]["center_height_m"].get<double>(), 0.004);
    EXPECT_EQ(ours["threads_1"]["substeps"], 54);
    EXPECT_TRUE(ours["threads_1"]["passes_ms"].contains("substeps"));
}

} // namespace
