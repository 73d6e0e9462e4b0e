#include "render/render_scene.h"

#include "crawl/cpu_deform.h"
#include "goo/surface/wetted_fill.h"
#include "world/world.h"

namespace ooze {
namespace {

/// What strings have borrowed stays off the body.
float fill_scale_of(const GooBody& body, double lent_volume) {
    const double lent_cells = lent_volume / (4 * kPi * body.radius * body.radius * body.cell_size);
    return fill_scale_for(float(body.radius / body.cell_size), float(lent_cells));
}

uint64_t identity_of(const Goo& goo) {
    const std::array<vec3, 3> marks = {goo.look.absorption, vec3(goo.look.scattering, goo.look.ior, goo.particles),
                                       vec3(goo.id.index, goo.id.generation, 0)};
    return hash_of_bytes(std::as_bytes(std::span(marks))) | 1;
}

uint64_t still_shape_of(const GooBodies& goos, int body) {
    const std::array<dvec3, 2> marks = {goos.solver().settled_motion(body).center,
                                        goos.solver().sure_bounds(body).size()};
    return (hash_of_bytes(std::as_bytes(std::span(marks))) ^ identity_of(goos[body])) | 1;
}

} // namespace

RenderMesh render_mesh_of(World& world, const CrawlerBody& crawler_body) {
    constexpr double kPeriod = 10; // ripples, after which all of their waves repeat
    const Model& model = world.models().get(crawler_body.model());
    const double ripples =
        world.drawn_seconds() * crawler_body.def.wiggle_speed + 0.618 * kPeriod * crawler_body.id.index;
    const vec4 undone = (crawler_body.is_paused ? vec4(0) : crawler_body.crawler.last_change()) *
                        float(world.drawn_lead() / OOZE_STEP_SECONDS);
    crawl::CrawlerPose pose = crawler_body.crawler.pose(model);
    pose.stretch -= undone.w;
    // The ground is seldom as uneven as the limits allow, and a shadow map has room to spare around the box's corners.
    crawl::CrawlerPose likely = pose;
    likely.step_height = min(0.2f * likely.step_height, 0.3f * likely.radius);
    likely.steepest *= 0.2f;
    return {crawler_body.crawler.footing().point - dvec3(undone),
            pose,
            &model,
            crawler_body.look,
            crawl::bounds_of(pose),
            crawl::bounds_of(likely),
            crawler_body.crawler.last_change(),
            crawler_body.def.wiggle,
            float(2 * kPi * std::fmod(ripples, kPeriod))};
}

RenderMesh render_mesh_of(World& world, int soft) {
    const soft::SoftBody& body = world.softs().solver()[soft];
    const SoftBodyVisual& skin = world.softs().skin(soft);
    const auto size = float(body.settings().size),
               radius = float(ball_radius(max(body.rest_shape().volume, 1e-3f))) * size;
    Box<float> points = {body.bounds().low - body.origin(), body.bounds().high - body.origin()};
    const auto steps = float(max(world.drawn_lead() / OOZE_STEP_SECONDS, 1.0));
    for (size_t i = 0; i < skin.moves.size(); ++i) points.include(body.points()[i].position - skin.moves[i] * steps);
    return {.root = body.origin(),
            .pose = {.scale = size / float(body.rest_shape().size),
                     .up = {0, 1, 0},
                     .height = 2 * radius,
                     .front = {0, 0, 1},
                     .radius = radius},
            .model = &world.models().get(skin.kind->model),
            .look = skin.look,
            .bounds = points.grown((1e-3f + skin.kind->rig.overhang) * size),
            .likely_bounds = points,
            .coat = skin.color,
            .body = &body,
            .rig = &skin.kind->rig,
            .moves = skin.moves};
}

RenderScene empty_render_scene_of(World& world) {
    world.compact();
    return {.seconds = world.drawn_seconds(),
            .lead = world.drawn_lead(),
            .softs = &world.softs(),
            .models = &world.models(),
            .probe = &world.probes()[OOZE_ALL_LAYERS]};
}

RenderScene render_scene_of(World& world, uint32_t DrawLayers::*pass, uint32_t culled_layers) {
    const auto is_hidden = [&](const DrawLayers& layers) { return (layers.*pass & ~culled_layers) == 0; };
    RenderScene render_scene = empty_render_scene_of(world);
    GooBodies& goos = world.goos();
    render_scene.revision = goos.revision();
    render_scene.fill = [&world] { return world.goos().solver().fill(world.level()); };
    render_scene.mold_values = goos.molds().values();
    render_scene.trails = world.trails().all();
    render_scene.stains = &world.stains();
    world.emitters().follow_goo();
    render_scene.sprites = &world.sprites();
    render_scene.emitters = &world.emitters();
    render_scene.meshes.reserve(world.crawlers().all().size() + world.softs().solver().count());
    for (const CrawlerBody& crawler_body : world.crawlers().all()) {
        if (!crawler_body.steers_goo() && crawler_body.def.visible != 0)
            render_scene.meshes.emplace_back(render_mesh_of(world, crawler_body)).is_hidden =
                is_hidden(crawler_body.draw_layers);
    }
    for (int soft = 0; soft < world.softs().solver().count(); ++soft) {
        if (world.softs().skin(soft).is_visible)
            render_scene.meshes.emplace_back(render_mesh_of(world, soft)).is_hidden =
                is_hidden(world.softs().draw_layers(soft));
    }
    render_scene.bodies.reserve(goos.count());
    for (int body = 0; body < goos.count(); ++body) {
        const Goo& goo = goos[body];
        const GooCommands goo_commands = goos.goo_commands(body);
        const Expression& expression = goo.controls.expression();
        const double lead = goos.solver().is_asleep(body) ? 0 : world.drawn_lead();
        const dvec3 shift = goos.solver().settled_motion(body).velocity * -lead;
        render_scene.bodies.push_back(
            {.bounds = goos.solver().sure_bounds(body),
             .cell_size = goo.body.cell_size,
             .radius = goo.body.radius,
             .look = goo.look,
             .particles = goo.particles,
             .up = normalize_or(-vec3(goo_commands.gravity), vec3(0, 1, 0)),
             .mold = goo_commands.direction.mold,
             .eye_count = goo.controls.eye_count(),
             .eye_radius = goo.controls.eye_count() > 0 ? goo.def.eye_size * goo.body.radius : 0,
             .eye_color = load3(goo.def.eye_color),
             .iris_color = max(load3(goo.def.iris_color), -1.0f),
             .gaze = expression.gaze(goos.center_of_eyes(body), axes_of(goos.solver().state(body).character)),
             .breath = expression.breath(),
             .base = goos.base_of(body),
             .blink = goo.controls.eye_count() > 0 ? expression.blink() : 0,
             .is_asleep = goos.solver().is_asleep(body),
             .seed = goo.id.index * kMaxBubbles,
             .fill_scale = fill_scale_of(goo.body, world.strings().volume_of(goo.id)),
             .lead = float(lead / OOZE_STEP_SECONDS),
             .shift = shift,
             .is_hidden = goo.particles == 0 || is_hidden(goo.draw_layers),
             .has_spray = goo.makes_spray(),
             .dyes = goo.dyes,
             .rings = world.strings().rings_of(goo.id, world.drawn_lead()),
             .paint = goo.has_paint() ? std::optional(paint_of(goo, world.models().textures)) : std::nullopt,
             .glitter = goo.def.glitter,
             .still_shape = goos.solver().is_asleep(body) ? still_shape_of(goos, body) : 0,
             .center = goos.solver().settled_motion(body).center + goos.drift_of(body) + shift,
             .identity = identity_of(goo)});
    }
    return render_scene;
}

} // namespace ooze
