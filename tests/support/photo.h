// The stage's picture of a scene, for tests that ask what is seen at a place in the world.
#pragma once

#include "stage/render/scene_renderer.h"
#include "support/play.h"

namespace test {

class Photo {
public:
    static constexpr int kSide = 97;

    /// The scene must have been given a runner. A `height` above 0 makes the camera orthographic.
    Photo(Play& play, dvec3 eye, dvec3 target, double height = 0);

    /// Radiance, then depth, at the pixel that shows a world position.
    glm::vec4 at(dvec3 place) const;
    /// The world position seen at a pixel index, or nothing for the sky.
    std::optional<dvec3> place_of(int pixel) const;

    std::vector<glm::vec4> pixels;

private:
    dvec3 eye_, forward_;
    glm::dmat4 clip_from_eye_;
};

/// One sample a pixel under a white sky with no sun.
inline constexpr const char* kPlainLight = "render = {samples = 1}\nsky = {color = [1, 1, 1]}\nsun = {intensity = 0}\n";

/// One row of sRGB pixels with alpha, as 0xAABBGGRR, or one column.
std::string png_row(const std::vector<uint32_t>& pixels);
std::string png_column(const std::vector<uint32_t>& pixels);

} // namespace test
