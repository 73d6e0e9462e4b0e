#include "soft/contact_pair.h"

#include <algorithm>

namespace ooze::soft {

const FeatureContact* ContactPair::touch() const {
    const auto found = std::ranges::find(contacts_, FeatureContact::kTouching, &FeatureContact::state);
    return found != contacts_.end() ? &*found : nullptr;
}

namespace {

/// A contact with numbers for its points. The second body's are numbered after the first's.
struct StoredContact {
    FeatureContact contact;
    uvec4 points;

    void serialize(auto& archive) {
        archive("points", points);
        archive("shift", contact.shift);
        archive("clearance", contact.clearance);
        archive("normal", contact.normal);
        archive("friction", contact.friction);
        archive("lateral_margin", contact.lateral_tolerance);
        archive("slip_limit", contact.stick_distance);
        archive("initial_depth", contact.allowed_depth);
        archive("kind", contact.kind);
        archive("state", contact.state);
        archive("is_one_way", contact.is_one_way);
        archive("may_be_seam", contact.may_be_seam);
        archive("weights", contact.weights);
        archive("anchor", contact.anchor);
        archive("inertia", contact.inertia);
        archive("slide_left", contact.slide_left);
    }
};

} // namespace

uint64_t ContactPair::cache_layout() { return layout_hash<1, StoredContact>(); }

void ContactPair::serialize(Archive& archive, SoftBody& first, SoftBody& second) {
    archive("color", color);
    archive("shift", shift_);
    archive("reach_left", reach_left_);
    archive("relief_speed", depenetration_speed_);
    const std::span<MassPoint> firsts = first.points();
    const std::span<MassPoint> seconds = second.points();
    const auto number_of = [&](const MassPoint* point) -> size_t {
        if (point == nullptr) return 0;
        return first.has(point) ? point - firsts.data() : point - seconds.data() + firsts.size();
    };
    Vector<StoredContact> stored;
    for (const FeatureContact& contact : contacts_) {
        const auto& [a, b, c, d] = contact.points;
        stored.push_back({contact, uvec4(number_of(a), number_of(b), number_of(c), number_of(d))});
    }
    archive.streams("contacts", stored);
    if (!archive.is_loading()) return;
    for (auto& [contact, numbers] : stored) {
        for (int i = 0; i < 4; ++i) {
            const size_t number = numbers[i];
            archive.expect(number < firsts.size() + seconds.size());
            contact.points[i] = number < firsts.size() ? &firsts[number] : &seconds[number - firsts.size()];
        }
        contacts_.push_back(contact);
    }
}

void ContactPair::update_contacts(SoftBody& first, SoftBody& second, float seconds, float fall,
                                  NarrowPhase& narrow_phase) {
    const vec3 shift = first.origin() - second.origin();
    const float clearance = min(first.clearance(), second.clearance());
    const float move =
        seconds * max(max(first.likely_speed(), second.likely_speed()), distance(first.velocity(), second.velocity()));
    travel_ = idle_until_ = 0;
    for (FeatureContact& contact : contacts_) contact.slide_left = contact.idle_until = 0;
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
    const bool has_touch = kept > 0 && first.rest_shape().hull.is_simple() && second.rest_shape().hull.is_simple();
    const ContactParams params = {.shift = shift,
                                  .clearance = clearance,
                                  .reach = move + fall + reach_left_,
                                  .tolerance = 10 * clearance,
                                  .friction = sqrt(first.settings().friction * second.settings().friction),
                                  .has_touch = has_touch};
    vec3 axis = length(apart) > clearance ? normalize(apart) : vec3(0, 1, 0);
    if (has_touch) axis = first.has(contacts_[0].points[0]) ? contacts_[0].normal : -contacts_[0].normal;
    reach_left_ += narrow_phase.between_solids(first.deformed_hull(), second.deformed_hull(), axis, params, contacts_);
    const auto is_kept = [&](const FeatureContact& found) {
        return std::any_of(contacts_.begin(), contacts_.begin() + kept, [&](const FeatureContact& old) {
            return old.points[0] == found.points[0] && old.points == found.points; // comparing whole arrays is slow
        });
    };
    contacts_.erase(std::remove_if(contacts_.begin() + kept, contacts_.end(), is_kept), contacts_.end());
}

} // namespace ooze::soft
