#include "core/profile.h"
#include "sprite/waves.h"

namespace ooze::sprite {
namespace {

#include "sprite/wave.glsl"

using Heights = std::array<float, kWaveCells>;

/// Right, left, top and bottom. Indices wrap around, to stay within the array.
vec4 neighbour_heights(const Heights& heights, int cell) {
    constexpr int kLast = kWaveCells - 1;
    return {heights[(cell + 1) & kLast], heights[(cell - 1) & kLast], heights[(cell + kWaveSide) & kLast],
            heights[(cell - kWaveSide) & kLast]};
}

ivec2 cell_coordinates(int cell) { return {cell % kWaveSide, cell / kWaveSide}; }

/// Runs one job's substeps on the live cells, which are those with links.
void advance(const WaveJob& job, std::span<const WaveSource> sources, const uint32_t* links, vec2* states) {
    Heights heights{}, forces;
    std::array<uint16_t, kWaveCells> all_live;
    size_t count = 0;
    for (int cell = 0; cell < kWaveCells; ++cell) {
        if (job.is_new != 0 || links[cell] == 0) states[cell] = vec2(0);
        if (links[cell] != 0) all_live[count++] = uint16_t(cell);
        forces[cell] = shake_on(job, cell_coordinates(cell));
    }
    for (const WaveSource& source : sources) {
        for_each_pixel({8, 8}, 0, [&](ivec2 offset) {
            const ivec2 cell = source.corner + offset;
            if (const float force = force_of(source, cell); force != 0) forces[cell.y * kWaveSide + cell.x] += force;
        });
    }
    const std::span live(all_live.data(), count);
    for (int substep = 0; substep < job.substeps; ++substep) {
        for (const int cell : live) heights[cell] = viscous_height(states[cell]);
        for (const int cell : live)
            states[cell] = advanced(job, states[cell], unpackUnorm4x8(links[cell]), neighbour_heights(heights, cell),
                                    forces[cell]);
    }
}

/// Fills one slot's display data; see kWaveDisplaySize.
void write_display_data(const WaveJob& job, const uint32_t* links, const vec2* states, uvec2* shown) {
    Heights heights;
    std::array<vec2, kMeshVertices> sums{};
    for (int cell = 0; cell < kWaveCells; ++cell) heights[cell] = states[cell].x;
    for (int cell = 0; cell < kWaveCells; ++cell) {
        shown[cell] = uvec2(0);
        if (links[cell] == 0) continue;
        shown[cell] = display_texel_of(heights[cell], unpackUnorm4x8(links[cell]), neighbour_heights(heights, cell));
        for_each_pixel({2, 2}, 0, [&](ivec2 corner) {
            const ivec2 vertex = cell_coordinates(cell) / kCellsInQuad + corner;
            sums[vertex.y * kMeshSide + vertex.x] += weight_in(vertex, cell_coordinates(cell)) * vec2(heights[cell], 1);
        });
    }
    for (int i = 0; i < kMeshVertices; ++i)
        shown[kWaveCells + i] = vertex_shift_of(job, {i % kMeshSide, i / kMeshSide}, sums[i]);
}

class CpuWaves final : public WaveSolver {
public:
    CpuWaves(const Sheets& sheets, Threads& threads, gpu::Queue* queue) : sheets_(sheets), threads_(threads) {
        if (queue != nullptr) buffer_.emplace(*queue);
    }

    void step(const WaveBatch& batch, bool) override {
        Stopwatch watch;
        states_.resize(size_t(batch.slots) * kWaveCells);
        jobs_ = batch.jobs;
        is_display_data_current_ = is_uploaded_ = false;
        threads_.for_each(int(jobs_.size()), [&](int i) {
            const WaveJob& job = jobs_[i];
            advance(job, {batch.sources.data() + job.first_source, batch.sources.data() + job.end_source},
                    &sheets_.links()[job.first_link], &states_[size_t(job.slot) * kWaveCells]);
        });
        ms_ = watch.lap();
    }

    double step_ms() override { return ms_; }

    Vector<uvec2> read(int slot) override {
        const auto first = display_data().begin() + ptrdiff_t(slot) * kWaveDisplaySize;
        return {first, first + kWaveDisplaySize};
    }

    const gpu::Buffer& shown() override {
        if (!std::exchange(is_uploaded_, true)) buffer_->assign(display_data());
        return *buffer_;
    }

    Vector<vec2> states(const WaveBatch& last) override {
        Vector<vec2> live;
        for (const WaveJob& job : last.jobs)
            std::copy_n(&states_[size_t(job.slot) * kWaveCells], kWaveCells, std::back_inserter(live));
        return live;
    }

    void revise(const WaveBatch& last) override { jobs_ = last.jobs; }

    void restore(const WaveBatch& last, std::span<const vec2> states) override {
        states_.resize(size_t(last.slots) * kWaveCells);
        jobs_ = last.jobs;
        is_display_data_current_ = is_uploaded_ = false;
        for (size_t i = 0; i < jobs_.size(); ++i)
            std::copy_n(&states[i * kWaveCells], kWaveCells, &states_[size_t(jobs_[i].slot) * kWaveCells]);
    }

private:
    const Vector<uvec2>& display_data() {
        if (std::exchange(is_display_data_current_, true)) return display_data_;
        display_data_.resize(states_.size() / kWaveCells * kWaveDisplaySize);
        threads_.for_each(int(jobs_.size()), [&](int i) {
            const auto slot = size_t(jobs_[i].slot);
            write_display_data(jobs_[i], &sheets_.links()[jobs_[i].first_link], &states_[slot * kWaveCells],
                               &display_data_[slot * kWaveDisplaySize]);
        });
        return display_data_;
    }

    const Sheets& sheets_;
    Threads& threads_;
    Vector<WaveJob> jobs_;
    Vector<vec2> states_;
    Vector<uvec2> display_data_;
    std::optional<gpu::Buffer> buffer_;
    bool is_display_data_current_ = false, is_uploaded_ = false;
    double ms_ = 0;
};

} // namespace

std::unique_ptr<WaveSolver> make_cpu_waves(const Sheets& sheets, Threads& threads, gpu::Queue* queue) {
    return std::make_unique<CpuWaves>(sheets, threads, queue);
}

} // namespace ooze::sprite
