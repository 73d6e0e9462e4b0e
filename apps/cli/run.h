#pragma once

#include <ooze/ooze.h>

#include <array>
#include <filesystem>
#include <optional>
#include <set>
#include <string>

namespace cli {

struct ExportKind {
    std::string_view name, extension;
    bool is_per_body; ///< true: one file for each body; false: one picture for the frame
};

inline constexpr std::array<ExportKind, 8> kExportKinds = {{{"particles", "ply", true},
                                                            {"colors", "ply", true},
                                                            {"mesh", "obj", true},
                                                            {"trail", "obj", true},
                                                            {"waves", "pfm", true},
                                                            {"image", "png", false},
                                                            {"linear", "pfm", false},
                                                            {"depth", "pfm", false}}};

struct RunOptions {
    std::filesystem::path scene, out, video, gltf, usd, vat, save, load;
    int frames = 0;
    int every = 1;
    int threads = 0;
    std::string backend = "auto";
    std::set<std::string> exports;
    uint32_t width = 960, height = 540;
    bool validate = false;
    std::optional<OozeMeshDetail> detail; ///< of goo in baked files; by default, the one that suits each format

    /// In both functions, `start` is the frame after which the run begins.
    bool is_exported(int frame, int start = 0) const {
        return frame > start && frame <= start + frames && (frame % every == 0 || frame == start + frames);
    }
    int exported_frames(int start = 0) const { return (start + frames + every - 1) / every - start / every; }
};

OozeBackend choose_backend(const std::string& requested);

/// `ooze run`. Throws stage::BadInput for the user's mistakes.
void run(const RunOptions& options);

} // namespace cli
