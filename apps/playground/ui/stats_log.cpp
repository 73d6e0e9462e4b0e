#include "playground/ui/stats_log.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "stage/files.h"

namespace playground {

using namespace stage;

StatsLog::StatsLog(const std::filesystem::path& file) : path_(file) {
    make_folder(file.parent_path());
    file_.open(file, std::ios::binary);
    check_file();
}

void StatsLog::check_file() const {
    if (!file_)
        throw std::runtime_error(
            fmt::format("cannot write {}: {}", path_.string(), std::generic_category().message(errno)));
}

void StatsLog::add(int frame, double seconds, const Game& game, Size window, const std::string& error) {
    using Json = nlohmann::json;
    const Simulation& simulation = game.session.simulation();
    const Size picture = game.session.quality().picture_for(window);
    const auto list = [](dvec3 v) { return Json{v.x, v.y, v.z}; };
    Json line = {{"frame", frame},
                 {"step", simulation.steps()},
                 {"frame_ms", 1000 * seconds},
                 {"sim_ms", game.cost().simulating},
                 {"render_ms", game.cost().painting},
                 {"window", {window.width, window.height}},
                 {"picture", {picture.width, picture.height}},
                 {"particles", std::lround(count_particles(simulation.scene()))},
                 {"goos", simulation.pieces().size()},
                 {"paused", game.clock.is_paused},
                 {"saved", game.session.is_saved()},
                 {"error", error}};
    if (game.is_profiling)
        line["step_passes"] = game.cost().step_passes, line["picture_passes"] = game.cost().picture_passes;
    if (const std::string& name = game.player.body(); !name.empty()) {
        const Extent extent = simulation.extent_of(name);
        line["driven"] = {
            {"name", name}, {"center", list(extent.center)}, {"min", list(extent.low)}, {"max", list(extent.high)}};
    }
    file_ << line.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n" << std::flush;
    check_file();
}

} // namespace playground
