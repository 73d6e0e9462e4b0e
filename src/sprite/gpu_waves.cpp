#include "gpu/pass_timer.h"
#include "ooze_shaders.h"
#include "sprite/waves.h"

namespace ooze::sprite {
namespace {

class GpuWaves final : public WaveSolver {
public:
    GpuWaves(const Sheets& sheets, gpu::Queue& queue) : sheets_(sheets), queue_(queue) {}

    void step(const WaveBatch& batch, bool is_timed) override {
        links_.catch_up(sheets_.links(), sheets_.revision());
        if (batch.slots > slots_) grow(batch.slots + batch.slots / 4);
        jobs_.assign(batch.jobs);
        sources_.assign(batch.sources);
        timer_.forget();
        timer_.set_on(is_timed);
        timer_.start("waves");
        queue_.dispatch(
            shaders::waves_comp,
            gpu::join(jobs_.read_at(slot::jobs), sources_.read_at(slot::sources), links_.read_at(slot::links),
                      states_.write_at(slot::states), shown_.write_at(slot::shown)),
            ivec4(0), int(batch.jobs.size()));
        timer_.stop();
        queue_.submit();
    }

    double step_ms() override {
        for (const OozePassTime& pass : timer_.take().passes()) ms_ = pass.ms;
        return ms_;
    }

    Vector<uvec2> read(int slot) override {
        constexpr size_t kBytes = kWaveDisplaySize * sizeof(uvec2);
        Vector<uvec2> shown(kWaveDisplaySize);
        queue_.read(queue_.read_back(shown_.id(), slot * kBytes, kBytes), std::span(shown));
        return shown;
    }

    const gpu::Buffer& shown() override {
        shown_.reserve(0);
        return shown_;
    }

    Vector<vec2> states(const WaveBatch& last) override {
        Vector<gpu::Id> results;
        results.reserve(last.jobs.size());
        for (const WaveJob& job : last.jobs)
            results.push_back(queue_.read_back(states_.id(), job.slot * kSlotBytes, kSlotBytes));
        Vector<vec2> live(results.size() * kWaveCells);
        for (size_t i = 0; i < results.size(); ++i)
            queue_.read(results[i], std::span(live).subspan(i * kWaveCells, kWaveCells));
        return live;
    }

    void revise(const WaveBatch& /*last*/) override {}

    // A step with no substeps recomputes the display data.
    void restore(const WaveBatch& last, std::span<const vec2> states) override {
        if (last.jobs.empty()) return;
        grow(last.slots);
        WaveBatch still = {last.jobs, {}, last.slots};
        for (size_t i = 0; WaveJob & job : still.jobs) {
            queue_.upload(states_.id(), job.slot * kSlotBytes,
                          std::as_bytes(states.subspan(kWaveCells * i++, kWaveCells)));
            job.substeps = job.is_new = job.first_source = job.end_source = 0;
        }
        step(still, false);
    }

private:
    static constexpr size_t kSlotBytes = kWaveCells * sizeof(vec2);

    void grow(int slots) {
        gpu::Buffer larger(queue_);
        larger.resize(slots * kSlotBytes);
        queue_.copy({states_.id(), larger.id(), 0, 0, std::exchange(slots_, slots) * kSlotBytes});
        states_.swap(larger);
        shown_.resize(sizeof(uvec2) * kWaveDisplaySize * slots);
    }

    const Sheets& sheets_;
    gpu::Queue& queue_;
    gpu::PassTimer timer_{queue_};
    gpu::Buffer jobs_{queue_}, sources_{queue_}, states_{queue_}, shown_{queue_};
    gpu::GrowingBuffer links_{queue_};
    int slots_ = 0;
    double ms_ = 0;
};

} // namespace

std::unique_ptr<WaveSolver> make_gpu_waves(const Sheets& sheets, gpu::Queue& queue) {
    return std::make_unique<GpuWaves>(sheets, queue);
}

} // namespace ooze::sprite
