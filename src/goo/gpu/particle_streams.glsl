// Where a particle's fields lie in a buffer of streams with room for `capacity`. Needs goo_gpu_types.glsl.
// The buffer holds integers, since a float may not keep a bin's bits.

// The index of the `part`th four words of a Particle.
int stream_index(int particle, int part, int capacity) {
    const int kFirstStrain = kLocationSize + kMotionSize;
    int first = part < kLocationSize ? 0 : part < kFirstStrain ? kLocationSize : kFirstStrain;
    int size = part < kLocationSize ? kLocationSize : part < kFirstStrain ? kMotionSize : kStrainSize;
    return first * capacity + size * particle + part - first;
}
