// Rules about the project's own files.
#include <gmock/gmock.h>

#include <map>
#include <sstream>

#include "support/machine.h"

namespace {

using namespace test;
namespace fs = std::filesystem;

/// A room includes only rooms of a lower number. The programs are fenced off from the library as well.
const std::map<std::string, int> kRows = {
    {"ooze", 0},  {"core", 1},       {"geometry", 2},  {"gpu", 2},   {"level", 3},         {"goo", 4},    {"soft", 4},
    {"crawl", 4}, {"sprite", 4},     {"particles", 4}, {"world", 5}, {"render", 6},        {"vulkan", 1}, {"api", 7},
    {"stage", 8}, {"playground", 9}, {"bench", 10},    {"cli", 11},  {"scene_library", 9}, {"webgpu", 1}};

bool may_include(const std::string& room, const std::string& other) {
    // The library reaches a runner through ooze/gpu.h.
    if (other == "vulkan" || other == "webgpu") return room == other || room == "api";
    const bool is_program = room == "stage" || room == "playground" || room == "cli" || room == "scene_library",
               is_inside_library = kRows.at(other) > 0 && kRows.at(other) < kRows.at("stage");
    return room == other || (kRows.at(other) < kRows.at(room) && !(is_program && is_inside_library));
}

/// The includes in a room's text that break the order.
std::vector<std::string> breaches(const std::string& room, const std::string& text) {
    std::vector<std::string> found;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        const size_t start = line.find_first_of("\"<") + 1, slash = line.find('/');
        if (!line.starts_with("#include") || slash < start || slash == std::string::npos) continue;
        if (line == "#include <vulkan/vulkan.h>" || line == "#include <webgpu/webgpu.h>")
            continue; // the system's, not the room's
        const std::string other = line.substr(start, slash - start);
        if (other == ".." || (kRows.contains(other) && !may_include(room, other))) found.push_back(line);
    }
    return found;
}

TEST(Rooms, the_rule_catches_an_include_from_below_beside_or_behind_the_api) {
    EXPECT_EQ(breaches("goo", "#include \"world/world.h\"\n#include \"level/level.h\"\n#include \"../api/a.h\"").size(),
              2U);
    EXPECT_EQ(breaches("gpu", "#include <geometry/mesh.h>").size(), 1U);
    EXPECT_EQ(breaches("vulkan", "#include \"core/error.h\"\n#include <ooze/gpu.h>").size(), 1U);
    EXPECT_EQ(breaches("render", "#include \"vulkan/runner.h\"").size(), 1U);
    EXPECT_EQ(breaches("stage", "#include \"core/math.h\"\n#include <ooze/ooze.h>").size(), 1U);
}

TEST(Rooms, include_only_rooms_above_them) {
    std::vector<fs::path> rooms = {source_folder() / "bench"};
    for (const char* top : {"include", "src", "runners", "apps"}) {
        for (const auto& entry : fs::directory_iterator(source_folder() / top)) {
            if (entry.is_directory()) rooms.push_back(entry.path());
        }
    }
    ASSERT_EQ(rooms.size(), kRows.size()) << "every room needs a row";
    for (const fs::path& room : rooms) {
        for (const auto& entry : fs::recursive_directory_iterator(room)) {
            if (!entry.is_regular_file()) continue;
            EXPECT_THAT(breaches(room.filename().string(), read_file(entry.path())), testing::IsEmpty())
                << entry.path();
        }
    }
}

TEST(Rooms, the_godot_plugin_sees_only_the_c_api_and_its_own_rooms_above) {
    const std::vector<std::string> order = {"bind",  "device", "level", "draw",  "world",
                                            "nodes", "sprite", "plane", "editor"};
    int includes = 0;
    for (auto room = order.begin(); room != order.end(); ++room) {
        for (const auto& entry : fs::directory_iterator(source_folder() / "bindings/godot" / *room)) {
            std::istringstream lines(read_file(entry.path()));
            for (std::string line; std::getline(lines, line);) {
                if (!line.starts_with("#include \"")) continue;
                const std::string header = line.substr(10, line.size() - 11);
                EXPECT_LE(std::ranges::find(order, header.substr(0, header.find('/'))), room) << entry.path() << line;
                EXPECT_TRUE(fs::exists(source_folder() / "bindings/godot" / header)) << entry.path() << line;
                ++includes;
            }
        }
    }
    EXPECT_GT(includes, 0);
}

TEST(Docs, each_listing_of_the_tutorial_is_part_of_its_program) {
    const std::string page = read_file(source_folder() / "docs/tutorial.md");
    const std::string program = read_file(source_folder() / "examples/tutorial/tutorial.c");
    const std::string opening = "```c\n";
    int listings = 0;
    for (size_t at = page.find(opening); at != std::string::npos; at = page.find(opening, at), ++listings) {
        at += opening.size();
        EXPECT_THAT(program, testing::HasSubstr(page.substr(at, page.find("```", at) - at)));
    }
    EXPECT_GT(listings, 3);
}

} // namespace
