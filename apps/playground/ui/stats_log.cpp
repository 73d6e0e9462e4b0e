#include "playground/ui/stats_log.h"

#include <nlohmann/json.hpp>

namespace playground {

using namespace stage;

void StatsLog::add(int frame, double seconds, const PlaygroundGame& game, Size window, const std::string& error) {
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
    if (game.is_profiling) {
        line["step_passes"] = game.cost().step_passes;
        line["picture_passes"] = game.cost().picture_passes;
    }
    if (const std::string& name = game.player.body(); !name.empty()) {
        const BodyExtent extent = simulation.extent_of(name);
        line["driven"] = {
            {"name", name}, {"center", list(extent.center)}, {"min", list(extent.low)}, {"max", list(extent.high)}};
    }
    log_.add(line.dump(-1, ' ', false, Json::error_handler_t::replace));
}

} // namespace playground
