#include "playground/quality.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace playground {
namespace {

constexpr double kParticlesPerCell = 8, kDefaultParticles = 16'000;
constexpr int kMinParticles = 800, kMinPixels = 240 * 135;

/// Ignores the sharing of automatic cells, which changes a goo's particles by at most a factor of two.
double cell_of(const stage::SceneGoo& goo, const stage::Scene& scene) {
    if (goo.def.cell_size > 0) return goo.def.cell_size;
    return scene.world.cell_size > 0 ? scene.world.cell_size
                                     : std::cbrt(goo.def.volume * kParticlesPerCell / kDefaultParticles);
}

double particles_in(const stage::SceneGoo& goo, const stage::Scene& scene) {
    return goo.def.volume * kParticlesPerCell / std::pow(cell_of(goo, scene), 3);
}

/// Adds a time, and returns the median once there are enough times to outweigh a stall such as a kernel compile.
std::optional<double> median_when_ready(std::vector<double>& times, double latest) {
    constexpr size_t kMinSamples = 7, kMaxSamples = 45;
    constexpr double kEnoughMs = 700;
    times.push_back(latest);
    if (times.size() < (std::reduce(times.begin(), times.end()) > kEnoughMs ? kMinSamples : kMaxSamples)) return {};
    std::ranges::sort(times);
    const double median = times[times.size() / 2];
    times.clear();
    return median;
}

} // namespace

double count_particles(const stage::Scene& scene) {
    double count = 0;
    for (const stage::SceneGoo& goo : scene.goos) count += particles_in(goo, scene);
    return count;
}

void QualityLimits::lower(stage::Scene& scene) const {
    constexpr double kMinParticlesPerGoo = 200; // so that the goo can still be split
    if (pixels > 0) {
        scene.render.samples = 1;
        scene.render.taa = true;
    }
    double reduced = particles > 0 ? count_particles(scene) / particles : 1;
    for (const stage::SceneGoo& goo : scene.goos)
        reduced = std::min(reduced, particles_in(goo, scene) / kMinParticlesPerGoo);
    if (!(reduced > 1)) return;
    for (stage::SceneGoo& goo : scene.goos) {
        if (goo.def.cell_size > 0 || scene.world.cell_size == 0)
            goo.def.cell_size = float(cell_of(goo, scene) * std::cbrt(reduced));
    }
    scene.world.cell_size *= float(std::cbrt(reduced));
}

stage::Size QualityLimits::picture_for(stage::Size window) const {
    if (pixels == 0 || size_t(pixels) >= window.pixels()) return window;
    const auto scaled = [&](uint32_t side) {
        const auto reduced = std::max(uint32_t(std::lround(side * std::sqrt(pixels / double(window.pixels())))), 2U);
        // Mesa's software driver compiles every shader again for a side that is a power of two.
        return reduced + uint32_t(std::has_single_bit(reduced));
    };
    return {scaled(window.width), scaled(window.height)};
}

// Without a GPU, a frame of six steps should take under 100 ms.
QualityGovernor::QualityGovernor(bool has_gpu)
    : has_gpu_(has_gpu), max_goo_ms_(has_gpu ? 9 : 3), max_picture_ms_(has_gpu ? 20 : 50) {}

QualityLimits QualityGovernor::first_guess() const {
    return has_gpu_ ? QualityLimits{} : QualityLimits{700 * std::min(ooze_default_threads(), 10), 320 * 180};
}

QualityLimits QualityGovernor::watch(const Frame& frame, QualityLimits quality) {
    const std::optional<double> goo = frame.goo_ms > 0 ? median_when_ready(goo_ms_, frame.goo_ms) : std::nullopt;
    // Fewer particles restart the scene, so the change must be large, and is never reversed.
    if (goo > 1.3 * max_goo_ms_ && frame.particles > 1.3 * kMinParticles &&
        (quality.particles == 0 || frame.particles < 1.1 * quality.particles))
        quality.particles = std::max(int(frame.particles * std::pow(max_goo_ms_ / *goo, 0.75)), kMinParticles);
    const std::optional<double> picture = median_when_ready(picture_ms_, frame.picture_ms);
    if (picture > 1.15 * max_picture_ms_)
        quality.pixels = std::max(int(double(frame.pixels) * std::max(max_picture_ms_ / *picture, 0.4)), kMinPixels);
    else if (picture && picture < 0.65 * max_picture_ms_ && frame.pixels < frame.window_pixels)
        quality.pixels = int(1.4 * double(frame.pixels));
    return quality;
}

} // namespace playground
