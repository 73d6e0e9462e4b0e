#include "playground/quality.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace playground {
namespace {

constexpr double kParticlesPerCell = 8, kUsualParticles = 16'000;
constexpr int kFewestParticles = 800, kFewestPixels = 240 * 135;

double world_cell(const stage::Scene& scene) {
    double largest = 0;
    for (const stage::SceneGoo& goo : scene.goos)
        largest = std::max(largest, goo.def.cell_size > 0 ? 0.0 : goo.def.volume);
    return scene.world.cell_size != 0 ? scene.world.cell_size
                                      : std::cbrt(largest * kParticlesPerCell / kUsualParticles);
}

double particles_in(const stage::SceneGoo& goo, double usual_cell) {
    return goo.def.volume * kParticlesPerCell / std::pow(goo.def.cell_size > 0 ? goo.def.cell_size : usual_cell, 3);
}

/// The median, once there are enough to pass over a stall, such as that of compiling a kernel.
std::optional<double> settled(std::vector<double>& times, double latest) {
    constexpr size_t kFewest = 7, kMost = 45;
    constexpr double kEnoughMs = 700;
    times.push_back(latest);
    if (times.size() < (std::reduce(times.begin(), times.end()) > kEnoughMs ? kFewest : kMost)) return {};
    std::ranges::sort(times);
    const double median = times[times.size() / 2];
    times.clear();
    return median;
}

} // namespace

double count_particles(const stage::Scene& scene) {
    const double cell = world_cell(scene);
    double count = 0;
    for (const stage::SceneGoo& goo : scene.goos) count += particles_in(goo, cell);
    return count;
}

void Quality::lower(stage::Scene& scene) const {
    constexpr double kFewestInAGoo = 200; // so that it can still be split
    if (pixels > 0) {
        scene.render.samples = 1;
        scene.render.taa = true;
    }
    const double cell = world_cell(scene);
    double fewer = particles > 0 ? count_particles(scene) / particles : 1;
    for (const stage::SceneGoo& goo : scene.goos) fewer = std::min(fewer, particles_in(goo, cell) / kFewestInAGoo);
    if (!(fewer > 1)) return;
    scene.world.cell_size = float(cell * std::cbrt(fewer));
    for (stage::SceneGoo& goo : scene.goos) goo.def.cell_size *= float(std::cbrt(fewer));
}

stage::Size Quality::picture_for(stage::Size window) const {
    if (pixels == 0 || size_t(pixels) >= window.pixels()) return window;
    const auto scaled = [&](uint32_t side) {
        const auto fewer = std::max(uint32_t(std::lround(side * std::sqrt(pixels / double(window.pixels())))), 2U);
        // Mesa's software driver compiles every shader again for a side that is a power of two.
        return fewer + uint32_t(std::has_single_bit(fewer));
    };
    return {scaled(window.width), scaled(window.height)};
}

// With no GPU a frame is to take under 100 ms, with six steps in it.
Governor::Governor(bool has_gpu)
    : has_gpu_(has_gpu), most_goo_ms_(has_gpu ? 9 : 3), most_picture_ms_(has_gpu ? 20 : 50) {}

Quality Governor::first_guess() const {
    return has_gpu_ ? Quality{} : Quality{700 * std::min(ooze_default_threads(), 10), 320 * 180};
}

Quality Governor::watch(const Frame& frame, Quality quality) {
    const std::optional<double> goo = frame.goo_ms > 0 ? settled(goo_ms_, frame.goo_ms) : std::nullopt;
    // A change starts the scene again, so it must be worth that, and is never taken back.
    if (goo > 1.3 * most_goo_ms_ && frame.particles > 1.3 * kFewestParticles &&
        (quality.particles == 0 || frame.particles < 1.1 * quality.particles))
        quality.particles = std::max(int(frame.particles * std::pow(most_goo_ms_ / *goo, 0.75)), kFewestParticles);
    const std::optional<double> picture = settled(picture_ms_, frame.picture_ms);
    if (picture > 1.15 * most_picture_ms_)
        quality.pixels =
            std::max(int(double(frame.pixels) * std::max(most_picture_ms_ / *picture, 0.4)), kFewestPixels);
    else if (picture && picture < 0.65 * most_picture_ms_ && frame.pixels < frame.window_pixels)
        quality.pixels = int(1.4 * double(frame.pixels));
    return quality;
}

} // namespace playground
