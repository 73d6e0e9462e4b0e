// Faces, patterns, painted parts and the colours of eyes.
#include "support/photo.h"
#include "support/small_scenes.h"

namespace {

using namespace test;
using glm::vec3;

constexpr uint32_t kRed = 0xff0000ff, kGreen = 0xff00ff00, kBlue = 0xffff0000, kClear = 0;

/// Weightless black goo of 3,200 particles at the origin, under a white sky.
Play goo_with(const std::string& keys, const std::string& rest = "") {
    return {fmt::format("{}world = {{cell_size = 0.05, gravity = [0, 0, 0], floor = false}}\n{}{}", kPlainLight,
                        hero("position = [0, 0, 0]\nabsorption = [90, 90, 90]\ngait = 'glide'\n" + keys), rest),
            {OOZE_BACKEND_CPU, 0, &runner()}};
}

/// A coat reflects 2% of the sky, and lets the rest of the paint's colour through.
void expect_color(const Photo& photo, dvec3 place, vec3 albedo) {
    EXPECT_LT(distance(vec3(photo.at(place)), albedo * 0.98f + 0.02f), 0.06f)
        << "at " << place.x << " " << place.y << " " << place.z << ": " << photo.at(place).r << " " << photo.at(place).g
        << " " << photo.at(place).b;
}

TEST(GooPaint, a_face_shows_its_expression_on_the_front_alone_and_turns_with_the_body) {
    const TempFolder folder;
    const auto sheet = folder.write("face.png", png_row({kRed, kRed, kClear, kClear, kBlue, kBlue, kGreen, kGreen}));
    Play play = goo_with(
        fmt::format("shape = 'sphere'\nface = '{}'\nface_columns = 2\nface_size = 1.6", sheet.generic_string()),
        event(0.05, "expression = 1") + event(0.1, "turn = [1, 0, 0]") + event(0.1, "move = [1e-6, 0, 0]"));
    const Photo front(play, {0, 0, 2}, {0, 0, 0}, 0.6), back(play, {0, 0, -2}, {0, 0, 0}, 0.6);
    expect_color(front, {-0.1, 0.02, 0}, {1, 0, 0});
    expect_color(front, {0.1, 0.02, 0}, {0, 0, 0});
    expect_color(front, {-0.1, -0.12, 0}, {0, 0, 0});
    expect_color(back, {-0.1, 0.02, 0}, {0, 0, 0});
    play.step(120);
    const Photo side(play, {2, 0, 0}, {0, 0, 0}, 0.6);
    expect_color(side, {0, 0.02, 0.1}, {0, 0, 1});
    expect_color(side, {0, 0.02, -0.1}, {0, 1, 0});
    EXPECT_EQ(ooze_goo_set_expression(play.simulation.world(), play.simulation.goo_id(0), 2), OOZE_BAD_ARGUMENT);
}

TEST(GooPaint, a_pattern_covers_every_side_and_outlives_a_snapshot) {
    const TempFolder folder;
    Play play = goo_with(fmt::format("pattern = '{}'", folder.write("all.png", png_row({kGreen})).generic_string()));
    play.simulation.restore_checkpoint(play.simulation.checkpoint());
    for (const dvec3& eye : {dvec3(-2, 0, 0), dvec3(1, 1, -1)})
        expect_color(Photo(play, eye, dvec3(0), 0.6), dvec3(0), {0, 1, 0});
}

TEST(GooPaint, a_mesh_keeps_its_painted_parts_until_the_goo_morphs) {
    const TempFolder folder;
    folder.write("box.mtl", "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\nnewmtl body\nKd 1 1 1\n");
    const auto mesh =
        folder.write("box.obj",
                     "mtllib box.mtl\nv 4 0 0\nv 5 0 0\nv 4 1 0\nv 5 1 0\nv 4 0 1\nv 5 0 1\nv 4 1 1\nv 5 1 1\n"
                     "usemtl red\nf 5 6 8 7\nusemtl blue\nf 1 5 7 3\n"
                     "usemtl body\nf 1 3 4 2\nf 1 2 6 5\nf 3 7 8 4\nf 2 4 8 6\n");
    Play play = goo_with(fmt::format("shape = '{}'\npainted = true\nlook = 'teal'", mesh.generic_string()),
                         event(0.05, "morph = 'sphere'"));
    expect_color(Photo(play, {0, 0, 2}, dvec3(0), 0.6), {0.1, 0.1, 0}, {1, 0, 0});
    expect_color(Photo(play, {-2, 0, 0}, dvec3(0), 0.6), dvec3(0), {0, 0, 1});
    expect_color(Photo(play, {2, 0, 0}, dvec3(0), 0.6), dvec3(0), {0, 0, 0});
    play.step(60);
    expect_color(Photo(play, {0, 0, 2}, dvec3(0), 0.6), dvec3(0), {0, 0, 0});
}

TEST(GooPaint, an_eye_takes_its_size_and_colours) {
    Play play = goo_with(
        "shape = 'sphere'\neyes = {count = 1, size = 0.5, place = [0, 0], color = [1, 1, 0], iris = [0, 0, 1]}");
    const Photo front(play, {0, 0, 2}, {0, 0, 0}, 0.4);
    expect_color(front, {0, 0.11, 0}, {1, 1, 0});
    expect_color(front, {0, -0.07, 0}, {0, 0, 1});
}

} // namespace
