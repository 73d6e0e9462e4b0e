#include "bench/scaling.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <functional>
#include <random>

#include "bench/bare_world.h"
#include "bench/stopwatch.h"

namespace bench {
namespace {

using namespace stage;

constexpr double kSpacing = 2; // m between bodies, however many there are
constexpr int kQueries = 1000;

struct BodyKind {
    const char* name;
    uint32_t query_kind; ///< 0 if queries ignore this kind
    /// Creates one body that covers a point a little above the floor, and returns a function that destroys the body.
    std::function<std::function<OozeResult()>(OozeWorld*, dvec3)> create;
};

template <class Def, class Id>
std::function<OozeResult()> create_body(OozeWorld* world, Def def, dvec3 position,
                                        OozeResult (*create)(OozeWorld*, const Def*, Id*),
                                        OozeResult (*destroy)(OozeWorld*, Id)) {
    put3(position, def.position);
    Id id;
    check(create(world, &def, &id));
    return [=] { return destroy(world, id); };
}

std::vector<BodyKind> body_kinds() {
    const auto collider = [](OozeColliderShape shape) {
        return [shape](OozeWorld* world, dvec3 position) {
            static const Mesh cube = box_mesh(vec3(0.4f));
            OozeColliderDef def = default_def(ooze_collider_def_init);
            def.shape = shape;
            def.mesh = cube.view();
            put3(vec3(0.4f), def.box);
            return create_body(world, def, position, ooze_collider_create, ooze_collider_destroy);
        };
    };
    return {{"box_colliders", OOZE_BODY_COLLIDER, collider(OOZE_COLLIDER_BOX)},
            {"mesh_colliders", OOZE_BODY_COLLIDER, collider(OOZE_COLLIDER_MESH)},
            {"goo", OOZE_BODY_GOO,
             [](OozeWorld* world, dvec3 position) {
                 OozeGooDef def = default_def(ooze_goo_def_init);
                 def.cell_size = 0.12f;
                 return create_body(world, def, position, ooze_goo_create, ooze_goo_destroy);
             }},
            {"soft_bodies", OOZE_BODY_SOFT,
             [](OozeWorld* world, dvec3 position) {
                 return create_body(world, default_def(ooze_soft_def_init), position, ooze_soft_create,
                                    ooze_soft_destroy);
             }},
            {"crawlers", OOZE_BODY_CRAWLER,
             [](OozeWorld* world, dvec3 position) {
                 return create_body(world, default_def(ooze_crawler_def_init), position, ooze_crawler_create,
                                    ooze_crawler_destroy);
             }},
            {"sprites", OOZE_BODY_SPRITE,
             [](OozeWorld* world, dvec3 position) {
                 OozeSpriteDef def = default_def(ooze_sprite_def_init);
                 def.sheet = 1;
                 return create_body(world, def, position, ooze_sprite_create, ooze_sprite_destroy);
             }},
            {"emitters", 0, [](OozeWorld* world, dvec3 position) {
                 return create_body(world, default_def(ooze_emitter_def_init), position, ooze_emitter_create,
                                    ooze_emitter_destroy);
             }}};
}

void add_white_sheet(OozeWorld* world) {
    constexpr size_t kSide = 16;
    const std::vector<uint8_t> pixels(4 * kSide * kSide, 255);
    OozeSheetDef def = default_def(ooze_sheet_def_init);
    def.pixels = pixels.data();
    def.width = def.height = kSide;
    int32_t sheet = 0;
    check(ooze_world_add_sheet(world, &def, &sheet));
}

/// Flushes the CPU's cache and the heap's free memory, which would otherwise favour the smaller world.
void empty_caches() {
    static std::vector<uint64_t> larger_than_cache(size_t(16) << 20);
#ifdef __GLIBC__
    malloc_trim(0);
#endif
    for (uint64_t& word : larger_than_cache) ++word;
}

/// Milliseconds to create or destroy all of the bodies, or for one query. Destruction includes the next step. Each ray
/// starts near a random body and hits it, with the whole level behind the body.
std::map<std::string, double> time_bodies(const BodyKind& kind, int count, bool is_shuffled) {
    const WorldHandle world = make_bare_world(true);
    add_white_sheet(world.get());
    const int side = int(std::ceil(std::sqrt(count)));
    const auto position_of = [&](int i) { return dvec3(i % side, 0, int(i / side)) * kSpacing + dvec3(0, 0.2, 0); };
    std::map<std::string, double> ms;
    std::vector<std::function<OozeResult()>> destroyers(count);
    empty_caches();
    ms["create"] = milliseconds_of([&] {
        for (int i = 0; i < count; ++i) destroyers[i] = kind.create(world.get(), position_of(i));
    });

    std::mt19937 random(1);
    OozeQueryDef query = default_def(ooze_query_def_init);
    query.kinds = kind.query_kind;
    const auto time_queries = [&](const auto& ask) {
        return milliseconds_of([&] {
                   for (int i = 0; i < kQueries; ++i) {
                       if (!ask(position_of(int(random() % count))))
                           throw std::runtime_error("a query missed its body");
                   }
               }) /
               kQueries;
    };
    if (kind.query_kind != 0) {
        ms["ray"] = time_queries([&](dvec3 position) {
            const vec3 direction = normalize(vec3(0.05f, 0, -1));
            return fetch<OozeHit>(ooze_world_cast_ray, world.get(), value_ptr(position - dvec3(direction)),
                                  &direction.x, 1000.0, &query)
                       .body.kind != OOZE_BODY_NONE;
        });
        ms["overlap"] = time_queries([&](dvec3 position) {
            const OozeHit* hits = nullptr;
            size_t found = 0;
            check(ooze_world_overlap_sphere(world.get(), &position.x, 0.5f, &query, &hits, &found));
            return found > 0;
        });
    }

    if (is_shuffled) std::ranges::shuffle(destroyers, random);
    empty_caches();
    ms[is_shuffled ? "destroy_in_any_order" : "destroy_oldest_first"] = milliseconds_of([&] {
        for (const auto& destroy : destroyers) check(destroy());
        check(ooze_world_step(world.get(), OOZE_STEP_SECONDS));
    });
    return ms;
}

} // namespace

Json bench_scaling() {
    constexpr int kRuns = 8;
    constexpr std::array kCounts = {1000, 10'000};
    Json result;
    for (const BodyKind& kind : body_kinds()) {
        std::map<std::string, std::array<double, 2>> fastest;
        for (int run = 0; run < kRuns; ++run) {
            for (size_t size = 0; size < kCounts.size(); ++size) {
                for (const auto& [work, ms] : time_bodies(kind, kCounts[size], run % 2 == 0)) {
                    double& known = fastest.try_emplace(work, std::array{HUGE_VAL, HUGE_VAL}).first->second[size];
                    known = std::min(known, ms);
                }
            }
        }
        for (const auto& [work, ms] : fastest)
            result[kind.name][work] = {{"ms_with_1000", ms[0]}, {"ms_with_10000", ms[1]}, {"ratio", ms[1] / ms[0]}};
    }
    return result;
}

} // namespace bench
