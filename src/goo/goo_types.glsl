// Goo's data as both back ends hold it. Compiles as GLSL and as C++.
// "Grid units" are cells, substeps and particle masses.
#ifndef OOZE_GOO_LAYOUT_GLSL
#define OOZE_GOO_LAYOUT_GLSL
#include "core/shared.glsl"

CONSTANT float kParticlesPerCell = 8.0f;
CONSTANT float kMaxNodeSpeed = 0.5f; // cells per substep, along each axis
// Every material yields beyond this strain, or its stiffness would need a shorter substep.
CONSTANT float kMaxElasticStrain = 4.0f;
CONSTANT int kChunkSize = 1024; // consecutive particles of one body that are summed together

// A block is 4^3 nodes of one body, and the 4^3 cells that have those nodes as their lowest corners. A particle's bin
// is the block whose tile, the 2^3 blocks from there upward, holds its stencil with a node to spare on every side.
CONSTANT int kBlockNodes = 64;
CONSTANT int kNeighbours = 27; // the 3^3 blocks around a block, itself included
CONSTANT float kBinLow = 1.5f; // a binned particle lies in [kBinLow, kBinLow + 4)
// A bin's particles reach 6^3 nodes and 5^3 cells, from number 1 of the tile on.
CONSTANT int kBinNodeSide = 6;
CONSTANT int kBinCellSide = 5;
CONSTANT int kBinNodes = 216;
CONSTANT int kBinCells = 125;

// A particle between transfers. Measured in cells and seconds, so that the substep may change.
struct Particle {
    vec3 position;  // relative to the first node of the bin, so precision is the same everywhere
    float volume;   // J, the ratio of current volume to rest volume
    ivec4 bin;      // block coordinates, then the body; while the host edits a body, the particle that this one copies
    vec4 motion[3]; // one per velocity component: xyz is the gradient (a row of C), and w the value
    vec3 stretch;   // xx, yy, zz of the volume-preserving elastic left Cauchy-Green tensor
    float fill;     // the grid's fill around the particle, at its last transfer
    vec3 shear;     // xy, xz, yz of the same tensor as `stretch`
    uint dye;       // see dye.glsl
};

SHARED vec3 velocity_of(Particle p) { return vec3(p.motion[0].w, p.motion[1].w, p.motion[2].w); }

// A material's constants in grid units.
struct Material {
    float bulk;
    float shear;
    float yield_strain; // sqrt(2/3) yield stress / shear
    float relaxation;   // viscosity / shear
    float flow_index;
    float log2_relaxation;
    float tension;
    float packing_rate;    // rate per substep at which J follows the measured packing
    float damping;         // the viscosity below yield
    float surface_damping; // the viscosity of a cell that is nearly empty
    float unused0, unused1;
};

// A ball in which the nodes move at a given velocity: a hand, or the mouth of a tap.
CONSTANT int kGrips = 4;
struct Grip {
    vec3 center;   // cells from the body's anchor, at the start of the step
    float radius;  // 0 for none; the grips in use come first
    vec3 velocity; // cells per second
    float moves;   // 1 if the ball moves with its goo, and else 0
};

// One body's parameters for one step. The host plans them, and steered() adds what depends on the body's state.
struct BodyParams {
    Material material;
    vec3 gravity; // grid units
    int substeps;
    ivec3 anchor; // a cell near the centre; the origin for sums over the body
    int island;   // bodies that may touch share an island and a substep count; -1 for a sleeping body
    vec3 up;
    float dt;      // seconds per substep
    vec3 velocity; // velocity of the centre; grid units
    float density;
    float stress_unit; // grid units in 1 Pa
    int first_collider;
    int end_collider;
    float collider_speed;    // cells per second; speed of the fastest collider nearby
    int transfers;           // times that the particles meet the grid in the step
    int is_mls;              // nonzero for MLS-MPM, which has a transfer in every substep
    float travel;            // cells that a particle may move in the step
    float acceleration_unit; // nodes hold the slow terms in this unit, which suits their fixed-point sums
    vec3 turning;            // angular acceleration, in `acceleration_unit`
    float cell_size;         // metres
    vec3 tread;              // velocity at which the body walks over whatever it touches; grid units
    float scatter_dt;        // seconds; the unit of time of the velocities that the last step left on the GPU's grid
    vec3 center;             // cells from the anchor to the centre of mass
    int shares_island;       // nonzero if the island has other bodies
    vec3 anchor_in_island;   // metres from the centre of the island's first body
    float reach;             // cells from the centre to the furthest point of the mold; 0 for plain goo
    int first_particle;      // index of the body's first particle in the GPU's buffers
    int particles;
    int first_chunk;
    uint number_bits; // bits needed for a particle's index within the body
    uint layers, mask;
    int first_watch, end_watch;         // range in StepPlan::watches, the colliders whose loads are measured
    int first_neighbour, end_neighbour; // range in StepPlan::neighbours, the bodies that this body's nodes collide with
    float still_speed; // cells per second under which a part of a puddle may sleep, on the CPU; 0 if none may
    float stickiness;  // Pa
    float min_fill;    // a particle with less fill around it rejoins the bulk; see respawn_target()
    int unused0, unused1, unused2;
    Grip grips[kGrips];
};

// The substeps that one transfer covers.
struct SubstepRange {
    int first;
    int count;
};

SHARED SubstepRange substeps_of_transfer(BodyParams body, int transfer) {
    SubstepRange range;
    range.first = body.substeps * transfer / body.transfers;
    range.count = transfer < body.transfers ? body.substeps * (transfer + 1) / body.transfers - range.first : 0;
    return range;
}

// The header of the block table.
struct GridCounts {
    int blocks; // exceeds the capacity if the grid did not fit
    int jobs;
    int particles;
    int contacts;
};

SHARED ivec3 node_in_block(int index) { return ivec3(index & 3, (index >> 2) & 3, index >> 4); }
SHARED int index_in_block(ivec3 node) { return (node.x & 3) | ((node.y & 3) << 2) | ((node.z & 3) << 4); }
SHARED ivec3 tile_corner(int corner) { return ivec3(corner & 1, (corner >> 1) & 1, corner >> 2); }
SHARED int corner_of(ivec3 tile_node) {
    return (tile_node.x >> 2) | ((tile_node.y >> 2) << 1) | ((tile_node.z >> 2) << 2);
}
SHARED int link_to(ivec3 step) { return 13 + step.x + 3 * step.y + 9 * step.z; }
SHARED ivec3 step_of_link(int link) { return ivec3(link % 3, link / 3 % 3, link / 9) - 1; }
SHARED ivec3 first_cell(ivec4 key) { return ivec3(key) * 4; }
SHARED ivec3 nearest_node(vec3 position) { return ivec3(floor(position + 0.5f)); }

// Moves a particle to the bin that its position is in.
SHARED Particle rebinned(Particle p) {
    ivec3 crossed = ivec3(floor((p.position - kBinLow) * 0.25f));
    p.position -= vec3(4 * crossed);
    p.bin += ivec4(crossed, 0);
    return p;
}

// The body index is not hashed, so that all blocks at one position lie in one probe sequence of the table.
SHARED uint hash_of(ivec4 key) {
    uint hash = uint(key.x) * 0x9e3779b1u + uint(key.y) * 0x85ebca77u + uint(key.z) * 0xc2b2ae3du;
    hash = (hash ^ (hash >> 15u)) * 0x2c1b3c6du;
    return hash ^ (hash >> 13u);
}

// The quadratic B-spline's weights for nodes base + 0, 1, 2 (the columns), from position - base.
SHARED mat3 stencil_weights(vec3 f) {
    return mat3(0.5f * (1.5f - f) * (1.5f - f), 0.75f - (f - 1.0f) * (f - 1.0f), 0.5f * (f - 0.5f) * (f - 0.5f));
}

// Ten bits for each of three numbers in [-1, 1]. Zero stays exactly zero.
SHARED uint pack_direction(vec3 v) {
    ivec3 bits = ivec3(round(clamp(v, -1.0f, 1.0f) * 511.0f)) & 1023;
    return uint(bits.x | (bits.y << 10) | (bits.z << 20));
}

SHARED vec3 unpack_direction(uint bits) {
    return vec3(ivec3(int(bits << 22u), int(bits << 12u), int(bits << 2u)) >> 22) / 511.0f;
}

// Packs a node's velocity for drawing: from cells per second to half floats in cells per step.
SHARED uvec2 pack_flow(vec3 velocity) {
    vec3 in_a_step = velocity / 60.0f;
    return uvec2(packHalf2x16(vec2(in_a_step)), packHalf2x16(vec2(in_a_step.z, 0.0f)));
}

// The fraction of a node's stencil that lies behind a plane `distance` cells away. See node_weights().
SHARED float solid_fraction(float distance, bool is_mls) {
    float d = min(abs(distance), 1.5f);
    float tail = (1.5f - d) * (1.5f - d);
    float beyond = d < 0.5f ? 0.5f - 0.5f * d : 0.25f * tail;
    if (is_mls) beyond = d < 0.5f ? 0.5f - 0.75f * d + d * d * d / 3.0f : (1.5f - d) * tail / 6.0f;
    return distance < 0.0f ? 1.0f - beyond : beyond;
}

// A node's walls are a uvec4. x and y are the packed normals of up to two surfaces near the node, and z has their
// colliders in 16 bits each. w has four bytes: the clearance, the solid fraction, and the gap to each surface.
CONSTANT float kWallReach = 2.5f;          // cells within which a node looks for walls
CONSTANT float kBondGap = 0.9f;            // cells of gap across which adhesion holds a node
CONSTANT float kWallDistanceSteps = 64.0f; // per cell

SHARED float wall_byte(uint distances, int index) { return float((distances >> uint(8 * index)) & 255u); }
// Cells to the nearest surface, rounded down.
SHARED float clearance_of(uint distances) { return wall_byte(distances, 0) / kWallDistanceSteps; }
// The fraction of the node's stencil that lies in colliders.
SHARED float solid_of(uint distances) { return wall_byte(distances, 1) / 255.0f; }
// Cells that the node may move toward a wall in one transfer.
SHARED float gap_of(uint distances, int wall) { return wall_byte(distances, 2 + wall) / kWallDistanceSteps; }

// How one wall moves at a node, and how it holds the node, during a transfer.
struct WallSurface {
    vec3 velocity;              // grid units
    uint friction_and_adhesion; // two half floats
};

// Where a node meets another body during a transfer.
struct NodeContact {
    int node;          // the lowest of the other body's eight nodes around the point
    uint fraction;     // packed; the point's offset from that node
    uint normal;       // packed; out of the other body, or zero for no contact
    uint body_and_gap; // the other body in 16 bits, and the gap in cells as a half float
};

// A body's load on a collider is summed over the nodes that the collider constrained, with r from the body's anchor.
// The columns are: (push, fill), (r x push, fill r r), (fill r, 0) and (fill normal, 0). A push is the momentum given
// to a node in a transfer, measured in kPushUnit, which suits fixed-point sums.
CONSTANT float kPushUnit = 1.0f / 256.0f;

SHARED mat4 load_of(vec3 push, float fill, vec3 r, vec3 normal) {
    return mat4(vec4(push / kPushUnit, fill), vec4(cross(r, push) / kPushUnit, fill * dot(r, r)), vec4(fill * r, 0.0f),
                vec4(fill * normal, 0.0f));
}

// A grip stands in for a node's walls, as the collider of this number and up.
CONSTANT int kFirstGrip = 0xfff0;
CONSTANT float kGripFriction = 60000.0f; // more than any collider's, and still a half float

SHARED int collider_of(uvec4 walls, int wall) { return int((walls.z >> uint(16 * wall)) & 0xffffu); }

// A block's fill in fifteenths, eight nodes to a word. The host keeps these blocks for queries.
struct CoarseDensityBlock {
    ivec4 key;
    uint fills[8];
};

SHARED uint quantized_fill(float fill, int node) {
    return uint(min(fill, 1.0f) * 15.0f + 0.5f) << uint(4 * (node & 7));
}

// A node's witness is its nearest particle, among the particles whose nearest node it is: the minimum of
// pack_witness().
CONSTANT uint kNoWitness = 0xffffffffu;

SHARED uint pack_witness(vec3 offset) {
    ivec3 bits = clamp(ivec3((offset + 0.5f) * 512.0f), 0, 511);
    return uint(bits.x | (bits.y << 9) | (bits.z << 18)) | (uint(dot(offset, offset) * 40.0f) << 27u);
}

SHARED vec3 unpack_witness(uint bits) {
    return (vec3(ivec3(int(bits), int(bits >> 9u), int(bits >> 18u)) & 511) + 0.5f) / 512.0f - 0.5f;
}

#include "goo/dye.glsl"

#endif
