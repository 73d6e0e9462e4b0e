// Adds up one tally from each invocation of a group, in a fixed tree. The first invocation gets the total.
layout(local_size_x = kTallyGroupSize) in;

shared MotionSums partial[kTallyGroupSize / 2];

MotionSums reduced(MotionSums own) {
    int t = int(gl_LocalInvocationIndex);
    for (int stride = kTallyGroupSize / 2; stride > 0; stride /= 2) {
        if (t >= stride && t < 2 * stride) partial[t - stride] = own;
        barrier();
        if (t < stride) own = combined(own, partial[t]);
        barrier();
    }
    return own;
}
