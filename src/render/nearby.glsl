// Lets a group of pixels visit only those of a long list's items that are near it.

const int kNearbyWords = 64;
shared uint nearby[kNearbyWords];

bool overlap(ivec4 a, ivec4 b) { return all(lessThan(max(a.xy, b.xy), min(a.zw, b.zw))); }

bool start_sifting() {
    barrier();
    if (gl_LocalInvocationIndex < kNearbyWords) nearby[gl_LocalInvocationIndex] = 0u;
    barrier();
    return true;
}

void note_nearby(int number) { atomicOr(nearby[(number >> 5) % kNearbyWords], 1u << (number & 31)); }

// The first that was noted from `number` on, or `end`.
int next_nearby(int number, int end) {
    while (number < end) {
        uint bits = nearby[(number >> 5) % kNearbyWords] >> (number & 31);
        if (bits != 0u) return number + findLSB(bits);
        number = (number | 31) + 1;
    }
    return end;
}

// Visits in order each number below draw.end for which `is_near`, which must be the same for the whole group. The
// invocations share out the tests, a batch at a time, so all of them must come here.
// clang-format off
#define FOR_NEARBY(number, is_near) \
    for (int batch = 0, end; (end = min(batch + 32 * kNearbyWords, draw.end)) > batch && start_sifting(); batch = end) \
    for (int phase = 0; phase < 2; ++phase, barrier()) \
    if (phase == 0) { \
        for (int number = batch + int(gl_LocalInvocationIndex); number < end; number += GROUP_SIDE * GROUP_SIDE) \
            if (is_near) note_nearby(number); \
    } else \
        for (int number = next_nearby(batch, end); number < end; number = next_nearby(number + 1, end))
// clang-format on
