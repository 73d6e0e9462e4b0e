#pragma once

#include "world/bodies/crawler_bodies.h"
#include "world/bodies/host_colliders.h"
#include "world/bodies/soft_bodies.h"
#include "world/coupling/dent.h"

namespace ooze {

/// Exchanges impulses between goo, soft bodies, mesh crawlers and the host's rigid bodies. Goo meets a soft body or a
/// crawler as a proxy collider.
class BodyCoupling {
public:
    BodyCoupling(Level& level, HostColliders& colliders, GooBodies& goos, SoftBodies& softs, CrawlerBodies& crawlers)
        : level_(level), colliders_(colliders), goos_(goos), softs_(softs), crawlers_(crawlers) {}

    /// Call before_goo(), before_softs() and after_softs() in this order in each step.
    void before_goo();
    void before_softs();
    void after_softs();
    /// Call at the end of a World::step() that took at least one step. `elapsed` is the host's time since the last such
    /// call, and `dropped` is the part that was not simulated, both in seconds.
    void settle(int steps, double elapsed, double dropped);

    void serialize(Archive& archive) { archive("soft_bodies", nearby_softs_); }

private:
    /// A soft body near goo.
    struct NearbySoftBody {
        AddedMassFilter added_mass;
        dvec3 last_impulse{0}; ///< the last impulse from goo while the body was awake
        Dent dent;
        int collider = -1; ///< the proxy's index in Level::all_with_proxies() in this step, or -1
        bool is_near = false;

        void serialize(Archive& archive) {
            archive("added_mass", added_mass);
            archive("last_impulse", last_impulse);
            archive("dent", dent);
        }
    };

    /// Fills in the impulse and arm of make_patch()'s result. `grounded_mass` is the slime's mass, or 0 for airborne
    /// slime.
    void press_collider(const ContactLoad& load, double grounded_mass, const std::function<ContactPatch()>& make_patch);
    void press_with_goo(int goo, const ContactLoad& load);
    bool is_movable(const OozeBody& name) const;
    void update_proxies();
    /// Appends the proxies of the mesh crawlers that goo may touch.
    void add_crawler_proxies(Vector<SoftBodyProxy>& proxies);
    /// Applies impact_impulse() between each goo and the bodies of one kind that are about to hit the goo. Returns
    /// whether any body was slowed.
    bool limit_impacts(OozeBodyKind kind, double seconds);
    /// Adds expelling_impulse() to a patch, and applies the opposite to the goo.
    void expel(int goo, const Collider& body, double body_mass, ContactPatch& patch);
    void push_soft(int soft, NearbySoftBody& nearby);
    void apply_reactions(const AddedMassFilter& added_mass);
    /// Adds the downward part of an impulse on grounded goo to the load on the fixed collider that bears the goo.
    void pass_to_ground(int goo, dvec3 impulse);

    Level& level_;
    HostColliders& colliders_;
    GooBodies& goos_;
    SoftBodies& softs_;
    CrawlerBodies& crawlers_;
    ScratchPool scratch_;
    OrderedMap<uint64_t, NearbySoftBody> nearby_softs_; ///< keyed by the soft body's id, cast to an integer
};

} // namespace ooze
