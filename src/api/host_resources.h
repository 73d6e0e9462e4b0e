#pragma once

#include <fmt/format.h>

#include "api/boundary.h"

namespace ooze::api {

/// Refuses a host's wrong image or buffer before a world makes commands for it: a list that the runner refused half
/// way would take the world's own uploads with it. An id of zero is left to the renderer, which knows if it needs one.
class HostResources {
public:
    explicit HostResources(OozeWorld& world) : runner_(world->queue()->runner()) {}

    void check_for_picture(const OozeViewDef& view) const {
        check_for_lights(view);
        check_full_size(view, view.color, "color");
        check_written(view, view.out_color, "out_color", OOZE_GPU_RGBA16F);
        check_written(view, view.out_depth, "out_depth", OOZE_GPU_R32F);
        check_written(view, view.out_motion, "out_motion", OOZE_GPU_RGBA16F);
        if (const auto sky = image(view.sky_image, "sky_image"); sky && sky->is_filterable == 0)
            throw Error(OOZE_BAD_ARGUMENT, "sky_image must have a format that filters linearly", "sky_image");
        if (const auto probe = image(view.probe_image, "probe_image"); probe && probe->is_filterable == 0)
            throw Error(OOZE_BAD_ARGUMENT, "probe_image must have a format that filters linearly", "probe_image");
    }

    void check_for_ambient(const OozeViewDef& view, OozeGpuId ambient) const {
        check_for_lights(view);
        check_written(view, ambient, "ambient", OOZE_GPU_RGBA16F);
    }

    void check_for_shadows(const OozeViewDef& view, OozeGpuId mask) const {
        check_for_lights(view);
        check_written(view, mask, "mask", OOZE_GPU_RGBA16F);
    }

    void check_buffer(OozeGpuId buffer, uint64_t bytes) const {
        if (const auto found = find(buffer, "buffer"); found && found->buffer_size < bytes) {
            throw Error(OOZE_BAD_ARGUMENT,
                        fmt::format("buffer must hold {} bytes, but holds {}", bytes, found->buffer_size), "buffer");
        }
    }

private:
    using Found = std::optional<OozeGpuDescription>;

    Found find(OozeGpuId id, const char* name) const {
        if (id == 0 || runner_.describe == nullptr) return {};
        OozeGpuDescription description{};
        if (runner_.describe(runner_.user, id, &description) != 0) return description;
        throw Error(OOZE_STALE_ID, fmt::format("{} is {}, which the world's runner does not have", name, id), name);
    }

    Found image(OozeGpuId id, const char* name) const {
        const Found found = find(id, name);
        if (found && found->width == 0)
            throw Error(OOZE_BAD_ARGUMENT, fmt::format("{} is a buffer but must be an image", name), name);
        return found;
    }

    Found check_full_size(const OozeViewDef& view, OozeGpuId id, const char* name) const {
        const Found found = image(id, name);
        if (!found || (found->width == view.width && found->height == view.height)) return found;
        throw Error(OOZE_BAD_ARGUMENT,
                    fmt::format("{} is {}x{} but the view's width and height are {}x{}", name, found->width,
                                found->height, view.width, view.height),
                    name);
    }

    void check_written(const OozeViewDef& view, OozeGpuId id, const char* name, OozeGpuFormat format) const {
        if (const Found found = check_full_size(view, id, name); found && found->storage_format != format) {
            const char* const texel = format == OOZE_GPU_R32F ? "one 32-bit float" : "four 16-bit floats";
            throw Error(OOZE_BAD_ARGUMENT, fmt::format("{} must be a storage image of {}", name, texel), name);
        }
    }

    void check_for_lights(const OozeViewDef& view) const {
        check_full_size(view, view.depth, "depth");
        image(view.shadow_map, "shadow_map");
    }

    const OozeGpuRunner& runner_;
};

} // namespace ooze::api
