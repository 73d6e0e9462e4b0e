#include "crawl/observed_goo.h"

namespace ooze::crawl {

dvec3 ObservedGoo::foot(vec3 up, const LevelProbe& probe) const {
    const std::optional<LevelProbe::Hit> ground = probe.cast(center, center - dvec3(up) * (2 * radius));
    return ground ? ground->point : center - dvec3(up) * (0.7 * radius);
}

ObservedGoo::Ramp ObservedGoo::ramp(vec3 up, vec3 forward, double step_height, const LevelProbe& probe) const {
    constexpr int kSamples = 24;
    constexpr double kBehind = 1, kAhead = 1.7; // sampled range, in radii from the goo's centre
    double belly = 0.52;
    // Ground samples as (ahead, up), in radii. Each ray starts within a step of the last hit, so walls and pits end the
    // ground.
    Vector<glm::dvec2> ground;
    const double under = dot(foot(up, probe) - center, dvec3(up)), step = 1.1 * step_height;
    for (const double end : {-kBehind, kAhead}) {
        double height = under;
        for (int i = 0; i < kSamples * abs(end) / (kBehind + kAhead); ++i) {
            const double ahead = glm::sign(end) * (i + 0.5) * (kBehind + kAhead) / kSamples;
            const dvec3 above = center + dvec3(forward) * (ahead * radius);
            const std::optional<LevelProbe::Hit> hit =
                probe.cast(above + dvec3(up) * (height + step), above + dvec3(up) * (height - step));
            if (!hit) continue;
            const double below = std::exchange(height, dot(hit->point - center, dvec3(up)));
            // The goo needs more clearance over a step that has no riser.
            const dvec3 under_nosing = above + dvec3(up) * mix(below, height, 0.35),
                        run = dvec3(forward) * (0.25 * radius);
            if (height > below + 0.15 * radius && end > 0 && !probe.cast(under_nosing - run, under_nosing + run))
                belly = 0.68;
            ground.emplace_back(ahead, height / radius);
        }
    }
    if (ground.size() < kSamples / 3) return {};

    glm::dvec2 mean(0), moments(0);
    for (const glm::dvec2& sample : ground) mean += sample / double(ground.size());
    for (const glm::dvec2& sample : ground) moments += (sample - mean) * (sample.x - mean.x);
    const glm::dvec2 normal = normalize(glm::dvec2(-clamp(moments.y / moments.x, -1.3, 1.3), 1));
    double sunk = -1e30;
    for (const glm::dvec2& sample : ground) {
        const double along = sample.x * normal.y - sample.y * normal.x;
        sunk = max(sunk, dot(sample, normal) + belly - 0.1 * along * along);
    }
    if (abs(normal.x) < 0.12 || sunk < -0.5) return {};
    return {forward * float(normal.x) + up * float(normal.y), sunk * radius};
}

} // namespace ooze::crawl
