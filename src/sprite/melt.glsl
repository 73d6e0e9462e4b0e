// How a sprite slumps into a puddle. Compiles as GLSL and as C++. Positions are in sprite heights from the foot.
#include "core/shared.glsl"

SHARED float melted_height(float melt) { return 1.0f - 0.9f * melt; }

// The foot spreads first.
SHARED float melted_width(float melt, float y) {
    float below = clamp(1.0f - y, 0.0f, 1.0f);
    return 1.0f + melt * (0.9f * below * below + 0.2f * melt);
}

SHARED vec2 melted(vec2 position, float melt) {
    return position * vec2(melted_width(melt, position.y), melted_height(melt));
}

SHARED vec2 unmelted(vec2 position, float melt) {
    float y = position.y / melted_height(melt);
    return vec2(position.x / melted_width(melt, y), y);
}
