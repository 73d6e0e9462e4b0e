#include "stage/handles.h"

#include "stage/files.h"
#include "stage/system.h"

namespace stage {
namespace {

/// Each new version of a kernel or a driver adds to the file, so it starts again at this size.
constexpr size_t kMaxPipelineBytes = 32 << 20;

std::filesystem::path pipelines_file() {
    const std::filesystem::path folder = cache_folder();
    return folder.empty() ? folder : folder / "ooze" / "pipelines";
}

void save_pipelines(OozeVulkan* vulkan) {
    constexpr size_t kHeaderBytes = 256; // a driver with nothing to save gives no more than this
    const std::filesystem::path file = pipelines_file();
    OozeBytes saved;
    check(ooze_vulkan_save_pipelines(vulkan, &saved));
    const auto [bytes, size] = saved;
    if (std::error_code missing; file.empty() || size <= kHeaderBytes || size == file_size(file, missing)) return;
    make_folder(file.parent_path());
    write_file(file, {static_cast<const char*>(bytes), size <= kMaxPipelineBytes ? size : 0});
}

} // namespace

void HandleDeleter::operator()(OozeVulkan* vulkan) const {
    try {
        save_pipelines(vulkan);
    } catch (const std::exception&) {
        // A cache that cannot be written costs only time.
    }
    ooze_vulkan_destroy(vulkan);
}

VulkanHandle open_vulkan(OozeVulkanDef def) {
    const std::string saved = peek_bytes(pipelines_file());
    def.saved_pipelines = {saved.data(), saved.size()};
    OozeVulkan* vulkan = nullptr;
    check(ooze_vulkan_create(&def, &vulkan));
    return VulkanHandle(vulkan);
}

VulkanHandle open_vulkan(bool validate) {
    OozeVulkanDef def;
    ooze_vulkan_def_init(&def, sizeof def);
    def.validate = validate ? 1 : 0;
    def.lazy = 1; // a scene uses few of the kernels, and has no frame rate to keep
    return open_vulkan(def);
}

} // namespace stage
