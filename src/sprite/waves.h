#pragma once

#include <memory>

#include "gpu/queue.h"
#include "sprite/sheets.h"

namespace ooze::sprite {

/// One step's work.
struct WaveOrders {
    Vector<WaveJob> jobs;
    Vector<Source> sources;
    int slots = 0; ///< above every job's
};

/// The waves of the sprites that have any, each in a slot.
class Waves {
public:
    virtual ~Waves() = default;

    virtual void step(const WaveOrders& orders, bool is_timed) = 0;
    /// Of the last step, which must have been timed. These two wait for a GPU.
    virtual double step_ms() = 0;
    /// See kShownSize.
    virtual Vector<uvec2> read(int slot) = 0;
    /// All the slots, end to end. Needs a queue.
    virtual const gpu::Buffer& shown() = 0;
    /// Each cell's height and rate, in the slots of the last step's jobs, in their order. It waits for a GPU.
    virtual Vector<vec2> states(const WaveOrders& last) = 0;
    /// In place of all that it holds.
    virtual void restore(const WaveOrders& last, std::span<const vec2> states) = 0;
    /// After jobs of the last step were dropped, or their links were moved.
    virtual void revise(const WaveOrders& last) = 0;
};

/// The queue may be null.
std::unique_ptr<Waves> make_cpu_waves(const Sheets& sheets, Threads& threads, gpu::Queue* queue);
std::unique_ptr<Waves> make_gpu_waves(const Sheets& sheets, gpu::Queue& queue);

} // namespace ooze::sprite
