#include "stage/sprites/sprite_baker.h"

#include <fmt/format.h>

#include <glm/gtc/color_space.hpp>

#include "stage/goo_mesh.h"
#include "stage/run/camera.h"

namespace stage {
namespace {

using glm::dvec2, glm::ivec2;
using GooSurface = SpriteBaker::GooSurface;

constexpr uint32_t kMaxSheetSide = 8192, kMaxBakedFrames = 4096;
constexpr int kSamples = 3; // per side of a pixel

struct RasterSample {
    float z = -1e30f;
    float thickness = 0;
    vec3 normal{0}, color{0};
    bool is_eye = false;
};

/// A software rasterizer for one frame. Samples are stored from the bottom row up.
class FrameRasterizer {
public:
    /// `corner` is the frame's bottom left, and `pixel` is the side of a pixel, both in metres.
    FrameRasterizer(Size size, vec2 corner, float pixel)
        : size_(kSamples * ivec2(size.width, size.height)),
          corner_(corner),
          pitch_(pixel / kSamples),
          samples_(size.pixels() * kSamples * kSamples) {}

    void draw(const GooSurface& body) {
        for (size_t i = 0; i < body.indices.size(); i += 3) draw_triangle(body, &body.indices[i]);
    }

    void draw_eye(const GooSurface& body, vec3 eye) {
        for_samples(vec2(eye) - body.eye_radii, vec2(eye) + body.eye_radii, [&](RasterSample& sample, vec2 at) {
            const vec2 off = (at - vec2(eye)) / body.eye_radii,
                       from_pupil = (at - vec2(eye)) / body.eye_radii.x - 0.4f * body.gaze;
            if (length(off) > 1 || sample.thickness <= 0 || sample.z > eye.z + 3 * body.eye_radii.x) return;
            const bool is_dark = length(from_pupil) < 0.6f && distance(from_pupil, vec2(0.2f, 0.25f)) > 0.17f;
            sample.is_eye = true;
            sample.color = vec3(is_dark ? 0.01f : 0.95f);
        });
    }

    /// The mean of a pixel's covered samples, with the covered fraction in z; and the fraction of those samples that
    /// are eyes.
    std::pair<RasterSample, float> pixel_at(ivec2 pixel) const {
        RasterSample sum = {.z = 0};
        float eye = 0;
        for (int i = 0; i < kSamples * kSamples; ++i) {
            const RasterSample& sample =
                samples_[(pixel.y * kSamples + i / kSamples) * size_.x + pixel.x * kSamples + i % kSamples];
            if (sample.normal == vec3(0)) continue;
            sum.z += 1;
            sum.thickness += sample.thickness;
            sum.normal += sample.normal;
            sum.color += sample.color;
            eye += float(sample.is_eye);
        }
        if (sum.z == 0) return {{.z = 0, .normal = {0, 0, 1}}, 0};
        return {{sum.z / (kSamples * kSamples), sum.thickness / sum.z, normalize(sum.normal), sum.color / sum.z},
                eye / sum.z};
    }

private:
    template <class Visit>
    void for_samples(vec2 low, vec2 high, const Visit& visit) {
        const ivec2 first = max(ivec2(floor((low - corner_) / pitch_)), 0),
                    last = min(ivec2((high - corner_) / pitch_), size_ - 1);
        for (int y = first.y; y <= last.y; ++y) {
            for (int x = first.x; x <= last.x; ++x)
                visit(samples_[y * size_.x + x], corner_ + pitch_ * (vec2(x, y) + vec2(0.50013f, 0.49971f)));
        }
    }

    /// The thickness is the sum of the front faces' depths minus the sum of the back faces' depths.
    void draw_triangle(const GooSurface& body, const uint32_t* corners) {
        const vec3 a = body.positions[corners[0]], b = body.positions[corners[1]], c = body.positions[corners[2]];
        for_samples(min(a, min(b, c)), max(a, max(b, c)), [&](RasterSample& sample, vec2 at) {
            const auto area = [&](dvec2 from, dvec2 to) {
                return (from.x - at.x) * (to.y - at.y) - (from.y - at.y) * (to.x - at.x);
            };
            const dvec3 areas(area(b, c), area(c, a), area(a, b));
            const double whole = areas.x + areas.y + areas.z;
            const vec3 weights = areas / whole;
            if (whole == 0 || !all(greaterThan(weights, vec3(0)))) return;
            const float z = dot(weights, vec3(a.z, b.z, c.z));
            sample.thickness += whole > 0 ? z : -z;
            if (whole < 0 || z < sample.z) return;
            const vec3 normal =
                glm::mat3(body.normals[corners[0]], body.normals[corners[1]], body.normals[corners[2]]) * weights;
            sample.z = z;
            sample.normal = {normal.x, normal.y, std::max(normal.z, 0.01f)};
            sample.color = body.color;
        });
    }

    ivec2 size_;
    vec2 corner_;
    float pitch_;
    std::vector<RasterSample> samples_;
};

void put(Image& image, size_t pixel, vec4 color) {
    for (int i = 0; i < 4; ++i)
        image.pixels[4 * pixel + i] = uint8_t(std::lround(255 * glm::clamp(color[i], 0.0f, 1.0f)));
}

} // namespace

SpriteBaker::SpriteBaker(const Scene& scene, Size frame, int frames)
    : frame_(frame),
      columns_(std::clamp(uint32_t(std::ceil(std::sqrt(double(frames) * frame.height / frame.width))), 1U,
                          uint32_t(frames))) {
    if (scene.goos.empty()) scene.world_source.refuse("", "there is nothing to bake: the scene needs a [[goo]]");
    const uint64_t rows = (uint32_t(frames) + columns_ - 1) / columns_;
    if (std::min(frame.width, frame.height) < 8 || uint32_t(frames) > kMaxBakedFrames ||
        std::max(uint64_t(columns_) * frame.width, rows * frame.height) > kMaxSheetSide) {
        throw BadInput(
            fmt::format("{} frames of {}x{} cannot be baked: a sheet holds at most {} frames, of at least 8x8, in "
                        "{}x{}; change --every or --size",
                        frames, frame.width, frame.height, kMaxBakedFrames, kMaxSheetSide, kMaxSheetSide));
    }
    const SceneCamera& camera = scene.camera;
    to_view_ = camera.position && camera.target ? look_along(normalize(*camera.target - *camera.position)) : dmat4(1);
}

void SpriteBaker::add_frame(const Simulation& simulation, double seconds) {
    const Scene& scene = simulation.scene();
    if (!origin_) origin_ = simulation.extent_of(scene.goo_names[0]).center;
    if (!scene.camera.follow.empty()) {
        const dvec3 center = simulation.extent_of(scene.camera.follow).center;
        origin_ = {center.x, origin_->y, center.z};
    }
    std::vector<GooSurface>& bodies = frames_.emplace_back();
    seconds_.push_back(float(seconds));
    for (size_t goo = 0; goo < scene.goo_names.size(); ++goo) {
        if (!simulation.has_goo(goo)) continue;
        GooMesh mesh;
        mesh.read(simulation.world(), simulation.goo_id(goo));
        const OozeGooState state = simulation.goo(goo);
        const double eye_radius = 0.19 * std::cbrt(simulation.surface(goo).volume * 0.75 / glm::pi<double>());
        GooSurface& body =
            bodies.emplace_back(GooSurface{.indices = std::move(mesh.indices),
                                           .color = make_vec3(state.color),
                                           .eye_radii = eye_radius * dvec2(1, 1.25 * (1 - 0.9 * state.blink)),
                                           .gaze = to_view_ * dvec3(make_vec3(state.gaze))});
        for (size_t i = 0; i < mesh.positions.size(); ++i) {
            body.positions.emplace_back(to_view_ * (make_vec3(mesh.info.center) + dvec3(mesh.positions[i]) - *origin_));
            body.normals.emplace_back(to_view_ * dvec3(mesh.normals[i]));
        }
        for (int eye = 0; eye < state.eye_count; ++eye) {
            const OozeSocket socket = simulation.socket(goo, eye);
            if ((to_view_ * dvec3(make_vec3(socket.normal))).z > 0)
                body.eyes.emplace_back(to_view_ * (make_vec3(socket.position) - *origin_));
        }
    }
}

Sheet SpriteBaker::finish() const {
    constexpr float kMargin = 2; // pixels
    vec2 low(1e30f), high(-1e30f);
    for (const std::vector<GooSurface>& bodies : frames_) {
        for (const GooSurface& body : bodies) {
            for (const vec2 position : body.positions) {
                low = min(low, position);
                high = max(high, position);
            }
        }
    }
    if (low.x > high.x) throw BadInput("there is nothing to bake: the goo is too thin for its cells to have a surface");
    const vec2 sides(frame_.width, frame_.height), fits = (high - low) / (sides - 2 * kMargin);
    const float pixel = std::max(fits.x, fits.y);
    const vec2 corner(0.5f * (low.x + high.x - pixel * sides.x), low.y - kMargin * pixel);

    const Size grid = {columns_, (uint32_t(frames_.size()) + columns_ - 1) / columns_},
               size = {grid.width * frame_.width, grid.height * frame_.height};
    const Image blank = {size, std::vector<uint8_t>(4 * size.pixels())};
    Sheet sheet = {blank, blank, blank, grid_atlas(size, grid, frames_.size()), OOZE_GREEN_UP};
    std::vector<vec2> depths(size.pixels()); // x is the thickness in metres; y is the fraction covered by eyes
    for (size_t i = 0; i < size.pixels(); ++i) put(sheet.normal_map, i, {0.5f, 0.5f, 1, 1});
    float thickest = 1e-30f;
    for (size_t number = 0; number < frames_.size(); ++number) {
        sheet.atlas.regions[number].name = fmt::format("goo_{:04}", number);
        sheet.atlas.regions[number].seconds = seconds_[number];
        FrameRasterizer rasterizer(frame_, corner, pixel);
        for (const GooSurface& body : frames_[number]) rasterizer.draw(body);
        for (const GooSurface& body : frames_[number]) {
            for (const vec3& eye : body.eyes) rasterizer.draw_eye(body, eye);
        }
        const OozeSpriteFrame& frame = sheet.atlas.frames[number];
        for (uint32_t i = 0; i < frame_.pixels(); ++i) {
            const auto [sample, eye] = rasterizer.pixel_at({i % frame.width, frame.height - 1 - i / frame.width});
            const size_t at = size_t(frame.y + i / frame.width) * size.width + frame.x + i % frame.width;
            put(sheet.image, at, vec4(glm::convertLinearToSRGB(sample.color), sample.z));
            put(sheet.normal_map, at, vec4(0.5f + 0.5f * sample.normal, 1));
            depths[at] = {sample.thickness, eye};
            thickest = std::max(thickest, sample.thickness);
        }
    }
    for (size_t i = 0; i < size.pixels(); ++i)
        put(sheet.transmittance_map, i,
            vec4(vec3(std::exp(-OOZE_SPRITE_DEPTH * depths[i].x / thickest) * (1 - depths[i].y)), 1));
    return sheet;
}

} // namespace stage
