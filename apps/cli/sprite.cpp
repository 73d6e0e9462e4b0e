#include "cli/sprite.h"

#include <fmt/format.h>

#include "cli/progress_line.h"
#include "stage/export/formats.h"
#include "stage/export/outputs.h"
#include "stage/export/signatures.h"
#include "stage/sprites/sprite_baker.h"

namespace cli {
namespace {

using namespace stage;
namespace fs = std::filesystem;

constexpr const char *kNormalFile = "normal.png", *kTransmittanceFile = "transmittance.png";
constexpr const char *kSheetFile = "sheet.png", *kAtlasFile = "sheet.json";

OutputFile png_output(const fs::path& path, int channels) {
    return {path, "--out", [channels](std::string_view bytes) { return has_png_signature(bytes, channels); }};
}

/// Encodes a map as PNG, with the bit depth of the painted map that it comes from.
std::string encode_map(const std::vector<uint16_t>& pixels, const Image& painted, Size size, int channels) {
    if (!painted.pixels_16.empty()) return encode_png(pixels, size, channels);
    std::vector<uint8_t> rounded(pixels.size());
    std::ranges::transform(pixels, rounded.begin(), [](uint16_t value) { return uint8_t((value + 128) / 257); });
    return encode_png(rounded, size, channels);
}

} // namespace

void make_sprite_maps(const SheetRequest& request, const fs::path& out) {
    const Sheet sheet = read_sheet(request);
    // A painted map that is already at its output path serves as the output.
    std::error_code missing;
    const bool keeps_normals = fs::equivalent(sheet.normal_map_file, out / kNormalFile, missing);
    const bool keeps_transmittance = fs::equivalent(sheet.transmittance_map_file, out / kTransmittanceFile, missing);
    Outputs outputs;
    if (!keeps_normals) outputs.add(png_output(out / kNormalFile, 3));
    if (!keeps_transmittance) outputs.add(png_output(out / kTransmittanceFile, 1));
    outputs.check();

    const OozeSheetDef def = sheet.view();
    std::vector<uint16_t> normals(sheet.image.pixels.size()), transmittance(normals.size());
    check(ooze_sheet_make_maps_16(&def, normals.data(), transmittance.data()), TableSource{request.image.string()});
    outputs.make_folders();
    const auto write = [&](const char* name, bool is_kept, const std::string& png) {
        if (is_kept)
            fmt::print("{} is one of the given files, and is left as it is\n", (out / name).string());
        else
            outputs.write(out / name, png);
    };
    write(kNormalFile, keeps_normals, encode_map(normals, sheet.normal_map, sheet.image.size, 3));
    write(kTransmittanceFile, keeps_transmittance,
          encode_map(transmittance, sheet.transmittance_map, sheet.image.size, 1));
}

void bake_sprite(const RunOptions& options) {
    const Scene scene = read_scene(options.scene);
    SpriteBaker bake(scene, {options.width, options.height}, options.exported_frames());
    Outputs outputs;
    outputs.add(png_output(options.out / kSheetFile, 4));
    outputs.add(png_output(options.out / kNormalFile, 3));
    outputs.add(png_output(options.out / kTransmittanceFile, 1));
    outputs.add({options.out / kAtlasFile, "--out", has_baked_atlas_signature});
    outputs.check();
    const OozeBackend backend = choose_backend(options.backend);
    const VulkanHandle vulkan = backend == OOZE_BACKEND_GPU ? open_vulkan(options.validate) : nullptr;
    Simulation simulation(scene, {backend, options.threads, ooze_vulkan_runner(vulkan.get())});
    outputs.make_folders();
    {
        ProgressLine progress(options.frames);
        for (int frame = 1; frame <= options.frames; ++frame) {
            simulation.step();
            if (options.is_exported(frame)) bake.add_frame(simulation, options.every * OOZE_STEP_SECONDS);
            progress.show(frame);
        }
    }
    Sheet sheet = bake.finish();
    Atlas& atlas = sheet.atlas;
    atlas.pages = {{kSheetFile, kNormalFile, kTransmittanceFile}};
    outputs.write(options.out / kSheetFile, encode_png(sheet.image.pixels, sheet.image.size, 4));
    outputs.write(options.out / kNormalFile, encode_png(sheet.normal_map.pixels, sheet.image.size, 3));
    outputs.write(options.out / kTransmittanceFile, encode_png(sheet.transmittance_map.pixels, sheet.image.size, 1));
    outputs.write(options.out / kAtlasFile, encode_json(atlas, sheet.image.size));
}

} // namespace cli
