#include "nodes/crawler.h"

#include "nodes/method_table.h"
#include "nodes/presets.h"
#include "nodes/stride_curves.h"

namespace godot {

ClassInfo CrawlerNode::declare() {
    ClassInfo type = {"OozeCrawler",
                      "OozeNode3D",
                      "Node3D",
                      "A slime that finds its own way over the level, and leaves a trail.",
                      "The crawler needs no [NavigationRegion3D]. The node follows the ground under the crawler, with "
                      "+Z to the front. As the child of an [OozeGoo], the crawler has no body of its own and steers "
                      "that goo. Points are global.",
                      make_instance<CrawlerNode>};
    type.add_object("target", "Node3D", "The crawler follows this node for as long as the property is set.",
                    PropertyHint::kNode);
    type.add({"target_distance", kFloat, 0.5, "How close to [member target] the crawler goes, in metres.",
              PropertyHint::kRange, "0,10,0.01,or_greater,suffix:m"});
    type.add_object("mesh", "Mesh",
                    "The crawler's mesh, scaled to its radius. With no mesh, the crawler is a blob with eyes.");
    add_look(type);
    add_settings(type, OOZE_DEF_CRAWLER, "Body");
    add_group(type, OOZE_DEF_CRAWLER, "Gait");
    StrideCurves::declare_properties(type);
    NodeTrail::declare_properties(type, /*is_enabled_by_default=*/true);
    add_group(type, OOZE_DEF_CRAWLER, "Collision");
    type.signals = {{"arrived", {}, "The crawler has reached its destination."},
                    {"blocked", {}, "The crawler can get no closer to its destination. It continues if a way opens."},
                    {"reached",
                     {{"point", kVector3}},
                     "The crawler's front edge has stretched to [param point], where this stride will end."},
                    {"pulled", {{"point", kVector3}}, "The crawler's body has caught up with its front edge."}};
    type.signals.push_back(touched_signal());
    declare_shared(type);
    declare_methods(type);
    return type;
}

void CrawlerNode::declare_methods(ClassInfo& type) {
    type.method<CrawlerNode>(
        "go_to", {{"point", kVector3}, {"within", kFloat, Variant(0.0)}}, kNothing,
        "Crawls to the ground under a point, and stops [param within] metres from there.",
        [](CrawlerNode& crawler, Arguments given) {
            crawler.set_pending_command(Variant::dictionary({{"point", given[0]}, {"within", given[1]}}));
        });
    type.method<CrawlerNode>(
        "follow", {{"points", kPoints}, {"normals", kPoints, Variant::packed(std::vector<vec3>())}}, kNothing,
        "Follows a path, such as one from the [NavigationServer3D]. With a normal for each point, the crawler can "
        "cross walls and ceilings.",
        [](CrawlerNode& crawler, Arguments given) {
            crawler.set_pending_command(Variant::dictionary({{"points", given[0]}, {"normals", given[1]}}));
        });
    type.method<CrawlerNode>("stop", {}, kNothing, "Stops at the end of the current stride.",
                             [](CrawlerNode& crawler) { crawler.set_pending_command(Variant::dictionary({})); });
    type.method<CrawlerNode>("is_crawling", {}, kBool, "Whether the crawler is on its way to a destination.",
                             [](CrawlerNode& crawler) { return crawler.state().status == OOZE_CRAWL_CRAWLING; });
    type.method<CrawlerNode>("is_blocked", {}, kBool, "Whether the crawler can get no closer to its destination.",
                             [](CrawlerNode& crawler) { return crawler.state().status == OOZE_CRAWL_BLOCKED; });
    add_crawler_methods<CrawlerNode>(type);
    type.method<CrawlerNode>("get_trail_at", {{"point", kVector3}}, kFloat,
                             "The freshness of this crawler's trail at a point on the ground, from 0 to 1.",
                             [](CrawlerNode& crawler, Arguments given) {
                                 return crawler.trail_.freshness_at(crawler.prepared_world(), given[0].as<vec3>());
                             });
}

void CrawlerNode::set_pending_command(Variant command) {
    command_ = std::move(command);
    is_command_new_ = true;
}

void CrawlerNode::send_command() {
    const Variant point = command_.at("point"), points = command_.at("points"), normals = command_.at("normals");
    if (!point.is_null())
        return world().call(ooze_crawler_go_to, id_, Doubles(point.as<vec3>()), command_.at("within").number());
    if (points.is_null()) return world().call(ooze_crawler_stop, id_, nullptr);
    const std::vector<dvec3> path(points.span<vec3>().begin(), points.span<vec3>().end());
    const std::span ups = normals.span<vec3>();
    if (!ups.empty() && ups.size() != path.size()) throw GodotError("there must be a normal for each point, or none");
    world().call(ooze_crawler_follow, id_, reinterpret_cast<const double*>(path.data()),
                 reinterpret_cast<const float*>(ups.data()), path.size());
}

// A crawler has no state but its place and its command, so a new body is made where the node is put.
void CrawlerNode::load_body(const Variant& state) {
    set_pending_command(state.at("command"));
    if (steered_goo() == nullptr) rebuild();
}

void CrawlerNode::changed(const PropertyInfo& property) {
    if (NodeTrail::is_trail_property(property))
        trail_.is_stale = true;
    else if (property.name == "speed")
        is_speed_dirty_ = true;
    else if (property.name.starts_with("target"))
        last_target_point_.reset();
    else if (!is_shared_property(property))
        rebuild();
}

uint64_t CrawlerNode::dependency_fingerprint() {
    // A crawler that found no ground tries again when the level changes.
    if (!is_built() &&
        std::exchange(failed_revision_, world_instance().level().revision()) != world_instance().level().revision())
        rebuild();
    return steered_goo() != nullptr ? packed_id(steered_goo()->goo()) : 0;
}

void CrawlerNode::build() {
    OozeCrawlerDef def = default_def(ooze_crawler_def_init);
    write_settings(*this, OOZE_DEF_CRAWLER, OOZE_DEF_CRAWLER, &def);
    const Transform3D transform = global_transform();
    store(transform.origin, def.position);
    write_layers(def);
    store(transform.rotation()[2], def.facing);
    if (GooNode* goo = steered_goo()) {
        goo->prepare();
        def.goo = goo->goo();
    }
    if (steered_goo() != nullptr && def.goo.generation == 0)
        throw GodotError("the parent OozeGoo has no body for the crawler to steer");
    def.model = world_instance().assets().model((*this)["mesh"]);
    write_preset((*this)["look"], OOZE_DEF_CRAWLER, &def, 1.5f * (def.radius > 0 ? def.radius : 0.3f));
    StrideCurves curves;
    curves.write(*this, def);
    if (world_instance().is_preview()) def.navigates = 0;
    world().call(ooze_crawler_create, &def, &id_);
    is_command_new_ = true;
    last_target_point_.reset();
}

void CrawlerNode::tear_down() {
    trail_.end(world());
    if (id_.generation != 0) world().call(ooze_crawler_destroy, std::exchange(id_, {}));
}

void CrawlerNode::on_node_moved(const Transform3D& before) {
    const Transform3D now = global_transform();
    const float moved = distance(now.origin, before.origin) + distance(now.rotation()[2], before.rotation()[2]);
    if (steered_goo() == nullptr && moved > 1e-5f * (1 + length(now.origin))) rebuild();
}

void CrawlerNode::follow_target() {
    const Variant& target = (*this)["target"];
    if (target.is_null() || !target.call("is_inside_tree").is_true()) return;
    const auto point = target.get("global_position").as<vec3>();
    // Each new destination starts a path search, so small moves of the target are ignored.
    if (last_target_point_ && distance(*last_target_point_, point) < 0.25f * state_.radius) return;
    last_target_point_ = point;
    world().call(ooze_crawler_go_to, id_, Doubles(point), (*this)["target_distance"].number());
}

void CrawlerNode::update() {
    SlimeNode::update();
    trail_.update(*this, world_instance(), id_, {});
    if (world_instance().is_preview()) return;
    if (std::exchange(is_speed_dirty_, false)) world().call(ooze_crawler_set_speed, id_, (*this)["speed"].number());
    if (std::exchange(is_command_new_, false) && !command_.is_null()) send_command();
    follow_target();
}

void CrawlerNode::follow_state() {
    state_ = world().get<OozeCrawlerState>(ooze_crawler_get_state, id_);
    const vec3 root = load3(state_.root), up = load3(state_.up), front = load3(state_.front);
    // The bounds are those of a resting body, 2 radii wide and 1.4 radii tall, on the ground point `root`.
    const vec3 half = state_.radius * (1.0f - 0.3f * abs(up));
    bounds_ = {root + 0.7f * state_.radius * up - half, 2.0f * half};
    move_node(root, mat3(cross(up, front), up, front));
}

void CrawlerNode::handle_event(const OozeEvent& event, const Variant& other) {
    // A finished command must not be sent again to a rebuilt body.
    if (event.kind == OOZE_EVENT_ARRIVED && !is_command_new_) command_ = {};
    if (event.kind == OOZE_EVENT_ARRIVED || event.kind == OOZE_EVENT_BLOCKED)
        emit(event.kind == OOZE_EVENT_ARRIVED ? "arrived" : "blocked");
    else if (event.kind == OOZE_EVENT_REACHED || event.kind == OOZE_EVENT_PULLED)
        emit(event.kind == OOZE_EVENT_REACHED ? "reached" : "pulled", load3(event.point));
    else
        SlimeNode::handle_event(event, other);
}

void CrawlerNode::update_fallback_meshes() {
    const float size = 1.5f * state_.radius;
    const OozeGooDef look = resolved_look((*this)["look"], size);
    if (!world_instance().has_display())
        trail_.show(world(), fallback_mesh(FallbackMesh::Finish::kTrail), exp(-load3(look.absorption) * size));
    if (steered_goo() == nullptr)
        layered_mesh().show_skin(world().get<OozeSkin>(ooze_crawler_read_skin, id_), drawn_shift(), look, size,
                                 vec4(0));
}

} // namespace godot
