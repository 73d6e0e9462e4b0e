#include "soft/island_batch.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace ooze::soft {
namespace {

/// A large heap does not fit in the cache, so data is fetched this many pairs before its use.
constexpr int kAhead = 4;

NarrowPhase& narrow_phase_of_this_thread() {
    static_assert(alignof(NarrowPhase) <= alignof(std::max_align_t),
                  "Windows may not align thread-local storage further");
    thread_local NarrowPhase narrow_phase;
    return narrow_phase;
}

const RestShape* rest_shape_of(const SolverBody* member) { return &member->body.rest_shape(); }

} // namespace

void IslandBatch::ActivePair::prefetch() const {
    constexpr int kCubePoints = 8;
    contact_pair->prefetch();
    for (const std::span<const MassPoint> body : points) {
        for (int i = 0; i < min(kCubePoints, int(body.size())); i += 2) hwy::Prefetch(&body[i]);
    }
}

void IslandBatch::reset(Schedule schedule) {
    schedule_ = schedule;
    members_.clear();
    pairs_.clear();
}

// A pair keeps its colour, because the solving order leaves a small error, and a change of order would shake a heap.
void IslandBatch::color_pairs() {
    const auto assign_color = [](const Pair& pair, int color) {
        pair.contact_pair->color = color;
        pair.first->colors |= uint64_t(1) << color;
        pair.second->colors |= uint64_t(1) << color;
    };
    for (SolverBody* member : members_) member->colors = 0;
    for (const Pair& pair : pairs_) {
        if (!pair.contact_pair->may_touch()) pair.contact_pair->color = -1;
        if (pair.contact_pair->color >= 0) assign_color(pair, pair.contact_pair->color);
    }
    color_ends_.clear();
    for (const Pair& pair : pairs_) {
        if (!pair.contact_pair->may_touch()) continue;
        if (pair.contact_pair->color < 0)
            assign_color(pair, min(std::countr_one(pair.first->colors | pair.second->colors), kColors - 1));
        color_ends_.resize(max(int(color_ends_.size()), pair.contact_pair->color + 1));
        ++color_ends_[pair.contact_pair->color];
    }
    active_pairs_.resize(std::reduce(color_ends_.begin(), color_ends_.end()));
    std::exclusive_scan(color_ends_.begin(), color_ends_.end(), color_ends_.begin(), 0);
    for (const Pair& pair : pairs_) {
        if (pair.contact_pair->may_touch())
            active_pairs_[color_ends_[pair.contact_pair->color]++] = {
                pair.contact_pair,
                {pair.first->body.points(), pair.second->body.points()},
                {pair.first->place, pair.second->place}};
    }
}

template <class Work>
void IslandBatch::for_each(Threads& threads, size_t count, const Work& work) const {
    if (is_large() && count > 1) return threads.for_each(int(count), work);
    for (int i = 0; i < int(count); ++i) work(i);
}

void IslandBatch::start_step(const StepContext& context) {
    if (!std::ranges::is_sorted(members_, {}, rest_shape_of)) std::ranges::stable_sort(members_, {}, rest_shape_of);
    moves_.resize(members_.size());
    for (SolverBody* member : members_) {
        member->params = member->body.start_step(schedule_.substeps, context.gravity);
        member->body.is_grounded = false;
    }
}

void IslandBatch::arrange() {
    arranged_.clear();
    substep_params_.clear();
    packs_.clear();
    forced_.clear();
    near_level_.clear();
    const int lanes = best_kernels().lanes;
    size_t history_size = 0;
    for (const bool takes_lone : {false, true}) {
        busy_packs_ = packs_.size();
        for (SolverBody* member : members_) {
            const bool is_free = member->colors == 0 && !member->body.has_external_forces();
            const auto walls = is_free ? member->level_contacts.only_walls() : std::nullopt;
            if (walls.has_value() != takes_lone) continue;
            if (packs_.size() == busy_packs_ || packs_.back().end - packs_.back().first == lanes ||
                rest_shape_of(member) != rest_shape_of(arranged_.back())) {
                packs_.push_back({int(arranged_.size()), int(arranged_.size()), history_size});
                history_size += takes_lone ? 0 : 3 * size_t(lanes) * member->body.points().size();
            }
            ++packs_.back().end;
            if (member->body.has_external_forces()) forced_.push_back(int(arranged_.size()));
            if (!takes_lone && !member->level_contacts.is_idle()) near_level_.push_back(int(arranged_.size()));
            arranged_.push_back(member);
            substep_params_.push_back(member->params);
            substep_params_.back().move = &moves_[member->place];
            if (walls) substep_params_.back().walls = *walls;
        }
    }
    histories_.resize(history_size);
}

void IslandBatch::relax(const Pack& pack, int substeps, const MoveHistory* history) const {
    best_kernels().relax(*rest_shape_of(arranged_[pack.first]),
                         std::span(substep_params_).subspan(pack.first, pack.end - pack.first), substeps, history);
}

void IslandBatch::search_level(const StepContext& context, SolverBody& member) const {
    constexpr float kSpareSubsteps = 2;
    const float substep = kFloatStep / float(schedule_.substeps),
                seconds = substep * (float(next_search_ - substeps_done_) + kSpareSubsteps);
    SoftBody& body = member.body;
    if (substeps_done_ > 0) body.measure();
    const float reach =
        (max(member.speed, body.likely_speed()) + length(context.gravity) * seconds) * seconds + 5 * body.clearance();
    member.level_contacts.find(
        body, {context.level, member.colliders, substep * float(substeps_done_), seconds, substep, reach},
        narrow_phase_of_this_thread());
}

void IslandBatch::search(const StepContext& context) {
    const float seconds = kFloatStep * float(next_search_ - substeps_done_) / float(schedule_.substeps);
    for_each(context.threads, members_.size(), [&](int i) { search_level(context, *members_[i]); });
    constexpr int kInRun = 32;
    for_each(context.threads, divide_up(int(pairs_.size()), kInRun), [&](int run) {
        const int end = min((run + 1) * kInRun, int(pairs_.size()));
        for (int i = run * kInRun; i < end; ++i) {
            if (is_large() && i + 2 * kAhead < std::ssize(pairs_)) hwy::Prefetch(pairs_[i + 2 * kAhead].contact_pair);
            // Another thread may be resizing the contacts of a pair beyond this run.
            if (is_large() && i + kAhead < end) pairs_[i + kAhead].contact_pair->prefetch();
            pairs_[i].contact_pair->update_contacts(pairs_[i].first->body, pairs_[i].second->body, seconds,
                                                    length(context.gravity) * seconds * seconds,
                                                    narrow_phase_of_this_thread());
        }
    });
    color_pairs();
}

void IslandBatch::take_substep(const StepContext& context, bool follows_search) {
    Threads& threads = context.threads;
    const float substep = kFloatStep / float(schedule_.substeps);
    for_each(threads, busy_packs_, [&](int pack) {
        const MoveHistory history = {&histories_[packs_[pack].history], follows_search};
        relax(packs_[pack], 1, active_pairs_.empty() ? nullptr : &history);
    });
    for_each(threads, forced_.size(), [&](int k) {
        SoftBody& body = arranged_[forced_[k]]->body;
        body.apply_external_forces();
        substep_params_[forced_[k]].move->spread += body.impact_speed * substep;
    });
    const ContactKernels& kernels = best_contact_kernels();
    for (int color = 0, first = 0; color < int(color_ends_.size()); first = color_ends_[color++]) {
        constexpr int kInBatch = 16;
        const int end = color_ends_[color], batch = color < kColors - 1 ? kInBatch : end;
        for_each(threads, divide_up(end - first, batch), [&](int i) {
            for (int k = first + i * batch; k < min(first + (i + 1) * batch, end); ++k) {
                if (is_large() && k + 2 * kAhead < end) {
                    hwy::Prefetch(active_pairs_[k + 2 * kAhead].contact_pair);
                    active_pairs_[k + kAhead].prefetch();
                }
                const ActivePair& pair = active_pairs_[k];
                pair.contact_pair->solve(kernels, substep, moves_[pair.places.x], moves_[pair.places.y]);
            }
        });
    }
    // Contacts with the level are solved last, so that they take priority.
    ++substeps_done_;
    for_each(threads, near_level_.size(), [&](int k) {
        const int i = near_level_[k];
        SolverBody& member = *arranged_[i];
        member.level_contacts.solve(substep_params_[i].depenetration);
        if (substeps_done_ < next_search_ && member.level_contacts.needs_new_search(member.body))
            search_level(context, member);
    });
}

// Loads come from weights rather than contact forces, since stiffness that followed a wobble would amplify it.
void IslandBatch::pass_loads_down(vec3 up) {
    constexpr float kMinRise = 0.35f, kLoss = 0.2f; // kLoss is a decay rate per unit of scaled time
    for (SolverBody* member : members_) {
        member->supports = member->body.is_grounded ? 1 : 0;
        member->new_load = 0;
    }
    supports_.clear();
    // Pairs that are about to touch count too, so that a body stiffens before it is bent.
    for (const Pair& pair : pairs_) {
        if (!pair.contact_pair->may_touch()) continue;
        const auto center_of = [](const SolverBody* member) {
            return member->body.origin() + dvec3(member->body.center());
        };
        const float rise = dot(unit_or_zero(center_of(pair.first) - center_of(pair.second)), up);
        if (abs(rise) < kMinRise) continue;
        SolverBody *upper = rise > 0 ? pair.first : pair.second, *lower = rise > 0 ? pair.second : pair.first;
        ++upper->supports;
        upper->body.is_grounded = upper->body.is_grounded || pair.contact_pair->touches();
        supports_.push_back({upper, lower, dot(center_of(upper), dvec3(up))});
    }
    std::ranges::stable_sort(supports_, std::greater(), &Support::height);
    for (const auto& [upper, lower, height] : supports_)
        lower->new_load += (float(upper->body.settings().mass) + upper->new_load) / float(upper->supports);
    for (SolverBody* member : members_) {
        SoftBody& body = member->body;
        body.load = max(member->new_load, body.load * max(1 - kLoss * body.scaled_step(), 0.0f));
    }
}

void IslandBatch::step(const StepContext& context) {
    constexpr int kStepsBetweenFoldChecks = 4; // steps
    const vec3 up = unit_or_zero(-context.gravity);
    start_step(context);
    substeps_done_ = 0;
    for (int round = 1; round <= schedule_.searches; ++round) {
        next_search_ = schedule_.substeps * round / schedule_.searches;
        search(context);
        arrange();
        for_each(context.threads, packs_.size() - busy_packs_,
                 [&](int pack) { relax(packs_[busy_packs_ + pack], next_search_ - substeps_done_, nullptr); });
        for (const int first = substeps_done_; substeps_done_ < next_search_;)
            take_substep(context, substeps_done_ == first);
        for (SolverBody* member : members_) member->body.is_grounded |= member->level_contacts.supports(up);
    }
    pass_loads_down(up);
    for_each(context.threads, members_.size(), [&](int i) {
        SolverBody& member = *members_[i];
        member.level_contacts.take_loads(member.body, context.level, kFloatStep / float(schedule_.substeps),
                                         member.loads);
        member.body.end_step((context.step + member.number) % kStepsBetweenFoldChecks == 0);
    });
}

size_t IslandBatch::memory() const {
    return members_.capacity() * (2 * sizeof(void*) + sizeof(SubstepParams) + sizeof(SubstepMove)) +
           histories_.capacity() * sizeof(float) + pairs_.capacity() * (sizeof(Pair) + sizeof(Support));
}

} // namespace ooze::soft
