// How a sprite slumps into a puddle. Compiles as GLSL and as C++. Places are from its foot, in its own heights.
#include "core/shared.glsl"

SHARED float melted_height(float melt) { return 1.0f - 0.9f * melt; }

// Its foot runs out first.
SHARED float melted_width(float melt, float y) {
    float below = clamp(1.0f - y, 0.0f, 1.0f);
    return 1.0f + melt * (0.9f * below * below + 0.2f * melt);
}

SHARED vec2 melted(vec2 place, float melt) { return place * vec2(melted_width(melt, place.y), melted_height(melt)); }

SHARED vec2 unmelted(vec2 place, float melt) {
    float y = place.y / melted_height(melt);
    return vec2(place.x / melted_width(melt, y), y);
}
