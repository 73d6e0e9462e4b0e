#include "bench/characters.h"

#include <cmath>
#include <glm/gtc/matrix_transform.hpp>

#include "bench/stopwatch.h"

namespace bench {
namespace {

constexpr float kArenaSize = 12;

Json describe(const stage::Scene& scene, const stage::BackendOptions& backend_options, const TimedWorld& timed,
              int frames) {
    TimedWorld by_pass(scene, backend_options, true);
    by_pass.run_frames(frames);
    return {{"ms_per_frame", timed.timing().ms}, {"substeps", timed.substeps()}, {"passes_ms", by_pass.passes()}};
}

stage::Scene characters(int side, int particles) { return character_scene(side, particles, kArenaSize); }

Json bench_gait(const stage::BackendOptions& backend_options) {
    const stage::Scene lively = default_slime_scene();
    stage::Scene firm = lively;
    firm.goos[0].def.gait = OOZE_GAIT_GLIDE;
    firm.goos[0].def.jiggle = 0;
    TimedWorld oozing(lively, backend_options, false), gliding(firm, backend_options, false);
    for (const TimedWorld* each : {&oozing, &gliding}) drive(*each, 0, {1.2f, 0, 0});
    run_interleaved({&oozing, &gliding}, 30);
    run_interleaved({&oozing, &gliding}, 120);
    return {{"glide_ms", gliding.timing().ms},
            {"ooze_ms", oozing.timing().ms},
            {"times_glide", oozing.timing().ms / gliding.timing().ms}};
}

/// A tentacle that sways, against the same mesh with no rig.
Json bench_posing(const stage::BackendOptions& backend_options) {
    constexpr int kBones = 50, kFrames = 120;
    const stage::Mesh segment = stage::sphere_mesh(0.12f, 6);
    stage::Mesh mesh;
    for (int bone = 0; bone < kBones; ++bone) {
        for (const uint32_t index : segment.indices) mesh.indices.push_back(index + mesh.positions.size());
        for (const stage::vec3& position : segment.positions)
            mesh.positions.push_back(position + stage::vec3(0, float(bone) / kBones, 0));
    }
    std::vector<uint32_t> bones;
    for (size_t i = 0; i < 4 * mesh.positions.size(); ++i) bones.push_back(i / 4 * kBones / mesh.positions.size());
    const std::vector<float> weights(bones.size(), 1);
    const stage::Scene scene = default_slime_scene();
    TimedWorld rigid(scene, backend_options, false), posed(scene, backend_options, false);
    for (const TimedWorld* each : {&rigid, &posed}) {
        const OozeMesh view = mesh.view();
        const OozeRig rig = {bones.data(), weights.data(), kBones};
        int32_t shape = 0;
        OozeWorld* world = each->simulation().world();
        stage::check(each == &posed ? ooze_world_add_skinned_shape(world, &view, &rig, &shape)
                                    : ooze_world_add_shape(world, &view, &shape));
        stage::check(ooze_goo_morph(world, each->simulation().goo_id(0), shape, 0));
    }
    std::vector<double> pose_ms;
    for (int frame = -kFrames; frame < kFrames; ++frame) {
        if (frame == 0) run_interleaved({&rigid, &posed}, 0);
        std::array<glm::mat4, kBones> pose{};
        for (int bone = 0; bone < kBones; ++bone)
            pose[bone] = rotate(glm::mat4(1), 0.008f * float(bone) * std::sin(0.07f * float(frame)), {0, 0, 1});
        pose_ms.push_back(milliseconds_of([&] {
            stage::check(
                ooze_goo_pose(posed.simulation().world(), posed.simulation().goo_id(0), &pose[0][0].x, kBones));
        }));
        rigid.run_frames(1);
        posed.run_frames(1);
    }
    return {{"rigid_ms", rigid.timing().ms},
            {"posed_ms", posed.timing().ms},
            {"pose_call_ms", median(pose_ms)},
            {"times_rigid", (posed.timing().ms + median(pose_ms)) / rigid.timing().ms}};
}

} // namespace

Json bench_alive(const stage::BackendOptions& backend_options, int /*frames*/) {
    const stage::BackendOptions one_thread = {backend_options.backend, 1, backend_options.gpu};
    return {{"gait", bench_gait(one_thread)}, {"posing", bench_posing(one_thread)}};
}

Json bench_character(const stage::BackendOptions& backend_options, int frames) {
    const stage::Scene molded = characters(1, kParticles);
    stage::Scene unmolded = molded;
    unmolded.goos[0].def.hold = 0;
    unmolded.goos[0].def.eyes = 0;
    TimedWorld plain(unmolded, backend_options, false), character(molded, backend_options, false);
    run_interleaved({&plain, &character}, frames);
    run_interleaved({&plain, &character}, frames);
    Json result = {{"plain", describe(unmolded, backend_options, plain, frames)},
                   {"character", describe(molded, backend_options, character, frames)},
                   {"times_plain", character.timing().ms / plain.timing().ms}};

    drive(plain, 0, {-0.8f, 0, 0});
    drive(character, 0, {-0.8f, 0, 0});
    run_interleaved({&plain, &character}, frames);
    stage::check(ooze_goo_morph(character.simulation().world(), character.simulation().goo_id(0), OOZE_SHAPE_CUBE,
                                float(frames * OOZE_STEP_SECONDS)));
    run_interleaved({&plain, &character}, frames);
    result["driven"] = {{"plain_ms", plain.timing().ms},
                        {"morphing_character_ms", character.timing().ms},
                        {"times_plain", character.timing().ms / plain.timing().ms}};
    return result;
}

Json bench_crowd(const stage::BackendOptions& backend_options, int frames) {
    const stage::Scene single = characters(1, 256'000), many = characters(8, 4'000);
    TimedWorld giant(single, backend_options, false), crowd(many, backend_options, false);
    run_interleaved({&giant, &crowd}, frames);
    run_interleaved({&giant, &crowd}, frames);
    return {{"one_body", describe(single, backend_options, giant, frames)},
            {"64_bodies", describe(many, backend_options, crowd, frames)},
            {"times_one_body", crowd.timing().ms / giant.timing().ms}};
}

Json bench_sleep(const stage::BackendOptions& backend_options, int frames) {
    constexpr int kSide = 4, kMaxFramesToSleep = 600;
    const stage::Scene one = characters(1, 16'000), all = characters(kSide, 16'000);
    stage::Scene with_sleep = all;
    with_sleep.world.sleep = 1;
    TimedWorld alone(one, backend_options, false), waking(all, backend_options, false),
        sleeping(with_sleep, backend_options, false), mixed(with_sleep, backend_options, false);
    for (TimedWorld* sleeper : {&sleeping, &mixed}) {
        for (int frame = 0; frame == 0 || sleeper->simulation().stats().substeps > 0; ++frame) {
            if (frame == kMaxFramesToSleep) throw std::runtime_error("the bodies did not fall asleep");
            sleeper->run_frames(1);
        }
    }
    drive(alone, 0, {-0.05f, 0, 0});
    drive(mixed, 0, {-0.05f, 0, 0});
    // Timed in pairs, since the world that follows the largest finds the caches cold.
    run_interleaved({&waking, &sleeping}, frames);
    run_interleaved({&alone, &mixed}, frames);
    run_interleaved({&alone, &mixed}, 2 * frames);
    const auto compare = [&](const auto& ms_of) {
        return Json{{"all_awake_ms", ms_of(waking)},
                    {"all_asleep_ms", ms_of(sleeping)},
                    {"share_of_awake", ms_of(sleeping) / ms_of(waking)},
                    {"one_alone_ms", ms_of(alone)},
                    {"one_among_sleepers_ms", ms_of(mixed)},
                    {"share_of_awake_beside_one", (ms_of(mixed) - ms_of(alone)) / (ms_of(waking) - ms_of(alone))}};
    };
    return {{"bodies", kSide * kSide},
            {"solver", compare([](const TimedWorld& timed_world) { return timed_world.timing().ms; })},
            {"wall_clock", compare([](const TimedWorld& timed_world) { return timed_world.wall_ms(); })}};
}

} // namespace bench
