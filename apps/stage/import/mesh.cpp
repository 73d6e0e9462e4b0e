#include "stage/import/mesh.h"

namespace stage {

OozeMesh Mesh::view() const {
    return {positions.empty() ? nullptr : &positions[0].x, indices.data(), positions.size(), indices.size() / 3};
}

void Mesh::scale(vec3 factors) {
    for (vec3& position : positions) position *= factors;
    for (vec3& normal : normals) normal = normal == vec3(0) ? normal : normalize(normal / factors);
}

void Mesh::turn(dvec3 degrees) {
    const glm::quat rotation = dquat(radians(degrees));
    for (std::vector<vec3>* vectors : {&positions, &normals}) {
        for (vec3& vector : *vectors) vector = rotation * vector;
    }
}

Mesh box_mesh(vec3 size) {
    Mesh mesh;
    for (int corner = 0; corner < 8; ++corner)
        mesh.positions.push_back((vec3(corner & 1, corner >> 1 & 1, corner >> 2) - 0.5f) * size);
    mesh.normals.assign(8, vec3(0));
    mesh.indices = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                    2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};
    return mesh;
}

Mesh sphere_mesh(float radius, uint32_t rings) {
    const uint32_t around = 2 * rings;
    Mesh mesh;
    for (uint32_t ring = 0; ring <= rings; ++ring) {
        for (uint32_t i = 0; i < around; ++i) {
            const vec2 angle = vec2(ring, i) * glm::pi<float>() / float(rings);
            mesh.normals.emplace_back(std::sin(angle.x) * std::cos(angle.y), std::cos(angle.x),
                                      std::sin(angle.x) * std::sin(angle.y));
            mesh.positions.push_back(mesh.normals.back() * radius);
            const uint32_t here = ring * around + i, next = ring * around + (i + 1) % around;
            if (ring < rings)
                mesh.indices.insert(mesh.indices.end(),
                                    {here, next, next + around, here, next + around, here + around});
        }
    }
    return mesh;
}

Mesh capsule_mesh(float radius, float height) {
    Mesh mesh = sphere_mesh(radius, 31); // an odd number leaves a band at the equator
    for (vec3& position : mesh.positions) position.y += std::copysign(std::max(height / 2 - radius, 0.0f), position.y);
    return mesh;
}

} // namespace stage
