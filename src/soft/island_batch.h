#pragma once

#include "core/parallel.h"
#include "soft/contact_pair.h"
#include "soft/surroundings.h"

namespace ooze::soft {

/// A body, and what is kept beside it during a step.
struct Member {
    Body body;
    Surroundings surroundings;
    Vector<int> colliders;     ///< that it may reach
    float speed = 0;           ///< that it may have, or be given by a neighbour
    uint64_t colors = 0;       ///< of its pairs
    Vector<ContactPair> bonds; ///< with later bodies
    int number = 0, supports = 0;
    Box<double> resting; ///< its bounds when it last moved
    float new_load = 0;
    Vector<Load> loads; ///< on the level, in the last step that it was awake for
};

/// Steps whole islands of bodies, all with one count of substeps. What an island gets does not depend on the others.
class IslandBatch {
public:
    struct Pace {
        int substeps;
        int searches; ///< for contacts
        auto operator<=>(const Pace&) const = default;
    };
    struct Setting {
        const Level& level;
        vec3 gravity;
        uint64_t step;
        Threads& threads;
    };

    void reset(Pace pace);
    void add(Member& member) { members_.push_back(&member); }
    /// Two of its bodies that may touch.
    void add(Member& first, Member& second, ContactPair& bond) { pairs_.push_back({&first, &second, &bond}); }
    size_t size() const { return members_.size(); }
    Pace pace() const { return pace_; }

    void step(const Setting& setting);
    size_t memory() const;

private:
    /// No two of one colour share a body, but for the last colour.
    static constexpr int kColors = 64;

    struct Pair {
        Member *first, *second;
        ContactPair* bond;
    };
    struct Rest {
        Member *upper, *lower;
        double height;
    };

    template <class Work>
    void for_each(Threads& threads, size_t count, const Work& work) const;
    void color_pairs();
    void arrange(const Setting& setting);
    void search(const Setting& setting);
    void search_level(const Setting& setting, Member& member) const;
    void take_substep(const Setting& setting);
    void pass_loads_down(vec3 up);

    Pace pace_{};
    int done_ = 0, next_search_ = 0; ///< in substeps
    Vector<Member*> members_;        ///< by form
    Vector<Lane> lanes_;             ///< one for each member
    Vector<ivec2> packs_;            ///< runs of members that share the SIMD lanes
    Vector<Pair> pairs_;             ///< by colour
    Vector<Rest> rests_;
    Vector<ContactPair*> live_; ///< those with contacts, by colour
    Vector<int> color_ends_;    ///< in those
};

} // namespace ooze::soft
