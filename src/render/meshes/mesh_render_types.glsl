// Types and bindings that the mesh kernels share with the host. Compiles as GLSL and as C++.
// Metres. Needs crawl/crawl_types.glsl.

// One model to deform.
struct DeformedMesh {
    CrawlerPose pose;
    vec3 offset; // added to each vertex
    int vertices;
    int first_resting, first_moved;
    int first_point; // soft bodies only, like `rig`
    int unused;
    ivec4 rig;       // soft::Rig's first, bindings and springs, and then the count of springs
    ivec4 colliders; // crawlers only: x and y are the range of nearby colliders
};

// A deformed mesh as one view or light sees it.
struct DrawnMesh {
    ivec4 pixels; // the rectangle that the mesh may cover: first pixel, and end
    vec3 root;    // relative to the eye
    int deformed_mesh;
    int first_moved, first_face, faces;
    uint first_id; // id of the first face, among all the faces drawn together
    int first_group;
    int spread;    // log2 of the side of the square of invocations that share a face
    float outward; // -1 if the mesh is inside out, otherwise 1
    float radius;
    vec3 absorption;
    float scattering;
    vec3 emission;
    float ior;
    float dispersion, roughness, wiggle, wiggle_phase;
    vec4 change; // see RenderMesh
    vec3 up;
    float height;
    vec4 coat;
    vec4 spin; // radians per step, about `root`
};

// The rasterized faces at one pixel. All zero between pictures.
struct Fragment {
    uint nearness;
    uint id;   // the nearest face's id plus 1; after shading, `id` and `exit` hold the colour
    uint exit; // nearness of the nearest face through which a ray leaves the goo
};
