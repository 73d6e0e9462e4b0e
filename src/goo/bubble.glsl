// Bubbles have no state: the clock determines how far each has risen. Compiles as GLSL and as C++.
#include "core/scramble.glsl"

CONSTANT uint kBubbleClockSteps = 1u << 20u; // the clock wraps here, before a float loses too much precision

struct Bubble {
    uint seed;
    float radius; // fraction of the body's radius
    float period; // seconds for one rise
    float rises;  // rises completed so far; the bubble pops at each whole number
};

SHARED Bubble bubble_at(uint number, float clock) {
    Bubble bubble;
    bubble.seed = pcg_hash(number);
    vec2 random = vec2(uvec2(bubble.seed & 0xffffu, bubble.seed >> 16u)) / 65535.0f;
    float size = mix(0.3f, 1.0f, random.x * random.x * random.x);
    bubble.radius = 0.085f * size;
    // In creeping flow, speed is proportional to the radius squared. The period is capped, or small bubbles would seem
    // stuck.
    bubble.period = 3.0f / max(size * size, 0.25f);
    bubble.rises = clock / bubble.period + random.y;
    return bubble;
}

// A random number for the rise under way, which picks where the bubble rises.
SHARED uint rise_hash(Bubble bubble) { return pcg_hash(bubble.seed + uint(bubble.rises)); }

// The height above a point that has goo for `below` cells under it and `above` cells over it. `radius` is in cells.
SHARED float bubble_height(Bubble bubble, float radius, float below, float above) {
    return mix(-0.6f * below, above - 0.9f * radius, bubble.rises - floor(bubble.rises));
}

// A bubble grows, pops, and shrinks where the `fill` at its centre leaves it no room.
SHARED float shown_bubble_radius(Bubble bubble, float radius, float fill) {
    const float kGrowSeconds = 0.5f, kPopSeconds = 0.1f;
    float seconds = (bubble.rises - floor(bubble.rises)) * bubble.period;
    float life = min(sqrt(seconds / kGrowSeconds), (bubble.period - seconds) / kPopSeconds);
    return radius * min(life, 1.0f) * smoothstep(0.5f, 0.5f + min(0.25f * radius, 0.4f), fill);
}
