// The axes, units, pivots, skins and clips of FBX files.
#include <fmt/format.h>

#include "import/import_support.h"

namespace {

using namespace test;
using glm::vec3;

std::string fbx_properties(const std::vector<std::string>& properties) {
    std::string text = "Properties70: {\n";
    for (const std::string& property : properties) text += "P: " + property + "\n";
    return text + "}\n";
}

std::string fbx_vector(const std::string& name, vec3 value) {
    return fmt::format(R"("{}", "Vector3D", "Vector", "",{},{},{})", name, value.x, value.y, value.z);
}

std::string fbx_integer(const std::string& name, int value) {
    return fmt::format(R"("{}", "int", "Integer", "",{})", name, value);
}

std::string fbx_array(const char* name, const std::vector<double>& values) {
    return fmt::format("{}: *{} {{\na: {:.0f}\n}}\n", name, values.size(), fmt::join(values, ","));
}

/// A text file in metres. Its geometry, object 1, is a tetrahedron of volume 1 whose first corner is (1, 2, 3).
struct FbxBuilder {
    void add(const char* kind, int id, const std::string& name, const char* type, const std::string& body, int parent,
             const std::string& property = "") {
        objects += fmt::format("{}: {}, \"{}\", \"{}\" {{\n{}}}\n", kind, id, name, type, body);
        connect(id, parent, property);
    }
    void add_model(int id, const std::string& name, int parent, const std::vector<std::string>& properties = {}) {
        add("Model", id, "Model::" + name, "Null", "Version: 232\n" + fbx_properties(properties), parent);
    }
    void connect(int child, int parent, const std::string& property = "") {
        connections += property.empty() ? fmt::format("C: \"OO\",{},{}\n", child, parent)
                                        : fmt::format("C: \"OP\",{},{},\"{}\"\n", child, parent, property);
    }

    /// Binds the first corner alone to a bone, which stood at (0, 2, 0) when it was bound.
    void bind_to(int bone) {
        add("Deformer", 50, "Deformer::skin", "Skin", "Version: 101\n", 1);
        add("Deformer", 51, "SubDeformer::cluster", "Cluster",
            fbx_array("Indexes", {0}) + fbx_array("Weights", {1}) +
                fbx_array("Transform", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -2, 0, 1}) +
                fbx_array("TransformLink", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 2, 0, 1}),
            50);
        connect(bone, 51);
    }

    /// Adds the clip "turn", in which a model's rotation about Z goes from 0 to 90 degrees in a second.
    void animate(int model) {
        objects += "AnimationStack: 60, \"AnimStack::turn\", \"\" {\nVersion: 1\n}\n";
        add("AnimationLayer", 61, "AnimLayer::base", "", "Version: 1\n", 60);
        add("AnimationCurveNode", 62, "AnimCurveNode::R", "", "Version: 1\n", 61);
        connect(62, model, "Lcl Rotation");
        add("AnimationCurve", 63, "AnimCurve::", "",
            fbx_array("KeyTime", {0, 46186158000}) + fbx_array("KeyValueFloat", {0, 90}), 62, "d|Z");
    }

    stage::Mesh load() const {
        const TempFolder folder;
        return stage::import_mesh(folder.write(
            "a.fbx",
            fmt::format(
                "; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\n}}\nGlobalSettings: {{\n{}}}\n"
                "Objects: {{\nGeometry: 1, \"Geometry::\", \"Mesh\" {{\n{}{}}}\n{}}}\nConnections: {{\n{}}}\n",
                fbx_properties(settings), fbx_array("Vertices", {1, 2, 3, 7, 2, 3, 1, 3, 3, 1, 2, 4}),
                fbx_array("PolygonVertexIndex", {0, 2, -2, 0, 1, -4, 0, 3, -3, 1, 2, -4}), objects, connections)));
    }

    std::vector<std::string> settings = {R"("UnitScaleFactor", "double", "Number", "",100)"};
    std::string objects, connections;
};

TEST(Fbx, a_pillar_with_z_up_stands) {
    EXPECT_TRUE(is_near(mesh_size(stage::import_mesh(import_input("pillar.fbx"))), {0.6, 1.8, 0.4}));
}

TEST(Fbx, all_48_axis_systems_come_upright_in_metres_and_face_outward) {
    std::array axes = {0, 1, 2};
    do {
        for (int signs = 0; signs < 8; ++signs) {
            FbxBuilder file;
            file.settings = {R"("UnitScaleFactor", "double", "Number", "",2.54)"};
            vec3 expected;
            for (int i = 0; const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
                const int sign = (signs >> i & 1) == 0 ? 1 : -1;
                file.settings.push_back(fbx_integer(name, axes[i]));
                file.settings.push_back(fbx_integer(name + "Sign", sign));
                expected[i] = 0.0254f * float(sign * (axes[i] + 1));
                ++i;
            }
            file.add_model(2, "a", 0);
            file.connect(1, 2);
            const stage::Mesh mesh = file.load();
            EXPECT_TRUE(is_near(mesh.positions.at(0), expected));
            EXPECT_NEAR(mesh_volume(mesh) / std::pow(0.0254, 3), 1, 1e-3);
        }
    } while (std::ranges::next_permutation(axes).found);
}

TEST(Fbx, a_pivot_moves_children_and_a_geometric_transform_does_not) {
    FbxBuilder file;
    file.add_model(2, "parent", 0,
                   {fbx_vector("RotationPivot", {1, 0, 0}), fbx_vector("Lcl Rotation", {0, 0, 90}),
                    fbx_vector("GeometricTranslation", {0, 0, 10}), fbx_vector("GeometricScaling", {2, 2, 2})});
    file.add_model(3, "child", 2);
    file.connect(1, 2);
    file.connect(1, 3);
    const std::vector<vec3> corners = triangle_corners(file.load());
    EXPECT_TRUE(is_near(corners.at(0), {-3, 1, 16}));
    EXPECT_TRUE(is_near(corners.at(12), {-1, 0, 3}));
}

TEST(Fbx, a_node_inherits_scale_as_it_says) {
    for (const auto& [type, expected] : {std::pair(0, vec3(8, 5, 3)), {1, {0, 1, 3}}, {2, {8, 1, 3}}}) {
        FbxBuilder file;
        file.add_model(2, "parent", 0, {fbx_vector("Lcl Scaling", {5, 1, 1})});
        file.add_model(3, "child", 2,
                       {fbx_integer("InheritType", type), fbx_vector("Lcl Translation", {2, 0, 0}),
                        fbx_vector("Lcl Rotation", {0, 0, 90})});
        file.connect(1, 3);
        EXPECT_TRUE(is_near(file.load().positions.at(0), expected)) << type;
    }
}

TEST(Fbx, a_skin_takes_its_bones_pose_and_a_clip_is_posed_as_its_closed_form) {
    const vec3 z(0, 0, 1);
    // Each case has the bone's extra turn in degrees, and the point about which it turns.
    for (const auto& [property, degrees, pivot] : std::initializer_list<std::tuple<std::string, float, vec3>>{
             {fbx_integer("InheritType", 1), 0, vec3(0)},
             {fbx_vector("PreRotation", 30.0f * z), 30, vec3(0)},
             {fbx_vector("PostRotation", 30.0f * z), -30, vec3(0)},
             {fbx_vector("RotationPivot", {0, 1, 0}), 0, {0, 1, 0}}}) {
        FbxBuilder file;
        file.add_model(2, "arm", 0, {fbx_vector("GeometricTranslation", {1, 0, 0})});
        file.connect(1, 2);
        file.add_model(3, "arm", 0, {fbx_vector("Lcl Translation", {0, 5, 0}), property});
        file.bind_to(3);
        file.animate(3);
        const stage::Mesh mesh = file.load();
        const auto expected = [&, turn = degrees, centre = pivot](float time) {
            return vec3(0, 5, 0) + centre + angleAxis(glm::radians(turn + 90 * time), z) * (vec3(2, 0, 3) - centre);
        };
        EXPECT_TRUE(is_near(mesh.positions.at(0), expected(0))) << property;
        EXPECT_TRUE(is_near(mesh.positions.at(1), {2, 3, 3})) << "a corner with no weight";
        ASSERT_NE(mesh.rig, nullptr);
        const stage::Rig& rig = *mesh.rig;
        EXPECT_EQ(rig.clips.at(0).name, "turn");
        EXPECT_NEAR(rig.clips[0].duration, 1, 1e-6);
        for (const float time : {0.0f, 0.3f, 1.0f})
            EXPECT_TRUE(is_near(rig.pose(rig.sample(rig.clips[0], time)).positions[0], expected(time)))
                << property << time;
    }
}

TEST(Fbx, a_real_character_keeps_its_four_clips) {
    if (data_folder().empty()) GTEST_SKIP() << "OOZE_TEST_DATA is not set";
    const stage::Mesh mesh = stage::import_mesh(data_folder() / "meshes/slime.fbx");
    ASSERT_NE(mesh.rig, nullptr);
    ASSERT_EQ(mesh.rig->clips.size(), 4U);
    for (const stage::Rig::Clip& clip : mesh.rig->clips) {
        const stage::Mesh posed = mesh.rig->pose(mesh.rig->sample(clip, 0.3 * clip.duration));
        EXPECT_EQ(posed.indices, mesh.indices) << clip.name;
        EXPECT_GT(distance(mesh_size(posed), mesh_size(mesh)), 1e-3) << clip.name;
        EXPECT_NEAR(mesh_volume(posed) / mesh_volume(mesh), 1, 0.5) << clip.name;
    }
}

} // namespace
