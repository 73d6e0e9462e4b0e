// The maps that are made for an image, and the files that it may come in.
#include <gmock/gmock.h>
#include <zlib.h>

#include "stage/sprites/chroma_key.h"
#include "stage/sprites/sprite_baker.h"
#include "support/art.h"

namespace {

using namespace test;
using stage::Image, stage::Sheet;
using testing::HasSubstr;

vec3 normal_in(const Image& map, size_t pixel) {
    return normalize(vec3(glm::make_vec3(&map.pixels[4 * pixel])) / 127.5f - 1.0f);
}
float grey_in(const Image& map, size_t pixel) { return float(map.pixels[4 * pixel]) / 255; }
double degrees_between(vec3 a, vec3 b) { return glm::degrees(std::acos(std::min(dot(a, b), 1.0f))); }

Sheet with_maps(const Sheet& given) {
    Sheet made = {given.image, given.image, given.image, given.atlas};
    const OozeSheetDef def = given.view();
    stage::check(ooze_sheet_make_maps(&def, made.normal_map.pixels.data(), made.transmittance_map.pixels.data()));
    return made;
}

vec3 ball_normal(vec2 at) { return {at, std::sqrt(std::max(1 - dot(at, at), 0.0f))}; }

/// Mean degrees, and the mean error of the transmittance, against a ball of radius 0.9.
glm::dvec2 errors_against_ball(const Sheet& made) {
    dvec3 sum(0);
    for (size_t i = 0; i < made.image.size.pixels(); ++i) {
        const vec3 truth = ball_normal(place_of_pixel(i, made.image.size) / 0.9f);
        if (truth.z > 0)
            sum += dvec3(degrees_between(normal_in(made.normal_map, i), truth),
                         std::abs(grey_in(made.transmittance_map, i) - std::exp(-OOZE_SPRITE_DEPTH * truth.z)), 1);
    }
    return sum / sum.z;
}

TEST(SpriteMaps, of_a_disc_are_a_hemispheres_at_any_size_with_a_soft_or_a_hard_edge) {
    for (const int side : {32, 128, full_size() ? 2048 : 301}) {
        for (const int edge : {side, 1'000'000}) {
            const glm::dvec2 errors =
                errors_against_ball(with_maps({draw_art({uint32_t(side), uint32_t(side)}, disc(0.9f, edge))}));
            EXPECT_LT(errors.x, 5) << side << " " << edge;
            EXPECT_LT(errors.y, 0.02) << side << " " << edge;
        }
    }
}

TEST(SpriteMaps, take_their_thickness_from_painted_normals_whether_green_is_up_or_down) {
    for (const float green : {1.0f, -1.0f}) {
        const auto paint = [&](vec2 at) { return vec4(0.5f + 0.5f * ball_normal(at / 0.9f) * vec3(1, green, 1), 1); };
        const glm::dvec2 errors =
            errors_against_ball(with_maps({draw_art({128, 128}, disc(0.9f, 128)), draw_art({128, 128}, paint)}));
        EXPECT_LT(errors.x, 1) << green;
        EXPECT_LT(errors.y, 0.03) << green;
    }
}

TEST(SpriteMaps, keep_eyes_dense_but_not_an_outline_and_come_back_unchanged) {
    const Image image = draw_art({100, 100}, [](vec2 at) {
        const bool is_dark = distance(at, vec2(0.3f, 0.1f)) < 0.15f || length(at) > 0.84f;
        return is_dark ? disc(0.9f, 100, vec3(0.1f, 0.25f, 0.1f))(at) : disc(0.9f, 100)(at);
    });
    const Sheet made = with_maps({image});
    EXPECT_EQ(grey_in(made.transmittance_map, 45 * 100 + 65), 0);
    EXPECT_NEAR(grey_in(made.transmittance_map, 50 * 100 + 45), std::exp(-OOZE_SPRITE_DEPTH), 0.01);
    EXPECT_GT(grey_in(made.transmittance_map, 50 * 100 + 6), 0.6);
    EXPECT_EQ(with_maps(made).transmittance_map.pixels, made.transmittance_map.pixels);
}

TEST(SpriteMaps, of_frames_that_touch_are_those_of_each_alone) {
    const auto left = [](vec2 at) { return vec4(1, 0, 0, float(at.x > -0.5f && std::abs(at.y) < 0.8f)); };
    const Image both = draw_art({64, 32}, [&](vec2 at) {
        return at.x < 0 ? left({2 * at.x + 1, at.y}) : vec4(0, 0, 1, 1);
    });
    const Sheet sheet = with_maps({both, {}, {}, stage::grid_atlas(both.size, {2, 1})}),
                alone = with_maps({draw_art({32, 32}, left)});
    for (size_t i = 0; i < 1024; ++i) {
        ASSERT_EQ(normal_in(sheet.normal_map, i / 32 * 64 + i % 32), normal_in(alone.normal_map, i)) << i;
        ASSERT_EQ(grey_in(sheet.transmittance_map, i / 32 * 64 + i % 32), grey_in(alone.transmittance_map, i)) << i;
    }
}

// An outline cannot tell a cube from a cushion, so the bounds are the documented errors with some room.
TEST(SpriteMaps, are_near_the_baked_truth_of_each_goo_shape) {
    for (const auto& [shape, degrees, grey] : {std::tuple{"blob", 6.4, 0.02},
                                               {"cube", 21.1, 0.15},
                                               {"donut", 18.2, 0.06},
                                               {"pill", 5.6, 0.04},
                                               {"star", 22.8, 0.1}}) {
        Play play(fmt::format("world = {{gravity = [0, 0, 0]}}\n[[goo]]\nname = 'a'\nshape = '{}'", shape),
                  OOZE_BACKEND_CPU);
        stage::SpriteBaker bake(play.scene, {128, 128}, 1);
        bake.add_frame(play.simulation, 1);
        const Sheet truth = bake.finish(), made = with_maps({truth.image});
        dvec3 sum(0);
        for (size_t i = 0; i < truth.image.size.pixels(); ++i) {
            if (truth.image.pixels[4 * i + 3] < 128) continue;
            sum += dvec3(degrees_between(normal_in(made.normal_map, i), normal_in(truth.normal_map, i)),
                         std::abs(grey_in(made.transmittance_map, i) - grey_in(truth.transmittance_map, i)), 1);
        }
        fmt::print("{}: {:.1f} degrees, and {:.3f} of transmittance\n", shape, sum.x / sum.z, sum.y / sum.z);
        EXPECT_LT(sum.x / sum.z, 1.15 * degrees) << shape;
        EXPECT_LT(sum.y / sum.z, grey + 0.015) << shape;
    }
}

TEST(SpriteMaps, that_are_baked_from_a_ball_of_goo_are_a_balls) {
    Play play("[[goo]]\nname = 'a'\nshape = 'sphere'", OOZE_BACKEND_CPU);
    stage::SpriteBaker bake(play.scene, {40, 40}, 1); // its margin is then a tenth
    bake.add_frame(play.simulation, 1);
    const glm::dvec2 errors = errors_against_ball(bake.finish());
    EXPECT_LT(errors.x, 4);
    EXPECT_LT(errors.y, 0.03);
}

TEST(SpriteFiles, with_no_alpha_lose_a_flat_background_and_leave_no_fringe_of_it) {
    const Image truth = draw_art({64, 64}, disc(0.8f, 64));
    Image keyed = draw_art({64, 64}, [](vec2 at) {
        const vec4 color = clamp(disc(0.8f, 64)(at), 0.0f, 1.0f);
        return vec4(mix(vec3(1, 0, 1), vec3(color), color.a), 1);
    });
    stage::key_out_background(keyed);
    for (size_t i = 0; i < truth.pixels.size(); i += 4) {
        ASSERT_NEAR(keyed.pixels[i + 3], truth.pixels[i + 3], 20) << i;
        ASSERT_TRUE(keyed.pixels[i + 3] == 0 || std::abs(keyed.pixels[i + 1] - truth.pixels[i + 1]) < 8) << i;
    }
    Image flat = draw_art({8, 8}, [](vec2) { return vec4(1); });
    stage::key_out_background(flat);
    EXPECT_THAT(flat.pixels, testing::Each(255));
}

std::string big_endian(uint32_t n) { return {char(n >> 24), char(n >> 16), char(n >> 8), char(n)}; }

std::string png_chunk(const std::string& body) {
    return big_endian(body.size() - 4) + body +
           big_endian(crc32(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

/// A disc, 64 pixels across, from the bytes of a pixel within it and of one outside.
std::string png_of_disc(char depth, char type, const std::string& within, const std::string& outside,
                        const std::string& chunks) {
    std::string rows, packed(compressBound(64 * 64 * 9), 0);
    for (size_t i = 0; i < 4096; ++i)
        rows += std::string(i % 64 == 0 ? 1 : 0, 0) + (length(place_of_pixel(i, {64, 64})) < 0.9f ? within : outside);
    uLongf size = packed.size();
    compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(rows.data()), rows.size());
    return "\x89PNG\r\n\x1a\n" +
           png_chunk("IHDR" + big_endian(64) + big_endian(64) + std::string{depth, type, 0, 0, 0}) + chunks +
           png_chunk("IDAT" + packed.substr(0, size)) + png_chunk("IEND");
}

TEST(SpriteFiles, may_have_a_palette_or_be_grey_or_16_bit_with_or_without_alpha) {
    using namespace std::string_literals;
    const TempFolder folder;
    const std::string palette = png_chunk("PLTE\xff\0\xff\x50\x50\x50"s);
    for (const std::string& png :
         {png_of_disc(8, 3, "\1", "\0"s, palette + png_chunk("tRNS\0"s)), png_of_disc(8, 3, "\1", "\0"s, palette),
          png_of_disc(8, 0, "\x50", "\xff", ""), png_of_disc(16, 0, "\x50\x50", "\0\0"s, ""),
          png_of_disc(8, 4, "\x50\xff", "\x50\0"s, ""), png_of_disc(8, 2, "\x50\x50\x50", "\xff\xff\xff", ""),
          png_of_disc(16, 6, "\x50\x50\x50\x50\x50\x50\xff\xff", std::string(8, 0), "")}) {
        const Sheet made = with_maps(stage::read_sheet({folder.write("disc.png", png)}));
        EXPECT_EQ(grey_in(made.image, 32 * 64 + 32), 0x50 / 255.0f);
        EXPECT_LT(errors_against_ball(made).x, 5) << int(png[24]) << " bits, type " << int(png[25]);
    }
}

TEST(SpriteFiles, of_each_kind_of_atlas_give_frames_and_animations) {
    const TempFolder folder;
    const stage::Atlas xml = stage::read_atlas(folder.write("a.xml", R"(<TextureAtlas imagePath="a.png">
        <SubTexture name="walk10.png" x="1" y="2" width="3" height="4" frameX="-5" frameWidth="9"/>
        <SubTexture name="walk9.png" x="0" y="0" width="3" height="4"/><SubTexture name="walker" width="1" height="1"/></TextureAtlas>)"));
    EXPECT_THAT(xml.find_frames("walk"), testing::ElementsAre(1, 0));
    EXPECT_THAT(xml.find_frames("2"), testing::ElementsAre(2));
    EXPECT_TRUE(xml.frames[0].trim[0] == 5 && xml.frames[0].full_size[0] == 9 && xml.frames[0].y == 2);
    const std::string frame = R"({"frame": {"x": 0, "y": 0, "w": 3, "h": 4}, "rotated": true, "duration": 50})";
    const stage::Atlas json =
        stage::read_atlas(folder.write("a.json", fmt::format(R"({{"frames": {{"c": {0}, "b": {0}, "a": {0}}},
        "meta": {{"frameTags": [{{"name": "bob", "from": 0, "to": 2, "direction": "pingpong"}}]}}}})",
                                                             frame)));
    EXPECT_THAT(json.find_frames("bob"), testing::ElementsAre(0, 1, 2, 1));
    EXPECT_TRUE(json.find_frame("c") == 0 && json.frames[0].width == 4 && json.regions[0].seconds == 0.05f);
}

TEST(SpriteFiles, that_are_wrong_are_refused_at_their_line) {
    const TempFolder folder;
    const std::string good = save_art(folder, "good.png", draw_art({16, 16}, disc(0.9f, 16)));
    const std::string small = save_art(folder, "small.png", draw_art({8, 16}, disc(0.9f, 16)));
    const auto atlas = [&](const char* name, const char* text) {
        return fmt::format("atlas = '{}'", folder.write(name, text).string());
    };
    const std::vector<std::pair<std::string, std::string>> cases = {
        {sprite_table(save_art(folder, "clear.png", draw_art({4, 4}, disc(-9, 4)))), ":3: the image is empty"},
        {sprite_table(folder.write("nothing.png", "").string()), ":3: cannot use the image"},
        {sprite_table(folder.write("cut.png", read_file(good).substr(0, 60)).string()), "damaged"},
        {sprite_table(good) + fmt::format("normal_map = '{}'", small),
         "it is 8x16 but must have the image's size, 16x16"},
        {sprite_table(good) + fmt::format("transmittance_map = '{}'", small), ":6: cannot use the transmittance_map"},
        {sprite_table(good) + "grid = [3, 1]", "does not divide"},
        {sprite_table(good) + "play = 'run'", R"(:6: there is no frame "run")"},
        {sprite_table(good) + "wave_speed = -1", ":6: wave_speed is -1"},
        {sprite_table(good) + atlas("a.json", "{"), "not the JSON of an atlas"},
        {sprite_table(good) + atlas("b.json", R"({"meta": {"oozeVersion": 99}})"), "version 99"},
        {sprite_table(good) + atlas("a.xml", "<TextureAtlas><SubTexture x='9' width='9' height='9'/></TextureAtlas>"),
         ":6: frame 0 is 9x9 at (9, 0)"},
        {sprite_table(good) + "[[event]]\nbody = 'jelly'\nmorph = 'cube'", ":8: morph is not for a sprite"},
        {"[[sprite]]\nname = 'a'", "needs an image"}};
    for (const auto& [toml, message] : cases) {
        const std::string& text = toml;
        EXPECT_THAT([&] { Play(text, OOZE_BACKEND_CPU); }, testing::ThrowsMessage<stage::BadInput>(HasSubstr(message)));
    }
}

TEST(SpriteFiles, that_are_real_get_maps_that_lean_outward_and_eyes_that_are_dense) {
    SKIP_WITHOUT_DATA();
    int count = 0;
    for (const auto& entry : std::filesystem::directory_iterator(data_folder() / "sprites")) {
        if (entry.path().extension() != ".png") continue;
        const Sheet made = with_maps(stage::read_sheet({entry.path()}));
        const size_t width = made.image.size.width;
        double edges = 0, outward = 0, dense = 0, shown = 0;
        for (size_t i = 0; i + 1 < made.image.size.pixels(); ++i) {
            if (made.image.pixels[4 * i + 3] < 128) continue;
            ++shown;
            dense += double(grey_in(made.transmittance_map, i) < 0.1f);
            if (made.image.pixels[4 * i + 7] < 128 && (i + 1) % width != 0) {
                ++edges;
                outward += normal_in(made.normal_map, i).x;
            }
        }
        EXPECT_GT(outward / edges, 0.5) << entry.path();
        EXPECT_LT(dense / shown, 0.25) << entry.path();
        EXPECT_TRUE(dense > 0 || !entry.path().filename().string().starts_with("slime")) << entry.path();
        ++count;
    }
    EXPECT_GT(count, 0);
}

} // namespace
