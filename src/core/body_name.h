// Naming and filtering bodies of any kind.
#pragma once

#include <ooze/ooze.h>

#include <bit>

namespace ooze {

inline OozeBody name_of(OozeColliderId id) { return {OOZE_BODY_COLLIDER, {.collider = id}}; }
inline OozeBody name_of(OozeGooId id) { return {OOZE_BODY_GOO, {.goo = id}}; }
inline OozeBody name_of(OozeSoftId id) { return {OOZE_BODY_SOFT, {.soft = id}}; }
inline OozeBody name_of(OozeCrawlerId id) { return {OOZE_BODY_CRAWLER, {.crawler = id}}; }
inline OozeBody name_of(OozeSpriteId id) { return {OOZE_BODY_SPRITE, {.sprite = id}}; }

inline bool is_same(const OozeBody& a, const OozeBody& b) {
    return a.kind == b.kind && std::bit_cast<uint64_t>(a.as) == std::bit_cast<uint64_t>(b.as);
}

/// The collision layers that a body is on, and the mask of those it collides with. See OOZE_ALL_LAYERS.
struct Layers {
    uint32_t own = 1, mask = OOZE_ALL_LAYERS;

    bool sees(uint32_t layers) const { return (mask & layers) != 0; }
    bool meets(const Layers& other) const { return sees(other.own) && other.sees(own); }
    /// A body that is on no layer still collides with the level.
    bool meets_solid(const Layers& solid) const {
        return sees(solid.own) && (solid.mask == OOZE_ALL_LAYERS || solid.sees(own));
    }
    void serialize(auto& archive) {
        archive("layers", own);
        archive("mask", mask);
    }
};

} // namespace ooze
