// The solving of contacts between features, compiled once for each instruction set.
#pragma once

#include "soft/contact.h"

namespace ooze::soft {

struct ContactKernels {
    /// Separates overlapping features and applies friction. `depenetration` is subtracted from each allowed depth.
    /// Returns the greatest depth found.
    float (*solve)(std::span<FeatureContact> contacts, float depenetration);
    /// As solve(), for two bodies whose points have moved past each other by at most `travel` metres since their
    /// contacts were updated. Contacts that touch and have not slid keep their normals, and those that cannot have met
    /// are passed over. Returns the travel until which none can meet.
    float (*solve_slow)(std::span<FeatureContact> contacts, float depenetration, float travel);
    /// The distance by which the foot of a point on the plane of the face (a, b, c) lies beyond the face's rim.
    float (*miss_of)(vec3 point, vec3 a, vec3 b, vec3 c);
};

const ContactKernels& best_contact_kernels();

} // namespace ooze::soft
