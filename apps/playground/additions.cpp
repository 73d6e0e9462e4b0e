#include "playground/additions.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace playground {
namespace {

namespace fs = std::filesystem;
using namespace stage;

std::string write(double number) { return write_numbers({&number, 1}); }
std::string write(dvec3 vector) { return write_numbers({&vector.x, 3}); }
double ball_volume(double radius) { return 4 * glm::pi<double>() / 3 * std::pow(radius, 3); }

std::string name_and_position(const SceneDocument& document, const std::string& stem, dvec3 position) {
    return fmt::format("name = {}\nposition = {}\n", write_text(document.free_name(stem)), write(position));
}

struct MeshBounds {
    explicit MeshBounds(const Mesh& mesh) : low(mesh.positions.at(0)), high(low) {
        for (const vec3& position : mesh.positions) {
            low = min(low, dvec3(position));
            high = max(high, dvec3(position));
        }
    }
    dvec3 center() const { return (low + high) / 2.0; }
    double size() const { return std::max({high.x - low.x, high.y - low.y, high.z - low.z, 1e-9}); }

    dvec3 low, high;
};

Mesh read_mesh(const fs::path& file) {
    try {
        return import_mesh(file);
    } catch (const BadInput& error) {
        throw BadInput(fmt::format(R"(cannot read the mesh "{}": {})", file.string(), error.what()));
    }
}

/// A point near the mesh's centre, at the height that has the most level ground.
dvec3 widest_floor(const Mesh& mesh, const MeshBounds& bounds) {
    struct HeightBin {
        double area = 0, best = 0;
        dvec3 point{0};
    };
    std::array<HeightBin, 64> bins;
    for (size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto corner = [&](size_t k) { return dvec3(mesh.positions[mesh.indices[i + k]]); };
        const dvec3 normal = cross(corner(1) - corner(0), corner(2) - corner(0)),
                    middle = (corner(0) + corner(1) + corner(2)) / 3.0;
        if (std::abs(normal.y) < 0.8 * length(normal)) continue;
        // A downward face may be a flipped floor, but is more likely a ceiling.
        const double area = normal.y > 0 ? normal.y : -1e-3 * normal.y;
        const double height = (middle.y - bounds.low.y) / std::max(bounds.high.y - bounds.low.y, 1e-9);
        HeightBin& bin = bins[size_t(std::clamp(height, 0.0, 1.0) * double(bins.size() - 1))];
        bin.area += area * (2 - height);
        const double score = area / (0.05 + distance(middle, bounds.center()) / bounds.size());
        if (score > bin.best) {
            bin.best = score;
            bin.point = middle;
        }
    }
    const HeightBin widest = std::ranges::max(bins, {}, &HeightBin::area);
    return widest.area > 0 ? widest.point : dvec3(bounds.center().x, bounds.high.y, bounds.center().z);
}

std::string level_scene(const fs::path& file, const std::string& written_path) {
    constexpr double kSmallest = 3, kLargest = 500, kDefaultSize = 10; // m; a level of another size is in other units
    const Mesh mesh = read_mesh(file);
    const MeshBounds bounds(mesh);
    const double scale = bounds.size() < kSmallest || bounds.size() > kLargest ? kDefaultSize / bounds.size() : 1;
    const dvec3 lift(0, 0.02 - scale * bounds.low.y, 0),
        start = scale * widest_floor(mesh, bounds) + lift + dvec3(0, 0.4, 0);
    return fmt::format(
        "[camera]\nposition = {}\ntarget = {}\nfollow = \"hero\"\n\n[render]\ntaa = true\n\n[[collider]]\nmesh = {}\n"
        "scale = {}\nposition = {}\nchecker = 0.5\ncolor = \"#d6c3a5\"\n\n[[goo]]\nname = \"hero\"\nposition = "
        "{}\neyes = "
        "true\nbubbles = 20\n",
        write(start + dvec3(0, 1.5, 2.8)), write(start), written_path, write(scale), write(lift), write(start));
}

/// Adds a tap over the spot, and the honey that the tap pours.
SceneDocument with_tap(const SceneDocument& document, const SpawnSpot& spot) {
    const std::string honey = write_text(document.free_name("honey"));
    return document
        .with_table("goo",
                    fmt::format("name = {}\nvolume = 0\nmaterial = \"honey\"\nlook = \"honey\"\nmax_volume = {}\n",
                                honey, write(0.2 * ball_volume(spot.radius))))
        .with_table("tap", name_and_position(document, "tap", spot.position + dvec3(0, 3 * spot.radius, 0)) +
                               fmt::format("goo = {}\nradius = {}\nvelocity = {}\n", honey, write(0.15 * spot.radius),
                                           write(dvec3(0, -std::sqrt(spot.radius), 0))));
}

} // namespace

SceneDocument with_toy(const SceneDocument& document, Toy toy, const SpawnSpot& spot) {
    if (toy == Toy::kTap) return with_tap(document, spot);
    constexpr std::array kWoodColors = {"#b8643c", "#e0b060", "#c98f55"};
    constexpr std::array kAbsorptions = {dvec3(0.15, 2, 0.5), dvec3(0.1, 0.7, 3), dvec3(1, 0.12, 2.6),
                                         dvec3(0.6, 1.8, 0.1)};
    const size_t number = document.count(toy == Toy::kCrate ? "collider" : "soft");
    // Each toy drops one golden angle on from the last, so that toys dropped in quick succession do not overlap.
    const double side = 1.1 * spot.radius, angle = 2.4 * double(document.count("collider") + document.count("soft"));
    const dvec3 position = spot.position + spot.radius * dvec3(1.6 * std::cos(angle), 4, 1.6 * std::sin(angle));
    const std::string lines =
        name_and_position(document, toy == Toy::kCrate ? "crate" : "jelly", position) +
        fmt::format("rotation = {}\nbox = {}\nmass = {}\n", write(dvec3(12, std::fmod(glm::degrees(angle), 90), 8)),
                    write(dvec3(side)), write(200 * std::pow(side, 3)));
    if (toy == Toy::kCrate)
        return document.with_table("collider",
                                   lines + fmt::format("color = \"{}\"\n", kWoodColors[number % kWoodColors.size()]));
    return document.with_table("soft",
                               lines + fmt::format("divisions = 2\nrounding = 0.2\nabsorption = {}\n",
                                                   write(kAbsorptions[number % kAbsorptions.size()] * (2.5 / side))));
}

SceneDocument with_new(const SceneDocument& document, const std::string& table, const SpawnSpot& spot) {
    if (table == "tap") return with_tap(document, spot);
    const dvec3 above = spot.position + dvec3(0, 3 * spot.radius, 0);
    const std::string body =
        name_and_position(document, table, table == "crawler" ? spot.position + dvec3(3 * spot.radius, 0, 0) : above);
    const std::map<std::string, std::string> lines = {
        {"collider", body + fmt::format("box = {}\n", write(dvec3(2, 0.4, 2) * spot.radius))},
        {"goo", body + fmt::format("volume = {}\neyes = true\nlook = \"honey\"\n", write(ball_volume(spot.radius)))},
        {"soft", body + fmt::format("sphere = {}\nrounding = 0.2\n", write(0.7 * spot.radius))},
        {"crawler", body + fmt::format("radius = {}\n", write(spot.radius))},
        {"particles", body + fmt::format("box = {}\nsize = {}\ncolor_a = [8, 4, 1]\nprewarm = true\n",
                                         write(dvec3(4 * spot.radius)), write(0.1 * spot.radius))},
        {"drain", fmt::format("position = {}\nbox = {}\n", write(spot.position + dvec3(3, -1, 0) * spot.radius),
                              write(dvec3(2, 0.6, 2) * spot.radius))},
        {"light", fmt::format("position = {}\nintensity = {}\n", write(above), write(20 * spot.radius * spot.radius))},
        {"link", fmt::format("from = {}\nto = {}\n", write(spot.position),
                             write(spot.position + dvec3(4 * spot.radius, 0, 0)))},
        {"event", "time = 1\nbody = " + write_text(document.name_of({"goo"})) + "\njump = 3\n"}};
    if (!lines.contains(table)) throw BadInput("a sprite needs an image: drop one on the window");
    return document.with_table(table, lines.at(table));
}

FileKind kind_of(const fs::path& file) {
    std::string extension = file.extension().string();
    for (char& character : extension) character = char(std::tolower(uint8_t(character)));
    const auto is_any = [&](std::initializer_list<std::string_view> all) {
        return std::ranges::count(all, extension) > 0;
    };
    if (is_any({".toml"})) return FileKind::kScene;
    if (is_any({".glb", ".gltf", ".obj", ".fbx", ".stl", ".ply"})) return FileKind::kMesh;
    if (is_any({".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp"})) return FileKind::kImage;
    if (is_any({".hdr"})) return FileKind::kSky;
    throw BadInput(fmt::format(R"(cannot use "{}": it must be a scene (TOML), a mesh (glTF, OBJ, FBX, STL or PLY), )"
                               "an image (PNG, JPEG, WebP, TGA or BMP) or a sky (HDR)",
                               file.string()));
}

SceneDraft with_file(const SceneDraft& draft, const fs::path& file, FileUse use, const SpawnSpot& spot) {
    const SceneDocument& document = draft.document;
    const std::string path = write_path(file, draft.folder), stem = file.stem().string();
    const double bearing = glm::radians(spot.bearing);
    // To the left, since the tuning panel is on the right.
    const dvec3 beside = spot.position + spot.radius * dvec3(-3 * std::cos(bearing), 0, 3 * std::sin(bearing));
    const dvec3 above = beside + dvec3(0, 2 * spot.radius, 0);
    SceneDraft result = draft;
    if (use == FileUse::kGoo) {
        result.document = document.with_table(
            "goo", name_and_position(document, stem, above) +
                       fmt::format("shape = {}\nvolume = {}\n", path, write(ball_volume(spot.radius))));
    } else if (use == FileUse::kSoft) {
        const MeshBounds bounds(read_mesh(file));
        const double scale = 3 * spot.radius / bounds.size();
        result.document =
            document.with_table("soft", name_and_position(document, stem, above - scale * bounds.center()) +
                                            fmt::format("mesh = {}\nscale = {}\n", path, write(scale)));
    } else if (use == FileUse::kSprite) {
        result.document =
            document.with_table("sprite", name_and_position(document, stem, beside + dvec3(0, 0.8 * spot.radius, 0)) +
                                              fmt::format("image = {}\nheight = {}\nrotation = {}\n", path,
                                                          write(3 * spot.radius), write(dvec3(0, spot.bearing, 0))));
    } else if (use == FileUse::kSky) {
        result.document = document.with({"sky"}, "color", {}).with({"sky"}, "image", path);
    } else {
        result = {{level_scene(file, path), file.string()}, draft.folder};
    }
    return result;
}

} // namespace playground
