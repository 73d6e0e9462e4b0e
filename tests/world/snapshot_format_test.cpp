// What keeps a snapshot readable while the library changes.
#include <DetourNavMesh.h>
#include <gmock/gmock.h>

#include <set>
#include <sstream>

#include "support/machine.h"
#include "support/snapshot_editor.h"
#include "world/busy_world.h"

namespace {

using namespace test;
using namespace test::busy_world;
using ooze::ValueTree;
using ooze::ValueType;
using test::busy_world::check;

SUITE_ON_EACH_BACKEND(SnapshotFormats);

class OwnedWorld {
public:
    explicit OwnedWorld(OozeBackend backend = OOZE_BACKEND_CPU, OozeWorldDef def = world_def()) {
        def.backend = backend;
        def.gpu = backend == OOZE_BACKEND_GPU ? &runner() : nullptr;
        check(ooze_world_create(&def, &world_));
    }
    explicit OwnedWorld(const std::string& snapshot, OozeBackend backend = OOZE_BACKEND_CPU) : OwnedWorld(backend) {
        check(load(snapshot));
    }
    ~OwnedWorld() { ooze_world_destroy(world_); }
    OwnedWorld(const OwnedWorld&) = delete;
    OwnedWorld& operator=(const OwnedWorld&) = delete;

    operator OozeWorld*() const { return world_; } // NOLINT(google-explicit-constructor)

    OozeResult load(const std::string& snapshot) const {
        const OozeBytes bytes = {snapshot.data(), snapshot.size()};
        return ooze_world_load(world_, &bytes);
    }
    std::string save() const {
        OozeBytes bytes;
        check(ooze_world_save(world_, nullptr, &bytes));
        return {static_cast<const char*>(bytes.data), bytes.size};
    }

private:
    OozeWorld* world_ = nullptr;
};

struct Saved {
    std::string snapshot;
    Ids ids;
};

const Saved& saved_busy_world() {
    static const Saved saved = [] {
        const OwnedWorld world;
        const Ids ids = populate(world);
        return Saved{world.save(), ids};
    }();
    return saved;
}

std::string fixture(OozeBackend backend, const char* extension) {
    return read_gzip(source_folder() / "tests/world/version_1" /
                     (std::string(backend == OOZE_BACKEND_GPU ? "gpu" : "cpu") + extension));
}

Saved version_1_world(OozeBackend backend) {
    Saved saved = {fixture(backend, ".ooze.gz"), {}};
    const OozeBytes bytes = {saved.snapshot.data(), saved.snapshot.size()};
    OozeBytes extra;
    check(ooze_snapshot_check(&bytes, &extra));
    EXPECT_EQ(extra.size, sizeof saved.ids);
    std::memcpy(&saved.ids, extra.data, sizeof saved.ids);
    return saved;
}

/// What the release reported, so many steps after it saved its fixture.
Report version_1_report(OozeBackend backend, int steps) {
    Report released;
    std::istringstream lines(fixture(backend, ".txt.gz"));
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line);
        int at = 0;
        std::string name;
        words >> at >> name;
        for (double value = 0; at == steps && words >> value;) released[name].push_back(value);
    }
    return released;
}

/// Compares the entries whose names end in one of `endings`. The empty ending stands for all.
void expect_near(const Report& found, const Report& wanted, std::initializer_list<const char*> endings,
                 double tolerance) {
    int compared = 0;
    for (const auto& [path, values] : wanted) {
        const std::string& name = path;
        if (std::ranges::none_of(endings, [&](const char* ending) { return name.ends_with(ending); })) continue;
        ASSERT_TRUE(found.contains(name)) << name;
        EXPECT_THAT(found.at(name), testing::Pointwise(testing::DoubleNear(tolerance), values)) << name;
        ++compared;
    }
    EXPECT_GE(compared, int(endings.size()));
}

/// For two runs that have gone on for 40 steps from one save, but not exactly alike.
void expect_same_outcome(const Report& found, const Report& wanted) {
    expect_near(found, wanted,
                {".steps", ".exists", ".mass", ".cell_size", ".particle_count", ".swallowed_by", ".position",
                 "sprite.center", ".frame", ".playing", ".count", ".status", "follower.root"},
                1e-4);
    expect_near(found, wanted, {".center", ".root", ".last_rung"}, 0.2);
}

bool reports_a_split(OozeWorld* world) {
    const OozeEvent* events = nullptr;
    size_t count = 0;
    check(ooze_world_get_events(world, &events, &count));
    return std::ranges::count(std::span(events, count), OOZE_EVENT_SPLIT, &OozeEvent::kind) == 1;
}

void erase_field(ValueTree& object, std::string_view name) {
    ASSERT_EQ(std::erase_if(object.children, [&](const ValueTree& field) { return field.name == name; }), 1U) << name;
}

ValueTree& first_particles(ValueTree& root) { return root["goos"]["solver"]["bodies"].children[0]["particles"]; }

TEST_P(SnapshotFormats, version_1_goes_on_as_it_did_in_the_release) {
    const auto [snapshot, ids] = version_1_world(GetParam());
    const OwnedWorld world(snapshot, GetParam());
    expect_near(report(world, ids), version_1_report(GetParam(), 0), {""}, 1e-6);
    for (const int steps : {1, 2}) {
        SCOPED_TRACE(steps);
        step(world, 1);
        EXPECT_EQ(reports_a_split(world), steps == 1);
        const Report found = report(world, ids);
        const Report released = version_1_report(GetParam(), steps);
        expect_near(found, released, {".center", ".particles", ".skin", ".root", ".oldest", ".waves"}, 0.005);
        // On the GPU, these impulses come from the steps that were in flight.
        expect_near(found, released, {"crate.impulse"}, 0.05 * released.at("crate.impulse")[0]);
    }
    step(world, 38);
    expect_same_outcome(report(world, ids), version_1_report(GetParam(), 40));
}

TEST_P(SnapshotFormats, version_1_from_the_other_back_end_opens_with_the_same_bodies) {
    const OozeBackend other = GetParam() == OOZE_BACKEND_CPU ? OOZE_BACKEND_GPU : OOZE_BACKEND_CPU;
    const auto [snapshot, ids] = version_1_world(other);
    const OwnedWorld world(snapshot, GetParam());
    expect_near(report(world, ids), version_1_report(other, 0), {""}, 1e-4);
    step(world, 2);
    expect_near(report(world, ids), version_1_report(other, 2), {".center", "hunter.root"}, 0.02);
}

TEST(SnapshotFormat, version_1_keeps_its_assets_its_ids_and_its_cells) {
    const auto [snapshot, ids] = version_1_world(OOZE_BACKEND_CPU);
    const OwnedWorld world(OOZE_BACKEND_CPU, defaults(ooze_world_def_init));
    check(world.load(snapshot));
    EXPECT_EQ(ooze_collider_destroy(world, ids.destroyed), OOZE_STALE_ID);
    EXPECT_EQ(ooze_link_destroy(world, ids.link), OOZE_OK);
    EXPECT_EQ(ooze_goo_morph(world, ids.walker, ids.shape, 1), OOZE_OK);

    OozeGooDef def = defaults(ooze_goo_def_init);
    def.volume = 0.02f;
    OozeGooId added;
    check(ooze_goo_create(world, &def, &added));
    OozeGooState state;
    check(ooze_goo_get_state(world, added, &state, sizeof state));
    EXPECT_EQ(state.cell_size, 0.1f);

    const Report before = report(world, ids);
    EXPECT_EQ(ooze_world_release_shape(world, ids.shape), OOZE_OK);
    EXPECT_EQ(ooze_world_release_model(world, ids.model), OOZE_OK);
    EXPECT_EQ(ooze_world_release_texture(world, ids.texture), OOZE_OK);
    EXPECT_EQ(ooze_world_release_sheet(world, ids.spare_sheet), OOZE_OK);
    EXPECT_EQ(ooze_world_release_model(world, ids.model + 1), OOZE_BAD_ARGUMENT) << "a soft box's own model";
    EXPECT_EQ(report(OwnedWorld(world.save()), ids), before);
}

// A later build may drop a cache of version 1 on purpose. This test fails if that happens by accident.
TEST_P(SnapshotFormats, version_1_keeps_its_contacts_and_its_steps_in_flight) {
    ValueTree root = parse_snapshot(OwnedWorld(version_1_world(GetParam()).snapshot, GetParam()).save());
    size_t pairs = 0;
    for (ValueTree& body : root["softs"]["solver"]["contact_pairs"]["bodies"].children)
        pairs += body["pairs"].children.size();
    EXPECT_EQ(pairs, 1U);
    if (GetParam() != OOZE_BACKEND_GPU) return;
    EXPECT_EQ(root["goos"]["solver"]["steps_in_flight"]["steps"].children.size(), 2U);
}

TEST_P(SnapshotFormats, a_resumed_run_gives_the_same_bytes) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    const OwnedWorld unbroken(GetParam());
    const Ids ids = populate(unbroken);
    const OwnedWorld resumed(unbroken.save(), GetParam());
    for (OozeWorld* world : std::array<OozeWorld*, 2>{unbroken, resumed}) step(world, is_software() ? 4 : 40);
    EXPECT_EQ(report(resumed, ids), report(unbroken, ids));
    EXPECT_TRUE(resumed.save() == unbroken.save());
}

TEST(SnapshotFormat, unknown_fields_are_skipped_and_the_order_of_fields_does_not_matter) {
    ValueTree root = parse_snapshot(saved_busy_world().snapshot);
    ValueTree& particles = first_particles(root);
    const auto rows = particles["rows"].get<uint64_t>();
    particles.add("temperature", ValueType::kF32).bytes.resize(rows * sizeof(float), std::byte(1));
    root["goos"]["bodies"].children[0]["definition"].add_number("melting_point", ValueType::kF32, 300.0f);
    root.add("geysers", ValueType::kList).add("", ValueType::kObject).add_number("rate", ValueType::kF64, 2.0);
    root.add("of_an_unknown_type", ValueType(99));
    for_each_value(root, [](ValueTree& value) {
        if (value.type != ValueType::kList) std::ranges::reverse(value.children);
    });
    EXPECT_TRUE(OwnedWorld(encode_snapshot(root)).save() == saved_busy_world().snapshot);
}

// These snapshots are what a build would have written before the fields were added.
TEST(SnapshotFormat, missing_fields_of_a_particle_and_of_a_definition_take_their_defaults) {
    const auto& [snapshot, ids] = saved_busy_world();
    ValueTree root = parse_snapshot(snapshot);
    erase_field(first_particles(root), "volume_ratio");
    erase_field(first_particles(root), "strain_shear");
    erase_field(root["definition"], "seed");
    erase_field(root["sprites"]["bodies"].children[0]["definition"], "trail");
    const OwnedWorld world(encode_snapshot(root));
    EXPECT_EQ(report(world, ids), report(OwnedWorld(snapshot), ids));

    ValueTree loaded = parse_snapshot(world.save());
    EXPECT_EQ(first_particles(loaded)["volume_ratio"].get<float>(7), 1);
    EXPECT_EQ(first_particles(loaded)["strain_shear"].get<float>(7), 0);
    EXPECT_EQ(loaded["definition"]["seed"].get<int32_t>(), defaults(ooze_world_def_init).seed);
    EXPECT_EQ(loaded["sprites"]["bodies"].children[0]["definition"]["trail"].get<int32_t>(),
              defaults(ooze_sprite_def_init).trail);
}

TEST(SnapshotFormat, a_field_loads_from_another_type_of_number) {
    ValueTree root = parse_snapshot(saved_busy_world().snapshot);
    for (ValueTree* floats : {&first_particles(root)["position"], &root["definition"]["gravity"]}) {
        ValueTree doubles = {floats->name, ValueType::kF64};
        for (size_t i = 0; i < floats->bytes.size() / sizeof(float); ++i) doubles.push<double>(floats->get<float>(i));
        *floats = doubles;
    }
    root["steps"].type = ValueType::kU8;
    root["steps"].bytes.resize(1);
    EXPECT_TRUE(OwnedWorld(encode_snapshot(root)).save() == saved_busy_world().snapshot);
}

TEST_P(SnapshotFormats, caches_that_are_missing_or_have_another_layout_are_rebuilt) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    const OwnedWorld unbroken(GetParam());
    const Ids ids = populate(unbroken);
    ValueTree stripped = parse_snapshot(unbroken.save());
    ValueTree foreign = stripped;
    std::set<std::string> caches;
    for_each_value(stripped, [](ValueTree& value) {
        std::erase_if(value.children, [](const ValueTree& field) { return field.type == ValueType::kCache; });
    });
    for_each_value(foreign, [&](ValueTree& value) {
        if (value.type != ValueType::kCache) return;
        caches.insert(value.name);
        value["layout"].set(value["layout"].get<uint64_t>() + 1);
    });
    EXPECT_THAT(caches, testing::IsSupersetOf({"trees", "density_grid", "rigs", "contact_pairs", "meshes", "route"}));
    EXPECT_EQ(caches.contains("steps_in_flight"), GetParam() == OOZE_BACKEND_GPU);

    const OwnedWorld rebuilt(encode_snapshot(stripped), GetParam());
    EXPECT_TRUE(OwnedWorld(encode_snapshot(foreign), GetParam()).save() == rebuilt.save());
    EXPECT_EQ(report(rebuilt, ids), report(unbroken, ids));
    const auto height_at = [&](double x, double z) {
        OozeQueryDef query = defaults(ooze_query_def_init);
        query.kinds |= OOZE_BODY_COLLIDER;
        OozeHit hit;
        check(
            ooze_world_cast_ray(rebuilt, Point{x, 2, z}.data(), Triple{0, -1, 0}.data(), 9, &query, &hit, sizeof hit));
        return hit.point[1];
    };
    EXPECT_NEAR(height_at(3.1, 4.05), 0.15, 1e-5) << "the ramp";
    EXPECT_NEAR(height_at(2, -2), report(unbroken, ids).at("host.max")[1], 0.05) << "goo";

    for (OozeWorld* world : std::array<OozeWorld*, 2>{unbroken, rebuilt}) step(world, 40);
    expect_same_outcome(report(rebuilt, ids), report(unbroken, ids));
}

TEST(SnapshotFormat, every_setting_of_the_world_is_carried_but_for_the_machines_own) {
    OozeWorldDef def = world_def();
    def.fall_limit = 2;
    def.floor = 0;
    const OwnedWorld saved(OOZE_BACKEND_CPU, def);
    OozeColliderDef ledge = defaults(ooze_collider_def_init);
    set(ledge.position, {5, 0, 0});
    OozeColliderId ledge_id;
    check(ooze_collider_create(saved, &ledge, &ledge_id));
    OozeGooDef goo = defaults(ooze_goo_def_init);
    goo.volume = 0.015f;
    OozeGooId goo_id;
    check(ooze_goo_create(saved, &goo, &goo_id));

    ValueTree root = parse_snapshot(saved.save());
    for (size_t i = 0; const OozeSetting* setting = ooze_setting(OOZE_DEF_WORLD, i); ++i) {
        const std::string name = setting->name;
        EXPECT_EQ(std::ranges::count(root["definition"].children, name, &ValueTree::name),
                  name == "backend" || name == "threads" ? 0 : 1)
            << name;
    }
    const OwnedWorld loaded(saved.save());
    step(loaded, 90); // a free fall of 11 m
    OozeGooState state;
    check(ooze_goo_get_state(loaded, goo_id, &state, sizeof state));
    EXPECT_GT(state.center[1], -4);
}

TEST(SnapshotFormat, a_released_asset_stays_released_and_goes_with_its_last_user) {
    const auto& [snapshot, ids] = saved_busy_world();
    const OwnedWorld first(snapshot);
    const auto releases = {
        std::pair(&ooze_world_release_shape, ids.shape), std::pair(&ooze_world_release_model, ids.model),
        std::pair(&ooze_world_release_texture, ids.texture), std::pair(&ooze_world_release_sheet, ids.sheet)};
    for (const auto& [release, number] : releases) check(release(first, number));
    const OwnedWorld second(first.save());
    for (const auto& [release, number] : releases) EXPECT_EQ(release(second, number), OOZE_BAD_ARGUMENT) << number;
    EXPECT_EQ(report(second, ids), report(first, ids));

    const auto sheets_in = [](const OwnedWorld& world) {
        return parse_snapshot(world.save())["sprites"]["sheets"]["assets"].children.size();
    };
    EXPECT_EQ(sheets_in(second), 2U);
    check(ooze_sprite_destroy(second, ids.sprite));
    EXPECT_EQ(sheets_in(second), 1U);
}

void move_a_corner_out_of_its_tile(ValueTree& root) {
    ValueTree& mesh = root["crawlers"]["navigation"]["meshes"]["planners"].children[0]["mesh"];
    for (ValueTree& tile : mesh["tiles"].children) {
        ValueTree& data = tile["value"]["data"];
        if (data.bytes.empty()) continue;
        const size_t first_polygon = sizeof(dtMeshHeader) + data.get<dtMeshHeader>().vertCount * sizeof(float[3]);
        data.bytes[first_polygon + offsetof(dtPoly, verts) + 1] = std::byte(0x7f);
    }
}

TEST(SnapshotFormat, contents_that_do_not_fit_together_are_refused_despite_a_valid_checksum) {
    using Edit = void (*)(ValueTree&);
    const std::initializer_list<std::pair<const char*, Edit>> edits = {
        {"no level", [](ValueTree& root) { erase_field(root, "level"); }},
        {"no models", [](ValueTree& root) { erase_field(root, "models"); }},
        {"an object for a number",
         [](ValueTree& root) {
             root["steps"] = {"steps", ValueType::kObject};
         }},
        {"a setting out of range", [](ValueTree& root) { root["definition"]["max_steps"].set(-1); }},
        {"bounds inside out", [](ValueTree& root) { root["definition"]["bounds"].set(1.0); }},
        {"an emitter's rate out of range",
         [](ValueTree& root) { root["emitters"]["bodies"].children[0]["definition"]["rate"].set(-1.0f); }},
        {"a polygon's corner outside its tile", move_a_corner_out_of_its_tile},
        {"a short stream", [](ValueTree& root) { first_particles(root)["position"].bytes.pop_back(); }},
        {"too many rows", [](ValueTree& root) { first_particles(root)["rows"].set(uint64_t(1) << 40); }},
        {"a body with no id", [](ValueTree& root) { root["goos"]["bodies"].children[1]["id"].set(uint64_t(77)); }},
        {"a body too few", [](ValueTree& root) { root["softs"]["solver"]["bodies"].children.pop_back(); }},
        {"a mold too few", [](ValueTree& root) { root["goos"]["molds"]["molds"].children.pop_back(); }},
        {"too few vertices", [](ValueTree& root) { root["models"]["assets"].children[1]["vertex_count"].set(2); }},
        {"too few texels", [](ValueTree& root) { root["models"]["textures"]["texels"].bytes.resize(8); }},
        {"a loop in a tree", [](ValueTree& root) { root["level"]["trees"]["nodes"]["skip"].bytes[0] = {}; }},
        {"a stray wave", [](ValueTree& root) { root["sprites"]["wave_jobs"]["slot"].set(9); }},
    };
    const OwnedWorld world(saved_busy_world().snapshot);
    for (const auto& [what, edit] : edits) {
        ValueTree root = parse_snapshot(saved_busy_world().snapshot);
        edit(root);
        EXPECT_EQ(world.load(encode_snapshot(root)), OOZE_BAD_SNAPSHOT) << what;
    }
    for (const std::string& whole : {saved_busy_world().snapshot, version_1_world(OOZE_BACKEND_GPU).snapshot}) {
        for (size_t size = kSnapshotHeaderSize + 1; size < whole.size(); size = size * 3 / 2) {
            std::string cut = whole.substr(0, size);
            reseal(cut);
            EXPECT_EQ(world.load(cut), OOZE_BAD_SNAPSHOT) << size << " bytes";
        }
    }
    EXPECT_TRUE(world.save() == saved_busy_world().snapshot);
}

} // namespace
