// Bubbles have no state: the clock tells how far each has risen. Compiles as GLSL and as C++.
#include "core/scramble.glsl"

CONSTANT uint kBubbleClockSteps = 1u << 20u; // the clock starts again before a float grows too coarse for it

struct Bubble {
    uint seed;
    float radius; // in its body's radii
    float period; // seconds
    float rises;  // so far; it pops at each whole number
};

SHARED Bubble bubble_at(uint number, float clock) {
    Bubble bubble;
    bubble.seed = scramble(number);
    vec2 luck = vec2(uvec2(bubble.seed & 0xffffu, bubble.seed >> 16u)) / 65535.0f;
    float size = mix(0.3f, 1.0f, luck.x * luck.x * luck.x);
    bubble.radius = 0.085f * size;
    // In creeping flow the speed goes with the radius squared. The slowest are hurried, or they would seem stuck.
    bubble.period = 3.0f / max(size * size, 0.25f);
    bubble.rises = clock / bubble.period + luck.y;
    return bubble;
}
