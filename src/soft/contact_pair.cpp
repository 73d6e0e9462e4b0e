#include "soft/contact_pair.h"

#include <algorithm>

namespace ooze::soft {

const FeatureContact* ContactPair::touch() const {
    const auto found = std::ranges::find(contacts_, FeatureContact::kTouching, &FeatureContact::state);
    return found != contacts_.end() ? &*found : nullptr;
}

void ContactPair::serialize(Archive& archive, SoftBody& first, SoftBody& second) {
    archive(color, shift_, reach_left_, depenetration_speed_, recomputes_normals_);
    contacts_.resize(archive.count(contacts_.size()));
    const std::span<MassPoint> firsts = first.points(), seconds = second.points();
    for (FeatureContact& c : contacts_) {
        for (MassPoint*& point : c.points) {
            // The second body's points are numbered after the first's.
            const size_t number = archive.pass<uint32_t>(point == nullptr   ? 0
                                                         : first.has(point) ? point - firsts.data()
                                                                            : point - seconds.data() + firsts.size());
            Archive::expect(number < firsts.size() + seconds.size());
            point = number < firsts.size() ? &firsts[number] : &seconds[number - firsts.size()];
        }
        archive(c.shift, c.clearance, c.normal, c.friction, c.lateral_tolerance, c.stick_distance, c.allowed_depth,
                c.kind, c.state, c.is_one_way, c.may_be_seam, c.weights, c.anchor, c.inertia, c.slide_left);
    }
}

void ContactPair::update_contacts(SoftBody& first, SoftBody& second, float seconds, float fall,
                                  NarrowPhase& narrow_phase) {
    const vec3 shift = first.origin() - second.origin();
    const float clearance = min(first.clearance(), second.clearance());
    const float move =
        seconds * max(max(first.likely_speed(), second.likely_speed()), distance(first.velocity(), second.velocity()));
    recomputes_normals_ = true;
    reach_left_ -= 2 * move;
    if (reach_left_ > 0 && shift == shift_) return;
    reach_left_ = (move < 4 * clearance ? 8 : 2) * clearance; // a slow pair's search lasts for several steps
    depenetration_speed_ = min(first.depenetration_speed(), second.depenetration_speed());

    // Touching contacts are kept, unless they may be hooking two tangled bodies together.
    const vec3 apart = first.center() + shift - second.center();
    const bool are_tangled = length(apart) < 0.3 * min(first.settings().size, second.settings().size);
    if (std::exchange(shift_, shift) != shift || are_tangled) contacts_.clear();
    std::erase_if(contacts_, [](const FeatureContact& contact) { return contact.state != FeatureContact::kTouching; });
    const auto kept = ptrdiff_t(contacts_.size());
    const ContactParams params = {shift, clearance, move + fall + reach_left_, 10 * clearance,
                                  sqrt(first.settings().friction * second.settings().friction)};
    narrow_phase.between_solids(first.deformed_hull(), second.deformed_hull(),
                                length(apart) > clearance ? normalize(apart) : vec3(0, 1, 0), params, contacts_);
    const auto is_kept = [&](const FeatureContact& found) {
        return std::ranges::count(contacts_.begin(), contacts_.begin() + kept, found.points, &FeatureContact::points) >
               0;
    };
    contacts_.erase(std::remove_if(contacts_.begin() + kept, contacts_.end(), is_kept), contacts_.end());
}

} // namespace ooze::soft
