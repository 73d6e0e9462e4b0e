// A job's 8^3 nodes in shared memory, and the stencil over them.

layout(local_size_x = kGroupSize) in;

const int kTilePlane = 64 + 4; // the padding spreads a bin's cells over all 32 banks
const int kTileSize = 8 * kTilePlane;

int tile_index(ivec3 node) { return node.z * kTilePlane + node.y * 8 + node.x; }

// The i-th node of a tile, going block by block so that neighbouring invocations touch neighbouring memory.
ivec3 tile_node(int i) { return 4 * tile_corner(i >> 6) + node_in_block(i & 63); }
int node_of_job(int job, int i) { return jobs[job].blocks[i >> 6] * kBlockNodes + (i & 63); }

bool is_in_tile(vec3 position) {
    return all(greaterThanEqual(position, vec3(kTileLow))) && all(lessThan(position, vec3(kTileHigh)));
}

struct Stencil {
    ivec3 base;
    vec3 offset; // from the base
    mat3 weights;
};

Stencil stencil_at(vec3 position) {
    vec3 base = floor(position - 0.5);
    return Stencil(ivec3(base), position - base, stencil_weights(position - base));
}

// An invocation's two nodes are in opposite blocks. A wall then seldom holds both, and its group waits for only one.
const int kTileParts = 2, kToOppositeBlock = 7 * kBlockNodes;

#define FOR_TILE_NODES(i) \
    [[unroll]] for (int part = 0, i = int(gl_LocalInvocationIndex); part < kTileParts; ++part, i ^= kToOppositeBlock)
#define FOR_PARTICLES(i, count) [[dont_unroll]] for (int i = int(gl_LocalInvocationIndex); i < (count); i += kGroupSize)
#define FOR_JOBS(job) for (int job = int(gl_WorkGroupID.x); job < counts.jobs; job += int(gl_NumWorkGroups.x))

// ---- A particle in `state` ----

struct Running {
    vec3 position;
    Strain strain;
    vec3 pull;
};

#define FIELD(field, slot) state[uint(slot) / kBatchSize].field[uint(slot) % kBatchSize]

Running load_running(int slot) {
    vec4 a = FIELD(position_volume, slot), b = FIELD(stretch_xy, slot), c = FIELD(xz_yz_pull, slot);
    return Running(a.xyz, Strain(a.w, Symmetric(b.x, b.y, b.z, b.w, c.x, c.y)), vec3(c.zw, FIELD(pull_z, slot)));
}

// Expects the pull to be as it was loaded.
void store_moved(int slot, Running p) {
    FIELD(position_volume, slot) = vec4(p.position, p.strain.volume);
    FIELD(stretch_xy, slot) = vec4(p.strain.b.xx, p.strain.b.yy, p.strain.b.zz, p.strain.b.xy);
    FIELD(xz_yz_pull, slot) = vec4(p.strain.b.xz, p.strain.b.yz, p.pull.xy);
}

void store_pull(int slot, vec3 pull) {
    FIELD(xz_yz_pull, slot).zw = pull.xy;
    FIELD(pull_z, slot) = pull.z;
}

// ---- The velocity around a particle: its gradient's three columns, then its value ----

#define Flow mat4x3

Matrix gradient_of(Flow flow) {
    return Matrix(Row(flow[0].x, flow[1].x, flow[2].x), Row(flow[0].y, flow[1].y, flow[2].y),
                  Row(flow[0].z, flow[1].z, flow[2].z));
}

Flow stored_flow(int particle, float dt) {
    return transpose(
               mat3x4(particles[particle].motion[0], particles[particle].motion[1], particles[particle].motion[2])) *
           dt;
}

// ---- A particle that outruns its tile ----
// It uses the grid directly while its whole stencil has blocks, and flies free until the next binning otherwise.

ivec3 stencil_step(int i) { return ivec3(i % 3, i / 3 % 3, i / 9); }
float stencil_weight(Stencil stencil, ivec3 step) {
    vec3 along = mix(mix(stencil.weights[0], stencil.weights[1], equal(step, ivec3(1))), stencil.weights[2],
                     equal(step, ivec3(2)));
    return along.x * along.y * along.z;
}

int find_node(ivec4 bin, ivec3 node) { return node_in(bin.w, first_cell(bin) + node); }

bool has_blocks(ivec4 bin, ivec3 base) {
    [[dont_unroll]] for (int corner = 0; corner < 8; ++corner) {
        if (find_node(bin, base + 2 * tile_corner(corner)) < 0) return false;
    }
    return true;
}
