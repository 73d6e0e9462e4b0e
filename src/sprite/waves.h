#pragma once

#include <memory>

#include "gpu/queue.h"
#include "sprite/sheets.h"

namespace ooze::sprite {

/// The wave jobs of one step.
/// A job is one step of one sprite's waves, and a slot is the storage for one sprite's wave cells.
struct WaveBatch {
    Vector<WaveJob> jobs;
    Vector<WaveSource> sources;
    int slots = 0; ///< greater than every job's slot
};

/// Simulates the waves of the sprites that have any, each sprite in a slot.
class WaveSolver {
public:
    virtual ~WaveSolver() = default;

    virtual void step(const WaveBatch& batch, bool is_timed) = 0;
    /// The duration of the last step, which must have been timed. This function and read() wait for the GPU.
    virtual double step_ms() = 0;
    /// One slot's display data; see kWaveDisplaySize.
    virtual Vector<uvec2> read(int slot) = 0;
    /// The display data of all slots, end to end. Needs a GPU queue.
    virtual const gpu::Buffer& shown() = 0;
    /// Each cell's height and rate, for the slots of the last step's jobs, in job order. Waits for the GPU.
    virtual Vector<vec2> states(const WaveBatch& last) = 0;
    /// Replaces the whole state with the result of states().
    virtual void restore(const WaveBatch& last, std::span<const vec2> states) = 0;
    /// Call after jobs of the last step were dropped, or their links were moved.
    virtual void revise(const WaveBatch& last) = 0;
};

/// The queue may be null.
std::unique_ptr<WaveSolver> make_cpu_waves(const Sheets& sheets, Threads& threads, gpu::Queue* queue);
std::unique_ptr<WaveSolver> make_gpu_waves(const Sheets& sheets, gpu::Queue& queue);

void serialize_struct(auto& archive, WaveJob& job) {
    archive("slot", job.slot);
    archive("first_link", job.first_link);
    archive("first_source", job.first_source);
    archive("end_source", job.end_source);
    archive("middle", job.middle);
    archive("shake", job.shake);
    archive("speed_squared", job.speed_squared);
    archive("decay_factor", job.kept);
    archive("substeps", job.substeps);
    archive("is_new", job.is_new);
}

} // namespace ooze::sprite
