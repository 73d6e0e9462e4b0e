#include "support/photo.h"

#include "stage/export/formats.h"

namespace test {

using glm::dvec2, glm::dvec4;

Photo::Photo(Play& play, dvec3 eye, dvec3 target, double height) : eye_(eye), forward_(normalize(target - eye)) {
    play.scene.camera = {
        .position = eye, .target = target, .orthographic = height > 0 ? std::optional(height) : std::nullopt};
    const stage::Camera camera(play.simulation, 1);
    stage::SceneRenderer scene_renderer(play.simulation, camera, runner(), {kSide, kSide});
    scene_renderer.render_picture();
    pixels = scene_renderer.read_linear();
    clip_from_eye_ = camera.clip_from_eye();
}

glm::vec4 Photo::at(dvec3 place) const {
    const dvec4 clip = clip_from_eye_ * dvec4(place - eye_, 1);
    const glm::ivec2 pixel = (dvec2(clip) / clip.w + 1.0) * (0.5 * kSide);
    return pixels.at(pixel.y * kSide + pixel.x);
}

std::optional<dvec3> Photo::place_of(int pixel) const {
    if (std::isinf(pixels[pixel].w)) return {};
    const dvec2 across = (dvec2(glm::ivec2(pixel % kSide, pixel / kSide)) + 0.5) / (0.5 * kSide) - 1.0;
    const auto on_ray = [&](double depth) {
        const dvec4 place = inverse(clip_from_eye_) * dvec4(across, depth, 1);
        return dvec3(place) / place.w;
    };
    const dvec3 origin = on_ray(1), direction = on_ray(0.5) - origin;
    return eye_ + origin + direction * ((pixels[pixel].w - dot(origin, forward_)) / dot(direction, forward_));
}

std::string png_row(const std::vector<uint32_t>& pixels) {
    return stage::encode_png(pixels, {uint32_t(pixels.size()), 1});
}
std::string png_column(const std::vector<uint32_t>& pixels) {
    return stage::encode_png(pixels, {1, uint32_t(pixels.size())});
}

} // namespace test
