// The buffer `grid` has two halves of three planes, each with four words for every node. Follows common.glsl.
// The planes hold the node's (velocity, mass), and the two parts of the CellTerms of its cell. A substep reads one half
// and writes the other, starting from half 0. Until then, half 1 holds the fixed-point sums that the particles scatter.
const int kNodePlane = 0, kCellPlane = 1, kSumsHalf = 1;

int grid_index(int half_number, int plane, int node) {
    return (3 * (half_number & 1) + plane) * pass.block_capacity * kBlockNodes + node;
}

// Integer sums do not depend on the order of the atomics. With fewer bits, rounding acts as a drag.
const float kFixedOne = 16777216.0;
const float kFixedStrain = 4194304.0;

float mass_of(ivec4 sums) { return float(uint(sums.w)) / kFixedOne; }
vec3 scattered_velocity(ivec4 sums) { return sums.w == 0 ? vec3(0.0) : vec3(sums.xyz) / float(uint(sums.w)); }

// The unit of time of the momentum that was scattered for this round, in seconds.
float scatter_dt_of(int body) { return pass.transfer == 0 ? bodies[body].scatter_dt : bodies[body].dt; }

// The buffer `kicks` holds each node's fixed-point change of velocity by contacts, for even and for odd substeps.
int kick_index(int substep, int node) { return 3 * ((substep & 1) * pass.block_capacity * kBlockNodes + node); }
