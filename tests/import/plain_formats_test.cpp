// The forms of OBJ, STL and PLY.
#include "import/import_support.h"

namespace {

using namespace test;
using glm::vec3, stage::import_mesh;

std::string ply_header(const std::string& format, int vertices, const char* faces = "face 1") {
    return "ply\nformat " + format + " 1.0\nelement vertex " + std::to_string(vertices) +
           "\nproperty float x\nproperty float y\nproperty float z\nelement " + faces +
           "\nproperty list uchar int vertex_indices\nend_header\n";
}

TEST(Ply, either_byte_order_loads_even_when_the_data_starts_with_a_line_feed) {
    const TempFolder folder;
    for (const bool is_big_endian : {false, true}) {
        std::string bytes = ply_header(is_big_endian ? "binary_big_endian" : "binary_little_endian", 3);
        const auto add = [&](uint32_t word) {
            for (int i = 0; i < 4; ++i) bytes += char(word >> 8 * (is_big_endian ? 3 - i : i));
        };
        add(0x0a00000a); // nearly 0
        for (const float value : {0, 0, 1, 0, 0, 0, 2, 0}) add(std::bit_cast<uint32_t>(value));
        bytes += '\3';
        for (const uint32_t index : {0, 1, 2}) add(index);
        EXPECT_EQ(mesh_size(import_mesh(folder.write("a.ply", bytes))), vec3(1, 2, 0)) << is_big_endian;
    }
}

TEST(Ply, concave_faces_strips_and_loose_text_load) {
    const TempFolder folder;
    // At a height of 3, a face's cone to the origin has the face's area for its volume.
    const std::string dart = "0 0 3\n2 1 3\n4 0 3\n2 3 3\n";
    const stage::Mesh mesh = import_mesh(folder.write("a.ply", ply_header("ascii", 4) + dart + "4 0 1 2 3"));
    const std::vector<vec3> corners = triangle_corners(mesh);
    EXPECT_FLOAT_EQ(mesh_volume(mesh), 4);
    for (size_t i = 0; i < corners.size(); i += 3) EXPECT_GT(dot(corners[i], cross(corners[i + 1], corners[i + 2])), 0);

    const std::string square = "0 0 3 \n\n  +1,0\t0 3\n0 1. 3\n1 1 .3e1\n";
    const std::string strips = ply_header("ascii", 4, "tristrips 1") + square + "8 0 1 2 3 -1 0 1 2\n";
    EXPECT_FLOAT_EQ(mesh_volume(import_mesh(folder.write("a.ply", strips))), 1.5f);
}

TEST(Ply, a_broken_file_is_refused_with_its_cause) {
    const TempFolder folder;
    for (const auto& [text, cause] : std::initializer_list<std::pair<std::string, const char*>>{
             {ply_header("ascii", 3) + "0 0 0\n1 0\n0 1 0\n3 0 1 2\n", "a number is missing in vertex 2 of 3"},
             {ply_header("ascii", 3) + "0 0 0\n1 0 0\n0 1 0\n3 0 1 3\n", "face 1 has the vertex 3, but there are 3"},
             {ply_header("binary_little_endian", 2'000'000'000), "it ends at vertex 1 of 2000000000"},
             {ply_header("ascii", 1, "face 0") + "0 0 0\n", "it holds no triangles"}}) {
        const std::filesystem::path path = folder.write("a.ply", text);
        EXPECT_THAT([&] { import_mesh(path); }, is_refused_for(cause));
    }
}

TEST(Stl, a_file_that_is_cut_within_a_facet_is_refused) {
    const TempFolder folder;
    const std::string facet =
        "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 2 0.25\nendloop\nendfacet\n";
    const std::array<float, 12> numbers = {0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 2, 0.25};
    std::string binary = "solid, as some exporters start a binary file";
    binary.resize(84);
    binary[80] = 1;
    binary.append(reinterpret_cast<const char*>(numbers.data()), sizeof numbers).append(2, '\0');
    const std::string text = "solid a\n" + facet;
    for (const auto& [whole, end] : {std::pair(text, text.find("endloop")), {binary, binary.size()}}) {
        EXPECT_EQ(mesh_size(import_mesh(folder.write("a.stl", whole))), vec3(1, 2, 0.25));
        for (size_t size = 0; size < end; ++size)
            EXPECT_THROW(import_mesh(folder.write("a.stl", whole.substr(0, size))), stage::BadInput) << size;
    }
}

TEST(Obj, old_line_ends_and_a_backslash_at_the_end_load) {
    const TempFolder folder;
    for (const char* text : {"v 0 0 0\r v 1 \\\r 0 0 # 1 2\rv 0 2 0\rf 1 2 3\r",
                             "# from C:\\models\\\nv 0 0 0\nv 2 0 0 2\nv 0 2 0\ng #1\nf 1 2 3 \\"})
        EXPECT_EQ(mesh_size(import_mesh(folder.write("a.obj", text))), vec3(1, 2, 0)) << text;
}

} // namespace
