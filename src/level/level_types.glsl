// The level as both the CPU and the GPU read it. Compiles as GLSL and as C++.
#ifndef OOZE_LEVEL_LAYOUT_GLSL
#define OOZE_LEVEL_LAYOUT_GLSL
#include "core/shared.glsl"

CONSTANT int kShapeBox = 0;
CONSTANT int kShapeSphere = 1;
CONSTANT int kShapeMesh = 2;
CONSTANT int kShapePlane = 3; // solid below its own y = 0

// Kinds of mesh. A closed one has an inside, behind its triangles.
CONSTANT int kOpenMesh = 0;
CONSTANT int kClosedMesh = 1;
CONSTANT int kDeformingMesh = 2;       // closed, and rebuilt in each step, so its surface may jump past a particle
CONSTANT float kDeformingReach = 1.0f; // cells within which a point inside a deforming mesh is always found

// Corners in metres, in the mesh's own frame. The three w components hold the unit normal.
struct Triangle {
    vec4 a, b, c;
};

// Stored depth first, so a walk needs no stack: go on to the next node, or skip this one's subtree.
struct BvhNode {
    vec3 low;
    int skip; // index of the first node after this node's subtree
    vec3 high;
    int triangles; // first * 8 + count; 0 for an inner node
};

// These two unpack BvhNode::triangles.
SHARED int leaf_first_triangle(int leaf) { return leaf >> 3; }
SHARED int leaf_triangle_count(int leaf) { return leaf & 7; }

// A collider at the start of a step, measured in grid cells and in seconds.
// Its centre is whole cells plus a fraction, so that it is as exact 5 km out as at the origin.
struct PlacedCollider {
    ivec3 cell;
    int shape;
    vec3 fraction;
    float cell_size; // metres
    vec3 axis_x;
    int first_node;
    vec3 axis_y;
    int end_node;
    vec3 axis_z;
    float radius; // of the bounding sphere
    vec3 half_size;
    int moves;
    vec3 velocity;
    float friction;
    vec3 spin;      // rad/s
    float adhesion; // Pa
    uint layers;
    int mesh_kind;
    uint mask; // the layers that a soft body proxy collides with
    int watch; // the entry of StepPlan::watches that sums the loads on the collider, or -1
};

#endif
