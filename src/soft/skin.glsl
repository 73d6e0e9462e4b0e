// Skins a model to a soft body's points. Compiles as GLSL and as C++. Needs geometry/geometry_types.glsl. Reads the
// arrays `rigs`, which rig.h describes, and `points`. Needs known_transform(), which gives transform_at()'s result.

SHARED vec3 point_of(int first_point, int point) {
    int at = 3 * (first_point + point);
    return vec3(points[at], points[at + 1], points[at + 2]);
}

// How one of the body's points would move a vertex, which is measured from the first point's place in the model. The
// first three columns are the deformation gradient around the point.
SHARED mat4 transform_at(int rig, int first_point, int point) {
    vec4 stencil = rigs[rig + 2 * point + 1];
    vec3 center = point_of(first_point, point);
    mat3 gradient = mat3(0.0f);
    for (int i = rig + int(stencil.x); i < rig + int(stencil.y); ++i)
        gradient += outerProduct(point_of(first_point, int(rigs[i].w)) - center, vec3(rigs[i]));
    mat4 transform = mat4(gradient);
    transform[3] = vec4(center - gradient * vec3(rigs[rig + 2 * point] - rigs[rig]), 1.0f);
    return transform;
}

// Blends where each of the nearest points would move the vertex (Sumner, Schmid and Pauly 2007).
SHARED Vertex carried(int rig, int binding, int first_point, Vertex vertex) {
    // Mesa's software driver crashes if the first read of `rigs` is in the loop, and another follows the loop.
    vec4 from_first = vec4(vertex.position - vec3(rigs[rig]), 1.0f);
    mat4 transform = mat4(0.0f);
    for (int k = 0; k < 4; ++k) {
        float weight = rigs[binding + 1][k];
        if (weight == 0.0f) break;
        transform += known_transform(rig, first_point, int(rigs[binding][k])) * weight;
    }
    vec3 position = vec3(transform * from_first);
    mat3 blend = mat3(transform);
    blend *= 1.0f / length(abs(blend[0]) + abs(blend[1]) + abs(blend[2]) + 1e-18f);
    mat3 cofactors = mat3(cross(blend[1], blend[2]), cross(blend[2], blend[0]), cross(blend[0], blend[1]));
    vertex.position = position;
    vertex.normal = normalize_or(cofactors * vertex.normal, vertex.normal);
    return vertex;
}
