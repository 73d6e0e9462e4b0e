#include "goo/gpu/character_passes.h"

#include <algorithm>

#include "ooze_shaders.h"

namespace ooze::gpu_goo {

CharacterPasses::CharacterPasses(gpu::Queue& queue, Passes& passes)
    : queue_(queue), passes_(passes), directions_(queue), molds_(queue), tallies_(queue) {
    molds_.resize(0);
}

void CharacterPasses::steer(const Stored& stored, const StepPlan& plan, const StepInput& input) {
    // The posed balls follow the molds' grids in one buffer.
    const size_t bytes = input.mold_values.size_bytes() + input.posed_balls.size_bytes();
    if (std::exchange(mold_revision_, input.mold_revision) != input.mold_revision || bytes > molds_.size()) {
        molds_.resize(bytes);
        queue_.upload(molds_.id(), 0, std::as_bytes(input.mold_values));
    }
    if (!input.posed_balls.empty())
        queue_.upload(molds_.id(), input.mold_values.size_bytes(), std::as_bytes(input.posed_balls));
    Scratch<CharacterInput> directions(plan.end_awake - plan.first_awake, input.scratch);
    std::ranges::transform(input.goo_commands.subspan(plan.first_awake, directions.size()), directions.begin(),
                           &GooCommands::direction);
    for (CharacterInput& direction : directions) direction.mold.first_ball += int(input.mold_values.size());
    directions_.resize(input.goo_commands.size() * sizeof(CharacterInput));
    queue_.upload(directions_.id(), plan.first_awake * sizeof(CharacterInput), std::as_bytes(std::span(directions)));
    const PassConstants pass = passes_.constants();
    queue_.dispatch(shaders::steer_comp,
                    gpu::join(directions_.read_at(slot::directions), passes_.bodies().write_at(slot::bodies),
                              stored.states.write_at(slot::states)),
                    pass, divide_up(pass.body_count, kSteerGroupSize));
}

void CharacterPasses::observe(const Stored& stored, const StepInput& input) {
    const PassConstants pass = passes_.constants();
    const int chunk_count = passes_.chunk_count();
    const FillView fill = passes_.fill();
    const auto table = gpu::read_buffer(slot::table, fill.table);
    const auto bodies = passes_.bodies().read_at(slot::bodies);
    const auto chunks = passes_.chunks().read_at(slot::chunks);
    const auto directions = directions_.read_at(slot::directions);
    const auto states = stored.states.write_at(slot::states);
    tallies_.resize(max(tallies_.size(), chunk_count * sizeof(MotionSums)));
    queue_.dispatch(shaders::tally_comp,
                    gpu::join(stored.particles.streams().read_at(slot::particles), bodies, chunks,
                              tallies_.write_at(slot::tallies)),
                    pass, chunk_count);
    queue_.dispatch(shaders::frame_comp,
                    gpu::join(bodies, directions, table, tallies_.read_at(slot::tallies),
                              passes_.sums().read_at(slot::sums), states),
                    pass, pass.body_count);

    const auto rides = [](const GooCommands& each) {
        return each.reach > 0 || each.makes_no_spray || each.direction.intent.socket_count > 0;
    };
    if (std::ranges::none_of(input.goo_commands, rides)) return;
    queue_.dispatch(shaders::pick_tracers_comp,
                    gpu::join(bodies, chunks, directions, stored.particles.streams().write_at(slot::particles), states),
                    pass, chunk_count, kChunkSize / kGroupSize);
}

void CharacterPasses::place_sockets(const Stored& stored, const StepInput& input) {
    int sockets = 0;
    for (const GooCommands& each : input.goo_commands) sockets = max(sockets, each.direction.intent.socket_count);
    if (sockets == 0) return;
    const PassConstants pass = passes_.constants();
    const FillView fill = passes_.fill();
    queue_.dispatch(shaders::sockets_comp,
                    gpu::join(stored.particles.streams().read_at(slot::particles),
                              passes_.bodies().read_at(slot::bodies), directions_.read_at(slot::directions),
                              gpu::read_buffer(slot::table, fill.table), gpu::read_buffer(slot::keys, fill.keys),
                              gpu::read_buffer(slot::fill, fill.nodes), stored.states.write_at(slot::states)),
                    pass, pass.body_count, sockets);
}

} // namespace ooze::gpu_goo
