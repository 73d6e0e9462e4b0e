// Every call that takes a world, with each of its arguments spoilt in turn.
#include <gmock/gmock.h>

#include <regex>

#include "support/art.h"

namespace {

using namespace test;

/// A pointer that the call allows to be null.
template <class T>
struct Optional {
    T* pointer;
    operator T*() const { return pointer; }
};

template <class T>
concept Id = requires(T id) {
    id.generation;
};

/// The wrong values for an argument, each with what a call must answer.
template <class T>
std::vector<std::pair<T, OozeResult>> spoilt(const T& sound) {
    if constexpr (Id<T>) {
        return {{{}, OOZE_STALE_ID}, {{sound.index, sound.generation + 1}, OOZE_STALE_ID}, {{~0u, 1}, OOZE_STALE_ID}};
    } else if constexpr (std::is_floating_point_v<T>) {
        return {{T(NAN), OOZE_BAD_ARGUMENT}, {T(-INFINITY), OOZE_BAD_ARGUMENT}};
    } else if constexpr (requires { sound.pointer; }) {
        std::vector<std::pair<T, OozeResult>> wrong;
        for (const auto& [pointer, result] : spoilt(sound.pointer)) {
            if (pointer != nullptr) wrong.emplace_back(T{pointer}, result);
        }
        return wrong;
    } else if constexpr (std::is_same_v<T, const float*> || std::is_same_v<T, const double*>) {
        static constexpr std::array<std::remove_cvref_t<decltype(*sound)>, 16> kNoNumber = {1, 1, NAN, 1};
        return {{nullptr, OOZE_BAD_ARGUMENT}, {kNoNumber.data(), OOZE_BAD_ARGUMENT}};
    } else if constexpr (std::is_pointer_v<T>) {
        return {{nullptr, OOZE_BAD_ARGUMENT}};
    } else {
        return {};
    }
}

template <class Function, class... Arguments>
void try_call(const char* name, Function function, Arguments... sound) {
    const auto spoil = [&]<size_t I>() {
        std::tuple arguments = {sound...};
        for (const auto& [wrong, result] : spoilt(std::get<I>(arguments))) {
            std::get<I>(arguments) = wrong;
            EXPECT_EQ(std::apply(function, arguments), result) << name << ", argument " << I + 1;
        }
    };
    [&]<size_t... I>(std::index_sequence<I...>) { (spoil.template operator()<I>(), ...); }
    (std::index_sequence_for<Arguments...>());
    EXPECT_EQ(function(sound...), OOZE_OK) << name << ": " << ooze_last_error();
}

std::set<std::string> functions_in(const std::string& text, const char* pattern) {
    const std::regex declaration(pattern);
    std::set<std::string> names;
    for (std::sregex_iterator found(text.begin(), text.end(), declaration), end; found != end; ++found)
        names.insert((*found)[1]);
    return names;
}

TEST(Commands, every_one_refuses_a_null_a_nan_and_a_stale_id) {
    const TempFolder folder;
    const Play play(sprite_table(save_art(folder, "a.png", draw_art({16, 16}, disc(0.9f, 16)))) +
                        "[[collider]]\n[[goo]]\nname = 'a'\ncell_size = 0.08\n[[soft]]\nname = 'b'\n"
                        "[[crawler]]\nname = 'c'\nposition = [3, 0, 0]\ntrail = true\n[[particles]]\nname = 'd'",
                    OOZE_BACKEND_CPU);
    OozeWorld* world = play.simulation.world();
    const OozeColliderId collider = play.simulation.collider_id(0);
    const OozeGooId goo = play.simulation.goo_id(0);
    const OozeSoftId soft = play.simulation.soft_bodies().id(0);
    const OozeCrawlerId crawler = play.simulation.crawlers().id(0);
    const OozeTrailId trail = play.simulation.crawlers().trails().at("c");
    const OozeSpriteId sprite = play.simulation.sprites().id(0);
    const OozeEmitterId emitter = play.simulation.emitters().id(0);
    const std::array<float, 9> floats = {0, 1, 0, 1, 0, 0, 0, 0, 1};
    const std::array<double, 3> doubles = {0, 0.5, 0};
    const float* vector = floats.data();
    const double* point = doubles.data();
    const Optional<const float> maybe_vector = {vector};
    const Optional<const double> maybe_point = {point};
    const Optional<const OozeQueryDef> query = {nullptr};
    std::tuple<OozeWorldStats, OozeColliderState, OozeGooState, OozeSurface, OozeSocket, OozeSkin, OozeSoftState,
               OozeSoftNetwork, OozeBounds, OozeCrawlerState, OozeTrailHit, OozeSpriteState, OozeSpriteWaves,
               OozeEmitterState, OozeHit, const OozePassTime*, const OozeParticle*, const OozeTrailRung*,
               const OozeMote*, const OozeHit*, const OozeEvent*, OozeGooColor, const OozeGooColor*, OozeStainHit,
               OozeGooDef, OozeGooMeshInfo, const OozeEye*, const OozeBubble*, const OozeStain*, OozeWading>
        outputs;
    size_t count = 0;
    int32_t number = 0;
    double depth = 0;
    OozeGooId half;
    OozeBytes snapshot;
    const OozeSpriteKey key = {0, 1};
    const stage::Mesh box = stage::box_mesh(vec3(1));
    const OozeMesh mesh = box.view();
    const OozeModelDef model = {.size = sizeof model, .mesh = mesh};
    const stage::Sheet art = {draw_art({16, 16}, disc(0.9f, 16))};
    const OozeSheetDef sheet = art.view();
    std::set<std::string> tried;
#define TRY(function, ...) tried.insert(#function), try_call(#function, function, world __VA_OPT__(, ) __VA_ARGS__)
#define STRUCT(Type) &std::get<Type>(outputs), sizeof(Type)
#define LIST(Type) &std::get<const Type*>(outputs), &count // NOLINT(bugprone-macro-parentheses): it is a type
    TRY(ooze_world_step, 0.01);
    TRY(ooze_world_start_step, 0.01);
    TRY(ooze_world_finish_step);
    TRY(ooze_world_sync);
    TRY(ooze_world_get_stats, STRUCT(OozeWorldStats));
    OozeQualityDef quality;
    ooze_quality_def_init(&quality, sizeof quality);
    TRY(ooze_world_adapt, &quality);
    TRY(ooze_world_set_profiling, 1);
    TRY(ooze_world_get_profile, LIST(OozePassTime));
    TRY(ooze_world_add_shape, &mesh, &number);
    const std::vector<uint32_t> bones(32, 0);
    const std::vector<float> weights(32, 1);
    const OozeRig rig = {bones.data(), weights.data(), 1};
    TRY(ooze_world_add_skinned_shape, &mesh, &rig, &number);
    ASSERT_EQ(ooze_goo_morph(world, goo, number, 0), OOZE_OK);
    const glm::mat4 identity(1);
    TRY(ooze_goo_pose, goo, &identity[0].x, size_t(1));
    TRY(ooze_goo_look_at, goo, maybe_point);
    TRY(ooze_goo_set_expression, goo, 0);
    TRY(ooze_crawler_apply_impulse, crawler, vector);
    TRY(ooze_world_wade, point, point, 0.1f, vector, query, STRUCT(OozeWading));
    TRY(ooze_world_add_model, &model, &number);
    TRY(ooze_world_add_texture, sheet.pixels, 16u, 16u, &number);
    TRY(ooze_world_add_sheet, &sheet, &number);

    TRY(ooze_collider_set_motion, collider, vector, vector);
    TRY(ooze_collider_set_surface_motion, collider, vector, vector);
    TRY(ooze_collider_set_layers, collider, 1u);
    TRY(ooze_collider_move_to, collider, point, maybe_vector, 1.0);
    TRY(ooze_collider_teleport, collider, point, maybe_vector);
    TRY(ooze_collider_get_state, collider, STRUCT(OozeColliderState));

    TRY(ooze_goo_get_state, goo, STRUCT(OozeGooState));
    TRY(ooze_goo_read_particles, goo, LIST(OozeParticle));
    TRY(ooze_goo_read_surface, goo, STRUCT(OozeSurface));
    TRY(ooze_goo_get_mesh_info, goo, 1, STRUCT(OozeGooMeshInfo));
    const OozeGooMeshDef buffers = {.size = sizeof buffers, .vertex_capacity = 100'000, .triangle_capacity = 100'000};
    TRY(ooze_goo_write_mesh, goo, &buffers);
    TRY(ooze_goo_read_eyes, goo, LIST(OozeEye));
    TRY(ooze_goo_read_bubbles, goo, LIST(OozeBubble));
    TRY(ooze_world_read_stains, LIST(OozeStain));
    TRY(ooze_goo_get_depth, goo, point, &depth);
    TRY(ooze_goo_move, goo, vector);
    TRY(ooze_goo_turn, goo, vector);
    TRY(ooze_goo_jump, goo, 1.0f);
    TRY(ooze_goo_apply_impulse, goo, vector);
    TRY(ooze_goo_set_gravity, goo, maybe_vector);
    TRY(ooze_goo_poke, goo, point, 1.0f);
    TRY(ooze_goo_grab, goo, point);
    TRY(ooze_goo_drag, goo, point);
    TRY(ooze_goo_release, goo);
    TRY(ooze_goo_grab_with, goo, 1, point);
    TRY(ooze_goo_drag_with, goo, 1, point);
    TRY(ooze_goo_release_with, goo, 1);
    TRY(ooze_goo_paint, goo, point, 0.1f, vector);
    TRY(ooze_goo_get_color, goo, point, &std::get<OozeGooColor>(outputs));
    TRY(ooze_goo_read_colors, goo, LIST(OozeGooColor));
    TRY(ooze_goo_morph, goo, 0, 1.0f);
    TRY(ooze_goo_set_hold, goo, 1.0f);
    TRY(ooze_goo_set_layers, goo, 1u, 1u);
    TRY(ooze_goo_nudge, goo, vector);
    TRY(ooze_goo_redefine, goo, &play.scene.goos[0].def);
    TRY(ooze_goo_grow, goo, 0.01f);
    TRY(ooze_goo_get_def, goo, STRUCT(OozeGooDef));
    TRY(ooze_goo_tune, goo, &play.scene.goos[0].def);
    TRY(ooze_goo_swallow, goo, collider);
    TRY(ooze_goo_spit, goo, collider, vector);
    TRY(ooze_goo_teleport, goo, point, maybe_vector);
    TRY(ooze_goo_split, goo, vector, maybe_point, &half);
    TRY(ooze_goo_merge, goo, half);
    TRY(ooze_goo_add_socket, goo, vector, &number);
    TRY(ooze_goo_get_socket, goo, 0, STRUCT(OozeSocket));

    OozeTapDef faucet;
    ooze_tap_def_init(&faucet, sizeof faucet);
    faucet.goo = goo;
    OozeTapId tap;
    stage::check(ooze_tap_create(world, &faucet, &tap));
    TRY(ooze_tap_place, tap, point, maybe_vector);
    TRY(ooze_tap_stop, tap);
    TRY(ooze_tap_start, tap);
    TRY(ooze_world_find_stain, point, STRUCT(OozeStainHit));

    TRY(ooze_soft_get_state, soft, STRUCT(OozeSoftState));
    TRY(ooze_soft_get_network, soft, STRUCT(OozeSoftNetwork));
    TRY(ooze_soft_read_skin, soft, STRUCT(OozeSkin));
    TRY(ooze_soft_apply_impulse, soft, vector);
    TRY(ooze_soft_poke, soft, point, 1.0f);
    TRY(ooze_soft_grab, soft, point);
    TRY(ooze_soft_drag, soft, point);
    TRY(ooze_soft_release, soft);
    TRY(ooze_soft_pin, soft, point, 1.0f);
    TRY(ooze_soft_unpin, soft, point, 1.0f);
    TRY(ooze_soft_teleport, soft, point, maybe_vector, maybe_vector);
    TRY(ooze_soft_set_gravity, soft, maybe_vector);
    TRY(ooze_soft_set_layers, soft, 1u, 1u);

    TRY(ooze_crawler_get_state, crawler, STRUCT(OozeCrawlerState));
    TRY(ooze_crawler_read_skin, crawler, STRUCT(OozeSkin));
    TRY(ooze_crawler_get_bounds, crawler, STRUCT(OozeBounds));
    TRY(ooze_crawler_go_to, crawler, point, 1.0f);
    TRY(ooze_crawler_follow, crawler, point, maybe_vector, size_t(1));
    TRY(ooze_crawler_stop, crawler, maybe_point);
    TRY(ooze_crawler_set_speed, crawler, 1.0f);
    TRY(ooze_trail_read, trail, LIST(OozeTrailRung));
    TRY(ooze_world_find_trail, point, STRUCT(OozeTrailHit));

    TRY(ooze_sprite_get_state, sprite, STRUCT(OozeSpriteState));
    TRY(ooze_sprite_place, sprite, point, maybe_vector);
    TRY(ooze_sprite_teleport, sprite, point);
    TRY(ooze_sprite_move, sprite, vector);
    TRY(ooze_sprite_jump, sprite, 1.0f);
    TRY(ooze_sprite_poke, sprite, point, 1.0f, Optional<int32_t>{&number});
    TRY(ooze_sprite_play, sprite, &key, size_t(1), 1);
    TRY(ooze_sprite_set_flip, sprite, 1, 0);
    TRY(ooze_sprite_set_tint, sprite, vector);
    TRY(ooze_sprite_flash, sprite, vector, 1.0f);
    TRY(ooze_sprite_melt, sprite, 1.0f);
    TRY(ooze_sprite_read_waves, sprite, STRUCT(OozeSpriteWaves));
    TRY(ooze_sprite_read_skin, sprite, STRUCT(OozeSkin));

    TRY(ooze_emitter_get_state, emitter, STRUCT(OozeEmitterState));
    TRY(ooze_emitter_place, emitter, point, maybe_vector);
    TRY(ooze_emitter_set_paused, emitter, 0);
    TRY(ooze_emitter_stop, emitter);
    TRY(ooze_emitter_read, emitter, LIST(OozeMote));

    TRY(ooze_world_cast_ray, point, vector, 1.0, query, STRUCT(OozeHit));
    TRY(ooze_world_overlap_sphere, point, 1.0f, query, LIST(OozeHit));
    TRY(ooze_world_get_events, LIST(OozeEvent));
    TRY(ooze_world_set_draw_delay, 0.01);
    const OozeBody slime = {OOZE_BODY_GOO, {.goo = goo}};
    TRY(ooze_body_set_paused, slime, 0);
    TRY(ooze_body_set_draw_layers, slime, 1u, 1u);
    TRY(ooze_body_save, slime, &snapshot);
    TRY(ooze_body_load, slime, &snapshot);
    TRY(ooze_world_save, Optional<const OozeBytes>{nullptr}, &snapshot);
    TRY(ooze_world_load, &snapshot);
    TRY(ooze_trail_destroy, trail);
    TRY(ooze_world_build_navigation);
    void* user_data = nullptr;
    const OozeBody body = {OOZE_BODY_COLLIDER, {.collider = collider}};
    TRY(ooze_body_set_user_data, body, Optional<void>{&user_data});
    TRY(ooze_body_get_user_data, body, &user_data);
    stage::check(ooze_world_add_shape(world, &mesh, &number));
    TRY(ooze_world_release_shape, number);
    stage::check(ooze_world_add_model(world, &model, &number));
    TRY(ooze_world_release_model, number);
    stage::check(ooze_world_add_texture(world, sheet.pixels, 16, 16, &number));
    TRY(ooze_world_release_texture, number);
    stage::check(ooze_world_add_sheet(world, &sheet, &number));
    TRY(ooze_world_release_sheet, number);
#undef TRY
#undef STRUCT
#undef LIST
    EXPECT_EQ(ooze_world_step(world, 0.1), OOZE_OK);
    EXPECT_TRUE(play.is_finite());

    // kinds_test.cpp has the rest.
    const std::string header = read_file(source_folder() / "include/ooze/ooze.h");
    for (const std::string& name : functions_in(header, R"(OozeResult (ooze_\w+)\(OozeWorld\* )"))
        EXPECT_TRUE(tried.contains(name) || name.ends_with("_create") || name.ends_with("_destroy")) << name;
}

} // namespace
