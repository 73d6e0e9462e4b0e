#include "stage/sprites/sheet.h"

#include <fmt/core.h>

#include <fstream>

#include "stage/sprites/key_out.h"

#include "stage/files.h"

namespace stage {
namespace {

namespace fs = std::filesystem;

template <class Read>
auto blaming(const char* key, const fs::path& path, const Read& read) {
    try {
        return read();
    } catch (const BadInput& error) {
        throw BadSheet(key, fmt::format(R"(cannot use the {} "{}": {})", key, path.string(), error.what()));
    }
}

Image read_map(const char* key, const fs::path& path, Size size, const Image* painted = nullptr) {
    if (path.empty()) return {};
    return blaming(key, path, [&] {
        Image map = painted != nullptr ? *painted : read_data_image(path);
        if (map.size.width == size.width && map.size.height == size.height) return map;
        throw BadInput(fmt::format("it is {}x{} but must have the image's size, {}x{}", map.size.width, map.size.height,
                                   size.width, size.height));
    });
}

/// Other tools keep other things under such names.
fs::path atlas_beside(const fs::path& image) {
    for (const auto& [extension, sign] : {std::pair{".xml", "<SubTexture"}, {".json", R"("frames")"}}) {
        const fs::path path = locate(image.parent_path(), image.filename().replace_extension(extension));
        std::string start(4096, ' ');
        std::ifstream(path, std::ios::binary).read(start.data(), std::streamsize(start.size()));
        std::erase(start, '\0'); // of UTF-16
        if (start.find(sign) != std::string::npos) return path;
    }
    return {};
}

template <class Channel>
const Channel* or_null(const std::vector<Channel>& pixels) {
    return pixels.empty() ? nullptr : pixels.data();
}

} // namespace

OozeSheetDef Sheet::view() const {
    return {sizeof(OozeSheetDef),
            image.pixels.data(),
            or_null(normal_map.pixels),
            or_null(transmittance_map.pixels),
            atlas.frames.data(),
            atlas.frames.size(),
            image.size.width,
            image.size.height,
            green,
            filter,
            or_null(normal_map.pixels_16),
            or_null(transmittance_map.pixels_16)};
}

Sheet read_sheet(SheetRequest request) {
    Sheet sheet = {.green = request.green, .filter = request.filter};
    if (request.atlas.empty() && (extension_of(request.image) == ".json" || extension_of(request.image) == ".xml"))
        std::swap(request.atlas, request.image);
    if (request.atlas.empty() && !request.grid) request.atlas = atlas_beside(request.image);
    if (!request.atlas.empty())
        sheet.atlas = blaming("atlas", request.atlas, [&] { return read_atlas(request.atlas); });
    const auto given_or_listed = [&](const fs::path& given, const std::string& name) {
        return given.empty() && !name.empty() ? locate(request.atlas.parent_path(), name) : given;
    };
    const fs::path image = given_or_listed(request.image, sheet.atlas.image);
    sheet.image = blaming("image", image, [&] { return read_image(image); });
    const Size size = sheet.image.size;
    sheet.normal_map_file = given_or_listed(request.normal_map, sheet.atlas.normal_map);
    sheet.transmittance_map_file = given_or_listed(request.transmittance_map, sheet.atlas.transmittance_map);
    sheet.normal_map = read_map("normal_map", sheet.normal_map_file, size);
    sheet.transmittance_map =
        read_map("transmittance_map", sheet.transmittance_map_file, size, request.painted_transmittance);
    if (request.atlas.empty())
        sheet.atlas = blaming("image", image, [&] { return grid_atlas(size, request.grid.value_or(Size{1, 1})); });
    if (!request.keeps_background) key_out_background(sheet.image);
    return sheet;
}

} // namespace stage
