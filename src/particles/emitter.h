#pragma once

#include <functional>
#include <span>

#include "core/containers.h"
#include "core/turn.h"
#include "particles/births.h"

namespace ooze::particles {

inline constexpr int kMaxCount = 4'000'000;

/// One system of particles. The work of a step does not depend on how many it has.
class Emitter {
public:
    /// Throws for a definition that is wrong. `start` is where its goo or its trail is.
    Emitter(const OozeEmitterDef& given, vec3 gravity, uint32_t seed, dvec3 start);

    void place(dvec3 position, const glm::dquat& turn);
    void stop() { births_.stop(); }
    void step();
    /// Whether it needs sow() after each step.
    bool is_sown() const { return def.source > OOZE_FROM_INSIDE; }
    /// Where the last step's particles were born, from origin(); or none. The first seeds serve a prewarmed past too.
    void sow(std::span<const Seed> seeds);
    /// How many seeds the next sow() takes.
    int seeds_wanted() const { return awaits_past() ? kMostSeedsInStep : seeds_in_step(); }
    /// For one that is inside goo: where that is, and how many particles it has.
    void ride(const Box<double>& bounds, int particles);

    /// As it was `lead` seconds ago, which is under a step.
    Flock flock(double lead = 0) const;
    int count() const;
    dvec3 origin() const { return origin_; }
    const glm::dquat& turn() const { return turn_; }
    Box<double> bounds() const;
    /// A ring, which goes round in `seed_steps` sowings.
    const Vector<Seed>& seeds() const { return seeds_; }
    int seeds_in_step() const { return is_sown() ? int(seeds_.size()) / flock_.seed_steps : 0; }
    int64_t sowings() const { return sowings_; }
    /// Oldest first. `anchor_at` gives a particle of its goo, from origin().
    Vector<OozeMote> motes(const std::function<vec3(int)>& anchor_at) const;

    /// But for its definition.
    void serialize(auto& archive) {
        archive.record(flock_);
        archive.records(seeds_);
        archive(births_, origin_, turn_, steps_, sowings_, reaches_, birthplace_, has_past_);
        archive.expect(!is_sown() || (flock_.seed_steps > 0 && seeds_in_step() > 0));
    }

    const OozeEmitterDef def;

private:
    bool awaits_past() const { return def.prewarm != 0 && def.source != OOZE_FROM_SPLASH && !has_past_; }

    Flock flock_; ///< what does not change with time
    Births births_;
    dvec3 origin_;
    glm::dquat turn_{1, 0, 0, 0};
    int64_t steps_ = 0, sowings_ = 0;
    Vector<Seed> seeds_;
    Vector<Box<float>> reaches_; ///< of each sowing's seeds in a lifetime, by their own velocity
    Box<float> birthplace_;
    bool has_past_ = false;
};

} // namespace ooze::particles
