#include "bench/soft_layout.h"

#include "stage/errors.h"

namespace bench {

using namespace stage;

SoftLayout::SoftLayout(OozeSoftShape of_shape, int count, bool heaped) : shape(of_shape), is_heaped(heaped) {
    constexpr int kLayers = 8;
    const int side = int(std::ceil(std::sqrt(double(count) / (heaped ? kLayers : 1))));
    const float spacing = kSize * (heaped && shape == OOZE_SOFT_SPHERE ? 1.15f : 1.8f), width = spacing * float(side);
    solids.push_back({{0, -2, 0}, {width + 8, 4, width + 8}});
    for (int wall = 0; heaped && wall < 4; ++wall) {
        StaticBox& solid = solids.emplace_back(StaticBox{{0, 5, 0}, {width + 8, 14, width + 8}});
        const int axis = wall < 2 ? 0 : 2;
        solid.center[axis] = (width / 2 + 2) * (wall % 2 == 0 ? 1.0f : -1.0f);
        solid.size[axis] = 4;
    }
    for (int i = 0; i < count; ++i) {
        const glm::ivec3 cell(i % side, i / (side * side), i / side % side);
        const vec3 jitter = heaped ? sin(float(i + 1) * vec3(2.4f, 1.37f, 0.83f)) : vec3(0);
        starts.push_back({spacing * (vec3(cell) + 0.5f) - vec3(width / 2, heaped ? 0 : 0.3f * kSize, width / 2) +
                              0.03f * kSize * jitter,
                          glm::quat(3.0f * jitter)});
    }
}

WorldHandle SoftLayout::make_world(std::vector<OozeSoftId>& bodies) const {
    OozeWorldDef world_def;
    ooze_world_def_init(&world_def, sizeof world_def);
    world_def.threads = 1;
    world_def.sleep = 0;
    world_def.floor = 0;
    OozeWorld* made = nullptr;
    check(ooze_world_create(&world_def, &made));
    WorldHandle world(made);
    for (const StaticBox& solid : solids) {
        OozeColliderDef def;
        ooze_collider_def_init(&def, sizeof def);
        put3(solid.center, def.position);
        put3(solid.size, def.box);
        OozeColliderId id;
        check(ooze_collider_create(made, &def, &id));
    }
    for (const auto& [center, rotation] : starts) {
        OozeSoftDef def;
        ooze_soft_def_init(&def, sizeof def);
        def.shape = shape;
        def.sphere = kSize / 2;
        def.orientation[3] = rotation.w;
        put3(vec3(kSize), def.box);
        put3(center, def.position);
        put3(vec3(rotation.x, rotation.y, rotation.z), def.orientation);
        check(ooze_soft_create(made, &def, &bodies.emplace_back()));
    }
    return world;
}

} // namespace bench
