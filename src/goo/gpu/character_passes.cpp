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
                    {directions_.read_at(kDirectionsSlot), passes_.bodies().write_at(kBodiesSlot),
                     stored.states.write_at(kStatesSlot)},
                    run, divide_up(run.body_count, kSteerGroupSize));
}

void CharacterPasses::observe(const Stored& stored, const StepInput& input) {
    const Run run = passes_.whole_step();
    const int chunk_count = passes_.chunk_count();
    const FillView fill = passes_.fill();
    const gpu::Binding table = {kTableSlot, OOZE_GPU_READ_BUFFER, fill.table};
    const gpu::Binding bodies = passes_.bodies().read_at(kBodiesSlot), chunks = passes_.chunks().read_at(kChunksSlot),
                       directions = directions_.read_at(kDirectionsSlot), states = stored.states.write_at(kStatesSlot);
    tallies_.resize(max(tallies_.size(), chunk_count * sizeof(MotionSums)));
    queue_.dispatch(shaders::tally_comp,
                    {stored.particles.read_at(kParticlesSlot), bodies, chunks, tallies_.write_at(kTalliesSlot)}, run,
                    chunk_count);
    queue_.dispatch(shaders::frame_comp, {bodies, directions, table, tallies_.read_at(kTalliesSlot), states}, run,
                    run.body_count);

    int sockets = 0;
    bool has_mold = false;
    for (const GooCommands& goo_commands : input.goo_commands) {
        sockets = max(sockets, goo_commands.direction.intent.socket_count);
        has_mold = has_mold || goo_commands.reach > 0;
    }
    if (sockets == 0 && !has_mold) return;
    queue_.dispatch(shaders::ride_comp, {bodies, chunks, directions, stored.particles.write_at(kParticlesSlot), states},
                    run, chunk_count, kChunkSize / kGroupSize);
    if (sockets == 0) return;
    queue_.dispatch(shaders::sockets_comp,
                    {stored.particles.read_at(kParticlesSlot),
                     bodies,
                     directions,
                     table,
                     {kKeysSlot, OOZE_GPU_READ_BUFFER, fill.keys},
                     {kFillSlot, OOZE_GPU_READ_BUFFER, fill.nodes},
                     states},
                    run, run.body_count, sockets);
}

} // namespace ooze::gpu_goo
