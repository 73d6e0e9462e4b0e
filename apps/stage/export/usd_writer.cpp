#include "stage/export/usd_writer.h"

#include <fmt/format.h>

#include <algorithm>

namespace stage {
namespace {

/// Rounds each number to a multiple of 1 / `precision`, which keeps the text short.
template <glm::length_t kWidth>
std::string usd_array(const std::vector<glm::vec<kWidth, float>>& values, float precision) {
    std::string text = "[";
    for (glm::vec<kWidth, float> value : values) {
        value = round(value * precision) / precision;
        fmt::format_to(std::back_inserter(text), "{}({})", text.size() > 1 ? "," : "",
                       fmt::join(&value.x, &value.x + kWidth, ","));
    }
    return text + "]";
}

class UsdWriter {
public:
    explicit UsdWriter(const Bake& bake) : steps_(bake.steps()) {
        print("#usda 1.0\n(\n    defaultPrim = \"ooze\"\n    metersPerUnit = 1\n    upAxis = \"Y\"\n");
        print("    timeCodesPerSecond = 60\n    startTimeCode = 1\n    endTimeCode = {}\n)\n\n", steps_.back() + 1);
        print("def Xform \"ooze\"\n{{\n");
        for (const BakedBody* body : bake.bodies()) {
            const std::string name = identifier_for(body->name), material = identifier_for(name + "_material");
            add_material(*body, material);
            add_mesh(*body, name, material);
        }
        print("}}\n");
    }

    std::string text;

private:
    template <class... Values>
    void print(fmt::format_string<Values...> format, Values&&... values) {
        fmt::format_to(std::back_inserter(text), format, std::forward<Values>(values)...);
    }

    /// A name that USD takes and that no other prim has.
    std::string identifier_for(std::string name) {
        std::ranges::replace(name, '-', '_');
        if (std::isdigit(name[0]) != 0) name.insert(name.begin(), '_');
        std::string unique = name;
        for (int number = 2; !identifiers_.insert(unique).second; ++number) unique = fmt::format("{}_{}", name, number);
        return unique;
    }

    void add_material(const BakedBody& body, const std::string& name) {
        print("def Material \"{0}\"\n{{\n    token outputs:surface.connect = </ooze/{0}/surface.outputs:surface>\n",
              name);
        print("    def Shader \"surface\"\n    {{\n        uniform token info:id = \"UsdPreviewSurface\"\n");
        print("        color3f inputs:diffuseColor = ({}, {}, {})\n", body.color.r, body.color.g, body.color.b);
        if (body.has_colors)
            print("        color3f inputs:diffuseColor.connect = </ooze/{}/colors.outputs:result>\n", name);
        print("        float inputs:opacity = {}\n", body.color.a * (1 - 0.5f * body.transmission));
        print("        float inputs:ior = {}\n        float inputs:roughness = {}\n", body.ior, body.roughness);
        print("        token outputs:surface\n    }}\n");
        if (body.has_colors) {
            print("    def Shader \"colors\"\n    {{\n        uniform token info:id = \"UsdPrimvarReader_float3\"\n");
            print("        string inputs:varname = \"displayColor\"\n        float3 outputs:result\n    }}\n");
        }
        print("}}\n");
    }

    void add_mesh(const BakedBody& body, const std::string& name, const std::string& material) {
        constexpr float kMicrons = 1e6f, kThousandths = 1e3f;
        using Frame = const BakedFrame&;
        const auto animate = [&](const char* attribute, const auto& value_of, bool is_per_vertex = false) {
            if (is_per_vertex) print("    {} (interpolation = \"vertex\")\n", attribute);
            print("    {}.timeSamples = {{\n", attribute);
            for (size_t i = 0; i < steps_.size(); ++i)
                print("        {}: {},\n", steps_[i] + 1, value_of(body.frames[i]));
            print("    }}\n");
        };
        const auto counts_of = [&](Frame frame) {
            return fmt::format("[{}]", fmt::join(std::vector(body.indices_in(frame).size() / 3, 3), ","));
        };
        const auto indices_of = [&](Frame frame) {
            return fmt::format("[{}]", fmt::join(body.indices_in(frame), ","));
        };
        print("def Mesh \"{}\" (\n    prepend apiSchemas = [\"MaterialBindingAPI\"]\n    displayName = \"{}\"\n)\n{{\n",
              name, body.name);
        print("    rel material:binding = </ooze/{}>\n    uniform token subdivisionScheme = \"none\"\n", material);
        print("    uniform token[] xformOpOrder = [\"xformOp:translate\"]\n");
        animate("double3 xformOp:translate", [](Frame frame) {
            return fmt::format("({}, {}, {})", frame.center.x, frame.center.y, frame.center.z);
        });
        animate("point3f[] points", [&](Frame frame) { return usd_array(frame.positions, kMicrons); });
        animate(
            "normal3f[] normals", [&](Frame frame) { return usd_array(frame.normals, kThousandths); }, true);
        if (body.is_goo) {
            animate("int[] faceVertexCounts", counts_of);
            animate("int[] faceVertexIndices", indices_of);
            // The velocities are in the mesh's own frame, which moves with the centre.
            animate("vector3f[] velocities", [&](Frame frame) {
                const size_t i = &frame - body.frames.data(), from = i > 0 ? i - 1 : 0,
                             to = std::min(from + 1, steps_.size() - 1);
                const bool has_both =
                    to > from && !body.frames[from].indices.empty() && !body.frames[to].indices.empty();
                std::vector<vec3> velocities = frame.velocities;
                for (vec3& velocity : velocities) {
                    if (has_both)
                        velocity -= (body.frames[to].center - body.frames[from].center) /
                                    ((steps_[to] - steps_[from]) * OOZE_STEP_SECONDS);
                }
                return usd_array(velocities, kThousandths);
            });
        } else {
            print("    int[] faceVertexCounts = {}\n    int[] faceVertexIndices = {}\n", counts_of(body.frames[0]),
                  indices_of(body.frames[0]));
            std::vector<glm::vec2> coordinates = body.uvs;
            for (glm::vec2& each : coordinates) each.y = 1 - each.y;
            print("    texCoord2f[] primvars:st = {} (interpolation = \"vertex\")\n", usd_array(coordinates, kMicrons));
        }
        if (body.has_colors)
            animate(
                "color3f[] primvars:displayColor", [&](Frame frame) { return usd_array(frame.colors, kThousandths); },
                true);
        else
            print("    color3f[] primvars:displayColor = [({}, {}, {})]\n", body.color.r, body.color.g, body.color.b);
        print("}}\n");
    }

    const std::vector<int>& steps_;
    std::set<std::string> identifiers_;
};

} // namespace

std::string encode_usd(const Bake& bake) { return UsdWriter(bake).text; }

} // namespace stage
