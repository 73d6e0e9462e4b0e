#include "playground/effective_default.h"

namespace playground {
namespace {

using namespace stage;

/// The value that a preset gives a key. Empty if no preset covers the key.
template <class Def>
std::vector<double> from_preset(OozeDefKind kind, Def def, const Key& key) {
    if (key.setting == nullptr || key.def != kind || key.setting->defaults[0] != OOZE_FROM_PRESET) return {};
    auto* field = reinterpret_cast<float*>(reinterpret_cast<std::byte*>(&def) + key.setting->offset);
    std::fill_n(field, key.count, OOZE_FROM_PRESET);
    check(ooze_def_resolve(kind, &def));
    return *field == OOZE_FROM_PRESET ? std::vector<double>() : std::vector<double>(field, field + key.count);
}

template <class Def>
std::vector<double> default_curve(OozeDefKind kind, Def def, const Key& key) {
    check(ooze_def_resolve(kind, &def));
    const OozeCurve curve = key.name == "stretch_curve" ? def.stretch_curve : def.release_curve;
    return {curve.keys, curve.keys + 2 * curve.key_count};
}

std::vector<double> of_crawler(const Simulation& simulation, size_t index, const Key& key) {
    const SceneCrawler& crawler = simulation.scene().crawlers[index];
    OozeCrawlerDef def = crawler.def;
    def.radius = simulation.crawlers().state(index).radius;
    if (key.name == "radius" && !crawler.goo.empty()) return {def.radius};
    return key.type == KeyType::kCurve ? default_curve(OOZE_DEF_CRAWLER, def, key)
                                       : from_preset(OOZE_DEF_CRAWLER, def, key);
}

std::vector<double> of_soft(const Simulation& simulation, size_t table, const Key& key) {
    constexpr double kWaterDensity = 1000; // kg/m^3
    const std::vector<SceneSoft>& softs = simulation.scene().softs;
    size_t index = 0;
    for (; table > 0; ++index) table -= size_t(softs[index].source != softs[index + 1].source);
    if (key.setting == nullptr || !key.is_optional || key.name == "spring_constant") return {};
    // Rounded, so that a wobble does not show.
    const double volume =
        std::exp2(std::round(8 * std::log2(std::max(simulation.soft_bodies().state(index).volume, 1e-9))) / 8);
    if (key.name == "mass") return {kWaterDensity * volume};
    // A soft body's look is that of goo with the same volume.
    OozeGooDef goo;
    ooze_goo_def_init(&goo, sizeof goo);
    goo.volume = float(volume);
    goo.look = softs[index].def.look;
    return from_preset(OOZE_DEF_GOO, goo, section("goo").key(key.name));
}

std::vector<double> of_emitter(const SceneEmitter& emitter, const Key& key) {
    const bool is_splash = emitter.def.source == OOZE_FROM_SPLASH;
    if (key.name == "gradient" && (is_splash || emitter.def.source == OOZE_FROM_GRID))
        return {0, 1, 1, 1, 1, 0.7, 1, 1, 1, 1, 1, 1, 1, 1, 0};
    if (key.name == "gradient") return {0, 1, 1, 1, 0, 0.2, 1, 1, 1, 1, 0.7, 1, 1, 1, 1, 1, 1, 1, 1, 0};
    if (emitter.source.values.contains(key.name)) return {};
    const OozeEmitterDef& def = emitter.def;
    if (key.name == "color_a" || key.name == "color_b") return {def.color_a, def.color_a + 4};
    if (key.name == "size") return {def.sizes, def.sizes + 2};
    if (key.name == "rate") return {def.rate};
    if (key.name == "lifetime") return {def.lifetime};
    return key.name == "gravity" ? std::vector<double>{def.gravity} : std::vector<double>{};
}

std::vector<double> derived_value(const Simulation& simulation, const TableRef& place, const Key& key) {
    const Scene& scene = simulation.scene();
    if (!place.inner.empty()) return {};
    if (place.table == "goo" && key.type == KeyType::kCurve)
        return default_curve(OOZE_DEF_GOO, scene.goos.at(place.index).def, key);
    if (place.table == "goo") return from_preset(OOZE_DEF_GOO, scene.goos.at(place.index).def, key);
    if (place.table == "sprite") return from_preset(OOZE_DEF_SPRITE, scene.sprites.at(place.index).def, key);
    if (place.table == "crawler") return of_crawler(simulation, place.index, key);
    if (place.table == "soft") return of_soft(simulation, place.index, key);
    return place.table == "particles" ? of_emitter(scene.emitters.at(place.index), key) : std::vector<double>{};
}

} // namespace

EffectiveDefault effective_default(const EditSession& session, const TableRef& place, const Key& key) {
    const Simulation& simulation = session.simulation();
    if (std::vector<double> values = derived_value(simulation, place, key); !values.empty())
        return {std::move(values), true};
    if (key.name == "cell_size") return {{std::max(simulation.stats().cell_size, 0.01f)}, false};
    return {key.values, !key.is_optional};
}

} // namespace playground
