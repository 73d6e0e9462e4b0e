// The parts of a scene that only its pictures depend on.
#pragma once

#include <ooze/gpu.h>

#include <map>
#include <optional>

#include "stage/import/panorama.h"

namespace stage {

class TableReader;

struct SceneLight {
    OozeLight light;
    bool casts_shadows = true;
};

struct Lighting {
    /// With neither sky_color nor sky_image, the sky is procedural daylight.
    std::optional<vec3> sky_color;
    Panorama sky_image;
    float sky_intensity = 1;
    vec3 sun_direction = normalize(vec3(-1, -2, -1));
    vec3 sun_irradiance{3};
    std::vector<SceneLight> lights;
    vec3 fog_color{0.5f};
    float fog_density = 0;
};

struct RenderSettings {
    int samples = 4; ///< per pixel
    bool taa = false;
    OozeDrawQuality quality = OOZE_DRAW_MEDIUM;
    OozeGooStyle goo = OOZE_GOO_MARCH;
    OozeDebugView debug = OOZE_DEBUG_NONE;
    float exposure = 1;
    float bloom = 0.3f;
};

/// The sky images that have been read, by file name.
using SkyFiles = std::map<std::string, Panorama>;

/// Reads the scene's [sky], [sun], [[light]] and [fog]. Paths are relative to `folder`.
Lighting read_lighting(const TableReader& root, const std::filesystem::path& folder, SkyFiles& skies);
RenderSettings read_render(const TableReader& table);

} // namespace stage
