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
    uint32_t own = 1;                ///< a bit for each layer that the body is on
    uint32_t mask = OOZE_ALL_LAYERS; ///< a bit for each layer that the body collides with

    /// Whether the mask includes any of `layers`.
    bool sees(uint32_t layers) const { return (mask & layers) != 0; }
    /// Whether two bodies collide: each mask must include a layer of the other body.
    bool meets(const Layers& other) const { return sees(other.own) && other.sees(own); }
    /// As meets(), but a collider with a full mask also stops a body that is on no layer.
    bool meets_collider(const Layers& collider) const {
        return sees(collider.own) && (collider.mask == OOZE_ALL_LAYERS || collider.sees(own));
    }
    void serialize(auto& archive) {
        archive("layers", own);
        archive("mask", mask);
    }
};

} // namespace ooze
