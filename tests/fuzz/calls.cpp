#include <algorithm>
#include <string>

#include "fuzz/function_table.h"
#include "fuzz/targets.h"
#include "stage/handles.h"

namespace fuzz {
namespace {

// A caller may ask for hours of work, which is no fault. So each definition is kept small once it has been varied.
constexpr float kCell = 0.15f;
constexpr double kNear = 8; // m
constexpr int kMostCalls = 60, kMostSubsteps = 24;

template <class Number, size_t N>
void keep_near(Number (&numbers)[N]) { // NOLINT(modernize-avoid-c-arrays)
    for (Number& number : numbers) number = std::clamp<Number>(number, -kNear, kNear);
}

template <class Def>
Def any_def(void (*init)(Def*, size_t), OozeDefKind kind, Dice& dice) {
    Def def;
    init(&def, sizeof def);
    if constexpr (requires { def.position; }) {
        def.position[0] = any_number(dice) + 0.4 * double(kind);
        def.position[1] = 0.4;
    }
    vary(kind, &def, dice);
    return def;
}

template <class Def, class Id>
OozeResult create(OozeResult (*make)(OozeWorld*, const Def*, Id*), OozeWorld* world, const Def& def) {
    Id id;
    return make(world, &def, &id);
}

using Numbers = std::array<float, 12>;

Numbers any_numbers(Dice& dice) {
    Numbers numbers;
    for (float& number : numbers) number = std::min(float(any_number(dice)), 9.0f);
    return numbers;
}

OozeMesh tetrahedron(const Numbers& positions) {
    static constexpr std::array<uint32_t, 12> kCorners = {0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3};
    return {positions.data(), kCorners.data(), 4, 4};
}

OozeResult add_shape(OozeWorld* world, Dice& dice) {
    const Numbers positions = any_numbers(dice);
    const OozeMesh mesh = tetrahedron(positions);
    int32_t shape = 0;
    return ooze_world_add_shape(world, &mesh, &shape);
}

OozeResult add_model(OozeWorld* world, Dice& dice) {
    const Numbers positions = any_numbers(dice), others = any_numbers(dice);
    const std::array<uint8_t, 16> pixels = {255, 0, 0, 255};
    OozeModelPart part = {4 - dice.below(5) / 4, {others[0], others[1], 1, others[2]}, 0, 0};
    ooze_world_add_texture(world, pixels.data(), dice.below(3), 2, &part.texture);
    OozeModelDef def;
    ooze_model_def_init(&def, sizeof def);
    def.mesh = tetrahedron(positions);
    if (dice.below(2) == 1) def.normals = def.uvs = others.data();
    if (dice.below(2) == 1) {
        def.parts = &part;
        def.part_count = 1;
    }
    int32_t model = 0;
    return ooze_world_add_model(world, &def, &model);
}

OozeResult add_collider(OozeWorld* world, Dice& dice) {
    OozeColliderDef def = any_def(ooze_collider_def_init, OOZE_DEF_COLLIDER, dice);
    def.shape = int32_t(dice.below(5));
    const Numbers numbers = def.shape >= OOZE_COLLIDER_MESH ? any_numbers(dice) : Numbers{};
    def.mesh = tetrahedron(numbers);
    def.field = {numbers.data(), {2, 2, 3}, 0.5f};
    keep_near(def.box);
    def.sphere = std::min(def.sphere, float(kNear));
    return create(ooze_collider_create, world, def);
}

OozeGooDef any_goo(Dice& dice) {
    OozeGooDef def = any_def(ooze_goo_def_init, OOZE_DEF_GOO, dice);
    def.volume = std::min(def.volume, 0.1f);
    def.cell_size = def.cell_size == 0 ? 0 : std::max(def.cell_size, 0.12f);
    return def;
}

OozeResult add_goo(OozeWorld* world, Dice& dice) { return create(ooze_goo_create, world, any_goo(dice)); }

OozeResult tune_goo(OozeWorld* world, Dice& dice) {
    const OozeGooDef def = any_goo(dice);
    return ooze_goo_tune(world, Argument<OozeGooId>(dice).get(), &def);
}

OozeResult grow_goo(OozeWorld* world, Dice& dice) {
    const OozeGooId id = Argument<OozeGooId>(dice).get();
    return ooze_goo_grow(world, id, std::min(float(any_number(dice)) / 20, 0.1f));
}

OozeResult add_soft(OozeWorld* world, Dice& dice) {
    OozeSoftDef def = any_def(ooze_soft_def_init, OOZE_DEF_SOFT, dice);
    def.model = int32_t(dice.below(3));
    if (def.model > 0) def.shape = OOZE_SOFT_MODEL;
    def.divisions = std::min(def.divisions + int(def.shape == OOZE_SOFT_SPHERE), 2);
    def.max_points = 30;
    return create(ooze_soft_create, world, def);
}

OozeResult add_crawler(OozeWorld* world, Dice& dice) {
    OozeCrawlerDef def = any_def(ooze_crawler_def_init, OOZE_DEF_CRAWLER, dice);
    if (dice.below(3) == 2) def.goo = Argument<OozeGooId>(dice).get();
    def.radius = std::max(def.radius, 0.3f);
    def.model = int32_t(dice.below(3));
    const std::array<float, 6> keys = {0, 0, float(any_number(dice)), float(any_number(dice)), 1, 1};
    if (dice.below(2) == 1) def.stretch_curve = def.release_curve = {keys.data(), 3};
    return create(ooze_crawler_create, world, def);
}

OozeResult add_link(OozeWorld* world, Dice& dice) {
    return create(ooze_link_create, world, any_def(ooze_link_def_init, OOZE_DEF_LINK, dice));
}

OozeResult add_trail(OozeWorld* world, Dice& dice) {
    OozeTrailDef def = any_def(ooze_trail_def_init, OOZE_DEF_TRAIL, dice);
    if (dice.below(2) == 0)
        def.goo = Argument<OozeGooId>(dice).get();
    else
        def.crawler = Argument<OozeCrawlerId>(dice).get();
    return create(ooze_trail_create, world, def);
}

OozeResult add_sprite(OozeWorld* world, Dice& dice) {
    OozeSheetDef sheet = any_def(ooze_sheet_def_init, OOZE_DEF_SHEET, dice);
    std::array<uint8_t, size_t(4) * 8 * 8> pixels{};
    for (size_t i = 0, gap = 1 + dice.below(9); i < pixels.size(); i += gap) pixels[i] = 255;
    sheet.pixels = pixels.data();
    sheet.width = 8 - dice.below(9);
    sheet.height = 8 - dice.below(9);
    OozeSpriteDef def = any_def(ooze_sprite_def_init, OOZE_DEF_SPRITE, dice);
    ooze_world_add_sheet(world, &sheet, &def.sheet);
    return create(ooze_sprite_create, world, def);
}

OozeResult add_emitter(OozeWorld* world, Dice& dice) {
    OozeEmitterDef def = any_def(ooze_emitter_def_init, OOZE_DEF_EMITTER, dice);
    def.source = int32_t(dice.below(7));
    def.max = std::min(def.max, 500);
    for (int32_t& count : def.grid) count = std::min(count, 8);
    if (def.source == OOZE_FROM_TRAIL)
        def.trail = Argument<OozeTrailId>(dice).get();
    else if (def.source >= OOZE_FROM_INSIDE)
        def.goo = Argument<OozeGooId>(dice).get();
    return create(ooze_emitter_create, world, def);
}

OozeResult add_tap(OozeWorld* world, Dice& dice) {
    OozeTapDef def = any_def(ooze_tap_def_init, OOZE_DEF_TAP, dice);
    def.goo = Argument<OozeGooId>(dice).get();
    def.radius = std::min(def.radius, 0.1f);
    for (float& speed : def.velocity) speed = std::clamp(speed, -3.0f, 3.0f);
    return create(ooze_tap_create, world, def);
}

OozeResult add_drain(OozeWorld* world, Dice& dice) {
    return create(ooze_drain_create, world, any_def(ooze_drain_def_init, OOZE_DEF_DRAIN, dice));
}

OozeResult step(OozeWorld* world, Dice& dice) { return ooze_world_step(world, any_number(dice) / 10); }

/// With no budget, under which a run would not repeat.
OozeResult adapt(OozeWorld* world, Dice& dice) {
    OozeQualityDef def = any_def(ooze_quality_def_init, OOZE_DEF_QUALITY, dice);
    def.budget_ms = 0;
    return ooze_world_adapt(world, &def);
}

OozeResult save_and_load(OozeWorld* world, Dice& /*dice*/) {
    OozeBytes saved;
    stage::check(ooze_world_save(world, nullptr, &saved));
    const std::string copy(static_cast<const char*>(saved.data), saved.size);
    saved.data = copy.data();
    return ooze_world_load(world, &saved);
}

OozeResult query(OozeWorld* world, Dice& dice) {
    Argument<const double*> point(dice);
    Argument<const float*> way(dice);
    const OozeHit* hits = nullptr;
    size_t count = 0;
    OozeHit hit;
    return dice.below(2) == 0
               ? ooze_world_cast_ray(world, point.get(), way.get(), any_number(dice), nullptr, &hit, sizeof hit)
               : ooze_world_overlap_sphere(world, point.get(), float(any_number(dice)), nullptr, &hits, &count);
}

constexpr std::array kOwnCalls = {step,      step,        step,          step,      add_goo,    add_collider,
                                  add_soft,  add_crawler, add_link,      add_trail, add_sprite, add_emitter,
                                  tune_goo,  grow_goo,    save_and_load, query,     adapt,      adapt,
                                  add_shape, add_model,   add_tap,       add_drain};

} // namespace

void calls(std::string_view bytes) {
    Dice dice(bytes);
    OozeWorldDef def = any_def(ooze_world_def_init, OOZE_DEF_WORLD, dice);
    def.backend = OOZE_BACKEND_CPU;
    def.threads = 1;
    def.cell_size = kCell;
    def.max_steps = std::min(def.max_steps, 4);
    def.max_substeps = std::min(def.max_substeps, kMostSubsteps);
    keep_near(def.bounds);
    OozeWorld* world = nullptr;
    if (ooze_world_create(&def, &world) != OOZE_OK) return;
    // One of each kind, as by default, so that most calls find something to act on.
    Dice zeros("");
    for (const auto add : {add_collider, add_goo, add_soft, add_sprite, add_crawler}) {
        if (dice.below(3) > 0) add(world, zeros);
    }
    for (int made = 0; made < kMostCalls && dice.has_more(); ++made) {
        const uint32_t roll = dice.below(256);
        const OozeResult result = roll < 100 ? kOwnCalls[roll % kOwnCalls.size()](world, dice)
                                             : kGeneratedCalls[roll % kGeneratedCalls.size()](world, dice);
        if (result != OOZE_BAD_ARGUMENT && result != OOZE_STALE_ID) stage::check(result);
    }
    ooze_world_destroy(world);
}

} // namespace fuzz
