// Navigation keeps to a budget in every step. The growth of its meshes stands for its work, since no test is timed.
#include <random>

#include "bench/bare_world.h"
#include "support/chase.h"

namespace {

using namespace test;
using bench::default_def;
using stage::check;

/// A world with no scene, so that no navigation is built ahead.
class Yard {
public:
    explicit Yard(bool has_floor = true) : world_(bench::make_bare_world(has_floor)) {}

    OozeWorld* world() const { return world_.get(); }

    void scatter_boxes(int count, double side, float speed = 0) const {
        std::mt19937 random(1);
        const auto any = [&] { return double(random()) / 4294967296.0 - 0.5; };
        for (int i = 0; i < count; ++i) {
            const dvec3 place = {any() * side, 0.4, any() * side};
            if (std::abs(std::abs(place.x) - 10) < 2 && std::abs(place.z) < 2) continue; // the start and the target
            const OozeColliderId id = bench::add_box(world(), glm::vec3(0.8f), place);
            const glm::vec3 velocity = glm::vec3(0, 0, any() > 0 ? speed : -speed);
            check(ooze_collider_set_motion(world(), id, &velocity.x, value_ptr(glm::vec3(0))));
        }
    }

    OozeCrawlerId send(dvec3 from, dvec3 to, float radius = 0.3f) const {
        OozeCrawlerDef def = default_def(ooze_crawler_def_init);
        stage::put3(from, def.position);
        def.radius = radius;
        def.speed = 3;
        OozeCrawlerId id;
        check(ooze_crawler_create(world(), &def, &id));
        check(ooze_crawler_go_to(world(), id, &to.x, 0));
        return id;
    }

    OozeCrawlerState state(OozeCrawlerId id) const {
        return stage::fetch<OozeCrawlerState>(ooze_crawler_get_state, world(), id);
    }

    void step() {
        check(ooze_world_step(world(), OOZE_STEP_SECONDS));
        const auto now = int64_t(save().size());
        if (saved_size_ > 0) largest_growth = std::max(largest_growth, now - saved_size_);
        saved_size_ = now;
    }
    void start_measuring() { saved_size_ = int64_t(save().size()); }

    /// Returns the seconds until the crawler stops.
    double run(OozeCrawlerId id, double limit) {
        int steps = 0;
        for (; steps == 0 || (state(id).status == OOZE_CRAWL_CRAWLING && steps < limit * 60); ++steps) step();
        return steps / 60.0;
    }

    std::string save() const {
        OozeBytes bytes;
        check(ooze_world_save(world(), nullptr, &bytes));
        return {static_cast<const char*>(bytes.data), bytes.size};
    }

    int64_t largest_growth = 0; ///< of its snapshot in one step, in bytes

private:
    stage::WorldHandle world_;
    int64_t saved_size_ = 0;
};

constexpr int64_t kBytesInAStep = 40'000;

TEST(NavigationBudget, an_unreachable_target_is_found_out_without_searching_the_level) {
    for (const float side : {150.0f, 300.0f}) {
        Yard yard(false);
        bench::add_box(yard.world(), {side, 0.2f, side}, {0, -0.1, 0});
        bench::add_box(yard.world(), {2, 1.5f, 2}, {0, 0.75, 0});
        yard.start_measuring();
        const OozeCrawlerId id = yard.send({-4, 0, 0}, {0, 1.5, 0});
        EXPECT_LT(yard.run(id, 10), 3);
        EXPECT_EQ(yard.state(id).status, OOZE_CRAWL_BLOCKED);
        EXPECT_LT(distance(make_vec3(yard.state(id).root), dvec3(0)), 1.6) << "it goes as near as it can";
        EXPECT_LT(yard.largest_growth, kBytesInAStep);
    }
}

TEST(NavigationBudget, the_first_crawler_of_a_radius_waits_for_its_path_and_arrives) {
    Yard yard;
    yard.scatter_boxes(1000, 80);
    for (const float radius : {0.3f, 0.15f}) {
        yard.start_measuring();
        const OozeCrawlerId id = yard.send({-10, 0, radius * 4 - 1}, {10, 0, radius * 4 - 1}, radius);
        EXPECT_LT(yard.run(id, 20), 12);
        EXPECT_EQ(yard.state(id).status, OOZE_CRAWL_ARRIVED);
    }
    EXPECT_LT(yard.largest_growth, kBytesInAStep);
}

TEST(NavigationBudget, a_crawler_crosses_moving_crates_and_a_snapshot_resumes_it_exactly) {
    Yard unbroken, resumed;
    unbroken.scatter_boxes(100, 30, 0.2f);
    unbroken.start_measuring();
    const OozeCrawlerId id = unbroken.send({-10, 0, 0}, {10, 0, 0});
    // Many of these snapshots fall within a search or a tile's build.
    for (int steps = 1; steps < 40; steps += 1 + steps / 4) {
        const std::string saved = unbroken.save();
        const OozeBytes bytes = {saved.data(), saved.size()};
        check(ooze_world_load(resumed.world(), &bytes));
        for (int step = 0; step < steps; ++step) {
            unbroken.step();
            resumed.step();
        }
        ASSERT_TRUE(resumed.save() == unbroken.save()) << "in a run of " << steps << " steps";
    }
    EXPECT_LT(unbroken.run(id, 20), 12);
    EXPECT_EQ(unbroken.state(id).status, OOZE_CRAWL_ARRIVED);
    EXPECT_LT(unbroken.largest_growth, kBytesInAStep);
}

TEST(SpiralStairs, are_climbed_wherever_they_stand) {
    for (int place = 0; place < 12; ++place) {
        const dvec3 at = place == 0 ? dvec3(0, 0, 0.7) : dvec3(0.37 * place - 2, 0, 0.7 * (place % 5) - 1.4);
        Chase chase(fmt::format("world = {{floor = false}}\n[[collider]]\nmesh = '{}'\nposition = {}\n"
                                "[[collider]]\nbox = [14, 0.2, 14]\nposition = [0, -0.1, 0]\n",
                                (source_folder() / "tests/cases/spiral.obj").string(), text_of(at)) +
                    crawler(fmt::format("speed = 4\nposition = {}\ntarget = {}", text_of(at + dvec3(3, 0, -1)),
                                        text_of(at + dvec3(0.884, 5.7, -0.884)))));
        chase.run(30);
        EXPECT_EQ(chase.state().status, OOZE_CRAWL_ARRIVED) << text_of(at);
        EXPECT_NEAR(chase.root().y, 5.7, 0.2) << text_of(at);
    }
}

} // namespace
