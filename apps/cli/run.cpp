#include "cli/run.h"

#include <fmt/format.h>

#include <optional>

#include "cli/frame_stats.h"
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

using namespace stage;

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
          stats_(simulation) {
        if (!options.load.empty()) load(options.load);
        start_ = simulation.steps();
        folder_.emplace(options, simulation.scene(), start_, start_ > 0 ? stats_.bodies() : "{}");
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
        const double render_ms = is_exported_ && scene_renderer_ ? render_and_export_images() : 0.0;
        if (is_exported_) export_bodies();
        folder_->add_stats(stats_.line_of_frame(render_ms));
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

    void export_goo(size_t index, const std::string& name) {
        if (exports("mesh")) {
            GooMesh mesh;
            mesh.read(simulation_.world(), simulation_.goo_id(index));
            write(name, "mesh", encode_obj(mesh));
        }
        if (exports("particles")) write(name, "particles", encode_ply(simulation_.particles(index)));
        if (exports("colors"))
            write(name, "colors", encode_ply(simulation_.particles(index), simulation_.colors(index)));
    }

    void export_bodies() {
        const Scene& scene = simulation_.scene();
        for (size_t i = 0; i < scene.goo_names.size(); ++i) {
            if (simulation_.has_goo(i)) export_goo(i, scene.goo_names[i]);
        }
        const auto each = [&](const char* kind, const auto& bodies, const auto& encode) {
            for (size_t i = 0; exports(kind) && i < bodies.size(); ++i) write(bodies[i].name, kind, encode(i));
        };
        each("mesh", scene.softs, [&](size_t i) { return encode_obj(simulation_.soft_bodies().skin(i)); });
        each("mesh", scene.sprites, [&](size_t i) { return encode_obj(simulation_.sprites().skin(i)); });
        each("waves", scene.sprites, [&](size_t i) { return encode_pfm(simulation_.sprites().waves(i)); });
        each("particles", scene.emitters, [&](size_t i) { return encode_ply(simulation_.emitters().motes(i)); });
        for (size_t i = 0; exports("mesh") && i < scene.crawlers.size(); ++i) {
            if (scene.crawlers[i].goo.empty())
                write(scene.crawlers[i].name, "mesh", encode_obj(simulation_.crawlers().skin(i)));
        }
        for (const auto& [name, trail] : simulation_.crawlers().trails()) {
            if (exports("trail")) write(name, "trail", encode_obj(simulation_.crawlers().rungs(trail)));
        }
    }

    const RunOptions& options_;
    Simulation& simulation_;
    Size size_;
    Camera camera_;
    FrameStats stats_;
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
