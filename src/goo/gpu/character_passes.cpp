#include "goo/gpu/character_passes.h"

#include <algorithm>

#include "ooze_shaders.h"

namespace ooze::gpu_goo {

CharacterPasses::CharacterPasses(gpu::Queue& queue, Passes& passes)
    : queue_(queue), passes_(passes), directions_(queue), molds_(queue), tallies_(queue) {
    molds_.resize(0);
}

void CharacterPasses::steer(const Stored& stored, const StepPlan& plan, const StepInput& input) {
    if (std::exchange(mold_revision_, input.mold_revision) != input.mold_revision) {
        molds_.resize(input.mold_values.size_bytes());
        molds_.assign(input.mold_values);
    }
    Scratch<CharacterInput> directions(plan.end_awake - plan.first_awake, input.scratch);
    std::ranges::transform(input.goo_commands.subspan(plan.first_awake, directions.size()), directions.begin(),
                           &GooCommands::direction);
    directions_.resize(input.goo_commands.size() * sizeof(CharacterInput));
    queue_.upload(directions_.id(), plan.first_awake * sizeof(CharacterInput), std::as_bytes(std::span(directions)));
    const Run run = passes_.whole_step();
    queue_.dispatch(shaders::steer_comp,
                    gpu::join(directions_.read_at(slot::directions), passes_.bodies().write_at(slot::bodies),
                              stored.states.write_at(slot::states)),
                    run, divide_up(run.body_count, kSteerGroupSize));
}

void CharacterPasses::observe(const Stored& stored, const StepInput& input) {
    const Run run = passes_.whole_step();
    const int chunk_count = passes_.chunk_count();
    const FillView fill = passes_.fill();
    const auto table = gpu::read_buffer(slot::table, fill.table);
    const auto bodies = passes_.bodies().read_at(slot::bodies);
    const auto chunks = passes_.chunks().read_at(slot::chunks);
    const auto directions = directions_.read_at(slot::directions);
    const auto states = stored.states.write_at(slot::states);
    tallies_.resize(max(tallies_.size(), chunk_count * sizeof(MotionSums)));
    queue_.dispatch(
        shaders::tally_comp,
        gpu::join(stored.particles.read_at(slot::particles), bodies, chunks, tallies_.write_at(slot::tallies)), run,
        chunk_count);
    queue_.dispatch(shaders::frame_comp, gpu::join(bodies, directions, table, tallies_.read_at(slot::tallies), states),
                    run, run.body_count);

    int sockets = 0;
    bool has_mold = false;
    for (const GooCommands& goo_commands : input.goo_commands) {
        sockets = max(sockets, goo_commands.direction.intent.socket_count);
        has_mold = has_mold || goo_commands.reach > 0;
    }
    if (sockets == 0 && !has_mold) return;
    queue_.dispatch(shaders::ride_comp,
                    gpu::join(bodies, chunks, directions, stored.particles.write_at(slot::particles), states), run,
                    chunk_count, kChunkSize / kGroupSize);
    if (sockets == 0) return;
    queue_.dispatch(
        shaders::sockets_comp,
        gpu::join(stored.particles.read_at(slot::particles), bodies, directions, table,
                  gpu::read_buffer(slot::keys, fill.keys), gpu::read_buffer(slot::fill, fill.nodes), states),
        run, run.body_count, sockets);
}

} // namespace ooze::gpu_goo
