// Edits to a scene's text, and the table of keys that they come from.
#include "playground/document.h"

#include <gmock/gmock.h>

#include <random>

#include "stage/scene/scene.h"
#include "support/machine.h"

namespace {

using namespace test;
using playground::SceneDocument, playground::TableRef;
using testing::HasSubstr, testing::Not;

TEST(SceneDocument, an_edit_changes_its_own_line_and_no_other) {
    const SceneDocument scene(
        "# Mine\n[[goo]]\nname = \"a\" # the hero\nior   =  1.2  # thin\n\n# Next\n[[goo]]\nname = 'b'", "a");
    EXPECT_EQ(scene.with({"goo"}, "ior", "1.45").text(),
              "# Mine\n[[goo]]\nname = \"a\" # the hero\nior   =  1.45  # thin\n\n# Next\n[[goo]]\nname = 'b'\n");
    EXPECT_EQ(scene.with({"goo"}, "ior", {}).with({"goo"}, "eyes", "true").with({"sun"}, "intensity", "2").text(),
              "# Mine\n[[goo]]\nname = \"a\" # the hero\neyes = true\n\n# Next\n[[goo]]\nname = "
              "'b'\n\n[sun]\nintensity = 2\n");
    EXPECT_EQ(scene.with_table("light", "range = 1\n").without({"light"}).text(), scene.text() + "\n");
    EXPECT_EQ(SceneDocument("\xEF\xBB\xBFsky = {image = 'é', intensity = 1}\r\n[fog]\r\n", "a")
                  .with({"sky"}, "intensity", "2")
                  .with({"fog"}, "density", "3")
                  .text(),
              "\xEF\xBB\xBFsky = {image = 'é', intensity = 2}\r\n[fog]\r\ndensity = 3\r\n");
}

TEST(SceneDocument, holds_what_random_edits_put_in_it_in_every_form_of_toml) {
    const std::vector<std::pair<TableRef, std::string>> keys = {
        {{"world"}, "seed"}, {{"world"}, "gravity"},        {{"fog"}, "density"},
        {{"goo", 0}, "ior"}, {{"goo", 0}, "position"},      {{"goo", 0, "trail"}, "width"},
        {{"goo", 1}, "ior"}, {{"goo", 1, "trail"}, "tint"}, {{"goo", 1, "trail"}, "seconds"}};
    std::mt19937 random(1);
    for (const char* form :
         {"# kept\n[world]\ngravity = [\n 0,\n -1,\n 0,\n]\n[[goo]]\ntrail = true\n[[goo]]\n[goo.trail]\nseconds = 2",
          "# kept\nworld = {seed = 2}\ngoo = [{ior = 1.5}, {trail = {seconds = 2}}]",
          "# kept\r\nworld.seed = 2\r\n[[goo]]\r\n\"ior\" = 1.5\r\n[[goo]]\r\ntrail.seconds = 2\r\n"}) {
        SceneDocument document(form, "a");
        std::map<size_t, std::vector<double>> meant;
        for (int edit = 0; edit < 100; ++edit) {
            const size_t chosen = random() % keys.size();
            const std::vector<double>& numbers = meant[chosen] = std::vector<double>(random() % 4, 0.25 * edit);
            document =
                document.with(keys[chosen].first, keys[chosen].second,
                              numbers.empty() ? std::nullopt : std::optional(playground::write_numbers(numbers)));
            for (const auto& [key, values] : meant)
                ASSERT_EQ(document.get(keys[key].first, keys[key].second).value_or(playground::KeyValue{}).numbers,
                          values)
                    << document.text();
        }
        EXPECT_THAT(document.text(), HasSubstr("# kept"));
    }
}

TEST(SceneDocument, text_stays_text) {
    const std::string name = "a\"\nb = 1 # \\ \t 'é'";
    EXPECT_EQ(SceneDocument("", "a").with({"sky"}, "image", playground::write_text(name)).get({"sky"}, "image")->text,
              name);
}

TEST(SceneDocument, names_the_same_files_from_another_folder) {
    const TempFolder folder;
    const SceneDocument moved =
        SceneDocument("[[goo]]\nshape = 'a b.obj'\ntrail = {texture = 'art/t.png'}\n[[event]]\nmorph = 'cube'", "a")
            .moved(folder / "here", folder / "there/deep");
    EXPECT_EQ(moved.get({"goo"}, "shape")->text, "../../here/a b.obj");
    EXPECT_EQ(moved.get({"goo", 0, "trail"}, "texture")->text, "../../here/art/t.png");
    EXPECT_EQ(moved.get({"event"}, "morph")->text, "cube");
}

TEST(Keys, each_has_help) {
    std::vector<std::string> names = {"trail", "noise"};
    for (const stage::Key& table : stage::section("").keys) names.push_back(table.name);
    for (const std::string& name : names) {
        for (const stage::Key& key : stage::section(name).keys)
            EXPECT_THAT(key.help, Not(testing::StrEq(""))) << name << " " << key.name;
    }
}

} // namespace
