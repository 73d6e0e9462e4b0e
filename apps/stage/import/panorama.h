#pragma once

#include <filesystem>
#include <vector>

#include "stage/vectors.h"

namespace stage {

/// Radiance in every direction, from the top row down, laid out as OozeViewDef::sky_image is.
struct Panorama {
    Size size{};
    std::vector<vec4> pixels;

    vec3 direction_at(size_t pixel) const;
    float solid_angle_at(size_t pixel) const;
};

/// Reads a Radiance .hdr file. Throws BadInput, saying only why.
Panorama read_panorama(const std::filesystem::path& path);

} // namespace stage
