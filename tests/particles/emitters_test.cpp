// The noise, and where an emitter's particles are.
#include <gmock/gmock.h>

#include <deque>

#include "core/random.h"
#include "gpu/queue.h"
#include "particles/particle_types.h"
#include "support/play.h"
#include "test_shaders.h"

namespace {

using namespace test;
using namespace ooze;
using particles::simplex;

SUITE_ON_EACH_BACKEND(GooParticles);

vec3 random_place(Random& random, float reach) {
    return {random.between(-reach, reach), random.between(-reach, reach), random.between(-reach, reach)};
}

TEST(Noise, stays_within_one_has_a_mean_of_zero_and_is_as_smooth_as_its_gradient_says) {
    constexpr int kCount = 200'000;
    Random random(1);
    double sum = 0, most = 0;
    for (int i = 0; i < kCount; ++i) {
        // Half are on or beside the faces of the cells, where a seam would be.
        const vec3 anywhere = random_place(random, 30), place = i % 2 == 0 ? anywhere : round(anywhere * 6.0f) / 6.0f;
        const vec3 to = place + random_place(random, 1e-3f);
        const vec4 here = simplex({}, place);
        ASSERT_NEAR(simplex({}, to).w, here.w + dot(vec3(here), to - place), 1e-4) << i;
        sum += here.w;
        most = max(most, double(abs(here.w)));
    }
    EXPECT_NEAR(sum / kCount, 0, 0.005);
    EXPECT_THAT(most, testing::AllOf(testing::Gt(0.95), testing::Le(1)));
}

TEST(Noise, could_not_pass_one_with_the_worst_gradients) {
    float most = 0;
    for (int i = 0; i < 61 * 61 * 61; ++i) {
        const vec3 skewed = vec3(ivec3(i % 61, i / 61 % 61, i / (61 * 61))) / 60.0f;
        float sum = 0;
        for (int corner = 0; corner < 8; ++corner) {
            const vec3 from = skewed - vec3(corner & 1, corner >> 1 & 1, corner >> 2),
                       offset = abs(from - dot(from, vec3(1)) / 6);
            sum += std::pow(max(0.5f - dot(offset, offset), 0.0f), 4.0f) * (dot(offset, vec3(1)) + max_of(-offset));
        }
        most = max(most, particles::kNoiseScale * sum);
    }
    EXPECT_THAT(most, testing::AllOf(testing::Gt(0.99), testing::Le(1)));
}

TEST(Noise, is_the_same_on_the_gpu) {
    const ivec4 origin(2'000'000'000, -77, 5, 0);
    Random random(2);
    std::vector<vec4> places(6400), found(places.size());
    for (vec4& place : places) place = vec4(random_place(random, 40), 0);
    gpu::Queue queue(runner());
    gpu::Buffer buffer(queue);
    buffer.assign(places);
    const OozeGpuBinding bindings[] = {{0, OOZE_GPU_WRITE_BUFFER, buffer.id()}};
    queue.dispatch_unchecked(test::shaders::noise_comp, bindings, origin, 100);
    queue.read(queue.read_back(buffer.id(), 0, places.size() * sizeof(vec4)), std::span(found));
    for (size_t i = 0; i < places.size(); ++i) ASSERT_NEAR(found[i].w, simplex(origin, places[i]).w, 1e-4) << i;
}

TEST(Noise, curls_with_no_sources_at_a_speed_near_one) {
    Random random(3);
    double speed = 0, divergence = 0;
    for (int i = 0; i < 2000; ++i) {
        const vec3 place = random_place(random, 5);
        float sum = 0;
        for (int axis = 0; axis < 3; ++axis)
            sum += (particles::curl({}, place + mat3(2e-3f)[axis])[axis] -
                    particles::curl({}, place - mat3(2e-3f)[axis])[axis]) /
                   4e-3f;
        speed += length(particles::curl({}, place)) / 2000;
        if (length(particles::curl({}, place)) < 0.95f * particles::kMaxCurl)
            divergence = max(divergence, double(abs(sum)));
    }
    EXPECT_NEAR(speed, 1, 0.2);
    EXPECT_LT(divergence, 0.05); // each term of it is about 5
}

class Show : public Play {
public:
    explicit Show(const std::string& keys, OozeBackend backend = OOZE_BACKEND_CPU)
        : Play("[[particles]]\nname = 'a'\n" + keys, backend) {}

    void run(double seconds, int rate) {
        for (int frame = 0; frame < std::lround(seconds * rate); ++frame)
            stage::check(ooze_world_step(simulation.world(), 1.0 / rate));
    }
    /// They must be as many as its state says, and within its bounds.
    std::vector<OozeMote> motes() const {
        const std::span<const OozeMote> lent = simulation.emitters().motes(0);
        const OozeEmitterState state = simulation.emitters().state(0);
        const Box<double> bounds = {load3(state.min), load3(state.max)};
        EXPECT_EQ(lent.size(), state.count);
        EXPECT_TRUE(std::ranges::all_of(lent, [&](const OozeMote& mote) {
            return bounds.overlaps({load3(mote.position), load3(mote.position)});
        }));
        return {lent.begin(), lent.end()};
    }
    std::string mote_bytes() const {
        const std::vector<OozeMote> all = motes();
        return {reinterpret_cast<const char*>(all.data()), all.size() * sizeof(OozeMote)};
    }
};

const std::string kBed =
    "box = [50, 0, 50]\nrate = 2000\nmax = 10000\nsize = [0.25, 1]\nnoise = {speed = [0, 0, 1], frequency = 0.1, "
    "amplitude = 2, abs = 1}\n";

TEST(Particles, are_born_at_their_rate_at_any_frame_rate_and_start_steady_if_prewarmed) {
    for (const int rate : {30, 144, 240}) {
        Show show(kBed);
        show.run(1.5, rate);
        EXPECT_EQ(show.motes().size(), 3000U);
    }
    for (const char* keys : {"lifetime = 5", "lifetime = 12.3"}) {
        Show show(kBed + keys + "\nprewarm = true\n[[event]]\ntime = 1\nstop = true");
        for (int step = 0; step < 60; ++step) {
            show.step(1);
            ASSERT_NEAR(show.simulation.emitters().state(0).count, 9999.5, 0.5);
        }
        show.step(60);
        EXPECT_NEAR(double(show.motes().size()), 10'000 * (1 - 1 / show.scene.emitters[0].def.lifetime), 1);
    }
}

TEST(Particles, stand_still_in_a_pause_end_as_if_there_were_none_and_follow_the_seed) {
    Show paused(kBed + "prewarm = true"), straight(kBed + "prewarm = true"),
        other(kBed + "prewarm = true\n[world]\nseed = 2");
    paused.run(2, 60);
    const std::string before = paused.mote_bytes();
    for (int frame = 0; frame < 600; ++frame) stage::check(ooze_world_step(paused.simulation.world(), 0));
    EXPECT_TRUE(paused.mote_bytes() == before);
    paused.run(2, 60);
    straight.run(4, 60);
    other.run(4, 60);
    EXPECT_TRUE(paused.mote_bytes() == straight.mote_bytes() && paused.mote_bytes() != before &&
                other.mote_bytes() != straight.mote_bytes());
}

TEST(Particles, of_a_grid_are_lifted_and_coloured_by_the_noise_at_their_place_in_the_world) {
    Show show(
        "grid = [3, 2, 4]\nspacing = 0.5\nposition = [5, 1, -7]\nrotation = [90, 0, 0]\nscale = [2, 1, 3]\ncolor_a = "
        "[4, 0, 0, 0]\ncolor_b = [0, 2, 0, 1]\n"
        "noise = {speed = [1, 2, -3], frequency = 0.7, amplitude = 2, abs = 0.4}");
    show.step(90);
    const std::vector<OozeMote> motes = show.motes();
    ASSERT_EQ(motes.size(), 24U);
    for (int i = 0; i < 24; ++i) {
        const vec3 node = (vec3(ivec3(i % 3, i / 3 % 2, i / 6)) - vec3(1, 0.5, 1.5)) * vec3(1, 0.5, 1.5),
                   center = vec3(5 + node.x, 1 - node.z, -7 + node.y);
        const float n = simplex({}, (center + 1.5f * vec3(1, 2, -3)) * 0.7f).w;
        EXPECT_LT(distance(vec3(load3(motes[i].position)), center + vec3(0, 2 * mix(n, (n + 1) / 2, 0.4f), 0)), 1e-4)
            << i;
        EXPECT_NEAR(motes[i].color[1], n + 1, 1e-4);
    }
}

TEST(Particles, fly_as_thrown_things_do_fill_their_box_and_follow_their_gradient) {
    Show show(
        "box = [4, 0, 2]\nrate = 3000\nlifetime = 2\nprewarm = true\nspeed = 6\ngravity = 0.5\nsize = [1, 3]\ngradient "
        "= [[0.5, 1, 0, 0, 1], [1, 0, 0, 0, 1]]");
    dvec3 means(0);
    for (const OozeMote& mote : show.motes()) {
        ASSERT_NEAR(mote.position[1], 6 * mote.age - 0.25 * 9.81 * mote.age * mote.age, 1e-4);
        ASSERT_NEAR(mote.color[0], min(2 - mote.age, 1.0f), 1e-4);
        means += dvec3(mote.position[0] * mote.position[0], mote.position[2] * mote.position[2], mote.size) / 6000.0;
    }
    EXPECT_LT(distance(means, dvec3(16.0 / 12, 4.0 / 12, 2)), 0.05);
}

TEST(Particles, are_as_smooth_after_hours_and_far_from_the_origin) {
    Show show(
        "grid = [20, 1, 1]\nposition = [9e6, 0, 0]\nnoise = {speed = [0.3, 0, 0.7], frequency = 1, amplitude = 1}");
    show.run(full_size() ? 36'000 : 3600, 30);
    std::deque<std::vector<OozeMote>> last = {};
    double bend = 0, move = 0;
    for (int step = 0; step < 600; ++step) {
        show.step(1);
        last.push_front(show.motes());
        for (int i = 0; i < 20 && step > 2; ++i) {
            const auto y = [&](int ago) { return last[ago][i].position[1]; };
            move = max(move, abs(y(0) - y(1)));
            bend = max(bend, abs(y(0) - 3 * y(1) + 3 * y(2) - y(3)));
        }
    }
    EXPECT_GT(move, 0.02);
    EXPECT_LT(bend, 0.02 * move);
}

TEST(Particles, rise_from_a_trail) {
    Show show(
        "trail = 'b'\nrate = 200\nlifetime = 1\nspeed = 0.5\n[[crawler]]\nname = 'b'\nposition = [100, 0, 0]\npath = "
        "[[103, 0, 0]]\nnavigates = false\nspeed = 2");
    show.step(180);
    Box<double> box;
    for (const OozeMote& mote : show.motes()) box.include(load3(mote.position) - dvec3(0, 0.5 * mote.age, 0));
    EXPECT_NEAR(double(show.motes().size()), 200, 1);
    EXPECT_LT(distance(box.center(), dvec3(101.5, 0, 0)), 0.25);
    EXPECT_TRUE(box.size().x > 2.5 && box.size().y < 0.02 && box.size().z < 0.45)
        << box.size().x << " " << box.size().z;
}

const std::string kBall =
    "[[goo]]\nname = 'b'\nshape = 'sphere'\nvolume = 0.1131\ncell_size = 0.085\n"; // 0.3 m of radius

TEST_P(GooParticles, ride_inside_it_or_leave_its_surface_and_stay_where_they_were_born) {
    const std::string drifting = "rate = 1200\nlifetime = 1\n[world]\ngravity = [0, 0, 0]\n" + kBall +
                                 "position = [0, 2, 0]\nvelocity = [3, 0, 0]";
    Show inside("inside = 'b'\n" + drifting, GetParam()), surface("surface = 'b'\n" + drifting, GetParam());
    inside.step(6);
    surface.step(5);
    double mean = 0;
    for (const OozeMote& mote : inside.motes()) mean += distance(load3(mote.position), inside.center()) / 120;
    EXPECT_NEAR(mean, 0.75 * 0.3, 0.02);
    const std::vector<OozeMote> before = surface.motes();
    surface.step(1);
    const std::vector<OozeMote> after = surface.motes();
    ASSERT_GE(before.size(), 60U);
    for (size_t i = 0; i < before.size(); ++i) {
        EXPECT_EQ(load3(after[i].position), load3(before[i].position));
        EXPECT_NEAR(distance(load3(after[i].position), surface.center() - dvec3(3 * (after[i].age - 1 / 120.0), 0, 0)),
                    0.3, 0.065);
    }
    stage::check(ooze_goo_destroy(inside.simulation.world(), inside.simulation.goo_id(0)));
    EXPECT_TRUE(inside.motes().empty());
}

TEST_P(GooParticles, splash_only_when_it_lands_hard) {
    for (const double speed : {0.5, 4.0}) {
        Show show(fmt::format("splash = 'b'\n{}position = [0, 0.36, 0]\nvelocity = [0, {}, 0]", kBall, -speed),
                  GetParam());
        show.step(9);
        const std::vector<OozeMote> drops = show.motes();
        EXPECT_EQ(drops.size(), speed > 2 ? 200U : 0);
        for (const OozeMote& drop : drops)
            EXPECT_TRUE(horizontal_length(load3(drop.position)) > 0.18 && drop.position[1] < 0.5);
    }
}

} // namespace
