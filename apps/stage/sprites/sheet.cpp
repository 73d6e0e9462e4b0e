#include "stage/sprites/sheet.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "stage/files.h"
#include "stage/sprites/chroma_key.h"
#include "stage/sprites/repack.h"

namespace stage {
namespace {

namespace fs = std::filesystem;

template <class Read>
auto with_error_context(const char* key, const fs::path& path, const Read& read) {
    try {
        return read();
    } catch (const BadInput& error) {
        throw BadSheet(key, fmt::format(R"(cannot use the {} "{}": {})", key, path.string(), error.what()));
    }
}

bool is_atlas_name(const fs::path& path) {
    return std::set<std::string>{".json", ".xml", ".plist", ".atlas", ".tpsheet"}.contains(extension_of(path));
}

/// Finds the atlas with the image's name. The content is checked too, since other tools use the same extensions.
fs::path atlas_beside(const fs::path& image) {
    for (const auto& [extension, signature] : {std::pair{".xml", "<SubTexture"},
                                               {".xml", "<sprite n="},
                                               {".json", R"("frames")"},
                                               {".json", R"("SPRITES")"},
                                               {".plist", "<key>frames<"},
                                               {".atlas", "size:"},
                                               {".tpsheet", R"("sprites")"}}) {
        const fs::path path = locate(image.parent_path(), image.filename().replace_extension(extension).string());
        std::string start(4096, ' ');
        std::ifstream(path, std::ios::binary).read(start.data(), std::streamsize(start.size()));
        std::erase(start, '\0'); // so that UTF-16 text matches too
        if (start.find(signature) != std::string::npos) return path;
    }
    return {};
}

/// An atlas may name its file by a path on the artist's machine. The file is then looked for beside the atlas.
fs::path file_of_atlas(const fs::path& atlas, const std::string& name) {
    if (name.empty()) return {};
    const fs::path named = locate(atlas.parent_path(), name),
                   beside = locate(atlas.parent_path(), name.substr(name.find_last_of("/\\") + 1));
    std::error_code unknown;
    return !exists(named, unknown) && exists(beside, unknown) ? beside : named;
}

/// The file of a page. With one page, the scene's image takes precedence, and the page's image may have been renamed
/// along with the atlas.
fs::path image_of_page(const SheetRequest& request, const std::vector<AtlasPage>& pages, size_t page) {
    if (pages.size() == 1 && !request.image.empty()) return request.image;
    const fs::path named = file_of_atlas(request.atlas, pages[page].image);
    const fs::path namesake =
        locate(request.atlas.parent_path(), request.atlas.filename().replace_extension(".png").string());
    std::error_code unknown;
    return pages.size() == 1 && (named.empty() || (!exists(named, unknown) && exists(namesake, unknown))) ? namesake
                                                                                                          : named;
}

void divide_by_alpha(Image& image) {
    for (size_t i = 0; i < image.pixels.size(); ++i) {
        const int alpha = image.pixels[i | 3];
        if (i % 4 != 3 && alpha > 0)
            image.pixels[i] = uint8_t(std::min((255 * image.pixels[i] + alpha / 2) / alpha, 255));
    }
}

/// Reads a sheet's images, and repacks them if needs_repacking() says so.
class SheetImages {
public:
    SheetImages(const SheetRequest& request, Atlas& atlas) : atlas_file_(request.atlas), pages_(atlas.pages) {
        std::vector<Image> images;
        for (size_t i = 0; i < pages_.size(); ++i) {
            const fs::path file = image_of_page(request, pages_, i);
            Image& page = images.emplace_back(with_error_context("image", file, [&] { return read_image(file); }));
            if (pages_[i].is_premultiplied) divide_by_alpha(page);
            if (!request.keeps_background) key_out_background(page);
            sizes_.push_back(page.size);
        }
        if (needs_repacking(atlas))
            with_error_context("atlas", request.atlas, [&] { repacked_.emplace(atlas, images); });
        image = repacked_ ? repacked_->image : std::move(images[0]);
    }

    /// Reads the scene's map, or else the atlas's. Empty if neither names a map. `painted` replaces the scene's file.
    Image read_map(const char* key, const fs::path& given, std::string AtlasPage::*listed,
                   const Image* painted = nullptr) const {
        if (given.empty() && std::ranges::any_of(pages_, &std::string::empty, listed)) return {};
        std::vector<Image> maps;
        for (size_t i = 0; i < pages_.size(); ++i) {
            const fs::path file = given.empty() ? file_of_atlas(atlas_file_, pages_[i].*listed) : given;
            const Size size =
                maps.emplace_back(painted != nullptr
                                      ? *painted
                                      : with_error_context(key, file, [&] { return read_data_image(file); }))
                    .size;
            if (size == image.size && (!repacked_ || !given.empty())) return std::move(maps[0]);
            const Size wanted = !given.empty() && pages_.size() > 1 ? image.size : sizes_[i];
            if (size == wanted) continue;
            with_error_context(key, file, [&] {
                throw BadInput(fmt::format("it is {}x{} but must have the {} size, {}x{}", size.width, size.height,
                                           wanted == sizes_[i] ? "image's" : "repacked pages'", wanted.width,
                                           wanted.height));
            });
        }
        return repacked_->repack_map(maps);
    }

    Image image;

private:
    fs::path atlas_file_;
    std::vector<AtlasPage> pages_;
    std::vector<Size> sizes_;
    std::optional<RepackedSheet> repacked_;
};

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
    Sheet sheet = {.atlas = {.pages = {AtlasPage()}}, .green = request.green, .filter = request.filter};
    if (request.atlas.empty() && is_atlas_name(request.image)) std::swap(request.atlas, request.image);
    if (request.atlas.empty() && !request.grid) request.atlas = atlas_beside(request.image);
    if (!request.atlas.empty())
        sheet.atlas = with_error_context("atlas", request.atlas, [&] { return read_atlas(request.atlas); });
    SheetImages images(request, sheet.atlas);
    sheet.normal_map = images.read_map("normal_map", request.normal_map, &AtlasPage::normal_map);
    sheet.transmittance_map = images.read_map("transmittance_map", request.transmittance_map,
                                              &AtlasPage::transmittance_map, request.painted_transmittance);
    sheet.image = std::move(images.image);
    const auto given_or_listed = [&](const fs::path& given, const std::string& name) {
        return given.empty() ? file_of_atlas(request.atlas, name) : given;
    };
    sheet.normal_map_file = given_or_listed(request.normal_map, sheet.atlas.pages[0].normal_map);
    sheet.transmittance_map_file = given_or_listed(request.transmittance_map, sheet.atlas.pages[0].transmittance_map);
    if (request.atlas.empty())
        sheet.atlas = with_error_context("image", request.image, [&] {
            return grid_atlas(sheet.image.size, request.grid.value_or(Size{1, 1}));
        });
    return sheet;
}

} // namespace stage
