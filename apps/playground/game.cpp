#include "playground/game.h"

#include <chrono>

#include "stage/scene/edits.h"

namespace playground {
namespace {

using namespace stage;

double milliseconds_of(const auto& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

/// Whether a renderer made for scene `a` can also draw scene `b`.
bool can_share_renderer(const Scene& a, const Scene& b) {
    const auto is_same = [](const SceneCollider& one, const SceneCollider& other) {
        return one.mesh.has_triangles_of(other.mesh);
    };
    return !changes_any(a.source, b.source, {"camera", "sky", "sun", "light", "fog", "render", "collider"}) &&
           a.render.taa == b.render.taa && a.lighting.sky_image.pixels == b.lighting.sky_image.pixels &&
           std::ranges::equal(a.colliders, b.colliders, is_same);
}

} // namespace

PlaygroundGame::PlaygroundGame(const std::filesystem::path& file, const BackendOptions& backend_options,
                               QualityLimits quality, Size window)
    : session(file, backend_options, quality),
      runner_(backend_options.gpu),
      aspect_(double(window.width) / window.height) {
    sync_with_session();
}

void PlaygroundGame::sync_with_session() {
    const std::shared_ptr<const Scene> before = std::exchange(scene_, session.run().scene());
    const bool is_new_run = std::exchange(run_number_, session.run_number()) != run_number_;
    if (before == scene_ && !is_new_run) return;
    if (is_new_run) {
        picker = {};
        player.reset();
    } else
        picker.forget(simulation());
    player.find_body(simulation());
    if (is_new_run || !can_share_renderer(*before, *scene_)) scene_renderer_.reset();
    const SceneCamera& scene_camera = scene_->camera;
    if (!before || before->camera.position != scene_camera.position || before->camera.target != scene_camera.target ||
        before->camera.follow != scene_camera.follow)
        reset_camera();
    else
        camera_->set_lens(scene_camera);
}

void PlaygroundGame::restart() {
    session.restart();
    sync_with_session();
}

void PlaygroundGame::reset_camera() {
    const std::string& followed = scene_->camera.follow;
    camera_.emplace(simulation(), aspect_);
    scene_renderer_.reset();
    if (!followed.empty()) {
        player.take_body(followed);
        player.find_body(simulation());
    }
    follows = !followed.empty();
    has_driven_ = false;
    follows_other_body_ = follows && player.body() != followed;
    first_target_ = camera_->target();
    const auto goo = std::ranges::find(scene_->goos, followed, &SceneGoo::name);
    const bool has_offset = follows && scene_->camera.target && goo != scene_->goos.end();
    follow_offset_ = has_offset ? first_target_ - make_vec3(goo->def.position) : dvec3(0);
}

SceneDocument PlaygroundGame::with_this_view() const {
    // A following camera is saved at its starting position.
    const dvec3 target = follows && !scene_->camera.follow.empty() ? first_target_ : camera_->target();
    const dvec3 eye = target + camera_->eye() - camera_->target();
    return session.document()
        .with({"camera"}, "position", write_numbers({&eye.x, 3}))
        .with({"camera"}, "target", write_numbers({&target.x, 3}));
}

SpawnSpot PlaygroundGame::spot() const {
    const double bearing = glm::degrees(std::atan2(-camera_->forward().x, -camera_->forward().z));
    if (player.body().empty()) return {camera_->target(), camera_->view_radius() / 8, bearing};
    return {player.center(simulation()), player.radius(simulation()), bearing};
}

void PlaygroundGame::advance(double seconds, vec2 stick) {
    constexpr double kMaxSteps = 9; // in one frame
    sync_with_session();
    const auto max_steps = int(std::clamp(max_simulating_ms / std::max(step_ms_, 1.0), 1.0, kMaxSteps));
    const int ticks = clock.ticks_for(seconds, max_steps, simulation().ticks_ahead());
    const double elapsed = ticks * OOZE_STEP_SECONDS / Simulation::kTicks;
    const int steps = simulation().steps();
    check(ooze_world_set_profiling(simulation().world(), int(is_profiling)));
    cost_.simulating = milliseconds_of([&] {
        if (ticks > 0) {
            player.drive(simulation(), *camera_, stick, elapsed);
            picker.update(simulation(), elapsed);
        }
        session.run().advance(ticks);
    });
    cost_.steps = simulation().steps() - steps;
    cost_.goo_step = cost_.steps > 0 ? simulation().stats().step_ms : 0;
    if (cost_.steps > 0)
        step_ms_ = glm::mix(step_ms_, std::min(cost_.simulating / cost_.steps, 2 * max_simulating_ms), 0.3);

    // Start following once the user drives, so that the body stays in view.
    if (stick != vec2(0) && !std::exchange(has_driven_, true) && !camera_->is_parallel()) follows = true;
    follows_other_body_ = follows_other_body_ && !has_driven_;
    if (!picker.is_carrying()) move_camera(seconds);
}

void PlaygroundGame::move_camera(double seconds) {
    if (follows && follows_other_body_)
        camera_->chase(simulation().extent_of(scene_->camera.follow).center, seconds);
    else if (follows && !player.body().empty())
        camera_->chase(player.center(simulation()) + follow_offset_, seconds);
}

void PlaygroundGame::rewind(double seconds) {
    constexpr double kRewindSpeed = 2;
    sync_with_session();
    cost_.simulating =
        milliseconds_of([&] { session.run().rewind(std::max(int(kRewindSpeed * seconds / OOZE_STEP_SECONDS), 1)); });
    cost_.steps = 0;
    cost_.goo_step = 0;
    picker.release_all(simulation());
    player.forget_commands();
    move_camera(seconds);
}

void PlaygroundGame::render_picture(Size window, OozeGpuId bytes) {
    sync_with_session();
    camera_->set_aspect(aspect_ = double(window.width) / window.height);
    const Size size = session.quality().picture_for(window);
    if (const std::tuple canvas(size.width, size.height, bytes); std::exchange(canvas_, canvas) != canvas)
        scene_renderer_.reset();
    if (!scene_renderer_) {
        constexpr size_t kSmallPicture = size_t{640} * 360;
        const SceneRendererOptions options = {true, session.quality().pixels > 0 && size.pixels() < kSmallPicture,
                                              bytes};
        scene_renderer_ = std::make_unique<SceneRenderer>(simulation(), *camera_, *runner_, size, options);
    }
    cost_.painting = milliseconds_of([&] { scene_renderer_->render_picture(is_profiling); });
    if (is_profiling) record_passes();
}

void PlaygroundGame::record_passes() {
    const auto list = [&](auto get) {
        const OozePassTime* passes = nullptr;
        size_t count = 0;
        check(get(simulation().world(), &passes, &count));
        std::vector<std::pair<std::string, double>> times;
        times.reserve(count);
        for (const OozePassTime& pass : std::span(passes, count)) times.emplace_back(pass.name, pass.ms);
        return times;
    };
    const OozeWorldStats stats = simulation().stats();
    cost_.step_passes = list(ooze_world_get_profile);
    for (const auto& [name, ms] : {std::pair("soft bodies", stats.soft_ms),
                                   {"crawlers and trails", stats.crawl_ms},
                                   {"sprites", stats.sprite_ms}})
        cost_.step_passes.emplace_back(name, ms);
    cost_.picture_passes = list(ooze_world_get_draw_profile);
    cost_.picture_passes.insert(cost_.picture_passes.begin(), scene_renderer_->passes().begin(),
                                scene_renderer_->passes().end());
}

} // namespace playground
