#include "bench/navigation.h"

#include <functional>
#include <random>

#include "bench/bare_world.h"
#include "bench/stopwatch.h"

namespace bench {
namespace {

using namespace stage;

/// A world with moving boxes and crawlers, for one run of a navigation scenario.
class NavigationRun {
public:
    explicit NavigationRun(bool has_floor) : world_(make_bare_world(has_floor)) {}

    OozeWorld* world() const { return world_.get(); }
    double uniform(double low, double high) { return low + (high - low) * double(random_()) / 4294967296.0; }
    dvec3 random_point(double side) { return {uniform(-side / 2, side / 2), 0, uniform(-side / 2, side / 2)}; }

    /// Boxes of 0.5 to 1.5 m over a square, of which the first few slide to and fro at 0.1 to 0.6 m/s.
    void scatter_boxes(int count, int moving, double side) {
        for (int i = 0; i < count; ++i) {
            const double size = uniform(0.5, 1.5);
            const OozeColliderId id = add_box(world(), vec3(size), random_point(side) + dvec3(0, size / 2, 0));
            const double angle = uniform(0, 2 * glm::pi<double>());
            if (i < moving) movers_.emplace_back(id, dvec3(cos(angle), 0, sin(angle)) * uniform(0.1, 0.6));
        }
    }

    void add_crawler(dvec3 position, float radius, dvec3 target) {
        OozeCrawlerDef def = default_def(ooze_crawler_def_init);
        put3(position, def.position);
        def.radius = radius;
        def.speed = 2;
        check(ooze_crawler_create(world(), &def, &crawlers.emplace_back()));
        check(ooze_crawler_go_to(world(), crawlers.back(), &target.x, 0));
    }

    OozeCrawlerState state(OozeCrawlerId id) const {
        return fetch<OozeCrawlerState>(ooze_crawler_get_state, world(), id);
    }

    void step(int step) {
        constexpr int kStepsEachWay = 600;
        for (size_t i = 0; i < movers_.size(); ++i) {
            const int own_step = step + int(i) * 6;
            if (step > 0 && own_step % kStepsEachWay != 0) continue;
            const vec3 velocity = movers_[i].second * (own_step / kStepsEachWay % 2 == 0 ? 1.0 : -1.0);
            check(ooze_collider_set_motion(world(), movers_[i].first, &velocity.x, value_ptr(vec3(0))));
        }
        check(ooze_world_step(world(), OOZE_STEP_SECONDS));
    }

    std::vector<OozeCrawlerId> crawlers;

private:
    WorldHandle world_;
    std::mt19937 random_{1};
    std::vector<std::pair<OozeColliderId, dvec3>> movers_;
};

struct NavigationScenario {
    const char* name;
    bool has_floor;
    int steps;
    std::function<void(NavigationRun&)> build;
    std::function<void(NavigationRun&, int step)> play; ///< timed along with the step
};

// Every run takes the same steps, so each step's minimum time over the runs excludes noise from the machine.
Json time_scenario(const NavigationScenario& scenario) {
    constexpr int kRuns = 3;
    std::vector<double> ms(scenario.steps, HUGE_VAL);
    Json result;
    for (int repeat = 0; repeat < kRuns; ++repeat) {
        NavigationRun run(scenario.has_floor);
        scenario.build(run);
        int moving_steps = 0;
        for (int step = 0; step < scenario.steps; ++step) {
            ms[step] = std::min(ms[step], milliseconds_of([&] {
                                    scenario.play(run, step);
                                    run.step(step);
                                }));
            for (const OozeCrawlerId id : run.crawlers) moving_steps += run.state(id).phase > 0 ? 1 : 0;
        }
        double metres = 0;
        int blocked = 0;
        for (const OozeCrawlerId id : run.crawlers) {
            metres += run.state(id).distance;
            blocked += run.state(id).status == OOZE_CRAWL_BLOCKED ? 1 : 0;
        }
        result = {{"crawlers", run.crawlers.size()},
                  {"blocked_at_the_end", blocked},
                  {"metres_crawled", metres},
                  {"fraction_of_time_moving", double(moving_steps) / double(run.crawlers.size() * scenario.steps)}};
    }
    const double slowest = std::ranges::max(ms);
    result["median_ms"] = median(ms);
    result["slowest_ms"] = slowest;
    result["slowest_to_limit"] = slowest / std::max(5 * median(ms), 2.0);
    return result;
}

/// Adds one crawler in each of the first `count` steps, and gives each crawler a new target when it stops.
void wander(NavigationRun& run, int step, int count, double side) {
    if (step < count) run.add_crawler(run.random_point(side), 0.3f, run.random_point(side));
    for (const OozeCrawlerId id : run.crawlers) {
        if (run.state(id).status != OOZE_CRAWL_CRAWLING)
            check(ooze_crawler_go_to(run.world(), id, value_ptr(run.random_point(side)), 0));
    }
}

std::vector<NavigationScenario> navigation_scenarios() {
    constexpr double kYard = 80;
    constexpr float kField = 300;
    const auto add_field = [](NavigationRun& run) {
        add_box(run.world(), {kField, 0.2f, kField}, {0, -0.1, 0});
        add_box(run.world(), {2, 1.5f, 2}, {0, 0.75, 0});
    };
    return {{"100_crawlers_1000_boxes_100_moving", true, 3600,
             [](NavigationRun& run) { run.scatter_boxes(1000, 100, kYard); },
             [](NavigationRun& run, int step) { wander(run, step, 100, kYard); }},
            {"a_new_radius_every_second", true, 600, [](NavigationRun& run) { run.scatter_boxes(1000, 0, kYard); },
             [](NavigationRun& run, int step) {
                 if (step % 60 == 0)
                     run.add_crawler(run.random_point(kYard), 0.15f * std::pow(1.25f, float(step) / 60),
                                     run.random_point(kYard));
             }},
            {"targets_on_a_box_in_300_m", false, 1800, add_field,
             [](NavigationRun& run, int step) {
                 if (step < 20) run.add_crawler(run.random_point(60), 0.3f, {0, 1.5, 0});
             }},
            {"targets_beyond_a_wall_across_300_m", false, 3600,
             [=](NavigationRun& run) {
                 add_field(run);
                 add_box(run.world(), {1, 3, kField}, {40, 1.5, 0});
                 run.scatter_boxes(1000, 0, kField);
             },
             [](NavigationRun& run, int step) {
                 if (step < 20) run.add_crawler(run.random_point(60), 0.3f, run.random_point(60) + dvec3(90, 0, 0));
             }}};
}

} // namespace

Json bench_navigation() {
    Json result;
    for (const NavigationScenario& scenario : navigation_scenarios()) result[scenario.name] = time_scenario(scenario);
    return result;
}

} // namespace bench
