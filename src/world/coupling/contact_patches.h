// Estimates the mass and stiffness of slime where it presses on a body. See added_mass_filter.h.
#pragma once

#include <functional>

#include "world/bodies/goo_bodies.h"
#include "world/bodies/soft_bodies.h"
#include "world/coupling/added_mass_filter.h"

namespace ooze {

/// Builds the patch for a load. The caller sets the patch's `impulse` and `arm`.
ContactPatch contact_patch_of(const GooBodies& goos, int goo, const ContactLoad& load);
ContactPatch contact_patch_of(const SoftBodies& softs, int soft, const ContactLoad& load);

/// Predicts where a goo's last reported surface is about to meet colliders. The predicted loads have no impulse.
Vector<ContactLoad> predict_loads(const GooBodies& goos, int goo, const Level& level,
                                  const std::function<bool(const OozeBody&)>& is_wanted, ScratchPool* scratch);

/// One step's impulse that pushes a body out of goo that has enclosed it. The caller applies the opposite to the goo.
/// The impulse is zero unless the goo holds a shape, since bodies may sink in a liquid.
dvec3 expelling_impulse(const GooBodies& goos, int goo, const ContactPatch& patch, const Collider& body,
                        double body_mass);

/// The part of a patch's reaction that applies to its slime, whose mass is `mass` kg.
dvec3 reaction_of(const ContactPatch& patch, double mass, dvec3 gravity);

} // namespace ooze
