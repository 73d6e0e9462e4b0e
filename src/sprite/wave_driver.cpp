#include "sprite/wave_driver.h"

namespace ooze::sprite {
namespace {

constexpr int kPokeSteps = 18; // long enough for the dent to oscillate twice

uvec2 reached_from(const Sheets& sheets, const SpriteFrame& frame, ivec2 corner, ivec2 cell) {
    uint64_t bits = 0;
    const auto claim = [&](ivec2, ivec2 at) {
        const ivec2 offset = at - corner;
        if (offset != clamp(offset, 0, 7) || sheets.links_at(frame, at) == 0) return false;
        const uint64_t bit = uint64_t(1) << (8 * offset.y + offset.x);
        return (std::exchange(bits, bits | bit) & bit) == 0;
    };
    Vector<ivec2> reached(claim(cell, cell) ? 1 : 0, cell);
    flood(reached, claim);
    return {uint32_t(bits), uint32_t(bits >> 32)};
}

} // namespace

void WaveDriver::poke(const Sheets& sheets, const SpriteFrame& frame, vec2 pixel, float strength) {
    const std::optional<ivec2> cell = sheets.cell_near(frame, pixel);
    if (!cell || strength == 0) return;
    pokes_.push_back({*cell, clamp(frame.to_cells(pixel), vec2(*cell), vec2(*cell + 1)), strength});
}

void WaveDriver::shake_by(vec2 change) {
    constexpr float kMaxChange = 8, kMinChange = 1e-3f;
    if (length(change) < kMinChange) return;
    velocity_change_ = limit_length(vec3(velocity_change_ + change, 0), kMaxChange);
    amplitude_ += length(velocity_change_);
}

WaveJob WaveDriver::step(const Sheets& sheets, const SpriteFrame& frame, Vector<WaveSource>& sources) {
    constexpr float kCourant = 0.55f;
    constexpr float kPokeForce = 2.4f, kSlosh = 0.008f; // cells per step^2
    const float cells = speed_ * kWaveSide * kFloatStep, substeps = std::ceil(cells / kCourant),
                substep_squared = 1 / (substeps * substeps);
    WaveJob job = {.first_link = frame.first_link,
                   .first_source = int(sources.size()),
                   .middle = frame.to_cells(frame.middle()),
                   .shake = -kSlosh * substep_squared * std::exchange(velocity_change_, vec2(0)),
                   .speed_squared = cells * cells * substep_squared,
                   .kept = exp(-decay_ * kFloatStep / substeps),
                   .substeps = int(substeps)};
    amplitude_ *= exp(-decay_ * kFloatStep);
    for (Poke& poke : pokes_) {
        const ivec2 corner = ivec2(round(poke.center)) - 4;
        if (std::exchange(poke.first_link, frame.first_link) != frame.first_link)
            poke.reached = reached_from(sheets, frame, corner, poke.cell);
        const float phase = (float(poke.age++) + 0.5f) / kPokeSteps;
        const float force = -kPokeForce * poke.strength * (1 - phase) * sin(4 * float(kPi) * phase);
        sources.push_back({corner, poke.reached, poke.center, force * substep_squared});
        amplitude_ += 0.1f * abs(force);
    }
    std::erase_if(pokes_, [](const Poke& poke) { return poke.age == kPokeSteps; });
    job.end_source = int(sources.size());
    return job;
}

} // namespace ooze::sprite
