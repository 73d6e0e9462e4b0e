// Edits to a scene's text, and the table of keys that they come from.
#include "playground/document.h"

#include <gmock/gmock.h>

#include <random>

#include "stage/scene/scene.h"
#include "support/machine.h"

namespace {

using namespace test;
using playground::Document, playground::Place;
using testing::HasSubstr, testing::Not;

TEST(Document, an_edit_changes_its_own_line_and_no_other) {
    const Document scene(
        "# Mine\n[[goo]]\nname = \"a\" # the hero\nior   =  1.2  # thin\n\n# Next\n[[goo]]\nname = 'b'", "a");
    EXPECT_EQ(scene.with({"goo"}, "ior", "1.45").text(),
              "# Mine\n[[goo]]\nname = \"a\" # the hero\nior   =  1.45  # thin\n\n# Next\n[[goo]]\nname = 'b'\n");
    EXPECT_EQ(scene.with({"goo"}, "ior", {}).with({"goo"}, "eyes", "true").with({"sun"}, "intensity", "2").text(),
              "# Mine\n[[goo]]\nname = \"a\" # the hero\neyes = true\n\n# Next\n[[goo]]\nname = "
              "'b'\n\n[sun]\nintensity = 2\n");
    EXPECT_EQ(scene.plus("light", "range = 1\n").without({"light"}).text(), scene.text() + "\n");
    EXPECT_EQ(Document("\xEF\xBB\xBFsky = {image = 'é', intensity = 1}\r\n[fog]\r\n", "a")
                  .with({"sky"}, "intensity", "2")
                  .with({"fog"}, "density", "3")
                  .text(),
              "\xEF\xBB\xBFsky = {image = 'é', intensity = 2}\r\n[fog]\r\ndensity = 3\r\n");
}

TEST(Document, holds_what_random_edits_put_in_it_in_every_form_of_toml) {
    const std::vector<std::pair<Place, std::string>> keys = {
        {{"world"}, "seed"}, {{"world"}, "gravity"},        {{"fog"}, "density"},
        {{"goo", 0}, "ior"}, {{"goo", 0}, "position"},      {{"goo", 0, "trail"}, "width"},
        {{"goo", 1}, "ior"}, {{"goo", 1, "trail"}, "tint"}, {{"goo", 1, "trail"}, "seconds"}};
    std::mt19937 random(1);
    for (const char* form :
         {"# kept\n[world]\ngravity = [\n 0,\n -1,\n 0,\n]\n[[goo]]\ntrail = true\n[[goo]]\n[goo.trail]\nseconds = 2",
          "# kept\nworld = {seed = 2}\ngoo = [{ior = 1.5}, {trail = {seconds = 2}}]",
          "# kept\r\nworld.seed = 2\r\n[[goo]]\r\n\"ior\" = 1.5\r\n[[goo]]\r\ntrail.seconds = 2\r\n"}) {
        Document document(form, "a");
        std::map<size_t, std::vector<double>> meant;
        for (int edit = 0; edit < 100; ++edit) {
            const size_t chosen = random() % keys.size();
            const std::vector<double>& numbers = meant[chosen] = std::vector<double>(random() % 4, 0.25 * edit);
            document =
                document.with(keys[chosen].first, keys[chosen].second,
                              numbers.empty() ? std::nullopt : std::optional(playground::write_numbers(numbers)));
            for (const auto& [key, values] : meant)
                ASSERT_EQ(document.get(keys[key].first, keys[key].second).value_or(playground::Value{}).numbers, values)
                    << document.text();
        }
        EXPECT_THAT(document.text(), HasSubstr("# kept"));
    }
}

TEST(Document, text_stays_text) {
    const std::string name = "a\"\nb = 1 # \\ \t 'é'";
    EXPECT_EQ(Document("", "a").with({"sky"}, "image", playground::write_text(name)).get({"sky"}, "image")->text, name);
}

TEST(Document, names_the_same_files_from_another_folder) {
    const TempFolder folder;
    const Document moved =
        Document("[[goo]]\nshape = 'a b.obj'\ntrail = {texture = 'art/t.png'}\n[[event]]\nmorph = 'cube'", "a")
            .moved(folder / "here", folder / "there/deep");
    EXPECT_EQ(moved.get({"goo"}, "shape")->text, "../../here/a b.obj");
    EXPECT_EQ(moved.get({"goo", 0, "trail"}, "texture")->text, "../../here/art/t.png");
    EXPECT_EQ(moved.get({"event"}, "morph")->text, "cube");
}

TEST(Keys, each_has_help_and_is_in_its_own_part_of_the_docs) {
    const std::string docs = read_file(source_folder() / "docs/scenes.md");
    const auto part_for = [&](const stage::Section& section) {
        const std::string heading = section.name == "trail"   ? "### Trails"
                                    : section.name == "noise" ? "## [[particles]]"
                                    : section.repeats         ? "## [[" + section.name + "]]"
                                                              : "## [" + section.name + "]";
        const size_t start = docs.find(heading) != std::string::npos ? docs.find(heading) : docs.find("## The picture");
        return docs.substr(start, docs.find("\n## ", start) - start);
    };
    const stage::Section& goo = stage::section("goo");
    std::vector<std::string> names = {"trail", "noise"};
    for (const stage::Key& table : stage::section("").keys) names.push_back(table.name);
    for (const std::string& name : names) {
        const stage::Section& section = stage::section(name);
        for (const stage::Key& key : section.keys) {
            // Other slime refers to goo for its look and its layers.
            const bool is_as_for_goo = (name == "soft" || name == "crawler" || name == "sprite") &&
                                       std::ranges::count(goo.keys, key.name, &stage::Key::name) > 0;
            EXPECT_THAT(part_for(section) + (is_as_for_goo ? part_for(goo) : ""),
                        testing::AnyOf(HasSubstr("`" + key.name + "`"), HasSubstr("`" + key.name + " = ")))
                << name;
            EXPECT_THAT(key.help, Not(testing::StrEq(""))) << name << " " << key.name;
        }
    }
}

} // namespace
