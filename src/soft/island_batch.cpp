#include "soft/island_batch.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace ooze::soft {
namespace {

NarrowPhase& narrow_phase_of_this_thread() {
    thread_local NarrowPhase narrow_phase;
    return narrow_phase;
}

} // namespace

void IslandBatch::reset(Pace pace) {
    pace_ = pace;
    members_.clear();
    pairs_.clear();
}

// A pair keeps its colour. The order of solving leaves its own small error, so a change of order would shake a heap.
void IslandBatch::color_pairs() {
    const auto paint = [](const Pair& pair, int color) {
        pair.bond->color = color;
        pair.first->colors |= uint64_t(1) << color;
        pair.second->colors |= uint64_t(1) << color;
    };
    for (Member* member : members_) member->colors = 0;
    for (const Pair& pair : pairs_) {
        if (!pair.bond->may_touch()) pair.bond->color = -1;
        if (pair.bond->color >= 0) paint(pair, pair.bond->color);
    }
    color_ends_.clear();
    for (const Pair& pair : pairs_) {
        if (!pair.bond->may_touch()) continue;
        if (pair.bond->color < 0)
            paint(pair, min(std::countr_one(pair.first->colors | pair.second->colors), kColors - 1));
        color_ends_.resize(max(int(color_ends_.size()), pair.bond->color + 1));
        ++color_ends_[pair.bond->color];
    }
    live_.resize(std::reduce(color_ends_.begin(), color_ends_.end()));
    std::exclusive_scan(color_ends_.begin(), color_ends_.end(), color_ends_.begin(), 0);
    for (const Pair& pair : pairs_) {
        if (pair.bond->may_touch()) live_[color_ends_[pair.bond->color]++] = pair.bond;
    }
}

template <class Work>
void IslandBatch::for_each(Threads& threads, size_t count, const Work& work) const {
    constexpr size_t kFewestToShare = 96; // bodies
    if (members_.size() >= kFewestToShare) return threads.for_each(int(count), work);
    for (int i = 0; i < int(count); ++i) work(i);
}

void IslandBatch::arrange(const Setting& setting) {
    const auto form_of = [](const Member* member) { return &member->body.form(); };
    if (!std::ranges::is_sorted(members_, {}, form_of)) std::ranges::stable_sort(members_, {}, form_of);
    lanes_.clear();
    packs_.clear();
    const int lanes = best_kernels().lanes;
    for (int i = 0; i < int(members_.size()); ++i) {
        lanes_.push_back(members_[i]->body.start_step(pace_.substeps, setting.gravity));
        members_[i]->body.is_grounded = false;
        if (i == 0 || i - packs_.back().x == lanes || form_of(members_[i]) != form_of(members_[i - 1]))
            packs_.emplace_back(i);
        ++packs_.back().y;
    }
}

void IslandBatch::search_level(const Setting& setting, Member& member) const {
    constexpr float kSpareSubsteps = 2;
    const float substep = kFloatStep / float(pace_.substeps),
                seconds = substep * (float(next_search_ - done_) + kSpareSubsteps);
    Body& body = member.body;
    if (done_ > 0) body.measure();
    const float reach =
        (max(member.speed, body.likely_speed()) + length(setting.gravity) * seconds) * seconds + 5 * body.clearance();
    member.surroundings.find(body, {setting.level, member.colliders, substep * float(done_), seconds, substep, reach},
                             narrow_phase_of_this_thread());
}

void IslandBatch::search(const Setting& setting) {
    const float seconds = kFloatStep * float(next_search_ - done_) / float(pace_.substeps);
    for_each(setting.threads, members_.size(), [&](int i) { search_level(setting, *members_[i]); });
    for_each(setting.threads, pairs_.size(), [&](int i) {
        pairs_[i].bond->foresee(pairs_[i].first->body, pairs_[i].second->body, seconds,
                                length(setting.gravity) * seconds * seconds, narrow_phase_of_this_thread());
    });
    color_pairs();
}

void IslandBatch::take_substep(const Setting& setting) {
    Threads& threads = setting.threads;
    const Kernels& kernels = best_kernels();
    for_each(threads, packs_.size(), [&](int pack) {
        const int first = packs_[pack].x, end = packs_[pack].y;
        kernels.relax(members_[first]->body.form(), std::span(lanes_).subspan(first, end - first));
        for (int i = first; i < end; ++i) members_[i]->body.apply_pulls();
    });
    const float substep = kFloatStep / float(pace_.substeps);
    for (int color = 0, first = 0; color < int(color_ends_.size()); first = color_ends_[color++]) {
        constexpr int kInBatch = 16;
        const int end = color_ends_[color], batch = color < kColors - 1 ? kInBatch : end;
        for_each(threads, divide_up(end - first, batch), [&](int i) {
            for (int k = first + i * batch; k < min(first + (i + 1) * batch, end); ++k) live_[k]->solve(substep);
        });
    }
    // The level has the last word.
    ++done_;
    for_each(threads, members_.size(), [&](int i) {
        Member& member = *members_[i];
        member.surroundings.solve(member.body.relief_speed() * substep);
        if (done_ < next_search_ && member.surroundings.is_outrun(member.body)) search_level(setting, member);
    });
}

// By weight, not by force, since stiffness that followed a wobble would feed it.
void IslandBatch::pass_loads_down(vec3 up) {
    constexpr float kLeastRise = 0.35f, kLoss = 0.2f; // the second is e-foldings in a fall
    for (Member* member : members_) {
        member->supports = member->body.is_grounded ? 1 : 0;
        member->new_load = 0;
    }
    rests_.clear();
    // Those that are about to touch count too, so that a body is firm before it is bent.
    for (const Pair& pair : pairs_) {
        if (!pair.bond->may_touch()) continue;
        const auto center_of = [](const Member* member) {
            return member->body.origin() + dvec3(member->body.center());
        };
        const float rise = dot(unit_or_zero(center_of(pair.first) - center_of(pair.second)), up);
        if (abs(rise) < kLeastRise) continue;
        Member *upper = rise > 0 ? pair.first : pair.second, *lower = rise > 0 ? pair.second : pair.first;
        ++upper->supports;
        upper->body.is_grounded = upper->body.is_grounded || pair.bond->touches();
        rests_.push_back({upper, lower, dot(center_of(upper), dvec3(up))});
    }
    std::ranges::stable_sort(rests_, std::greater(), &Rest::height);
    for (const auto& [upper, lower, height] : rests_)
        lower->new_load += (float(upper->body.settings().mass) + upper->new_load) / float(upper->supports);
    for (Member* member : members_) {
        Body& body = member->body;
        body.load = max(member->new_load, body.load * max(1 - kLoss * body.falls_in_step(), 0.0f));
    }
}

void IslandBatch::step(const Setting& setting) {
    constexpr int kStepsBetweenLooks = 4; // for folds
    const vec3 up = unit_or_zero(-setting.gravity);
    arrange(setting);
    done_ = 0;
    for (int round = 1; round <= pace_.searches; ++round) {
        next_search_ = pace_.substeps * round / pace_.searches;
        search(setting);
        while (done_ < next_search_) take_substep(setting);
        for (Member* member : members_) member->body.is_grounded |= member->surroundings.supports(up);
    }
    pass_loads_down(up);
    for_each(setting.threads, members_.size(), [&](int i) {
        Member& member = *members_[i];
        member.surroundings.take_loads(member.body, setting.level, kFloatStep / float(pace_.substeps), member.loads);
        member.body.end_step((setting.step + member.number) % kStepsBetweenLooks == 0);
    });
}

size_t IslandBatch::memory() const {
    return members_.capacity() * (sizeof(void*) + sizeof(Lane)) + pairs_.capacity() * (sizeof(Pair) + sizeof(Rest));
}

} // namespace ooze::soft
