#pragma once

#include <ooze/ooze.h>

#include <filesystem>
#include <set>
#include <string>

namespace cli {

struct RunOptions {
    std::filesystem::path scene, out, video, gltf, save, load;
    int frames = 0;
    int every = 1;
    int threads = 0;
    std::string backend = "auto";
    std::set<std::string> exports;
    uint32_t width = 960, height = 540;
    bool validate = false;

    /// Of a run that starts after this frame.
    int exported_frames(int start = 0) const { return (start + frames + every - 1) / every - start / every; }
};

OozeBackend choose_backend(const std::string& asked);

/// `ooze run`. Throws stage::BadInput for the user's mistakes.
void run(const RunOptions& options);

} // namespace cli
