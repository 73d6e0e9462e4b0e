#include "cli/sprite.h"

#include <fmt/core.h>

#include "cli/progress.h"
#include "stage/files.h"
#include "stage/formats.h"
#include "stage/sprites/bake.h"

namespace cli {
namespace {

using namespace stage;
namespace fs = std::filesystem;

constexpr const char *kNormalFile = "normal.png", *kTransmittanceFile = "transmittance.png";

bool is_same_file(const fs::path& a, const fs::path& b) {
    std::error_code missing;
    return fs::equivalent(a, b, missing);
}

/// A map is written with as many bits as the painted one that it comes from has.
std::string encode_map(const std::vector<uint16_t>& pixels, const Image& painted, Size size, int channels) {
    if (!painted.pixels_16.empty()) return encode_png(pixels, size, channels);
    std::vector<uint8_t> rounded(pixels.size());
    std::ranges::transform(pixels, rounded.begin(), [](uint16_t value) { return uint8_t((value + 128) / 257); });
    return encode_png(rounded, size, channels);
}

} // namespace

void make_sprite_maps(const SheetRequest& request, const fs::path& out) {
    const Sheet sheet = read_sheet(request);
    const OozeSheetDef def = sheet.view();
    std::vector<uint16_t> normals(sheet.image.pixels.size()), transmittance(normals.size());
    check(ooze_sheet_make_maps_16(&def, normals.data(), transmittance.data()), Source{request.image.string()});
    make_folder(out);
    const auto write = [&](const char* name, const std::string& png) {
        for (const fs::path& given : {request.image, request.normal_map, request.transmittance_map}) {
            if (is_same_file(given, out / name))
                return fmt::print("{} is one of the given files, and is left as it is\n", given.string());
        }
        write_file(out / name, png);
    };
    write(kNormalFile, encode_map(normals, sheet.normal_map, sheet.image.size, 3));
    write(kTransmittanceFile, encode_map(transmittance, sheet.transmittance_map, sheet.image.size, 1));
}

void bake_sprite(const RunOptions& options) {
    const Scene scene = read_scene(options.scene);
    Bake bake(scene, {options.width, options.height}, options.exported_frames());
    const OozeBackend backend = choose_backend(options.backend);
    const VulkanHandle vulkan = backend == OOZE_BACKEND_GPU ? open_vulkan(options.validate) : nullptr;
    Simulation simulation(scene, {backend, options.threads, ooze_vulkan_runner(vulkan.get())});
    make_folder(options.out);
    {
        Progress progress(options.frames);
        for (int frame = 1; frame <= options.frames; ++frame) {
            simulation.step();
            if (frame % options.every == 0 || frame == options.frames)
                bake.add_frame(simulation, options.every * OOZE_STEP_SECONDS);
            progress.show(frame);
        }
    }
    Sheet sheet = bake.finish();
    Atlas& atlas = sheet.atlas;
    atlas.image = "sheet.png", atlas.normal_map = kNormalFile, atlas.transmittance_map = kTransmittanceFile;
    write_file(options.out / atlas.image, encode_png(sheet.image.pixels, sheet.image.size, 4));
    write_file(options.out / kNormalFile, encode_png(sheet.normal_map.pixels, sheet.image.size, 3));
    write_file(options.out / kTransmittanceFile, encode_png(sheet.transmittance_map.pixels, sheet.image.size, 1));
    write_file(options.out / "sheet.json", encode_json(atlas, sheet.image.size));
}

} // namespace cli
