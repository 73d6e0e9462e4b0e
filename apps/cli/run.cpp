#include "cli/run.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <optional>

#include "cli/event_log.h"
#include "cli/interrupt_guard.h"
#include "cli/progress_line.h"
#include "cli/run_folder.h"
#include "stage/export/formats.h"
#include "stage/export/gltf_writer.h"
#include "stage/export/usd_writer.h"
#include "stage/export/vat_writer.h"
#include "stage/files.h"
#include "stage/render/scene_renderer.h"
#include "stage/run/snapshot.h"

namespace cli {
namespace {

using Json = nlohmann::ordered_json;
using namespace stage;

Json to_json(const dvec3& v) { return {v.x, v.y, v.z}; }

bool wants_pictures(const RunOptions& options) {
    return !options.video.empty() || options.exports.contains("image") || options.exports.contains("linear") ||
           options.exports.contains("depth");
}

class RunRecorder {
public:
    RunRecorder(const RunOptions& options, Simulation& simulation, const OozeGpuRunner* runner)
        : options_(options),
          simulation_(simulation),
          size_{options.width, options.height},
          camera_(simulation, double(size_.width) / size_.height),
          events_(simulation) {
        if (!options.load.empty()) load(options.load);
        start_ = simulation.steps();
        folder_.emplace(options, simulation.scene(), start_, start_ > 0 ? record_bodies() : Json());
        if (wants_pictures(options))
            scene_renderer_ = std::make_unique<SceneRenderer>(simulation, camera_, *runner, size_);
        if (!options.video.empty()) video_ = std::make_unique<WebpVideoWriter>(size_);
        if (!options.gltf.empty()) check_gltf_frames(options.exported_frames(start_));
        if (!options.vat.empty()) check_vat_frames(options.exported_frames(start_));
        if (!options.gltf.empty() || !options.vat.empty())
            bakes_.try_emplace(game_detail(), simulation.scene(), game_detail());
        if (!options.usd.empty()) bakes_.try_emplace(film_detail(), simulation.scene(), film_detail());
        folder_->begin();
    }

    void record_frame() {
        const int frame = frame_ = simulation_.steps() + 1;
        is_exported_ = options_.is_exported(frame, start_);
        simulation_.step();
        camera_.update(simulation_);
        for (auto& [detail, bake] : bakes_) {
            if (is_exported_) bake.add_frame(simulation_, frame);
        }
        const OozeWorldStats stats = simulation_.stats();
        const Json line = {{"frame", frame},
                           {"time", frame / 60.0},
                           {"substeps", stats.substeps},
                           {"sim_ms", stats.step_ms + stats.soft_ms + stats.crawl_ms + stats.sprite_ms},
                           {"render_ms", is_exported_ && scene_renderer_ ? render_and_export_images() : 0.0},
                           {"bodies", record_bodies()},
                           {"events", events_.take()}};
        folder_->add_stats(line.dump());
    }

    void finish() {
        if (!options_.save.empty()) folder_->write(options_.save, take_snapshot(simulation_, camera_));
        if (video_) folder_->write(options_.video, video_->finish());
        if (!options_.gltf.empty()) folder_->write(options_.gltf, encode_gltf(bakes_.at(game_detail())));
        if (!options_.usd.empty()) folder_->write(options_.usd, encode_usd(bakes_.at(film_detail())));
        if (!options_.vat.empty()) {
            const VatFiles<std::string> files = encode_vat(bakes_.at(game_detail()));
            for (size_t i = 0; i < files.size(); ++i) folder_->write(vat_paths(options_.vat)[i], files[i]);
        }
        const OozeWorldStats stats = simulation_.stats();
        for (const std::string& warning : simulation_.warnings()) fmt::print(stderr, "{}\n", warning);
        if (stats.slowed_steps > 0) {
            fmt::print(stderr,
                       "warning: in {} frames goo moved fast enough to want more than max_substeps, and may have been "
                       "slowed\n",
                       stats.slowed_steps);
        }
        if (stats.stalled_steps > 0)
            fmt::print(stderr, "warning: in {} frames goo waited while its grid grew\n", stats.stalled_steps);
    }

private:
    OozeMeshDetail game_detail() const { return options_.detail.value_or(OOZE_DETAIL_LOW); }
    OozeMeshDetail film_detail() const { return options_.detail.value_or(OOZE_DETAIL_MEDIUM); }

    void load(const std::filesystem::path& file) {
        try {
            restore_snapshot(read_bytes(file), simulation_, camera_);
        } catch (const BadInput& error) {
            TableSource{file.string(), 1, {}}.refuse("", std::string("cannot load it: ") + error.what());
        }
    }

    bool exports(const char* kind) const { return is_exported_ && options_.exports.contains(kind); }

    void write(const std::string& body, const char* kind, const std::string& bytes) {
        folder_->write_export(body, kind, frame_, bytes);
    }

    double render_and_export_images() {
        const double ms = scene_renderer_->render_picture();
        if (exports("image") || video_) {
            const std::vector<uint32_t> image = scene_renderer_->read_image();
            if (exports("image")) write("", "image", encode_png(image, size_));
            if (video_) video_->add(image, (frame_ - start_) * OOZE_STEP_SECONDS);
        }
        if (exports("linear") || exports("depth")) {
            const std::vector<vec4> pixels = scene_renderer_->read_linear();
            if (exports("linear")) write("", "linear", encode_pfm(pixels, size_, 0, 3));
            if (exports("depth")) write("", "depth", encode_pfm(pixels, size_, 3, 1));
        }
        return ms;
    }

    Json record_goo(size_t index, const std::string& name) {
        const OozeGooState state = simulation_.goo(index);
        const OozeSurface surface = simulation_.surface(index);
        if (exports("mesh")) {
            GooMesh mesh;
            mesh.read(simulation_.world(), simulation_.goo_id(index));
            write(name, "mesh", encode_obj(mesh));
        }
        if (exports("particles")) write(name, "particles", encode_ply(simulation_.particles(index)));
        if (exports("colors"))
            write(name, "colors", encode_ply(simulation_.particles(index), simulation_.colors(index)));
        Json eyes = Json::array();
        for (int eye = 0; eye < state.eye_count; ++eye) eyes.push_back(simulation_.socket(index, eye).position);
        return {{"center", state.center},
                {"min", state.min},
                {"max", state.max},
                {"velocity", state.velocity},
                {"volume", surface.volume},
                {"grounded", state.grounded != 0},
                {"asleep", state.asleep != 0},
                {"particles", state.particle_count},
                {"eyes", eyes},
                {"mass", state.mass},
                {"ground_normal", state.ground_normal},
                {"orientation", state.orientation}};
    }

    Json record_soft(size_t index, const std::string& name) {
        const OozeSoftState state = simulation_.soft_bodies().state(index);
        const OozeSkin skin = simulation_.soft_bodies().skin(index);
        const BodyExtent extent = extent_of_skin(skin);
        if (exports("mesh")) write(name, "mesh", encode_obj(skin));
        return {{"center", state.center},
                {"min", to_json(extent.low)},
                {"max", to_json(extent.high)},
                {"velocity", state.velocity},
                {"volume", std::abs(volume_of_skin(skin, make_vec3(state.center)))},
                {"grounded", state.grounded != 0},
                {"asleep", state.asleep != 0},
                {"mass", state.mass},
                {"orientation", state.orientation}};
    }

    Json record_crawler(size_t index) {
        constexpr std::array kStatuses = {"arrived", "crawling", "blocked"};
        const SceneCrawler& crawler = simulation_.scene().crawlers[index];
        const OozeCrawlerState state = simulation_.crawlers().state(index);
        const BodyExtent extent = simulation_.extent_of_crawler(index);
        if (exports("mesh") && crawler.goo.empty())
            write(crawler.name, "mesh", encode_obj(simulation_.crawlers().skin(index)));
        return {{"center", to_json(extent.center)},    {"min", to_json(extent.low)}, {"max", to_json(extent.high)},
                {"state", kStatuses.at(state.status)}, {"root", state.root},         {"front", state.front},
                {"distance", state.distance}};
    }

    Json record_sprite(size_t index, const std::string& name) {
        const SceneSprites& sprites = simulation_.sprites();
        const OozeSpriteState state = sprites.state(index);
        if (exports("waves")) write(name, "waves", encode_pfm(sprites.waves(index)));
        if (exports("mesh")) write(name, "mesh", encode_obj(sprites.skin(index)));
        return {{"center", state.center},
                {"min", state.min},
                {"max", state.max},
                {"velocity", state.velocity},
                {"grounded", state.grounded != 0},
                {"rippling", state.rippling != 0},
                {"frame", state.frame},
                {"melted", state.melted}};
    }

    Json record_emitter(size_t index, const std::string& name) {
        const SceneEmitters& emitters = simulation_.emitters();
        const OozeEmitterState state = emitters.state(index);
        if (exports("particles")) write(name, "particles", encode_ply(emitters.motes(index)));
        return {{"center", to_json(emitters.extent_of(index).center)},
                {"min", state.min},
                {"max", state.max},
                {"particles", state.count}};
    }

    Json record_collider(size_t index) const {
        const OozeColliderState state = simulation_.collider(index);
        Json record = {{"center", to_json((make_vec3(state.min) + make_vec3(state.max)) / 2.0)},
                       {"min", state.min},
                       {"max", state.max},
                       {"velocity", to_json(simulation_.colliders().memory.states[index].velocity)},
                       {"orientation", state.orientation},
                       {"impulse", state.impulse},
                       {"angular_impulse", state.angular_impulse},
                       {"swallowed", state.swallowed_by.generation != 0}};
        if (simulation_.scene().colliders[index].def.shape != OOZE_COLLIDER_CAPSULE) return record;
        const OozeWading wading = simulation_.colliders().wading(index);
        record["wading"] = {{"submerged", wading.submerged},
                            {"depth", wading.depth},
                            {"drag", wading.drag},
                            {"lift", wading.lift},
                            {"grip", wading.grip}};
        return record;
    }

    Json record_bodies() {
        const Scene& scene = simulation_.scene();
        Json bodies = Json::object();
        for (size_t i = 0; i < scene.goo_names.size(); ++i) {
            if (simulation_.has_goo(i)) bodies[scene.goo_names[i]] = record_goo(i, scene.goo_names[i]);
        }
        // Append directly: names are unique, and a lookup among thousands of bodies would be slow.
        auto& list = static_cast<Json::object_t::Container&>(bodies.get_ref<Json::object_t&>());
        list.reserve(list.size() + scene.softs.size() + scene.crawlers.size());
        for (size_t i = 0; i < scene.softs.size(); ++i)
            list.emplace_back(scene.softs[i].name, record_soft(i, scene.softs[i].name));
        for (size_t i = 0; i < scene.crawlers.size(); ++i) list.emplace_back(scene.crawlers[i].name, record_crawler(i));
        for (size_t i = 0; i < scene.sprites.size(); ++i)
            list.emplace_back(scene.sprites[i].name, record_sprite(i, scene.sprites[i].name));
        for (size_t i = 0; i < scene.emitters.size(); ++i)
            list.emplace_back(scene.emitters[i].name, record_emitter(i, scene.emitters[i].name));
        for (const auto& [name, trail] : simulation_.crawlers().trails()) {
            if (exports("trail")) write(name, "trail", encode_obj(simulation_.crawlers().rungs(trail)));
        }
        for (size_t i = 0; i < scene.colliders.size(); ++i) {
            if (!scene.colliders[i].name.empty()) bodies[scene.colliders[i].name] = record_collider(i);
        }
        return bodies;
    }

    const RunOptions& options_;
    Simulation& simulation_;
    Size size_;
    Camera camera_;
    EventLog events_;
    std::unique_ptr<SceneRenderer> scene_renderer_;
    std::unique_ptr<WebpVideoWriter> video_;
    std::map<OozeMeshDetail, Bake> bakes_;
    std::optional<RunFolder> folder_;
    int start_ = 0, frame_ = 0;
    bool is_exported_ = false;
};

} // namespace

OozeBackend choose_backend(const std::string& requested) {
    return requested == "gpu" || (requested == "auto" && has_hardware_gpu()) ? OOZE_BACKEND_GPU : OOZE_BACKEND_CPU;
}

void run(const RunOptions& options) {
    const Scene scene = read_scene(options.scene);
    const OozeBackend backend = choose_backend(options.backend);
    const VulkanHandle vulkan =
        backend == OOZE_BACKEND_GPU || wants_pictures(options) ? open_vulkan(options.validate) : nullptr;
    Simulation simulation(scene, {backend, options.threads, ooze_vulkan_runner(vulkan.get())});
    for (const std::string& warning : scene.warnings) fmt::print(stderr, "{}\n", warning);
    for (const std::string& line : simulation.soft_bodies().describe()) fmt::print("{}\n", line);

    RunRecorder recorder(options, simulation, ooze_vulkan_runner(vulkan.get()));
    {
        ProgressLine progress(options.frames);
        const InterruptGuard interrupt_guard;
        for (int frame = 1; frame <= options.frames; ++frame) {
            if (interrupt_guard.is_requested())
                throw std::runtime_error(fmt::format("stopped after {} of {} frames; what it has written is whole",
                                                     frame - 1, options.frames));
            recorder.record_frame();
            progress.show(frame);
        }
    }
    recorder.finish();
}

} // namespace cli
