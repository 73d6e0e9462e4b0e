// What the kernels that draw meshes and their host agree on. Compiles as GLSL and as C++. Metres.
// Needs crawl/crawl_types.glsl.

CONSTANT int kSkinsSlot = 40;
CONSTANT int kGroundSlot = 41;
CONSTANT int kCollidersSlot = 42;
CONSTANT int kBvhNodesSlot = 43;
CONSTANT int kLevelTrianglesSlot = 44;
CONSTANT int kRestingSlot = 45;
CONSTANT int kMovedSlot = 46;
CONSTANT int kFacesSlot = 47;
CONSTANT int kPaintsSlot = 48;
CONSTANT int kMeshesSlot = 49;
CONSTANT int kFragmentsSlot = 50;
CONSTANT int kRigsSlot = 51;
CONSTANT int kSoftPointsSlot = 52;

// One model to deform.
struct Skin {
    Pose pose;
    vec3 offset; // added to each vertex
    int vertices;
    int first_resting, first_moved;
    int first_point; // for a soft body, as is `rig`
    int unused;
    ivec4 rig;       // the first three of soft::Rig, and then its count of springs
    ivec4 colliders; // for a crawler: the first that is near it, the end of those, and nothing
};

// A skin as one view or light sees it.
struct DrawnMesh {
    ivec4 pixels; // that it may cover: the first, and the end
    vec3 root;    // from the eye
    int skin;
    int first_moved, first_face, faces;
    uint first_id; // of its faces, among all that are drawn together
    int first_group;
    int spread;    // each face is shared by a square of invocations, with this many bits to a side
    float outward; // -1 if it is inside out
    float radius;
    vec3 absorption;
    float scattering;
    vec3 emission;
    float ior;
    float dispersion, roughness, wiggle, wiggle_phase;
    vec4 change; // see MeshSubject
    vec3 up;
    float height;
    vec4 coat;
    vec4 spin; // radians in a step, about its root
};

// What the faces leave at one pixel. All zero between pictures.
struct Fragment {
    uint nearness;
    uint id;   // of the nearest face, plus 1. Once it is shaded, this and the next hold its colour.
    uint exit; // the nearness of the nearest face through which light leaves goo
};
