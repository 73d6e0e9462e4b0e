// How heavy and how stiff a slime is where it presses on something. See cushion.h.
#pragma once

#include <functional>

#include "world/bodies/goos.h"
#include "world/bodies/softs.h"
#include "world/coupling/added_mass_filter.h"

namespace ooze {

/// But for its impulse and its arm.
ContactPatch contact_patch_of(const Goos& goos, int goo, const Load& load);
ContactPatch contact_patch_of(const Softs& softs, int soft, const Load& load);

/// Where a goo's surface, as it was last seen, is about to meet some colliders. These loads have no impulse.
Vector<Load> foresee_loads(const Goos& goos, int goo, const Level& level,
                           const std::function<bool(const OozeBody&)>& is_wanted, ScratchPool* scratch);

/// The impulse for one step that works a body out of goo that has closed round it. The goo is owed the opposite.
/// Zero unless the goo holds a shape, since things may sink in a liquid.
dvec3 expelling_impulse(const Goos& goos, int goo, const ContactPatch& patch, const Collider& body, double body_mass);

/// The part of a pad's refund that its slime, which has this mass, can take.
dvec3 refund_of(const ContactPatch& patch, double mass, dvec3 gravity);

} // namespace ooze
