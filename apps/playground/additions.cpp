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

std::string name_and_place(const Document& document, const std::string& stem, dvec3 position) {
    return fmt::format("name = {}\nposition = {}\n", write_text(document.free_name(stem)), write(position));
}

struct Bounds {
    explicit Bounds(const Mesh& mesh) : low(mesh.positions.at(0)), high(low) {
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

/// A place near the middle of the height that has the most level ground.
dvec3 widest_floor(const Mesh& mesh, const Bounds& bounds) {
    struct Storey {
        double area = 0, best = 0;
        dvec3 place{0};
    };
    std::array<Storey, 64> storeys;
    for (size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto corner = [&](size_t k) { return dvec3(mesh.positions[mesh.indices[i + k]]); };
        const dvec3 normal = cross(corner(1) - corner(0), corner(2) - corner(0)),
                    middle = (corner(0) + corner(1) + corner(2)) / 3.0;
        if (std::abs(normal.y) < 0.8 * length(normal)) continue;
        // A face that looks down may be a flipped floor, but is more likely a ceiling.
        const double area = normal.y > 0 ? normal.y : -1e-3 * normal.y;
        const double height = (middle.y - bounds.low.y) / std::max(bounds.high.y - bounds.low.y, 1e-9);
        Storey& storey = storeys[size_t(std::clamp(height, 0.0, 1.0) * double(storeys.size() - 1))];
        storey.area += area * (2 - height);
        const double merit = area / (0.05 + distance(middle, bounds.center()) / bounds.size());
        if (merit > storey.best) {
            storey.best = merit;
            storey.place = middle;
        }
    }
    const Storey widest = std::ranges::max(storeys, {}, &Storey::area);
    return widest.area > 0 ? widest.place : dvec3(bounds.center().x, bounds.high.y, bounds.center().z);
}

std::string level_scene(const fs::path& file, const std::string& written_path) {
    constexpr double kSmallest = 3, kLargest = 500, kUsual = 10; // m; a level of another size is in other units
    const Mesh mesh = read_mesh(file);
    const Bounds bounds(mesh);
    const double scale = bounds.size() < kSmallest || bounds.size() > kLargest ? kUsual / bounds.size() : 1;
    const dvec3 lift(0, 0.02 - scale * bounds.low.y, 0),
        start = scale * widest_floor(mesh, bounds) + lift + dvec3(0, 0.4, 0);
    return fmt::format(
        "[camera]\nposition = {}\ntarget = {}\nfollow = \"hero\"\n\n[render]\ntaa = true\n\n[[collider]]\nmesh = {}\n"
        "scale = {}\nposition = {}\nchecker = 0.5\ncolor = \"#d6c3a5\"\n\n[[goo]]\nname = \"hero\"\nposition = "
        "{}\neyes = "
        "true\nbubbles = 20\n",
        write(start + dvec3(0, 1.5, 2.8)), write(start), written_path, write(scale), write(lift), write(start));
}

} // namespace

Document with_toy(const Document& document, Toy toy, const Spot& spot) {
    constexpr std::array kWoods = {"#b8643c", "#e0b060", "#c98f55"};
    constexpr std::array kFlavours = {dvec3(0.15, 2, 0.5), dvec3(0.1, 0.7, 3), dvec3(1, 0.12, 2.6),
                                      dvec3(0.6, 1.8, 0.1)};
    const size_t number = document.count(toy == Toy::kCrate ? "collider" : "soft");
    // Each comes down a golden angle on from the last, so that a quick run of them does not start in one another.
    const double side = 1.1 * spot.radius, angle = 2.4 * double(document.count("collider") + document.count("soft"));
    const dvec3 position = spot.position + spot.radius * dvec3(1.6 * std::cos(angle), 4, 1.6 * std::sin(angle));
    const std::string lines =
        name_and_place(document, toy == Toy::kCrate ? "crate" : "jelly", position) +
        fmt::format("rotation = {}\nbox = {}\nmass = {}\n", write(dvec3(12, std::fmod(glm::degrees(angle), 90), 8)),
                    write(dvec3(side)), write(200 * std::pow(side, 3)));
    if (toy == Toy::kCrate)
        return document.plus("collider", lines + fmt::format("color = \"{}\"\n", kWoods[number % kWoods.size()]));
    return document.plus("soft", lines + fmt::format("divisions = 2\nrounding = 0.2\nabsorption = {}\n",
                                                     write(kFlavours[number % kFlavours.size()] * (2.5 / side))));
}

Document with_new(const Document& document, const std::string& table, const Spot& spot) {
    const dvec3 above = spot.position + dvec3(0, 3 * spot.radius, 0);
    const std::string body =
        name_and_place(document, table, table == "crawler" ? spot.position + dvec3(3 * spot.radius, 0, 0) : above);
    const std::map<std::string, std::string> lines = {
        {"collider", body + fmt::format("box = {}\n", write(dvec3(2, 0.4, 2) * spot.radius))},
        {"goo", body + fmt::format("volume = {}\neyes = true\nlook = \"honey\"\n", write(ball_volume(spot.radius)))},
        {"soft", body + fmt::format("sphere = {}\nrounding = 0.2\n", write(0.7 * spot.radius))},
        {"crawler", body + fmt::format("radius = {}\n", write(spot.radius))},
        {"particles", body + fmt::format("box = {}\nsize = {}\ncolor_a = [8, 4, 1]\nprewarm = true\n",
                                         write(dvec3(4 * spot.radius)), write(0.1 * spot.radius))},
        {"light", fmt::format("position = {}\nintensity = {}\n", write(above), write(20 * spot.radius * spot.radius))},
        {"link", fmt::format("from = {}\nto = {}\n", write(spot.position),
                             write(spot.position + dvec3(4 * spot.radius, 0, 0)))},
        {"event", "time = 1\nbody = " + write_text(document.name_of({"goo"})) + "\njump = 3\n"}};
    if (!lines.contains(table)) throw BadInput("a sprite needs an image: drop one on the window");
    return document.plus(table, lines.at(table));
}

FileKind kind_of(const fs::path& file) {
    std::string extension = file.extension().string();
    for (char& letter : extension) letter = char(std::tolower(uint8_t(letter)));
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

Draft with_file(const Draft& draft, const fs::path& file, FileUse use, const Spot& spot) {
    const Document& document = draft.document;
    const std::string path = write_path(file, draft.folder), stem = file.stem().string();
    const double bearing = glm::radians(spot.bearing);
    // To the left, since the panel that tunes it is on the right.
    const dvec3 beside = spot.position + spot.radius * dvec3(-3 * std::cos(bearing), 0, 3 * std::sin(bearing));
    const dvec3 above = beside + dvec3(0, 2 * spot.radius, 0);
    Draft result = draft;
    if (use == FileUse::kGoo) {
        result.document =
            document.plus("goo", name_and_place(document, stem, above) +
                                     fmt::format("shape = {}\nvolume = {}\n", path, write(ball_volume(spot.radius))));
    } else if (use == FileUse::kSoft) {
        const Bounds bounds(read_mesh(file));
        const double scale = 3 * spot.radius / bounds.size();
        result.document = document.plus("soft", name_and_place(document, stem, above - scale * bounds.center()) +
                                                    fmt::format("mesh = {}\nscale = {}\n", path, write(scale)));
    } else if (use == FileUse::kSprite) {
        result.document =
            document.plus("sprite", name_and_place(document, stem, beside + dvec3(0, 0.8 * spot.radius, 0)) +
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
