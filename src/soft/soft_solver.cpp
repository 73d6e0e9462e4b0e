#include "soft/soft_solver.h"

#include <algorithm>

namespace ooze::soft {
namespace {

void sync_contact_pairs(Vector<ContactPair>& contact_pairs, std::span<const int> others) {
    std::erase_if(contact_pairs, [&](const ContactPair& contact_pair) {
        return !std::ranges::binary_search(others, contact_pair.other);
    });
    for (size_t i = 0; i < others.size(); ++i) {
        if (i == contact_pairs.size() || contact_pairs[i].other != others[i])
            contact_pairs.emplace(contact_pairs.begin() + ptrdiff_t(i), others[i]);
    }
}

/// A change to the level within this box wakes the body.
Box<double> waking_bounds(const SoftBody& body) { return body.bounds().grown(10 * body.clearance()); }

} // namespace

SoftSolver::SoftSolver(const OozeWorldDef& def, Threads& threads)
    : gravity_(load3(def.gravity)),
      min_substeps_(def.substeps),
      max_substeps_(def.max_substeps),
      may_sleep_(def.sleep != 0),
      threads_(threads) {}

void SoftSolver::add(SoftBody body) {
    members_.push_back({std::move(body)});
    update_tree(count() - 1);
}

void SoftSolver::update_tree(int index, Box<double> reach) {
    constexpr double kMargin = 0.1; // of the body's size; a body that stays in its box needs no search for neighbours
    reach.include(waking_bounds(members_[index].body));
    SolverBody& member = members_[index];
    const double margin = kMargin * member.body.settings().size;
    if (!member.has_new_box && tree_.box_of(index).contains(reach) &&
        reach.grown(4 * margin).contains(tree_.box_of(index)))
        return;
    tree_.set(index, reach.grown(margin));
    member.has_new_box = true;
}

void SoftSolver::update_nearby() {
    for (SolverBody& member : members_) {
        if (!member.has_new_box) continue;
        member.nearby.clear();
        tree_.find(tree_.box_of(member.number), member.nearby);
        for (const int other : member.nearby) {
            if (members_[other].has_new_box) continue;
            Vector<int>& theirs = members_[other].nearby;
            const auto place = std::ranges::lower_bound(theirs, member.number);
            if (place != theirs.end() && *place == member.number) continue;
            theirs.insert(place, member.number);
            std::erase_if(theirs, [&](int each) { return !tree_.box_of(each).overlaps(tree_.box_of(other)); });
        }
    }
    for (SolverBody& member : members_) member.has_new_box = false;
}

void SoftSolver::remove(int index) {
    tree_.remove(index);
    disturb(members_[index].body.bounds());
}

void SoftSolver::close_gaps(const Gaps& gaps) {
    gaps.close(members_);
    tree_.close(gaps);
    for (SolverBody& member : members_) {
        member.has_new_box = true;
        std::erase_if(member.contact_pairs,
                      [&](const ContactPair& contact_pair) { return gaps.is_gap(contact_pair.other); });
        for (ContactPair& contact_pair : member.contact_pairs) contact_pair.other = gaps.new_index(contact_pair.other);
    }
    // The step's reusable buffers shrink with the number of bodies too.
    const auto trim = [&](auto&... lists) {
        ((lists.resize(min(lists.size(), members_.size())), trim_capacity(lists)), ...);
    };
    trim(swept_bounds_, order_, islands_, batches_);
}

void SoftSolver::translate(int index, dvec3 by) {
    members_[index].body.translate(by);
    update_tree(index);
}

void SoftSolver::note_jump(int index) {
    members_[index].loads.clear();
    update_tree(index);
    disturb(members_[index].body.bounds());
}

void SoftSolver::disturb(const Box<double>& box) {
    tree_.for_each_overlap(box, [&](int index) {
        SoftBody& body = members_[index].body;
        if (!waking_bounds(body).overlaps(box)) return;
        body.is_asleep = false;
        body.rest_time = 0;
    });
}

void SoftSolver::wake_near_motion(const Level& level) {
    for (const int number : level.moving()) {
        const Box<double> swept = level.all()[number].swept_bounds(kStep);
        tree_.for_each_overlap(swept, [&](int index) {
            if (swept_bounds_[index].overlaps(swept)) members_[index].body.is_asleep = false;
        });
    }
}

void SoftSolver::find_islands(const Level& level) {
    swept_bounds_.clear();
    for (SolverBody& member : members_) {
        const double fall = length(member.body.gravity.value_or(gravity_)) * kStep * kStep;
        member.speed = member.body.likely_speed();
        member.number = int(swept_bounds_.size());
        swept_bounds_.push_back(member.body.bounds().grown(member.speed * kStep + fall + 2 * member.body.clearance()));
        update_tree(member.number, swept_bounds_.back());
    }
    update_nearby();
    wake_near_motion(level);

    order_.clear();
    islands_.clear();
    is_in_island_.assign(members_.size(), false);
    for (int seed = 0; seed < count(); ++seed) {
        if (is_in_island_[seed] || members_[seed].body.is_asleep || members_[seed].body.is_paused()) continue;
        Island island = {.first = int(order_.size())};
        is_in_island_[seed] = true;
        order_.push_back(seed);
        for (size_t next = island.first; next < order_.size(); ++next) {
            const int body = order_[next];
            found_ = members_[body].nearby;
            std::erase_if(found_, [&](int other) {
                return other != body && (!swept_bounds_[other].overlaps(swept_bounds_[body]) ||
                                         !members_[body].body.layers.meets(members_[other].body.layers));
            });
            for (const int other : found_) {
                members_[body].speed = max(members_[body].speed, members_[other].body.likely_speed());
                if (!is_in_island_[other]) {
                    is_in_island_[other] = true;
                    order_.push_back(other);
                }
            }
            members_[body].body.neighbours = int(found_.size()) - 1;
            sync_contact_pairs(members_[body].contact_pairs, {std::ranges::upper_bound(found_, body), found_.end()});
        }
        island.end = int(order_.size());
        std::sort(order_.begin() + island.first, order_.end()); // so that a large island is read in memory order
        plan(island, level);
        islands_.push_back(island);
    }
}

void SoftSolver::plan(Island& island, const Level& level) {
    // The furthest that a body should move in a substep, and between two contact searches, as fractions of its size.
    constexpr double kSubstepMove = 0.12, kSearchMove = 0.35, kMaxForSpeed = 128;
    island.schedule = {min_substeps_, 1};
    for (int i = island.first; i < island.end; ++i) {
        SolverBody& member = members_[order_[i]];
        SoftBody& body = member.body;
        body.is_asleep = false;
        const Box<double> reach =
            swept_bounds_[order_[i]].grown((member.speed - body.likely_speed()) * kStep + 5 * body.clearance());
        level.find_without_proxies(reach, member.colliders);
        std::erase_if(member.colliders, [&](int number) {
            const Collider& collider = level.all()[number];
            return !body.layers.sees(collider.layers.own) ||
                   (collider.moves() && !collider.swept_bounds(kStep).overlaps(reach));
        });
        bool needs_searches = island.end > island.first + 1;
        double speed = body.likely_speed();
        for (const int number : member.colliders) {
            const Collider& collider = level.all()[number];
            needs_searches |= collider.shape != kShapePlane;
            if (!collider.moves()) continue;
            island.is_near_motion = true;
            speed = max(speed, length(collider.velocity + cross(collider.spin, reach.center() - collider.position)));
        }
        body.impact_speed = float(max(speed, double(member.speed)));
        body.is_near_moving_collider = island.is_near_motion;
        const double move = speed * kStep / body.settings().size;
        const auto for_move = [&](double max_move) { return int(std::ceil(min(move / max_move, kMaxForSpeed))); };
        island.schedule.substeps = max(island.schedule.substeps, max(body.substeps_needed(), for_move(kSubstepMove)));
        island.schedule.searches = max(island.schedule.searches, needs_searches ? for_move(kSearchMove) : 1);
    }
    island.schedule.substeps = min(island.schedule.substeps, max_substeps_);
    island.schedule.searches = min(island.schedule.searches, island.schedule.substeps);
}

int SoftSolver::batch_islands() {
    const auto key_of = [&](const Island& island) {
        return std::pair(island.schedule, &members_[order_[island.first]].body.rest_shape());
    };
    if (!std::ranges::is_sorted(islands_, {}, key_of)) std::ranges::stable_sort(islands_, {}, key_of);
    size_t used = 0;
    for (const Island& island : islands_) {
        // A batch that fills the SIMD lanes once stays in the cache for all of its substeps.
        if (used == 0 || batches_[used - 1].size() >= kMaxLanes || batches_[used - 1].schedule() != island.schedule) {
            if (++used > batches_.size()) batches_.emplace_back();
            batches_[used - 1].reset(island.schedule);
        }
        IslandBatch& batch = batches_[used - 1];
        for (int i = island.first; i < island.end; ++i) {
            SolverBody& member = members_[order_[i]];
            batch.add(member);
            for (ContactPair& contact_pair : member.contact_pairs)
                batch.add(member, members_[contact_pair.other], contact_pair);
        }
        substeps_ = max(substeps_, island.schedule.substeps);
    }
    batches_.resize(used);
    return int(used);
}

void SoftSolver::update_sleep(const Island& island) {
    // In reference speeds, body sizes and scaled time. In a heap some bodies always tremble, but do not drift.
    constexpr double kMaxSpeed = 0.08, kMaxDrift = 0.006, kRestTime = 3;
    bool is_at_rest = !island.is_near_motion;
    for (int i = island.first; i < island.end; ++i) {
        SolverBody& member = members_[order_[i]];
        SoftBody& body = member.body;
        // With no weight, nothing would stop a slow drift.
        const double weight = clamp(sqrt(length(body.gravity.value_or(gravity_)) / 9.81), 0.01, 1.0);
        const Box<double> bounds = body.bounds();
        const double moved = max_of(max(abs(bounds.low - member.resting.low), abs(bounds.high - member.resting.high)));
        const double drift_factor =
            weight * clamp(body.slow_time() / 8.0, 1.0, 4.0); // more for a body that only creeps
        body.rest_time += body.scaled_step();
        if (body.top_speed() > kMaxSpeed * weight * body.reference_speed() ||
            moved > kMaxDrift * drift_factor * body.settings().size || body.is_grabbed()) {
            body.rest_time = 0;
            member.resting = bounds;
        }
        is_at_rest &= body.rest_time > kRestTime;
    }
    for (int i = island.first; is_at_rest && i < island.end; ++i) members_[order_[i]].body.stop();
}

void SoftSolver::step(const Level& level) {
    ++steps_;
    substeps_ = 0;
    if (members_.empty()) return;
    if (level.moving().empty() &&
        std::ranges::all_of(members_, [](const SolverBody& member) { return member.body.is_asleep; }))
        return;
    find_islands(level);
    // Small batches run side by side, each on one thread. Large ones run in turn, each on all threads.
    const int batches = batch_islands();
    const auto step_batch = [&](int i) { batches_[i].step({level, gravity_, steps_, threads_}); };
    const auto is_large = [&](int i) {
        return batches_[i].is_large() && 2 * threads_.count() * batches_[i].size() > order_.size();
    };
    threads_.for_each(batches, [&](int i) {
        if (!is_large(i)) step_batch(i);
    });
    for (int i = 0; i < batches; ++i) {
        if (is_large(i)) threads_.with_team([&] { step_batch(i); });
    }
    for (const int body : order_) {
        if (!tree_.box_of(body).contains(waking_bounds(members_[body].body))) update_tree(body, swept_bounds_[body]);
    }
    for (size_t i = 0; may_sleep_ && i < islands_.size(); ++i) update_sleep(islands_[i]);
}

void SoftSolver::serialize(Archive& archive) {
    archive("steps", steps_);
    archive("substeps", substeps_);
    archive.each_existing("bodies", members_, [&](SolverBody& member) {
        member.body.serialize(archive);
        member.level_contacts.serialize(archive);
        archive("resting_bounds", member.resting);
        archive.streams("loads", member.loads);
    });
    // Without this cache, the next step finds the contacts again.
    archive.cache("contact_pairs", ContactPair::cache_layout(), [&] {
        archive.each_existing("bodies", members_, [&](SolverBody& member) {
            archive.each("pairs", member.contact_pairs, [&](ContactPair& pair) {
                archive("other", pair.other);
                archive.expect(size_t(pair.other) < members_.size());
                pair.serialize(archive, member.body, members_[pair.other].body);
            });
        });
    });
    if (!archive.is_loading()) return;
    tree_ = {};
    for (int index = 0; index < count(); ++index) {
        members_[index].has_new_box = true;
        update_tree(index);
    }
}

size_t SoftSolver::memory() const {
    size_t bytes =
        members_.capacity() * sizeof(SolverBody) + swept_bounds_.capacity() * sizeof(Box<double>) + tree_.memory();
    for (const SolverBody& member : members_) {
        bytes += member.body.points().size_bytes() + member.level_contacts.memory();
        for (const ContactPair& contact_pair : member.contact_pairs) bytes += contact_pair.memory();
    }
    for (const IslandBatch& batch : batches_) bytes += batch.memory();
    return bytes;
}

} // namespace ooze::soft
