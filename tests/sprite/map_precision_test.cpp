// Normal and transmittance maps with 16 bits a channel.
#include <gmock/gmock.h>

#include <set>

#include "support/art.h"
#include "support/photo.h"

namespace {

using namespace test;

constexpr stage::Size kMapSize = {64, 64};

/// Over the whole image, x changes by less than three steps of an 8-bit map.
vec3 gentle_normal(vec2 at) { return normalize(vec3(0.2f + 0.01f * at.x, 0.1f, 1)); }

class MapPrecision : public testing::Test {
protected:
    MapPrecision() {
        for (size_t i = 0; i < kMapSize.pixels(); ++i) {
            const vec2 at = place_of_pixel(i, kMapSize);
            const vec4 normal = round(65535.0f * vec4(0.5f + 0.5f * gentle_normal(at), 1));
            normals_.insert(normals_.end(), &normal.x, &normal.x + 4);
            transmittance_.insert(transmittance_.end(), 4, uint16_t(30000 + i));
        }
        save_art(folder_, "art.png", draw_art(kMapSize, [](vec2) { return vec4(1); }));
        folder_.write("n.png", stage::encode_png(normals_, kMapSize, 3));
        folder_.write("t.png", stage::encode_png(transmittance_, kMapSize, 1));
    }

    TempFolder folder_;
    std::vector<uint16_t> normals_, transmittance_;
};

TEST_F(MapPrecision, sprite_maps_writes_16_bit_maps_back_in_full) {
    const std::string command = fmt::format(
        "cd '{}' && '{}' sprite maps art.png --normal-map n.png --transmittance-map t.png --green up --out maps",
        (folder_ / "").string(), ooze_program());
    ASSERT_EQ(std::system(command.c_str()), 0);
    const std::vector<uint16_t> normals = stage::read_data_image(folder_ / "maps/normal.png").pixels_16;
    const std::vector<uint16_t> transmittance = stage::read_data_image(folder_ / "maps/transmittance.png").pixels_16;
    ASSERT_EQ(normals.size(), normals_.size());
    ASSERT_EQ(transmittance.size(), transmittance_.size());
    for (size_t i = 0; i < normals.size(); ++i) ASSERT_NEAR(normals[i], normals_[i], 1) << i;
    for (size_t i = 0; i < transmittance.size(); i += 4) ASSERT_EQ(transmittance[i], transmittance_[i]) << i;
}

TEST_F(MapPrecision, a_definition_that_ends_before_the_16_bit_maps_does_not_use_them) {
    const stage::Sheet sheet = stage::read_sheet({.image = folder_ / "art.png", .normal_map = folder_ / "n.png"});
    const auto distinct_reds = [&](size_t def_size) {
        OozeSheetDef def = sheet.view();
        def.size = def_size;
        stage::check(ooze_sheet_make_maps_16(&def, normals_.data(), transmittance_.data()));
        std::set<int> reds;
        for (size_t i = 0; i < normals_.size(); i += 4) reds.insert(normals_[i]);
        return reds.size();
    };
    EXPECT_EQ(distinct_reds(sizeof(OozeSheetDef)), kMapSize.width);
    EXPECT_LE(distinct_reds(offsetof(OozeSheetDef, normal_map_16)), 6U);
}

TEST_F(MapPrecision, a_gentle_slope_is_drawn_with_no_bands) {
    // Along a row across the flank of a highlight: the largest step between pixels, as a fraction of the whole change.
    const auto largest_step = [&](const std::string& normal_map) {
        const std::string art = (folder_ / "art.png").string();
        Play play(
            "world = {floor = false}\nrender = {samples = 1}\nsky = {color = [0, 0, 0]}\n"
            "sun = {direction = [-0.55, -0.19, -0.8]}\n" +
                sprite_table(art) +
                fmt::format("normal_map = '{}'\ntransmittance_map = '{}'\ngreen = 'up'\nfilter = 'smooth'\n"
                            "scattering = 0\nroughness = 0.3",
                            normal_map, art),
            {OOZE_BACKEND_CPU, 0, &runner()});
        const Photo photo(play, {0, 0, 9}, dvec3(0), 2);
        const vec4* row = &photo.pixels[photo.pixels.size() / 2 - Photo::kSide / 2];
        constexpr int kFirst = 8, kLast = 88;
        float largest = 0;
        for (int column = kFirst; column < kLast; ++column)
            largest = std::max(largest, std::abs(row[column + 1].g - row[column].g));
        return largest / std::abs(row[kLast].g - row[kFirst].g);
    };
    EXPECT_LT(largest_step((folder_ / "n.png").string()), 0.05);
    EXPECT_GT(largest_step(save_art(folder_, "n8.png", stage::read_image(folder_ / "n.png"))), 0.15);
}

} // namespace
