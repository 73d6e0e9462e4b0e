// A job's 8^3 nodes in shared memory, and the stencil over them.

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

#define FOR_TILE_NODES(i) \
    [[unroll]] for (int part = 0, i = int(gl_LocalInvocationIndex); part < 512 / kGroupSize; ++part, i += kGroupSize)
#define FOR_JOBS(job) for (int job = int(gl_WorkGroupID.x); job < counts.jobs; job += int(gl_NumWorkGroups.x))

// ---- A particle's fields in `state` ----

const int kPosition = 0, kVolume = 3, kStretch = 4, kShear = 7, kPull = 10;

#define FIELD(field, slot) state[(field)*run.particle_count + (slot)]

vec3 load3(int field, int slot) { return vec3(FIELD(field, slot), FIELD(field + 1, slot), FIELD(field + 2, slot)); }
void store3(int field, int slot, vec3 value) {
    FOR_UNROLLED (axis, 3) FIELD(field + axis, slot) = value[axis];
}

Strain make_strain(float volume, vec3 stretch, vec3 shear) {
    return Strain(volume, Symmetric(stretch.x, stretch.y, stretch.z, shear.x, shear.y, shear.z));
}

Strain load_strain(int slot) { return make_strain(FIELD(kVolume, slot), load3(kStretch, slot), load3(kShear, slot)); }

void store_strain(int slot, Strain strain) {
    FIELD(kVolume, slot) = strain.volume;
    store3(kStretch, slot, vec3(strain.b.xx, strain.b.yy, strain.b.zz));
    store3(kShear, slot, vec3(strain.b.xy, strain.b.xz, strain.b.yz));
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
