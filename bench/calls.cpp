#include "bench/calls.h"

#include "bench/call_world.h"
#include "bench/stopwatch.h"
#include "stage/goo_mesh.h"

namespace bench {
namespace {

using namespace stage;

struct Call {
    const char* name;
    std::function<OozeResult()> make;
    bool is_in_release = true; ///< release 0.1.0 has the function
};
using Calls = std::vector<Call>;

/// Receives any call's result.
struct Out {
    template <class T>
    operator T*() const { // NOLINT(google-explicit-constructor)
        static T value;
        return &value;
    }
};
constexpr Out kOut;

const dvec3 kOnGoo(0, 0.3, 0), kOnSoft(-2, 0.5, 0), kOnCrawler(-3.7, 0.1, -2), kOnSprite(0, 0.3, 3), kFree(3, 0.3, 1);
const vec3 kAlongX(1, 0, 0);

const char* name_of_scale(int scale) { return scale == 1 ? "default" : "ten_times"; }

Json describe(const std::vector<double>& ms) { return {{"ms", median(ms)}, {"slowest_ms", std::ranges::max(ms)}}; }

OozeResult save_and_load(OozeWorld* world, OozeGooId goo) {
    const OozeBody body = {OOZE_BODY_GOO, {.goo = goo}};
    OozeBytes state;
    check(ooze_body_save(world, body, &state));
    return ooze_body_load(world, body, &state);
}

std::function<OozeResult()> ray_at(OozeWorld* world, dvec3 target) {
    return [=, from = target + dvec3(0, 0.5, 0.5), along = normalize(vec3(0, -1, -1))] {
        return ooze_world_cast_ray(world, &from.x, &along.x, 5, nullptr, kOut, sizeof(OozeHit));
    };
}

std::function<OozeResult()> mesh_of(OozeWorld* world, OozeGooId goo, OozeMeshDetail detail) {
    return [=, kept = std::make_shared<GooMesh>()] {
        kept->read(world, goo, detail);
        return OOZE_OK;
    };
}

template <class Def>
Def at_free_place(Def def) {
    put3(kFree, def.position);
    return def;
}

/// Calls that a game makes while it loads.
Calls loading_calls(const CallWorld& in) {
    OozeWorld* const w = in.get();
    return {{"create_and_destroy_world",
             [&] {
                 OozeWorld* made = nullptr;
                 const OozeResult result = ooze_world_create(&in.world_def, &made);
                 ooze_world_destroy(made);
                 return result;
             }},
            {"create_mesh_collider", [&, w] { return ooze_collider_create(w, &in.ground_def, kOut); }},
            {"add_shape", [&, w] { return ooze_world_add_shape(w, &in.model_def.mesh, kOut); }},
            {"add_model", [&, w] { return ooze_world_add_model(w, &in.model_def, kOut); }},
            {"add_texture",
             [&, w] { return ooze_world_add_texture(w, in.image.data(), in.image_side, in.image_side, kOut); }},
            {"add_sheet", [&, w] { return ooze_world_add_sheet(w, &in.sheet_def, kOut); }},
            {"create_soft_body_of_new_model",
             [&, w] {
                 OozeSoftDef def = at_free_place(in.soft_def);
                 check(ooze_world_add_model(w, &in.model_def, &def.model));
                 return ooze_soft_create(w, &def, kOut);
             }},
            {"build_navigation",
             [&, w] {
                 OozeCrawlerDef def = at_free_place(in.crawler_def);
                 def.radius = 0.4f;
                 check(ooze_crawler_create(w, &def, kOut));
                 return ooze_world_build_navigation(w);
             },
             false},
            {"save_world", [w] { return ooze_world_save(w, nullptr, kOut); }},
            {"load_world", [&, w] {
                 const OozeBytes bytes = {in.snapshot.data(), in.snapshot.size()};
                 return ooze_world_load(w, &bytes);
             }}};
}

/// Calls that change the world in play.
Calls commands(const CallWorld& in) {
    OozeWorld* const w = in.get();
    const OozeGooId goo = in.goo;
    const auto create = [w](auto function, auto def) {
        return [=, placed = at_free_place(def)] { return function(w, &placed, kOut); };
    };
    OozeSoftDef sphere = default_def(ooze_soft_def_init);
    sphere.shape = OOZE_SOFT_SPHERE;
    return {{"none", [] { return OOZE_OK; }},
            {"create_goo", create(ooze_goo_create, in.goo_def)},
            {"create_box_collider", create(ooze_collider_create, default_def(ooze_collider_def_init))},
            {"create_soft_body", create(ooze_soft_create, in.soft_def)},
            {"create_soft_sphere", create(ooze_soft_create, sphere)},
            {"create_crawler", create(ooze_crawler_create, in.crawler_def)},
            {"create_sprite", create(ooze_sprite_create, in.sprite_def)},
            {"create_emitter", create(ooze_emitter_create, in.emitter_def)},
            {"create_tap",
             [=] {
                 OozeTapDef def = default_def(ooze_tap_def_init);
                 def.goo = goo;
                 return ooze_tap_create(w, &def, kOut);
             },
             false},
            {"destroy_goo", [=] { return ooze_goo_destroy(w, goo); }},
            {"move", [=] { return ooze_goo_move(w, goo, &kAlongX.x); }},
            {"jump", [=] { return ooze_goo_jump(w, goo, 3); }},
            {"poke", [=] { return ooze_goo_poke(w, goo, &kOnGoo.x, 1); }},
            {"grab", [=] { return ooze_goo_grab(w, goo, &kOnGoo.x); }},
            {"paint", [=] { return ooze_goo_paint(w, goo, &kOnGoo.x, 0.1f, &kAlongX.x); }, false},
            {"morph", [=] { return ooze_goo_morph(w, goo, OOZE_SHAPE_STAR, 1); }},
            {"tune", [&, w] { return ooze_goo_tune(w, in.goo, &in.goo_def); }},
            {"redefine", [&, w] { return ooze_goo_redefine(w, in.goo, &in.goo_def); }, false},
            {"swallow", [&, w] { return ooze_goo_swallow(w, in.goo, in.coin); }},
            {"add_socket", [=] { return ooze_goo_add_socket(w, goo, &kAlongX.x, kOut); }},
            {"grow_by_half", [=] { return ooze_goo_grow(w, goo, 0.025f); }},
            {"shrink_by_half", [=] { return ooze_goo_grow(w, goo, -0.025f); }},
            {"teleport", [=] { return ooze_goo_teleport(w, goo, &kFree.x, nullptr); }},
            {"split", [=] { return ooze_goo_split(w, goo, &kAlongX.x, nullptr, kOut); }},
            {"split_and_merge",
             [=] {
                 OozeGooId half;
                 check(ooze_goo_split(w, goo, &kAlongX.x, nullptr, &half));
                 return ooze_goo_merge(w, goo, half);
             }},
            {"lower_quality",
             [=] {
                 OozeQualityDef def = default_def(ooze_quality_def_init);
                 def.quality = 0.25f;
                 return ooze_world_adapt(w, &def);
             },
             false},
            {"save_and_load_goo", [=] { return save_and_load(w, goo); }, false},
            {"poke_soft_body", [&, w] { return ooze_soft_poke(w, in.soft, &kOnSoft.x, 1); }},
            {"send_crawler", [&, w] { return ooze_crawler_go_to(w, in.crawler, &kFree.x, 0.1f); }},
            {"poke_sprite", [&, w] { return ooze_sprite_poke(w, in.sprite, &kOnSprite.x, 1, kOut); }},
            {"melt_sprite", [&, w] { return ooze_sprite_melt(w, in.sprite, 1); }}};
}

/// Calls that only read.
Calls queries(const CallWorld& in) {
    OozeWorld* const w = in.get();
    const OozeGooId goo = in.goo;
    const auto overlap = [w](dvec3 center) {
        return [=] { return ooze_world_overlap_sphere(w, &center.x, 0.3f, nullptr, kOut, kOut); };
    };
    return {{"goo_state", [=] { return ooze_goo_get_state(w, goo, kOut, sizeof(OozeGooState)); }},
            {"world_stats", [=] { return ooze_world_get_stats(w, kOut, sizeof(OozeWorldStats)); }},
            {"events", [=] { return ooze_world_get_events(w, kOut, kOut); }},
            {"particles", [=] { return ooze_goo_read_particles(w, goo, kOut, kOut); }},
            {"colors", [=] { return ooze_goo_read_colors(w, goo, kOut, kOut); }, false},
            {"color_at_point", [=] { return ooze_goo_get_color(w, goo, &kOnGoo.x, kOut); }, false},
            {"surface", [=] { return ooze_goo_read_surface(w, goo, kOut, sizeof(OozeSurface)); }},
            {"mesh_low", mesh_of(w, goo, OOZE_DETAIL_LOW), false},
            {"mesh", mesh_of(w, goo, OOZE_DETAIL_MEDIUM), false},
            {"mesh_high", mesh_of(w, goo, OOZE_DETAIL_HIGH), false},
            {"eyes", [=] { return ooze_goo_read_eyes(w, goo, kOut, kOut); }, false},
            {"bubbles", [=] { return ooze_goo_read_bubbles(w, goo, kOut, kOut); }, false},
            {"depth", [=] { return ooze_goo_get_depth(w, goo, &kOnGoo.x, kOut); }},
            {"stains", [=] { return ooze_world_read_stains(w, kOut, kOut); }, false},
            {"find_stain", [=] { return ooze_world_find_stain(w, &kOnGoo.x, kOut, sizeof(OozeStainHit)); }, false},
            {"wade",
             [=] {
                 return ooze_world_wade(w, value_ptr(dvec3(0)), &kOnGoo.x, 0.2f, &kAlongX.x, nullptr, kOut,
                                        sizeof(OozeWading));
             },
             false},
            {"ray_at_level", ray_at(w, kFree)},
            {"ray_at_goo", ray_at(w, kOnGoo)},
            {"ray_at_soft_body", ray_at(w, kOnSoft)},
            {"ray_at_crawler", ray_at(w, kOnCrawler)},
            {"ray_at_sprite", ray_at(w, kOnSprite)},
            {"overlap_level", overlap(kFree)},
            {"overlap_goo", overlap(kOnGoo)},
            {"overlap_soft_body", overlap(kOnSoft)},
            {"overlap_crawler", overlap(kOnCrawler)},
            {"overlap_sprite", overlap(kOnSprite)},
            {"soft_state", [&, w] { return ooze_soft_get_state(w, in.soft, kOut, sizeof(OozeSoftState)); }},
            {"soft_skin", [&, w] { return ooze_soft_read_skin(w, in.soft, kOut, sizeof(OozeSkin)); }},
            {"crawler_skin", [&, w] { return ooze_crawler_read_skin(w, in.crawler, kOut, sizeof(OozeSkin)); }},
            {"trail", [&, w] { return ooze_trail_read(w, in.trail, kOut, kOut); }},
            {"find_trail", [=] { return ooze_world_find_trail(w, &kOnCrawler.x, kOut, sizeof(OozeTrailHit)); }},
            {"sprite_skin", [&, w] { return ooze_sprite_read_skin(w, in.sprite, kOut, sizeof(OozeSkin)); }},
            {"sprite_waves", [&, w] { return ooze_sprite_read_waves(w, in.sprite, kOut, sizeof(OozeSpriteWaves)); }},
            {"glowing_particles", [&, w] { return ooze_emitter_read(w, in.emitter, kOut, kOut); }}};
}

/// Each call follows a step, so that it finds nothing cached. The GPU is left to run ahead, as it does in a game.
Json time_calls(const CallWorld& in, const Calls& calls, int rounds, bool changes_world, int steps_after) {
    const bool is_release = ooze_setting(OOZE_DEF_TAP, 0) == nullptr;
    const OozeBytes snapshot = {in.snapshot.data(), in.snapshot.size()};
    Json result;
    check(ooze_world_load(in.get(), &snapshot));
    for (const Call& call : calls) {
        if (is_release && !call.is_in_release) continue;
        std::vector<double> call_ms, slowest_step_ms;
        for (int round = 0; round < rounds; ++round) {
            if (changes_world) check(ooze_world_load(in.get(), &snapshot));
            in.step();
            call_ms.push_back(milliseconds_of([&] { check(call.make()); }));
            double& slowest = slowest_step_ms.emplace_back(0);
            for (int step = 0; step < steps_after; ++step)
                slowest = std::max(slowest, milliseconds_of([&] { in.step(); }));
        }
        Json& row = result[call.name] = describe(call_ms);
        if (steps_after > 0) row["slowest_step_ms"] = median(slowest_step_ms);
        if (changes_world) continue;
        check(ooze_world_load(in.get(), &snapshot));
        in.step();
    }
    return result;
}

} // namespace

Json bench_calls(const BackendOptions& backend_options, int /*frames*/) {
    Json result;
    for (const int scale : {1, 10}) {
        const CallWorld in(backend_options, scale);
        const int rounds = scale == 1 ? 7 : 3;
        result[name_of_scale(scale)] = {{"loading", time_calls(in, loading_calls(in), 3, true, 0)},
                                        {"commands", time_calls(in, commands(in), rounds, true, 6)},
                                        {"queries", time_calls(in, queries(in), rounds, false, 0)}};
    }
    return result;
}

Json bench_common_calls() {
    constexpr int kRounds = 15;
    Json result;
    for (const int scale : {1, 10}) {
        Scene scene = default_slime_scene();
        scene.world.sleep = 0;
        scene.world.cell_size = std::cbrt(0.4f / float(16'000 * scale));
        const Simulation simulation(scene, {OOZE_BACKEND_CPU, 1});
        OozeWorld* const w = simulation.world();
        const OozeGooId goo = simulation.goo_id(0);
        const OozeGooDef other = at_free_place(scene.goos[0].def);
        const auto step = [&] { return ooze_world_step(w, OOZE_STEP_SECONDS); };
        const Calls calls = {{"step", step},
                             {"move", [&] { return ooze_goo_move(w, goo, value_ptr(vec3(0))); }},
                             {"state", [&] { return ooze_goo_get_state(w, goo, kOut, sizeof(OozeGooState)); }},
                             {"events", [&] { return ooze_world_get_events(w, kOut, kOut); }},
                             {"ray", ray_at(w, kOnGoo)},
                             {"particles", [&] { return ooze_goo_read_particles(w, goo, kOut, kOut); }},
                             {"mesh", mesh_of(w, goo, OOZE_DETAIL_MEDIUM)},
                             {"save_and_load", [&] { return save_and_load(w, goo); }},
                             {"create_and_destroy", [&] {
                                  OozeGooId made;
                                  check(ooze_goo_create(w, &other, &made));
                                  return ooze_goo_destroy(w, made);
                              }}};
        for (const Call& call : calls) {
            std::vector<double> ms;
            for (int round = 0; round < kRounds; ++round) {
                check(step());
                ms.push_back(milliseconds_of([&] { check(call.make()); }));
            }
            result[name_of_scale(scale)][call.name] = describe(ms);
        }
    }
    return {{"cpu", result}};
}

} // namespace bench
