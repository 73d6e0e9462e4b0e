#include "support/chase.h"

namespace test {

std::string crawler(const std::string& keys, const std::string& name) {
    return fmt::format("[[crawler]]\nname = '{}'\n{}\n", name, keys);
}

std::string text_of(dvec3 point) { return fmt::format("[{}, {}, {}]", point.x, point.y, point.z); }

std::vector<dvec3> Chase::skin(size_t crawler) const {
    const OozeSkin skin = simulation.crawlers().skin(crawler);
    std::vector<dvec3> points(skin.vertex_count);
    for (size_t i = 0; i < points.size(); ++i) points[i] = make_vec3(skin.positions + 3 * i);
    return points;
}

double Chase::skin_volume() const { return stage::volume_of_skin(simulation.crawlers().skin(0), root()); }

std::vector<OozeTrailRung> Chase::rungs(const std::string& name) const {
    const std::span<const OozeTrailRung> rungs = simulation.crawlers().rungs(simulation.crawlers().trails().at(name));
    return {rungs.begin(), rungs.end()};
}

OozeTrailHit Chase::trail_at(dvec3 point) const {
    OozeTrailHit hit;
    stage::check(ooze_world_find_trail(simulation.world(), &point.x, &hit, sizeof hit));
    return hit;
}

double Chase::run(double limit, const std::function<void()>& after_each_step) {
    for (int steps = 1; steps < limit * 60; ++steps) {
        step(1);
        if (after_each_step) after_each_step();
        bool any_crawls = false;
        for (size_t i = 0; i < scene.crawlers.size(); ++i)
            any_crawls = any_crawls || state(i).status == OOZE_CRAWL_CRAWLING;
        if (!any_crawls) return steps / 60.0;
    }
    return limit;
}

std::vector<Corners> Chase::level() const {
    std::vector<Corners> triangles;
    for (size_t c = 0; c < scene.colliders.size(); ++c) {
        const stage::Mesh& mesh = scene.colliders[c].mesh;
        const dvec3 origin = make_vec3(simulation.collider(c).position);
        const auto corner = [&](size_t i) { return origin + dvec3(mesh.positions[mesh.indices[i]]); };
        for (size_t i = 0; i < mesh.indices.size(); i += 3)
            triangles.push_back({corner(i), corner(i + 1), corner(i + 2)});
    }
    return triangles;
}

} // namespace test
