#include "nodes/crawler.h"

#include "nodes/presets.h"

namespace godot {
namespace {

/// None for null.
std::vector<float> keys_of(const Value& curve) {
    constexpr int kKeys = 17;
    std::vector<float> keys;
    for (int i = 0; i < kKeys && !curve.is_null(); ++i) {
        const float time = float(i) / (kKeys - 1);
        keys.insert(keys.end(), {time, i == 0 || i == kKeys - 1 ? time : curve.call("sample", time).number()});
    }
    return keys;
}

} // namespace

Class Crawler::declare() {
    Class type = {
        "OozeCrawler",
        "OozeNode3D",
        "Node3D",
        "A slime that finds its own way over the level, and leaves a trail.",
        "It needs no [NavigationRegion3D]. The node follows the ground under it, with +Z to the front. As the "
        "child of an [OozeGoo] it has no body of its own, and steers that goo. Points are global.",
        make_instance<Crawler>};
    type.add_object("target", "Node3D", "It crawls after this node for as long as it is set.", Hint::kNode);
    type.add({"target_distance", kFloat, 0.5, "How near to its target it goes.", Hint::kRange,
              "0,10,0.01,or_greater,suffix:m"});
    type.add_object("mesh", "Mesh", "Scaled to its radius. With none it is a blob with eyes.");
    add_look(type);
    add_settings(type, OOZE_DEF_CRAWLER, {"radius", "speed", "navigates", "step_height", "max_slope"});
    type.group = "Gait";
    add_settings(type, OOZE_DEF_CRAWLER, {"reach", "overshoot", "stretch_share", "wiggle", "wiggle_speed"});
    type.add_object("stretch_curve", "Curve", "The share of the full stretch while it reaches, from 0 to 1.");
    type.add_object("release_curve", "Curve", "The share of the way while it pulls, from 0 to 1.");
    Trail::add_to(type, true);
    add_layers(type, OOZE_DEF_CRAWLER);
    type.signals = {{"arrived", {}, "It has got to where it was sent."},
                    {"blocked", {}, "It is as near as it can get, and goes on if a way opens."},
                    {"reached", {{"point", kVector3}}, "Its edge has stretched to the point of a stride."},
                    {"pulled", {{"point", kVector3}}, "Its body has followed."}};
    declare_methods(type);
    return type;
}

void Crawler::declare_methods(Class& type) {
    type.method<Crawler>("go_to", {{"point", kVector3}, {"within", kFloat, Value(0.0)}}, kNothing,
                         "Crawls until it is this near to the ground under a point.",
                         [](Crawler& crawler, Arguments given) {
                             crawler.give_order([point = given[0].as<vec3>(), within = given[1].number()](
                                                    World& world, OozeCrawlerId id) {
                                 world.call(ooze_crawler_go_to, id, Doubles(point), within);
                             });
                         });
    type.method<Crawler>(
        "follow", {{"points", kPoints}, {"normals", kPoints, Value::packed(std::vector<vec3>())}}, kNothing,
        "Follows a path, such as one from the [NavigationServer3D]. With a normal for each point, it crawls over walls "
        "and ceilings.",
        [](Crawler& crawler, Arguments given) {
            const std::span path = given[0].span<vec3>(), ups = given[1].span<vec3>();
            if (!ups.empty() && ups.size() != path.size())
                throw Failure("there must be a normal for each point, or none");
            crawler.give_order([points = std::vector<dvec3>(path.begin(), path.end()),
                                normals = std::vector(ups.begin(), ups.end())](World& world, OozeCrawlerId id) {
                world.call(ooze_crawler_follow, id, reinterpret_cast<const double*>(points.data()),
                           reinterpret_cast<const float*>(normals.data()), points.size());
            });
        });
    type.method<Crawler>("stop", {}, kNothing, "Stops at the end of its stride.", [](Crawler& crawler) {
        crawler.give_order([](World& world, OozeCrawlerId id) { world.call(ooze_crawler_stop, id, nullptr); });
    });
    type.method<Crawler>("is_crawling", {}, kBool, "Whether it is on its way.",
                         [](Crawler& crawler) { return crawler.state().status == OOZE_CRAWL_CRAWLING; });
    type.method<Crawler>("is_blocked", {}, kBool, "Whether it can get no nearer.",
                         [](Crawler& crawler) { return crawler.state().status == OOZE_CRAWL_BLOCKED; });
    type.method<Crawler>("get_distance_crawled", {}, kFloat, "In metres.",
                         [](Crawler& crawler) { return crawler.state().distance; });
    type.method<Crawler>("get_trail_at", {{"point", kVector3}}, kFloat,
                         "How fresh its trail is at a point on the ground, from 0 to 1.",
                         [](Crawler& crawler, Arguments given) {
                             return crawler.trail_.freshness_at(crawler.ready_world(), given[0].as<vec3>());
                         });
}

void Crawler::give_order(std::function<void(World&, OozeCrawlerId)> order) {
    order_ = std::move(order);
    is_order_new_ = true;
}

void Crawler::changed(const Property& property) {
    if (Trail::concerns(property))
        trail_.is_stale = true;
    else if (property.name == "speed")
        needs_speed_ = true;
    else if (property.name.starts_with("target"))
        chased_.reset();
    else
        rebuild();
}

uint64_t Crawler::footing() {
    // One that found no ground tries again when the level changes.
    if (!is_built() &&
        std::exchange(failed_at_, world_instance().level().revision()) != world_instance().level().revision())
        rebuild();
    return steered() != nullptr ? number_of(steered()->goo()) : 0;
}

void Crawler::build() {
    OozeCrawlerDef def = default_def(ooze_crawler_def_init);
    write_settings(*this, OOZE_DEF_CRAWLER, OOZE_DEF_CRAWLER, &def);
    const Transform3D place = placement();
    store(place.origin, def.position);
    store(place.rotation()[2], def.facing);
    if (Goo* goo = steered()) {
        goo->prepare();
        def.goo = goo->goo();
    }
    if (steered() != nullptr && def.goo.generation == 0) throw Failure("the goo that it steers has no body");
    def.model = world_instance().assets().model((*this)["mesh"]);
    write_preset((*this)["look"], OOZE_DEF_CRAWLER, &def, 1.5f * (def.radius > 0 ? def.radius : 0.3f));
    const std::vector<float> stretch = keys_of((*this)["stretch_curve"]), release = keys_of((*this)["release_curve"]);
    def.stretch_curve = {stretch.data(), stretch.size() / 2};
    def.release_curve = {release.data(), release.size() / 2};
    if (world_instance().is_preview()) def.navigates = 0;
    world().call(ooze_crawler_create, &def, &id_);
    is_order_new_ = true;
    chased_.reset();
}

void Crawler::tear_down() {
    trail_.end(world());
    if (id_.generation != 0) world().call(ooze_crawler_destroy, std::exchange(id_, {}));
}

void Crawler::relocate() {
    if (steered() == nullptr) rebuild();
}

void Crawler::chase() {
    const Value& target = (*this)["target"];
    if (target.is_null() || !target.call("is_inside_tree").is_true()) return;
    const auto point = target.get("global_position").as<vec3>();
    if (chased_ && distance(*chased_, point) < 0.25f * state_.radius) return;
    chased_ = point;
    world().call(ooze_crawler_go_to, id_, Doubles(point), (*this)["target_distance"].number());
}

void Crawler::update() {
    trail_.update(*this, world_instance(), id_, {});
    if (world_instance().is_preview()) return;
    if (std::exchange(needs_speed_, false)) world().call(ooze_crawler_set_speed, id_, (*this)["speed"].number());
    if (std::exchange(is_order_new_, false) && order_) order_(world(), id_);
    chase();
}

void Crawler::follow_state() {
    state_ = world().get<OozeCrawlerState>(ooze_crawler_get_state, id_);
    const vec3 root = load3(state_.root), up = load3(state_.up), front = load3(state_.front);
    const vec3 half = state_.radius * (1.0f - 0.3f * abs(up));
    bounds_ = {root + 0.7f * state_.radius * up - half, 2.0f * half};
    move_node(root, mat3(cross(up, front), up, front));
}

void Crawler::hear(const OozeEvent& event, const Value& /*other*/) {
    if (event.kind == OOZE_EVENT_ARRIVED && !is_order_new_) order_ = nullptr;
    if (event.kind == OOZE_EVENT_ARRIVED || event.kind == OOZE_EVENT_BLOCKED)
        emit(event.kind == OOZE_EVENT_ARRIVED ? "arrived" : "blocked");
    else if (event.kind == OOZE_EVENT_REACHED || event.kind == OOZE_EVENT_PULLED)
        emit(event.kind == OOZE_EVENT_REACHED ? "reached" : "pulled", load3(event.point));
}

void Crawler::draw_stand_in() {
    const vec3 color = color_of_look((*this)["look"], 1.5f * state_.radius);
    trail_.show(world(), stand_in(StandIn::Finish::kStain), color);
    if (steered() != nullptr) return;
    const auto skin = world().get<OozeSkin>(ooze_crawler_read_skin, id_);
    stand_in(StandIn::Finish::kWet)
        .show({skin.positions, 3 * skin.vertex_count}, {skin.indices, 3 * skin.triangle_count}, color);
}

} // namespace godot
