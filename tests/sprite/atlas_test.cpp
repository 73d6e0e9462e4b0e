// Atlases as Aseprite, TexturePacker and Animate write them.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "stage/sprites/sheet.h"
#include "support/art.h"

namespace {

using namespace test;
using glm::ivec2;
using stage::BadInput, stage::Sheet;
using testing::ElementsAre, testing::HasSubstr, testing::ThrowsMessage;

/// Rows of letters. Each letter stands for an opaque pixel whose red is its code, and a dot for a clear pixel.
using Picture = std::vector<std::string>;

stage::Image image_of(const Picture& rows) {
    stage::Image image = {{uint32_t(rows[0].size()), uint32_t(rows.size())}};
    for (const char letter : fmt::to_string(fmt::join(rows, "")))
        image.pixels.insert(image.pixels.end(), {uint8_t(letter), 0, 0, uint8_t(letter == '.' ? 0 : 255)});
    return image;
}

/// A frame upright and untrimmed, as OozeSpriteFrame defines it. The letters come from `colors`.
Picture picture_of(const Sheet& sheet, int number, const stage::Image& colors) {
    const OozeSpriteFrame& frame = sheet.atlas.frames.at(number);
    Picture rows(frame.full_size[1], std::string(frame.full_size[0], '.'));
    for (uint32_t y = 0; y < frame.height; ++y) {
        for (uint32_t x = 0; x < frame.width; ++x) {
            const size_t pixel = size_t(frame.y + y) * sheet.image.size.width + frame.x + x;
            const ivec2 upright = frame.rotated != 0 ? ivec2(y, frame.width - 1 - x) : ivec2(x, y);
            if (sheet.image.pixels.at(4 * pixel + 3) > 0)
                rows.at(frame.trim[1] + upright.y).at(frame.trim[0] + upright.x) = char(colors.pixels[4 * pixel]);
        }
    }
    return rows;
}

Picture picture_of(const Sheet& sheet, int number) { return picture_of(sheet, number, sheet.image); }

/// A frame of one pixel, at x on the image's top row.
std::string json_frame(const std::string& name, int x, const std::string& more = "") {
    return fmt::format(R"({{"filename": "{}", "frame": {{"x": {}, "y": 0, "w": 1, "h": 1}}{}}})", name, x, more);
}

std::string aseprite_json(const std::vector<std::string>& names, const std::string& meta) {
    std::vector<std::string> frames;
    frames.reserve(names.size());
    for (const std::string& name : names) frames.push_back(json_frame(name, int(frames.size()), R"(, "duration": 50)"));
    return fmt::format(R"({{"frames": [{}], "meta": {{"app": "https://www.aseprite.org/", {}}}}})",
                       fmt::join(frames, ","), meta);
}

std::string tags_json(const std::vector<std::tuple<std::string, int, int>>& tags, const std::string& more = "") {
    std::vector<std::string> entries;
    entries.reserve(tags.size());
    for (const auto& [name, from, to] : tags)
        entries.push_back(fmt::format(R"({{"name": "{}", "from": {}, "to": {}{}}})", name, from, to, more));
    return fmt::format(R"("frameTags": [{}])", fmt::join(entries, ","));
}

class Atlases : public testing::Test {
protected:
    Sheet load(const std::string& atlas, const Picture& image = {"abcdefgh", "........"}) {
        save_art(folder_, "a.png", image_of(image));
        return stage::read_sheet({.atlas = folder_.write("a.json", atlas), .keeps_background = true});
    }

    std::string sprite_of(const std::string& keys) const { return sprite_table((folder_ / "a.json").string()) + keys; }

    /// The frames that a sprite shows in turn, over this many steps.
    static std::vector<int> frames_played(const std::string& scene, int steps) {
        Play play(scene, OOZE_BACKEND_CPU, 1);
        std::vector<int> frames;
        for (int step = 0; step < steps; ++step) {
            play.step(1);
            const int frame = play.simulation.sprites().state(0).frame;
            if (frames.empty() || frames.back() != frame) frames.push_back(frame);
        }
        return frames;
    }

    static std::string sprite_with_case(const char* atlas) {
        const std::filesystem::path cases = source_folder() / "tests/cases";
        return sprite_table((cases / "sprite.png").string()) + fmt::format("atlas = '{}'\n", (cases / atlas).string());
    }

    TempFolder folder_;
};

TEST_F(Atlases, a_tag_that_ends_past_the_last_frame_spoils_no_other) {
    EXPECT_THAT(frames_played(sprite_with_case("short-tag.json") + "play = 'idle'", 18), ElementsAre(0, 1, 0));
    EXPECT_THAT(frames_played(sprite_with_case("short-tag.json") + "play = 'die'", 18), ElementsAre(2, 3, 2));
}

TEST_F(Atlases, phasers_textures_play) {
    EXPECT_THAT(frames_played(sprite_with_case("phaser.json") + "play = 'walk'", 30), ElementsAre(0, 1, 2, 3, 0));
}

TEST_F(Atlases, every_format_gives_the_same_rotated_and_trimmed_frame) {
    const Picture expected = {".....", ".....", ".abc.", ".def.", "....."},
                  clockwise = {"xxx.", "xdax", "xebx", "xfcx"};
    const std::string trim =
        R"("rotated": true, "sourceSize": {"w": 5, "h": 5}, "spriteSourceSize": {"x": 1, "y": 2, "w": 3, "h": 2})";
    const std::string frame = R"("frame": {"x": 1, "y": 1, "w": 3, "h": 2}, )" + trim;
    const auto plist = [](const std::string& entry) {
        return "<plist><dict><key>frames</key><dict><key>f.png</key><dict>" + entry + "</dict></dict></dict></plist>";
    };
    for (
        const std::string& atlas : std::vector<std::string>{
            R"({"frames": {"f.png": {)" + frame + "}}}",
            R"({"frames": [{"filename": "f", )" + frame + R"(}], "meta": {"image": "C:\\art\\a.png", "scale": "0.5"}})",
            R"({"textures": [{"image": "a.png", "frames": [{"filename": "f", )" + frame + "}]}]}",
            R"(<TextureAtlas imagePath="renamed.png"><SubTexture name="f" x="1" y="1" width="2" height="3" rotated="true" frameX="-1" frameY="-2" frameWidth="5" frameHeight="5"/></TextureAtlas>)",
            R"(<TextureAtlas><sprite n="f" x="1" y="1" w="2" h="3" r="y" oX="1" oY="2" oW="5" oH="5" pX="0.5" pY="0.5"/></TextureAtlas>)",
            plist("<key>frame</key><string>{{1,1},{3,2}}</string><key>rotated</key><true/><key>offset</key>"
                  "<string>{0,-0.5}</string><key>sourceSize</key><string>{5,5}</string>"),
            plist(
                "<key>textureRect</key><string>{{1,1},{3,2}}</string><key>textureRotated</key><true/><key>spriteOffset"
                "</key><string>{0,-0.5}</string><key>spriteSourceSize</key><string>{5,5}</string>")}) {
        const Sheet sheet = load(atlas, clockwise);
        EXPECT_EQ(picture_of(sheet, sheet.atlas.find_frame("f")), expected) << atlas;
    }
    for (const char* atlas :
         {"\r\na.png\r\nsize: 3, 4\r\nf\r\n  rotate: true\r\n  xy: 1, 1\r\n  size: 3, 2\r\n  orig: 5, 5\r\n"
          "  offset: 1, 1\r\n  index: -1\r\n",
          "a.png\nsize:3,4\nf\nbounds:1,1,3,2\noffsets:1,1,5,5\nrotate:90\n"})
        EXPECT_EQ(picture_of(load(atlas, {"xx.", "xcf", "xbe", "xad"}), 0), expected) << atlas;
    EXPECT_EQ(picture_of(load(R"({"textures": [{"image": "a.png", "sprites": [{"filename": "f",
        "region": {"x": 0, "y": 0, "w": 3, "h": 2}, "margin": {"x": 1, "y": 2, "w": 2, "h": 3}}]}]})",
                              {"abc.", "def."}),
                         0),
              expected);
    for (
        const char* stored_size :
        {R"({"ATLAS": {"SPRITES": [{"SPRITE": {"name": "0000", "x": 1, "y": 1, "w": 2, "h": 3, "rotated": true}}]}})",
         R"({"frames": [{"frame": {"x": 1, "y": 1, "w": 2, "h": 3}, "rotated": true, "sourceSize": {"w": 3, "h": 2}}]})"})
        EXPECT_THAT(picture_of(load(stored_size, clockwise), 0), ElementsAre("abc", "def")) << stored_size;
}

TEST_F(Atlases, may_be_utf_16_or_have_a_byte_order_mark_and_are_found_beside_their_image) {
    const std::string image = save_art(folder_, "b.png", image_of({"ab."}));
    for (const auto& [name, text] :
         {std::pair<std::string, std::string>("b.json", R"({"frames": [)" + json_frame("f", 1) + "]}"),
          {"b.xml", R"(<?xml version="1.0"?><TextureAtlas><sprite n="f" x="1" w="1" h="1"/></TextureAtlas>)"}}) {
        std::string utf_16 = "\xff\xfe";
        for (const char letter : text) utf_16 += {letter, 0};
        for (const std::string& bytes : {"\xef\xbb\xbf" + text, utf_16}) {
            const std::filesystem::path atlas = folder_.write(name, bytes);
            EXPECT_THAT(picture_of(stage::read_sheet({image}), 0), ElementsAre("b")) << name;
            std::filesystem::remove(atlas);
        }
    }
}

TEST_F(Atlases, a_webp_page_loads_and_a_premultiplied_one_gets_its_colour_back) {
    stage::WebpVideoWriter still({2, 2});
    still.add(std::vector<uint32_t>(4, 0xff0000c8), 1);
    folder_.write("page.webp", still.finish());
    const Sheet webp = stage::read_sheet({folder_.write("w.atlas", "page.webp\nf\nbounds:0,0,1,1")});
    EXPECT_NEAR(webp.image.pixels.at(0), 200, 4);
    save_art(folder_, "page.png", {{1, 1}, {50, 0, 100, 102}});
    const Sheet sheet = stage::read_sheet({folder_.write("p.atlas", "page.png\npma:true\nf\nbounds:0,0,1,1")});
    EXPECT_THAT(sheet.image.pixels, ElementsAre(125, 0, 250, 102));
}

TEST_F(Atlases, a_multipack_plays_across_its_pages_with_their_normal_maps) {
    save_art(folder_, "b.png", image_of({"x", "."}));
    save_art(folder_, "a_n.png", image_of({"ABCDEFGH", "........"}));
    save_art(folder_, "b_n.png", image_of({"X", "."}));
    const std::string first = json_frame("walk_10", 2) + "," + json_frame("walk_1", 0),
                      second = json_frame("walk_2", 0);
    folder_.write("b.json", fmt::format(R"({{"frames": [{}], "meta": {{"image": "b.png", "normalMap": "b_n.png",
        "related_multi_packs": ["a.json"]}}}})",
                                        second));
    for (const std::string& atlas :
         {fmt::format(R"({{"textures": [{{"image": "a.png", "normalMap": "a_n.png", "frames": [{}]}},
             {{"image": "b.png", "normalMap": "b_n.png", "frames": [{}]}}]}})",
                      first, second),
          fmt::format(R"({{"frames": [{}], "animations": {{"walk": ["walk_1", "walk_2", "walk_10"]}},
             "meta": {{"image": "a.png", "normalMap": "a_n.png", "related_multi_packs": ["b.json"]}}}})",
                      first)}) {
        const Sheet sheet = load(atlas);
        std::string shown;
        for (const int frame : sheet.atlas.find_frames("walk"))
            shown += picture_of(sheet, frame)[0] + picture_of(sheet, frame, sheet.normal_map)[0];
        EXPECT_EQ(shown, "aAxXcC") << atlas;
        EXPECT_THAT(frames_played(sprite_of("fps = 60"), 3), ElementsAre(1, 2, 0)) << "in the order of their numbers";
    }
}

TEST_F(Atlases, a_polygon_leaves_out_its_neighbours_and_takes_a_map_in_either_layout) {
    const Sheet sheet = load(R"({"frames": [{"frame": {"x": 0, "y": 0, "w": 3, "h": 3},
        "verticesUV": [[0, 0], [3, 0], [0, 3]], "triangles": [[0, 1, 2]]}]})",
                             {"abc.", "dex.", "fxx."});
    EXPECT_THAT(picture_of(sheet, 0), ElementsAre("abc", "de.", "f.."));
    for (const stage::Image& map : {image_of({"abc.", "dex.", "fxx."}), sheet.image}) {
        const Sheet painted =
            stage::read_sheet({.atlas = folder_ / "a.json", .normal_map = save_art(folder_, "n.png", map)});
        EXPECT_EQ(picture_of(painted, 0, painted.normal_map), picture_of(sheet, 0));
    }
}

TEST_F(Atlases, pivots_line_frames_up_and_the_first_frame_stays_where_the_scene_puts_it) {
    const auto frame = [](const char* name, int x, int size, double pivot_x, double pivot_y) {
        return fmt::format(
            R"("{0}": {{"frame": {{"x": {1}, "y": 0, "w": {2}, "h": {2}}}, "sourceSize": {{"w": {2}, "h": {2}}},
            "pivot": {{"x": {3}, "y": {4}}}}})",
            name, x, size, pivot_x, pivot_y);
    };
    const Picture image = {"aabbbb.", "aabbbb.", "..bbbb.", "..bbbb."};
    const Sheet sheet = load(
        fmt::format(R"({{"frames": {{{}, {}}}}})", frame("idle", 0, 2, 0.5, 1), frame("hit", 2, 4, 0.25, 0.75)), image);
    EXPECT_THAT(picture_of(sheet, 0), ElementsAre("aa", "aa", ".."));
    EXPECT_EQ(picture_of(sheet, 1), Picture(4, "..bbbb"));
    const Play play(sprite_of("frame = 'idle'"), OOZE_BACKEND_CPU, 1);
    const OozeSpriteState state = play.simulation.sprites().state(0);
    EXPECT_NEAR(state.max[1], 1, 1e-6);
    EXPECT_NEAR(state.foot[1], -1, 1e-6);

    const Sheet unrelated =
        load(fmt::format(R"({{"frames": {{{}, {}}}}})", frame("coin", 0, 2, 0.5, 0.5), frame("boss", 2, 4, 0.5, 0.5)),
             image);
    EXPECT_THAT(picture_of(unrelated, 0), ElementsAre("aa", "aa"));
}

TEST_F(Atlases, animates_symbols_keep_apart_and_may_have_empty_frames_and_one_pivot) {
    const Sheet sheet = load(R"(<TextureAtlas imagePath="a.png">
        <SubTexture name="walk0000" x="0" y="0" width="2" height="1" pivotX="0" pivotY="1"/>
        <SubTexture name="walk0001" x="2" y="0" width="4" height="1"/>
        <SubTexture name="walk20000" x="0" y="0" width="0" height="0" frameX="0" frameY="0" frameWidth="2" frameHeight="1"/>
        <SubTexture name="hop0000" x="0" y="0" width="2" height="1" frameX="1" frameY="0" frameWidth="2" frameHeight="1"/>
        </TextureAtlas>)");
    EXPECT_THAT(sheet.atlas.find_frames("walk"), ElementsAre(0, 1));
    EXPECT_THAT(picture_of(sheet, 1), ElementsAre("..cdef"));
    EXPECT_THAT(picture_of(sheet, 3), ElementsAre("ab.."));
    EXPECT_THAT(frames_played(sprite_of("play = ['walk', 'walk2']\nfps = 60"), 3), ElementsAre(0, 1, 2));
}

TEST_F(Atlases, easels_animations_have_their_speed_and_their_end) {
    const Sheet sheet =
        load(R"({"images": ["a.png"], "framerate": 30, "frames": [[0, 0, 1, 1], [1, 0, 1, 1], [2, 0, 2, 1, 0, 0, 0]],
        "animations": {"run": [0, 2, false, 0.5], "still": {"frames": [2]}, "jump": [0, 1, "run"]}})");
    EXPECT_THAT(picture_of(sheet, sheet.atlas.find_frame("still")), ElementsAre("cd"));
    EXPECT_THAT(frames_played(sprite_of("play = 'run'"), 8), ElementsAre(0, 1));
    EXPECT_THAT(frames_played(sprite_of("play = 'run'"), 30), ElementsAre(0, 1, 2));
    EXPECT_THAT([&] { sheet.atlas.find_frames("jump"); }, ThrowsMessage<BadInput>(HasSubstr(R"("next")")));
}

TEST_F(Atlases, aseprites_tags_find_their_frames_whatever_was_left_out_or_repeated) {
    const auto expect = [&](const std::vector<std::string>& names, const std::string& meta,
                            const std::vector<int>& die) {
        EXPECT_EQ(load(aseprite_json(names, meta)).atlas.find_frames("die"), die) << names[0] << " " << meta;
    };
    const std::string tags = tags_json({{"idle", 0, 2}, {"die", 3, 4}});
    expect({"s 0.aseprite", "s 2.aseprite", "s 3.aseprite", "s 4.aseprite", "s 5.aseprite"}, tags, {2, 3});
    expect({"s 1.ase", "s 2.ase", "s 3.ase", "s 4.ase"}, tags, {2, 3});
    expect({"s 0.ase", "s 2.ase", "s 3.ase", "s 4.ase"},
           tags_json({{"idle", 0, 1}, {"die", 2, 3}}) + R"(, "version": "1.2.25-x64")", {2, 3});
    expect({"0", "2", "3", "4", "5"}, tags, {2, 3});
    expect({"s1", "s3", "s4", "s5"}, tags, {2, 3});
    expect({"idle:0", "idle:2", "die:0", "die:1"}, tags, {2, 3});
    expect({"a", "b", "c", "d", "e"}, tags, {3, 4});
    expect({"s #all 0.ase", "s #all 1.ase", "s #all 2.ase", "s #die 0.ase", "s #die 1.ase"},
           tags_json({{"all", 0, 2}, {"die", 1, 2}}), {3, 4});
    expect({"s #die 0.aseprite", "s #die 1.aseprite"}, tags, {0, 1});
    expect({"s 0.ase", "s 1.ase", "t 0.ase", "t 1.ase", "t 2.ase"}, tags_json({{"idle", 0, 1}, {"die", 0, 2}}),
           {2, 3, 4});

    load(aseprite_json({"s 3.ase", "s 4.ase"}, tags));
    EXPECT_THAT(frames_played(sprite_of(""), 6), ElementsAre(0, 1)) << "the first tag that has frames";
}

TEST_F(Atlases, aseprites_directions_and_repeats_play_as_in_its_editor) {
    const auto played = [&](const char* direction, const char* repeat, const std::string& keys = "") {
        load(aseprite_json(
            {"a", "b", "c"},
            tags_json({{"t", 0, 2}}, fmt::format(R"(, "direction": "{}", "repeat": "{}")", direction, repeat))));
        return fmt::to_string(fmt::join(frames_played(sprite_of(keys), 27), ""));
    };
    EXPECT_EQ(played("reverse", "0"), "210210210");
    EXPECT_EQ(played("pingpong_reverse", "0"), "210121012");
    EXPECT_EQ(played("forward", "2"), "012012");
    EXPECT_EQ(played("pingpong", "1"), "012");
    EXPECT_EQ(played("pingpong", "3"), "0121012");
    EXPECT_EQ(played("pingpong", "0", "loop = false"), "01210");
    EXPECT_EQ(played("forward", "1", "loop = true"), "012012012");
}

TEST_F(Atlases, aseprites_inner_padding_is_no_part_of_a_frame) {
    const Sheet sheet = load(R"({"frames": [{"frame": {"x": 0, "y": 0, "w": 4, "h": 3}, "sourceSize": {"w": 3, "h": 1},
        "spriteSourceSize": {"x": 1, "y": 0, "w": 2, "h": 1}}]})",
                             {"....", ".ab.", "...."});
    EXPECT_THAT(picture_of(sheet, 0), ElementsAre(".ab"));
}

TEST_F(Atlases, aseprites_split_layers_are_put_together_again) {
    const auto shown = [&](const std::vector<std::string>& names, const std::string& layers) {
        const Sheet sheet = load(aseprite_json(names, tags_json({{"t", 0, 2}}) + layers), {"abcd", "...."});
        std::string letters;
        for (const int frame : sheet.atlas.find_frames("t")) letters += picture_of(sheet, frame)[0];
        return letters;
    };
    const auto layers = [](const char* mode) {
        return fmt::format(R"(, "layers": [{{"name": "body"}}, {{"name": "eyes", "blendMode": "{}"}}])", mode);
    };
    const std::vector<std::string> names = {"s (body) 1.ase", "s (body) 2.ase", "s (eyes) 0.ase", "s (eyes) 2.ase"};
    EXPECT_EQ(shown(names, ""), "cad");
    EXPECT_EQ(shown(names, layers("darken")), "cab");
    EXPECT_EQ(shown({"body/1", "body/2", "eyes/0", "eyes/2"}, layers("normal")), "cad");
    EXPECT_THAT([&] { shown(names, layers("hsl_hue")); },
                ThrowsMessage<BadInput>(HasSubstr(R"("eyes" has the blend mode hsl_hue)")));
    EXPECT_THAT(frames_played(sprite_of("play = 's (eyes)'"), 6), ElementsAre(2, 3))
        << "a layer can still be played alone";
}

TEST_F(Atlases, that_cannot_be_honoured_are_refused_by_name) {
    for (const auto& [atlas, message] : std::vector<std::pair<std::string, std::string>>{
             {R"({"AN": {"N": "slime"}})", "Animation.json"},
             {".sprite {display: inline-block}\n", "its format is not one that Ooze reads"},
             {"<atlas/>", "its root is <atlas>"},
             {"a.png\nf\nbounds:0,0,1,1\nrotate:180", "rotate: 180"},
             {R"({"frames": [], "meta": {"related_multi_packs": ["gone.json"]}})",
              R"("gone.json", but there is no such file)"},
             {"a.png\nf\nbounds:8,0,1,1\nrotate:90", "must lie within the image"},
             {aseprite_json({"a"}, tags_json({{"t", 0, 0}}, R"(, "direction": "sideways")")),
              R"(its direction is "sideways")"},
             {aseprite_json({"a"}, tags_json({{"t", 1, 2}})), "none of its frames"}}) {
        const std::string& text = atlas;
        EXPECT_THAT([&] { load(text).atlas.find_frames("t"); }, ThrowsMessage<BadInput>(HasSubstr(message)));
    }
}

} // namespace
