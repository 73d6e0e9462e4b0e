#pragma once

#include "core/parallel.h"
#include "soft/contact_pair.h"
#include "soft/level_contacts.h"

namespace ooze::soft {

/// A soft body, and the solver's data about it.
struct SolverBody {
    SoftBody body;
    LevelContacts level_contacts;
    Vector<int> colliders;             ///< indices of the colliders within reach
    float speed = 0;                   ///< m/s that the body may have, or be given by a neighbour
    uint64_t colors = 0;               ///< a bit for each colour that the body's pairs use
    Vector<ContactPair> contact_pairs; ///< with bodies of higher index
    Vector<int> nearby;                ///< sorted; includes every body whose box in the tree overlaps this body's
    bool has_new_box = true;           ///< `nearby` is out of date
    SubstepParams params;
    int number = 0, supports = 0;
    int place = 0;       ///< among the members of its batch
    Box<double> resting; ///< the body's bounds when it last moved
    float new_load = 0;
    Vector<ContactLoad> loads; ///< on the level, in the last step in which the body was awake
};

/// Steps whole islands of bodies with the same substep count. An island's result does not depend on the others.
class IslandBatch {
public:
    struct Schedule {
        int substeps;
        int searches; ///< contact searches in a step
        auto operator<=>(const Schedule&) const = default;
    };
    struct StepContext {
        const Level& level;
        vec3 gravity;
        uint64_t step;
        Threads& threads;
    };

    void reset(Schedule schedule);
    void add(SolverBody& member) {
        member.place = int(members_.size());
        members_.push_back(&member);
    }
    /// Adds a pair of the batch's bodies that may touch.
    void add(SolverBody& first, SolverBody& second, ContactPair& contact_pair) {
        pairs_.push_back({&first, &second, &contact_pair});
    }
    size_t size() const { return members_.size(); }
    /// Whether the batch has enough bodies to share among threads.
    bool is_large() const { return members_.size() >= 96; }
    Schedule schedule() const { return schedule_; }

    void step(const StepContext& context);
    size_t memory() const;

private:
    /// No two pairs of one colour share a body, except in the last colour.
    static constexpr int kColors = 64;

    struct Pair {
        SolverBody *first, *second;
        ContactPair* contact_pair;
    };
    struct ActivePair {
        ContactPair* contact_pair;
        std::array<std::span<const MassPoint>, 2> points;
        ivec2 places;

        void prefetch() const;
    };
    /// A run of `arranged_` that shares the SIMD lanes.
    struct Pack {
        int first, end;
        size_t history; ///< where its floats start in `histories_`
    };
    struct Support {
        SolverBody *upper, *lower;
        double height;
    };

    template <class Work>
    void for_each(Threads& threads, size_t count, const Work& work) const;
    void color_pairs();
    void start_step(const StepContext& context);
    void arrange();
    void search(const StepContext& context);
    void search_level(const StepContext& context, SolverBody& member) const;
    void relax(const Pack& pack, int substeps, const MoveHistory* history) const;
    void take_substep(const StepContext& context, bool follows_search);
    void pass_loads_down(vec3 up);

    Schedule schedule_{};
    int substeps_done_ = 0, next_search_ = 0; ///< in substeps
    Vector<SolverBody*> members_;
    /// The members by rest shape, with those that meet only walls last. These take all their substeps in one go.
    Vector<SolverBody*> arranged_;
    Vector<SubstepParams> substep_params_; ///< one for each of `arranged_`
    Vector<SubstepMove> moves_;            ///< by the members' places
    Vector<int> forced_, near_level_; ///< the busy ones of `arranged_` that have external forces, and level contacts
    Vector<Pack> packs_;
    Vector<float> histories_; ///< see MoveHistory
    size_t busy_packs_ = 0;   ///< how many meet more than walls
    Vector<Pair> pairs_;      ///< sorted by colour
    Vector<Support> supports_;
    Vector<ActivePair> active_pairs_; ///< the pairs with contacts, sorted by colour
    Vector<int> color_ends_;          ///< where each colour ends in `active_pairs_`
};

} // namespace ooze::soft
