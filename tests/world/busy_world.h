// A small world with every kind of body and asset, and with commands under way. It uses only the C API of release
// 0.1.0, since the snapshots in version_1/ were made from it with that release.
#pragma once

#include <ooze/ooze.h>

#include <array>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace test::busy_world {

/// It travels in each snapshot of version_1/ as the host's bytes, so its layout must not change.
struct Ids {
    int32_t texture, model, shape, spare_sheet, sheet;
    OozeColliderId destroyed, crate, coin, door, ramp, mound;
    OozeGooId walker, grabbed, host, joiner, steered, halved, half;
    OozeSoftId pinned, dragged, lower, upper, poked;
    OozeCrawlerId hunter, follower, driver;
    OozeLinkId link;
    OozeTrailId goo_trail, crawler_trail;
    OozeSpriteId sprite;
    std::array<OozeEmitterId, 6> emitters; ///< one for each source
};

/// Numbers by name, such as "walker.center".
using Report = std::map<std::string, std::vector<double>>;

using Point = std::array<double, 3>;
using Triple = std::array<float, 3>;

inline void check(OozeResult result) {
    if (result != OOZE_OK) throw std::runtime_error(ooze_last_error());
}

template <class Def>
Def defaults(void (*init)(Def*, size_t)) {
    Def def;
    init(&def, sizeof def);
    return def;
}

template <class T>
void set(T (&field)[3], std::array<double, 3> values) {
    for (int axis = 0; axis < 3; ++axis) field[axis] = T(values[axis]);
}

inline OozeMesh octahedron() {
    static constexpr float kCorners[] = {1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1};
    static constexpr uint32_t kFaces[] = {0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5};
    return {kCorners, kFaces, 6, 8};
}

inline void step(OozeWorld* world, int steps) {
    for (int i = 0; i < steps; ++i) check(ooze_world_step(world, OOZE_STEP_SECONDS));
}

inline void add_assets(OozeWorld* world, Ids& ids) {
    constexpr int kWidth = 32;
    constexpr int kHeight = 16;
    std::vector<uint8_t> pixels; // two discs, side by side
    for (int i = 0; i < kWidth * kHeight; ++i) {
        const int x = i % kHeight - 8;
        const int y = i / kWidth - 8;
        pixels.insert(pixels.end(), {uint8_t(i), 200, 90, uint8_t(x * x + y * y < 45 ? 255 : 0)});
    }
    check(ooze_world_add_texture(world, pixels.data(), kWidth, kHeight, &ids.texture));

    const OozeModelPart part = {.triangle_count = 8, .color = {1, 0.5f, 0.25f, 1}, .texture = ids.texture};
    OozeModelDef model = defaults(ooze_model_def_init);
    model.mesh = octahedron();
    model.parts = &part;
    model.part_count = 1;
    check(ooze_world_add_model(world, &model, &ids.model));
    check(ooze_world_add_shape(world, &model.mesh, &ids.shape));

    std::array<OozeSpriteFrame, 2> frames{};
    for (OozeSpriteFrame& frame : frames) frame.width = frame.height = kHeight;
    frames[1].x = kHeight;
    OozeSheetDef sheet = defaults(ooze_sheet_def_init);
    sheet.pixels = pixels.data();
    sheet.width = kWidth;
    sheet.height = kHeight;
    sheet.frames = frames.data();
    sheet.frame_count = frames.size();
    check(ooze_world_add_sheet(world, &sheet, &ids.spare_sheet));
    check(ooze_world_add_sheet(world, &sheet, &ids.sheet));
}

inline void add_colliders(OozeWorld* world, Ids& ids) {
    const auto add = [&](OozeColliderId& id, OozeColliderShape shape, Point position, float size, float mass) {
        std::array<float, 27> distances;
        distances.fill(0.2f);
        distances[13] = -0.3f;
        OozeColliderDef def = defaults(ooze_collider_def_init);
        def.shape = shape;
        set(def.position, position);
        set(def.box, {size, size, size});
        def.sphere = size;
        def.mesh = octahedron();
        def.field = {distances.data(), {3, 3, 3}, size};
        def.mass = mass;
        check(ooze_collider_create(world, &def, &id));
    };
    add(ids.destroyed, OOZE_COLLIDER_BOX, {9, 9, 9}, 1, 0);
    add(ids.ramp, OOZE_COLLIDER_MESH, {3, -0.7, 4}, 1, 0);
    check(ooze_collider_destroy(world, ids.destroyed));
    add(ids.crate, OOZE_COLLIDER_BOX, {0.4, 0.15, 0}, 0.3f, 8);
    add(ids.coin, OOZE_COLLIDER_SPHERE, {0, 0.3, 0}, 0.04f, 0.1f);
    add(ids.door, OOZE_COLLIDER_BOX, {-3, 0.5, 5}, 1, 0);
    add(ids.mound, OOZE_COLLIDER_FIELD, {-4, 0, -4}, 0.5f, 0);
}

inline void add_goos(OozeWorld* world, Ids& ids) {
    const auto add = [&](OozeGooId& id, double x, double z, float volume) {
        OozeGooDef def = defaults(ooze_goo_def_init);
        set(def.position, {x, 0.17, z});
        def.volume = volume;
        def.eyes = 1;
        def.bubbles = 5;
        check(ooze_goo_create(world, &def, &id));
    };
    add(ids.walker, 0, 0, 0.025f);
    add(ids.grabbed, 0, -2, 0.015f);
    add(ids.host, 2, -2, 0.015f);
    add(ids.joiner, 2.9, -2, 0.015f);
    add(ids.steered, -2, -2, 0.015f);
    add(ids.halved, 5, -3, 0.015f);
}

inline void add_softs(OozeWorld* world, Ids& ids) {
    const auto add = [&](OozeSoftId& id, OozeSoftShape shape, Point position) {
        OozeSoftDef def = defaults(ooze_soft_def_init);
        def.shape = shape;
        set(def.position, position);
        set(def.box, {0.2, 0.2, 0.2});
        def.sphere = 0.1f;
        def.divisions = 2;
        def.model = ids.model;
        def.scale = shape == OOZE_SOFT_MODEL ? 0.15f : 1;
        check(ooze_soft_create(world, &def, &id));
    };
    add(ids.pinned, OOZE_SOFT_BOX, {5, 1, 0});
    add(ids.dragged, OOZE_SOFT_SPHERE, {6, 0.1, 0});
    add(ids.lower, OOZE_SOFT_BOX, {-0.3, 0.1, 0.2});
    add(ids.upper, OOZE_SOFT_BOX, {-0.3, 0.31, 0.2});
    add(ids.poked, OOZE_SOFT_MODEL, {7, 0.15, 0});
}

inline void add_crawlers(OozeWorld* world, Ids& ids) {
    OozeCrawlerDef def = defaults(ooze_crawler_def_init);
    def.speed = 1.5f;
    set(def.position, {0, 0, 3});
    check(ooze_crawler_create(world, &def, &ids.hunter));
    def.goo = ids.steered;
    def.radius = 0.3f;
    check(ooze_crawler_create(world, &def, &ids.driver));
    def.goo = {};
    def.model = ids.model;
    def.navigates = 0;
    set(def.position, {-2, 0, 1});
    check(ooze_crawler_create(world, &def, &ids.follower));

    OozeLinkDef link = defaults(ooze_link_def_init);
    set(link.from, {-6, 0, 0});
    set(link.to, {-7, 0, 0});
    check(ooze_link_create(world, &link, &ids.link));

    OozeTrailDef trail = defaults(ooze_trail_def_init);
    trail.crawler = ids.hunter;
    trail.texture = ids.texture;
    check(ooze_trail_create(world, &trail, &ids.crawler_trail));
    trail.crawler = {};
    trail.goo = ids.walker;
    check(ooze_trail_create(world, &trail, &ids.goo_trail));
}

inline void add_sprite_and_emitters(OozeWorld* world, Ids& ids) {
    OozeSpriteDef sprite = defaults(ooze_sprite_def_init);
    set(sprite.position, {0, 0.5, -5});
    sprite.sheet = ids.sheet;
    sprite.falls = sprite.trail = 1;
    sprite.caustic_texture = ids.texture;
    check(ooze_sprite_create(world, &sprite, &ids.sprite));

    const std::array<OozeColorKey, 2> gradient = {{{0, {1, 0, 0, 1}}, {1, {0, 0, 1, 0.5f}}}};
    for (int source = 0; source < int(ids.emitters.size()); ++source) {
        OozeEmitterDef def = defaults(ooze_emitter_def_init);
        def.source = source;
        def.goo = ids.walker;
        def.trail = ids.crawler_trail;
        def.grid[0] = def.grid[1] = def.grid[2] = 2;
        def.rate = 60;
        def.lifetime = 0.2f;
        def.gradient = gradient.data();
        def.key_count = gradient.size();
        def.texture = ids.texture;
        def.draw = source == OOZE_FROM_GRID ? OOZE_DRAW_MODEL : OOZE_DRAW_BILLBOARD;
        def.model = ids.model;
        check(ooze_emitter_create(world, &def, &ids.emitters[source]));
    }
}

inline void give_long_commands(OozeWorld* world, const Ids& ids) {
    check(ooze_collider_move_to(world, ids.door, Point{-3, 0.5, 6}.data(), nullptr, 0.75));
    check(ooze_goo_move(world, ids.walker, Triple{1, 0, 0}.data()));
    check(ooze_goo_swallow(world, ids.walker, ids.coin));
    int32_t socket = 0;
    check(ooze_goo_add_socket(world, ids.walker, Triple{0, 1, 0}.data(), &socket));
    check(ooze_goo_move(world, ids.joiner, Triple{-1, 0, 0}.data()));
    check(ooze_goo_merge(world, ids.host, ids.joiner));
    check(ooze_soft_pin(world, ids.pinned, Point{5.1, 1.1, 0.1}.data(), 0.01f));
    check(ooze_soft_grab(world, ids.dragged, Point{6, 0.2, 0}.data()));
    check(ooze_soft_drag(world, ids.dragged, Point{6, 0.8, 0}.data()));
    check(ooze_crawler_go_to(world, ids.hunter, Point{1.2, 0, 3}.data(), 0.05f));
    check(ooze_crawler_go_to(world, ids.driver, Point{-2, 0, 0}.data(), 0.05f));
    const std::array<double, 9> path = {-2, 0, 1, -2, 0, 2, -4, 0, 2};
    check(ooze_crawler_follow(world, ids.follower, path.data(), nullptr, 3));
    const std::array<OozeSpriteKey, 2> keys = {{{0, 0.11f}, {1, 0.31f}}};
    check(ooze_sprite_play(world, ids.sprite, keys.data(), keys.size(), 1));
    check(ooze_sprite_move(world, ids.sprite, Triple{1, 0, 0}.data()));
}

inline void give_short_commands(OozeWorld* world, const Ids& ids) {
    check(ooze_goo_morph(world, ids.grabbed, ids.shape, 0.5f));
    check(ooze_goo_grab(world, ids.grabbed, Point{0, 0.22, -2}.data()));
    check(ooze_goo_drag(world, ids.grabbed, Point{0, 0.6, -2}.data()));
    check(ooze_soft_poke(world, ids.poked, Point{7, 0.25, 0}.data(), 1));
    int32_t hit = 0;
    check(ooze_sprite_poke(world, ids.sprite, Point{0.3, 0.4, -5}.data(), 1, &hit));
    check(ooze_sprite_flash(world, ids.sprite, Triple{1, 0, 0}.data(), 0.5f));
    check(ooze_sprite_set_flip(world, ids.sprite, 1, 0));
    check(ooze_emitter_stop(world, ids.emitters[OOZE_FROM_BOX]));
}

inline OozeWorldDef world_def() {
    OozeWorldDef def = defaults(ooze_world_def_init);
    def.cell_size = 0.1f;
    def.seed = 7;
    def.threads = 1;
    return def;
}

/// Fills an empty world, and takes 20 steps. The event of a split is still to be reported.
inline Ids populate(OozeWorld* world) {
    Ids ids{};
    for (const auto add : {add_assets, add_colliders, add_goos, add_softs, add_crawlers, add_sprite_and_emitters})
        add(world, ids);
    give_long_commands(world, ids);
    step(world, 18);
    give_short_commands(world, ids);
    step(world, 2);
    check(ooze_goo_split(world, ids.halved, Triple{1, 0, 0}.data(), nullptr, &ids.half));
    check(ooze_goo_apply_impulse(world, ids.half, Triple{5, 0, 0}.data()));
    return ids;
}

/// Takes one body's numbers.
struct Entry {
    template <class T, size_t N>
    void operator()(const char* field, const T (&values)[N]) const {
        std::vector<double>& all = report[body + "." + field];
        all.insert(all.end(), values, values + N);
    }
    void operator()(const char* field, double value) const { report[body + "." + field].push_back(value); }

    Report& report;
    std::string body;
};

inline void report_goo(OozeWorld* world, OozeGooId id, const Entry& add) {
    add("exists", ooze_goo_exists(world, id));
    if (ooze_goo_exists(world, id) == 0) return;
    OozeGooState state;
    check(ooze_goo_get_state(world, id, &state, sizeof state));
    add("center", state.center);
    add("max", state.max);
    add("velocity", state.velocity);
    add("color", state.color);
    add("mass", state.mass);
    add("cell_size", state.cell_size);
    add("socket_count", state.socket_count);
    OozeSocket socket;
    check(ooze_goo_get_socket(world, id, state.socket_count - 1, &socket, sizeof socket));
    add("socket", socket.position);
    const OozeParticle* particles = nullptr;
    size_t count = 0;
    check(ooze_goo_read_particles(world, id, &particles, &count));
    add("particle_count", double(count));
    for (size_t i = 0; i < count; i += 40) add("particles", particles[i].position);
}

inline void report_soft(OozeWorld* world, OozeSoftId id, const Entry& add) {
    OozeSoftState state;
    check(ooze_soft_get_state(world, id, &state, sizeof state));
    add("center", state.center);
    add("velocity", state.velocity);
    add("mass", state.mass);
    OozeSkin skin;
    check(ooze_soft_read_skin(world, id, &skin, sizeof skin));
    add("vertex_count", double(skin.vertex_count));
    for (size_t i = 0; i < 3 * skin.vertex_count; i += 7) add("skin", skin.positions[i]);
}

inline void report_collider(OozeWorld* world, OozeColliderId id, const Entry& add) {
    OozeColliderState state;
    check(ooze_collider_get_state(world, id, &state, sizeof state));
    add("position", state.position);
    add("max", state.max);
    add("impulse", state.impulse);
    add("swallowed_by", state.swallowed_by.generation);
}

inline void report_crawler(OozeWorld* world, OozeCrawlerId id, const Entry& add) {
    OozeCrawlerState state;
    check(ooze_crawler_get_state(world, id, &state, sizeof state));
    add("root", state.root);
    add("reach_point", state.reach_point);
    add("phase", state.phase);
    add("status", state.status);
}

inline void report_trail(OozeWorld* world, OozeTrailId id, const Entry& add) {
    const OozeTrailRung* rungs = nullptr;
    size_t count = 0;
    check(ooze_trail_read(world, id, &rungs, &count));
    if (count > 0) add("first_rung", rungs[0].left);
    if (count > 0) add("last_rung", rungs[count - 1].left);
}

inline void report_sprite(OozeWorld* world, OozeSpriteId id, const Entry& add) {
    OozeSpriteState state;
    check(ooze_sprite_get_state(world, id, &state, sizeof state));
    add("center", state.center);
    add("frame", state.frame);
    add("playing", state.playing);
    add("flip", state.flip);
    OozeSpriteWaves waves;
    check(ooze_sprite_read_waves(world, id, &waves, sizeof waves));
    for (size_t i = 0; i < size_t(waves.width) * waves.height; i += 7) add("waves", waves.heights[i]);
}

inline void report_emitter(OozeWorld* world, OozeEmitterId id, const Entry& add) {
    const OozeMote* motes = nullptr;
    size_t count = 0;
    check(ooze_emitter_read(world, id, &motes, &count));
    add("count", double(count));
    if (count > 0) add("oldest", motes[0].position);
    if (count > 0) add("color", motes[0].color);
}

inline Report report(OozeWorld* world, const Ids& ids) {
    Report all;
    check(ooze_world_sync(world));
    OozeWorldStats stats;
    check(ooze_world_get_stats(world, &stats, sizeof stats));
    all["world.steps"] = {double(stats.steps)};
    all["world.cell_size"] = {stats.cell_size};
    report_collider(world, ids.crate, {all, "crate"});
    report_collider(world, ids.coin, {all, "coin"});
    report_collider(world, ids.door, {all, "door"});
    report_collider(world, ids.ramp, {all, "ramp"});
    report_collider(world, ids.mound, {all, "mound"});
    report_goo(world, ids.walker, {all, "walker"});
    report_goo(world, ids.grabbed, {all, "grabbed"});
    report_goo(world, ids.host, {all, "host"});
    report_goo(world, ids.joiner, {all, "joiner"});
    report_goo(world, ids.steered, {all, "steered"});
    report_goo(world, ids.half, {all, "half"});
    report_soft(world, ids.pinned, {all, "pinned"});
    report_soft(world, ids.dragged, {all, "dragged"});
    report_soft(world, ids.lower, {all, "lower"});
    report_soft(world, ids.upper, {all, "upper"});
    report_soft(world, ids.poked, {all, "poked"});
    report_crawler(world, ids.hunter, {all, "hunter"});
    report_crawler(world, ids.follower, {all, "follower"});
    report_crawler(world, ids.driver, {all, "driver"});
    report_trail(world, ids.goo_trail, {all, "goo_trail"});
    report_trail(world, ids.crawler_trail, {all, "crawler_trail"});
    report_sprite(world, ids.sprite, {all, "sprite"});
    for (size_t i = 0; i < ids.emitters.size(); ++i)
        report_emitter(world, ids.emitters[i], {all, "emitter" + std::to_string(i)});
    return all;
}

} // namespace test::busy_world
