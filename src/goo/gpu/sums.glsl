// Sums over a body or a collider, in fixed point so that the order of the atomics cannot change them. Follows
// common.glsl. See kBodySums.
#ifdef WRITES_SUMS
layout(std430) restrict buffer Sums { int sums[]; };
#else
layout(std430) restrict readonly buffer Sums { int sums[]; };
#endif

int body_sums(int body, int kind) { return (body * kBodySums + kind) * kSumWords; }
int watch_sums(int watch) { return (pass.body_count * kBodySums + watch) * kSumWords; }

// The m-th number of the mat4 at `first_word`.
float load_sum(int first_word, int m) {
    int i = first_word + m * kWordsPerMoment;
    return dot(vec3(sums[i], sums[i + 1], sums[i + 2]), kMomentWordValues);
}

mat4 load_sums(int first_word) {
    mat4 all;
    FOR_UNROLLED (m, kMoments) all[m / 4][m % 4] = load_sum(first_word, m);
    return all;
}

#ifdef WRITES_SUMS
void add_to_sum(int first_word, int m, float value) {
    // An array, since Godot's SPIR-V reader complains of a vector with a variable index.
    const float kValues[] = {kMomentWordValues.x, kMomentWordValues.y, kMomentWordValues.z};
    FOR_UNROLLED (word, kWordsPerMoment) {
        float count = value / kValues[word];
        count = word == kWordsPerMoment - 1 ? roundEven(count) : trunc(count);
        value -= count * kValues[word];
        if (count != 0.0) atomicAdd(sums[first_word + m * kWordsPerMoment + word], int(count));
    }
}

const int kSumRow = kBlockNodes + 1; // the padding spreads the rows over the banks
shared float node_terms[kMoments * kSumRow];

// Adds a term from each of the group's first kBlockNodes invocations, in a fixed order. Every invocation must call it.
void add_block_to_sums(int first_word, mat4 term) {
    int t = int(gl_LocalInvocationIndex);
    if (t < kBlockNodes)
        FOR_UNROLLED (m, kMoments) node_terms[m * kSumRow + t] = term[m / 4][m % 4];
    barrier();
    if (t < kMoments) {
        vec4 sum = vec4(0.0);
        FOR_UNROLLED (i, kBlockNodes) sum[i % 4] += node_terms[t * kSumRow + i];
        add_to_sum(first_word, t, dot(sum, vec4(1.0)));
    }
    barrier();
}
#endif
