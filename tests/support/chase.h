// Scenes with crawlers, on the CPU.
#pragma once

#include <functional>

#include "support/play.h"
#include "support/triangles.h"

namespace test {

using glm::make_vec3;

std::string crawler(const std::string& keys, const std::string& name = "hunter");
std::string text_of(dvec3 point);

class Chase : public Play {
public:
    explicit Chase(const std::string& toml, OozeBackend backend = OOZE_BACKEND_CPU) : Play(toml, backend) {}
    Chase(const std::string& toml, const stage::BackendOptions& backend_options) : Play(toml, backend_options) {}

    OozeCrawlerId id(size_t crawler = 0) const { return simulation.crawlers().id(crawler); }
    OozeCrawlerState state(size_t crawler = 0) const { return simulation.crawlers().state(crawler); }
    dvec3 root(size_t crawler = 0) const { return make_vec3(state(crawler).root); }
    std::vector<dvec3> skin(size_t crawler = 0) const;
    double skin_volume() const;
    std::vector<OozeTrailRung> rungs(const std::string& name = "hunter") const;
    OozeTrailHit trail_at(dvec3 point) const;
    /// Steps until no crawler is crawling, and returns the elapsed seconds, at most `limit`.
    double run(double limit, const std::function<void()>& after_each_step = {});
    /// The colliders' triangles at their current positions, without rotation.
    std::vector<Corners> level() const;
};

} // namespace test
