// The layout of snapshot version 1, as release 0.1.0 wrote it. It is frozen, and includes none of the live structs. The
// names are those of version 2. Whatever takes more than a name to carry over is in version_1_upgrade.cpp.
#include "world/snapshot/version_1_layout.h"

#include "world/snapshot/version_1_reader.h"

namespace ooze::version_1 {
namespace {

// The newest layouts that can read version 1's caches, since they only add fields. Once a live cache has another
// layout, the loader rebuilds it and ignores the one from version 1.
constexpr uint64_t kDensityGridLayout = 0x41529289cd669924;
constexpr uint64_t kStepsInFlightLayout = 0x69264d62fae125b3;
constexpr uint64_t kContactPairsLayout = 0x9f27eaeee6ab5da4;

constexpr const char* kLook =
    "absorption:f32*3 scattering:f32 ior:f32 dispersion:f32 roughness:f32 emission:f32*3 bubbles:i32";
constexpr const char* kLoad =
    "collider:u32*3 impulse:f64*3 angular_impulse:f64*3 point:f64*3 arm:f64*3 normal:f64*3 area:f64 spread:f64";
constexpr const char* kRandom = "seed:u32 drawn:u32";
constexpr const char* kTexture = "size:i32*2 first_texel:i32 levels:i32";
constexpr const char* kSpatialVector = "linear:f64*3 angular:f64*3";
constexpr const char* kParticle =
    "position:f32*3 volume_ratio:f32 bin:i32*4 affine_velocity:f32*12 strain_diagonal:f32*3 ground_normal:u32 "
    "strain_shear:f32*3 ground_velocity_xy:u32 acceleration:f32*3 ground_velocity_z_friction:u32";
constexpr const char* kDensityBlock = "key:i32*4 fills:u32*8";
constexpr const char* kWorkload = "blocks:i32 jobs:i32";
constexpr const char* kWalker = "radius:f64 height:f64 step_height:f64 max_slope:f64 mask:u32";
constexpr const char* kLink = "from:f64*3 to:f64*3 width:f64";
constexpr const char* kTrailKnot = "point:f64*3 up:f32*3 time:f64";
constexpr size_t kSockets = 8;

void id_pool(Reader in) {
    in.streams("slots", "generation:u32 place:i32");
    in.fields("free:u32[] count:i32");
}

// The level and the colliders

void level(Reader in) {
    in.list("colliders",
            "shape:i32 position:f64*3 orientation:f64*4 velocity:f64*3 spin:f64*3 offset:f64*3 half_size:f64*3 "
            "friction:f32 adhesion:f32 first_node:i32 end_node:i32 is_closed:bool layers:u32 mask:u32 body:u32*3");
    in.fields("plane_count:i32 proxy_count:i32 _:i32");
    in.record_streams("version_1_nodes", "_:f32*3 _:i32 _:f32*3 triangles:i32");
    in.record_streams("triangles", "a:f32*4 b:f32*4 c:f32*4");
}

void added_mass_filter(Reader in) {
    in.list("patches", [](Reader patch) {
        patch.fields("source:u32*3");
        patch.object("impulse", kSpatialVector);
        patch.fields(
            "arm:f64*3 normal:f64*3 velocity:f64*3 gyration_radius:f64 added_mass:f64 damping:f64 lag:f64 "
            "is_grounded:bool settled_mass:f64 idle_steps:i32 damper_velocity:f64*3");
    });
    in.fields("has_history:bool");
    in.object("expected_motion", kSpatialVector);
    in.object("outside_change", kSpatialVector);
}

void colliders(Reader in) {
    in.list("bodies", [](Reader body) {
        body.fields("id:u32*2 layers:u32 mass:f64 center_of_mass:f64*3 inertia:f64*3");
        body.optional("glide",
                      "from:f64*3 to:f64*3 from_orientation:f64*4 to_orientation:f64*4 start:f64 end:f64 "
                      "continues:bool");
        body.optional("swallowed", "goo:u32*2 offset:f64*3 spit_velocity:f64*3? leaving_steps:i32?");
        body.object("added_mass", added_mass_filter);
        body.object("pending_impulse", kSpatialVector);
        body.object("impulse", kSpatialVector);
    });
    in.object("ids", id_pool);
}

void models(Reader in) {
    in.object("textures", [](Reader textures) {
        textures.record_list("assets", kTexture);
        textures.fields("texels:u32[]");
    });
    in.list("assets",
            "first_vertex:i32 vertex_count:i32 first_triangle:i32 triangle_count:i32 bounds:f32*6 girth:f32 "
            "longest_edge:f32 is_inside_out:bool");
    in.fields("triangles:u32*4[]");
    in.record_streams("vertices", "position:f32*3 u:f32 normal:f32*3 v:f32");
    in.record_streams("paints", "color:f32*4 size:i32*2 first_texel:i32 levels:i32");
}

// Goo

void molds(Reader in) {
    in.list("molds", [](Reader mold) {
        mold.fields("_:i32 number:i32 solid_bounds:f32*6 reach:f32");
        mold.record("low:f32*3 points_per_radius:f32 size:i32*3 first_value:i32");
    });
    in.map("by_hash", "key:u64 value:i32");
    in.fields("values:f32[]");
}

void body_state(Reader in) {
    in.object("character",
              "anchor:i32*3 steps:i32 center:f32*3 top_speed:f32 velocity:f32*3 quiet_seconds:f32 spin:f32*3 "
              "ground_fraction:f32 up:f32*3 supported_fraction:f32 front:f32*3 friction:f32 min:f32*3 "
              "seconds_since_ground:f32 max:f32*3 seconds_since_jump:f32 ground_normal:f32*3 jump_wait:f32 "
              "ground_velocity:f32*3 jump_speed:f32 free_velocity:f32*3 straining:f32 lean:f32*3 squash:f32 "
              "lean_rate:f32*3 squash_rate:f32 footing_effort:f32*3 touches_ground:i32 gaze:f32*3 shoving:f32 "
              "grab_point:f32*3 lost_seconds:f32 velocity_change:f32*3 _:f32");
    in.object("shaping",
              "to_mold:f32*12 center:f32*3 attraction:f32 acceleration:f32*3 fetch:f32 spin:f32*3 drag:f32 "
              "poke_tip:f32*3 poke_radius:f32 poke_shaft:f32*3 poke_push:f32 _:f32*3 radius:f32");
    in.list("sockets", kSockets, "offset:f32*3 lift:f32 normal:f32*3 particle:i32 smoothed:f32*3 pick:u32");
}

void goo_body(Reader in) {
    in.object("material")
        .record(
            "density:f64 bulk_modulus:f64 shear_modulus:f64 yield_stress:f64 viscosity:f64 flow_index:f64 "
            "surface_tension:f64");
    in.fields("cell_size:f64 radius:f64 corrects_volume:bool layers:u32 mask:u32");
}

void solver_body(Reader in) {
    in.object("body", goo_body);
    in.streams("loads", kLoad);
    Reader grid = in.cache("density_grid", kDensityGridLayout);
    grid.fields("cell_size:f64");
    grid.record_streams("blocks", kDensityBlock);
    in.fields("is_asleep:bool");
    in.object("state").record(body_state);
    in.record_streams("particles", kParticle);
}

void step_in_flight(Reader in) {
    in.fields("bodies:i32[] first_body:i32 block_capacity:i32");
    in.streams("watched_colliders",
               "collider:i32 body:u32*3 position:f64*3 anchor:f64*3 cell_size:f64 momentum_unit:f64");
    in.fields("watch_ranges:i32*2[] block_count:i32 load_sums:i32*48[]");
    in.record_streams("workloads", kWorkload);
    in.record_list("states", body_state);
    in.record_streams("density_blocks", kDensityBlock);
}

void goo_solver(Reader in) {
    const size_t bodies = in.count();
    in.list("bodies", bodies, solver_body);
    in.fields("substeps:i32 slowed_steps:i32 stalled_steps:i32");
    const bool is_from_gpu = in.count() != 0; // the bytes that follow
    if (!is_from_gpu) return;
    Reader gpu = in.cache("steps_in_flight", kStepsInFlightLayout);
    gpu.fields("block_capacity:i32");
    gpu.list("steps", step_in_flight);
    gpu.list("bodies", bodies, [](Reader body) {
        body.object("motion", "center:f64*3 velocity:f64*3 bounds:f64*6 top_speed:f64 is_grounded:bool is_quiet:bool");
        body.fields("travel:f32");
        body.object("workload").record(kWorkload);
    });
}

void controls(Reader in) {
    in.object("morph", [](Reader morph) {
        morph.list("terms", [](Reader term) {
            term.fields("mold:i32 first_weight:f32");
            term.record([](Reader sockets) { sockets.list("sockets", kSockets, "point:f32*4 normal:f32*4"); });
        });
        morph.fields("socket_directions:f32*3[] corrections:f32*4[] seconds:f64 elapsed:f64");
    });
    in.fields(
        "hold:f64 squash:f64 acceleration:f64 air_control:f64 jump_buffer:f64 jump_grace:f64 eyes:bool "
        "gravity:f64*3? move:f64*3 heading:f64*3 grab_state:i32 grab_point:f64*3 grab_target:f64*3");
    in.object("random", kRandom);
    in.fields(
        "seconds_to_blink:f64 velocity_change:f64*3 poke_point:f64*3 jump_speed:f64 poke_strength:f64 surge:f64 "
        "poke_seconds:f64 surge_seconds:f64 melt_seconds:f64 busy_seconds:f64 has_turned:bool");
    in.object("crawl").record("velocity:f32*3 stretch:f32*3 slope:f32*3 rise:f32");
}

void goo(Reader in) {
    in.definition(
        "position:f64*3 velocity:f32*3 shape:i32 volume:f32 material:i32 density:f32 bulk_modulus:f32 "
        "shear_modulus:f32 yield_stress:f32 viscosity:f32 flow_index:f32 surface_tension:f32 look:i32 "
        "absorption:f32*3 scattering:f32 ior:f32 cell_size:f32 hold:f32 squash:f32 eyes:i32 acceleration:f32 "
        "air_control:f32 jump_buffer:f32 jump_grace:f32 dispersion:f32 roughness:f32 emission:f32*3 bubbles:i32 "
        "layers:u32 mask:u32 _:i32");
    in.fields("id:u32*2");
    in.object("body", goo_body);
    in.fields("particle_count:i32");
    in.object("look", kLook);
    in.fields("merge_target:u32*2? pending_volume:f64");
    in.object("controls", controls);
}

void goos(Reader in) {
    in.fields("next_seed:u32 cell_size:f64");
    in.object("disturbances", "boxes:f64*6[] steps_left:i32[]");
    in.object("molds", molds);
    in.object("ids", id_pool);
    in.object("solver", goo_solver);
    in.record_streams("pending_events",
                      "point:f64*3 normal:f32*3 kind:i32 body:u32*3 other:u32*3 speed:f32 impulse:f32 size:f32 "
                      "_:u32*5");
    in.list("bodies", goo);
}

// Soft bodies

void soft_asset(Reader in) {
    in.fields("model:i32 points:f32*3[] faces:i32*3[]");
    in.streams("edges", "a:i32 b:i32 left:i32 right:i32 is_flat:bool");
    in.fields(
        "is_convex:bool first_neighbors:i32[] neighbors:i32[] bounce:f64 batched_springs:u64 tetrahedra:i32*4[] "
        "volume:f32 cap_count:i32 is_cage:bool center:f64*3 size:f64");
    in.record_streams("springs", "a:i32 b:i32 length:f32 role:i32 inverse_length:f32");
    in.record("_:i32*3 _:f32"); // its rig
}

void soft_body(Reader in) {
    in.fields(
        "size:f64 mass:f64 stiffness:f64 given_spring_constant:f64? damping:f64 friction:f32 layers:u32 mask:u32 "
        "is_asleep:bool is_grounded:bool is_riding:bool rest_time:f32 impact_speed:f32 neighbor_count:i32 "
        "supported_mass:f32 reference_speed:f32 inverse_mass:f32 spring_constant:f64 frequency:f64 "
        "stiffness_factor:f64 origin:f64*3 substep:f32 bounds:f32*6 center:f32*3 velocity:f32*3 top_speed:f32 "
        "likely_speed:f32 unfolding:f32 refolds:f32 slow_time:f32 was_folded:bool");
    in.optional("grab", [](Reader grab) {
        grab.streams("points", "first:i32 second:f32*3");
        grab.fields("position:f64*3 target:f64*3 speed:f32 move:f32*3");
    });
    in.optional("poke", "acceleration:f32*3 weights:f32[] progress:f32");
    in.fields("velocity_changes:f32*3[]");
    in.record_streams("points", "position:f32*3 inverse_mass:f32 previous_position:f32*3 _:f32");
    in.fields("deepest_contact:f32 resting_bounds:f64*6");
    in.streams("loads", kLoad);
}

void contact_pair(Reader in) {
    in.fields("other:i32 color:i32 shift:f32*3 reach_left:f32 relief_speed:f32 updates_normals:bool");
    in.streams("contacts",
               "points:u32*4 shift:f32*3 clearance:f32 normal:f32*3 friction:f32 lateral_margin:f32 slip_limit:f32 "
               "initial_depth:f32 kind:u8 state:u8 is_one_way:bool may_be_seam:bool weights:f32*4 anchor:f32*3 "
               "inertia:f32 slide_left:f32");
}

void softs(Reader in) {
    in.map("primitives", "key:f32*5 value:i32");
    in.map("assets", [](Reader entry) {
        entry.fields("key:i32*3");
        entry.object("value", soft_asset);
    });
    in.fields("_:f32*4[]"); // the rigs
    in.object("ids", id_pool);
    const size_t bodies = in.count();
    in.list("visuals", bodies, [](Reader visual) {
        visual.fields("asset:i32*3 id:u32*2");
        visual.object("look", kLook);
        visual.fields("color:f32*4 is_visible:bool");
    });
    Reader solver = in.object("solver");
    solver.fields("steps:u64 substeps:i32");
    solver.list("bodies", bodies, soft_body);
    solver.cache("contact_pairs", kContactPairsLayout).list("bodies", bodies, [](Reader body) {
        body.list("pairs", contact_pair);
    });
}

// Crawlers

void navigation_mesh(Reader in) {
    in.fields(kWalker);
    in.fields("_:f64*3 _:u16[] _:u64");
    in.map("tiles", "_:i32*2 _:u8[] reference:u32");
    for (ValueTree& tile : in.tree()["tiles"].children) {
        if (tile["reference"].get<uint32_t>() != 0) in.take<uint32_t>(); // the head of Detour's list of free links
    }
    in.fields("_:f64*7[] _:u64*2");
    in.record_streams("placed_links", "_:u8*40");
}

void navigation(Reader in) {
    in.discard([](Reader meshes) { meshes.list("meshes", navigation_mesh); });
    in.list("links", [](Reader link) { link.definition("from:f64*3 to:f64*3 width:f32 both_ways:i32"); });
    in.object("link_ids", id_pool);
    in.fields("_:f64*6[] _:i32");
}

void host_path(Reader in) { in.streams("knots", "point:f64*3 up:f32*3 distance:f64"); }

void pilot(Reader in, bool navigates) {
    // Its route, which is searched for again.
    if (navigates) in.fields("_:u64 _:bool*3 _:f64*7? _:f64*9 _:u64 _:f64 _:f32*15 _:i32*2 _:f64 _:f32*6 _:u32[]");
    in.fields("status:i32 rest_goal:f64*3 rest_seconds:f64 stride_seconds:f64 hindered_seconds:f64 side:f64");
    in.optional("link", kLink);
    in.fields("link_strides:i32");
    const auto orders = in.take<uint8_t>();
    if (orders == 1) in.object("goal", "point:f64*3 within:f64");
    if (orders != 2) return;
    Reader following = in.object("following");
    following.object("path", host_path);
    following.fields("distance:f64?");
}

void crawler(Reader in) {
    in.definition(
        "position:f64*3 goo:u32*2 model:i32 facing:f32*3 speed:f32 radius:f32 step_height:f32 max_slope:f32 "
        "reach:f32 overshoot:f32 stretch_share:f32 navigates:i32 visible:i32 wiggle:f32 wiggle_speed:f32 look:i32 "
        "absorption:f32*3 scattering:f32 ior:f32 dispersion:f32 roughness:f32 emission:f32*3 layers:u32 mask:u32");
    const bool navigates = in.tree()["definition"]["navigates"].get<int32_t>() != 0;
    Reader dimensions = in.object("dimensions");
    dimensions.fields(kWalker);
    dimensions.fields("reach:f64 overshoot:f64 front:f64 steers_goo:bool");
    in.fields("id:u32*2");
    in.object("look", kLook);
    in.fields("has_own_gravity:bool");
    pilot(in.object("pilot"), navigates);
    in.object("gait", [](Reader gait) {
        for (const char* curve : {"stretch", "release"}) gait.object(curve, "keys:f32*2[] slopes:f32[]");
        gait.fields("stretch_fraction:f32");
    });
    in.fields("speed:f64 face:f64*3? root:f64*3 up:f32*3 front:f32*3 forward:f32*3 lattice_x:f32*3");
    in.optional("stride", [](Reader stride) {
        stride.fields("from:f64*3 to:f64*3 length:f64 is_last:bool is_hop:bool width:f64 path_distance:f64");
        stride.optional("path", host_path);
    });
    in.fields(
        "phase:f64 full_stretch:f64 stretch:f64 squeeze:f64 drape:f64 distance:f64 effort:f64 snagged:f64 "
        "last_change:f32*4 reported_status:i32");
}

void crawlers(Reader in) {
    in.object("navigation", navigation);
    in.object("ids", id_pool);
    in.fields("first_to_move:u64");
    in.list("bodies", crawler);
}

void trail(Reader in) {
    in.fields("id:u32*2 crawler:u32*2 goo:u32*2");
    in.record("width:f64 seconds:f64 max_marks:u64");
    in.streams("marks",
               "_:u32 _:f32*3 half_width:f32 control:f32*3 depth:f32 end:f32*3 span:f32 first_up:f32*3 _:f32 "
               "last_up:f32*3 _:f32 start:f64*3 distance:f64 first_time:f64 last_time:f64 is_joined:bool");
    in.optional("tip", [](Reader tip) {
        for (const char* knot : {"end", "knot", "maker"}) tip.object(knot, kTrailKnot);
        tip.fields("maker_up:f32*3 rise:f64 is_joined:bool");
    });
    in.fields("length:f64 tint:f32*3 glow:f32*3 texture_length:f32");
    in.object("texture").record(kTexture);
}

void trails(Reader in) {
    in.object("ids", id_pool);
    in.fields("time:f64");
    in.list("bodies", trail);
}

// Sprites and emitters

void sheets(Reader in) {
    in.list("assets", [](Reader sheet) {
        sheet.record_streams("frames",
                             "full_size:i32*2 size:i32*2 corner:f32*2 first_texel:i32 levels:i32 first_link:i32 "
                             "min_alpha:i32 radius:f32 body_color:f32*3");
        sheet.fields("is_crisp:bool");
    });
    in.fields("texels:u32*2[] links:u32[]");
}

void sprite(Reader in) {
    in.definition(
        "position:f64*3 orientation:f32*4 sheet:i32 frame:i32 height:f32 flip:i32*2 tint:f32*4 visible:i32 faces:i32 "
        "falls:i32 hop:f32 squash:f32 jiggle:f32 wave_speed:f32 wave_decay:f32 look:i32 paint:f32 absorption:f32*3 "
        "scattering:f32 ior:f32 roughness:f32 refraction:f32 gloss:f32 emission:f32*3 plain:i32 casts_shadow:i32 "
        "drop_shadow:f32 shadow_offset:f32*2 shadow_slant:f32*2 shadow_rim:f32 caustics:f32 caustic_texture:i32 "
        "caustic_scroll:f32*2 trail:i32 trail_seconds:f32 trail_width:f32 layers:u32 mask:u32 _:i32");
    in.fields(
        "wave_slot:i32 scale:f64 first_size:i32*2 foot_pixel:f32*2 center_y:f32 orientation:f64*4 stretch:f32 "
        "stretch_rate:f32 lean:f32 lean_rate:f32 loops:bool key:u64 key_seconds:f64 flash_color:f32*3 flash:f32 "
        "flash_seconds:f32 melt:f32 melt_seconds:f32 last_move:f64*3");
    in.object("mover",
              "gravity:f64 half_width:f64 height:f64 hop:f64 falls:bool foot:f64*3 velocity:f64*3 "
              "wanted_velocity:f64*3 glide:f64*3 ground_height:f64 rise:f64 jump_speed:f64 is_grounded:bool "
              "steps_grounded:i32");
    in.object("ripples", [](Reader ripples) {
        ripples.streams("pokes", "cell:i32*2 center:f32*2 strength:f32 age:i32 first_link:i32 reached:u32*2");
        ripples.fields("jolt:f32*2 amplitude:f32");
    });
    in.object("trail", [](Reader segments) {
        segments.fields("life_steps:f64 slack:f64 steps:i32 stride:f64*3");
        segments.streams("segments", "start:f64*3 end:f64*3 start_step:i32 end_step:i32 distance:f64");
    });
    in.record_streams("keys", "frame:i32 seconds:f32");
}

void sprites(Reader in) {
    in.object("sheets", sheets);
    in.fields("free_wave_slots:i32[] body_ids:u32*2[]");
    in.object("ids", id_pool);
    in.fields("wave_slot_count:i32");
    in.record_streams("wave_jobs",
                      "slot:i32 first_link:i32 first_source:i32 end_source:i32 middle:f32*2 shake:f32*2 "
                      "speed_squared:f32 decay_factor:f32 substeps:i32 is_new:i32");
    in.list("bodies", sprite);
    in.fields("wave_states:f32*2[]");
}

void emitter(Reader in) {
    in.definition(
        "position:f64*3 orientation:f32*4 scale:f32*3 source:i32 goo:u32*2 trail:u32*2 box:f32*3 grid:i32*3 "
        "spacing:f32 rate:f32 lifetime:f32 max:i32 prewarm:i32 sizes:f32*2 speed:f32 spread:f32 gravity:f32 "
        "impact:f32 draw:i32 model:i32 texture:i32 noise_speed:f32*3 noise_frequency:f32 noise_amplitude:f32 "
        "noise_abs:f32 noise_curl:f32 color_a:f32*4 color_b:f32*4 _:i32");
    in.object("parameters")
        .record(
            "axes:f32*12 _:i32*3 _:i32 gravity:f32*3 _:f32 up:f32*3 _:f32 _:i32*3 _:f32 _:f32*3 _:f32 _:f32*2 _:f32*2 "
            "_:u32*4 _:f32 seed:u32 key_count:i32 anchor_count:i32 newest_step:i32 spawn_ring_steps:i32 _:i32*6 "
            "_:f32*8 "
            "key_colors:f32*32 key_times:f32*8");
    in.record_streams("spawn_points", "position:f32*3 scatter:f32 velocity:f32*3 _:f32 normal:f32*3 is_live:i32");
    in.object("births", "life_steps:f64 period:i32 births_in_period:f64 steps:i64 last_step:i64?");
    in.fields(
        "origin:f64*3 orientation:f64*4 steps:i64 spawn_steps_recorded:i64 swept_bounds:f32*6[] spawn_bounds:f32*6 "
        "is_prewarmed:bool");
    in.object("sampler", [](Reader sampler) {
        sampler.object("random", kRandom);
        sampler.fields("fall_speed:f64 landing_speed:f64 splash_steps:i32");
        sampler.list("samples", [](Reader sample) {
            sample.fields("cell_size:f64 is_late:bool");
            sample.record_streams("particles", kParticle);
        });
    });
    in.fields("serial:u64");
}

void emitters(Reader in) {
    in.fields("added:u64");
    in.object("ids", id_pool);
    in.list("bodies", emitter);
}

// The world

void coupling(Reader in) {
    in.map("soft_bodies", [](Reader entry) {
        entry.fields("key:u64");
        Reader value = entry.object("value");
        value.object("added_mass", added_mass_filter);
        value.fields("last_impulse:f64*3");
    });
}

void event_detector(Reader in) {
    for (const char* kind : {"goos", "softs", "colliders"}) {
        in.list(kind, [](Reader track) {
            track.fields("generation:u32 velocities:f64*12 last_grounded_step:u64");
            track.streams("touched", "first:u32*3 second:u64");
        });
    }
    in.fields("step:u64 next_pair:u64");
}

} // namespace

ValueTree read_snapshot(std::span<const std::byte> body) {
    ValueTree root;
    Reader in(body, root);
    in.fields("host:u8[]");
    in.object("definition",
              "bounds:f64*6 gravity:f32*3 floor:i32 floor_friction:f32 cell_size:f32 substeps:i32 max_substeps:i32 "
              "max_steps:i32 seed:i32 sleep:i32");
    in.fields("steps:u64 lead:f64 settled_lead:f64");
    in.object("level", level);
    in.object("colliders", colliders);
    in.object("models", models);
    in.object("goos", goos);
    in.object("softs", softs);
    in.object("crawlers", crawlers);
    in.object("trails", trails);
    in.object("sprites", sprites);
    in.object("emitters", emitters);
    in.object("coupling", coupling);
    in.object("events", event_detector);
    expect_consistent(body.empty());
    return root;
}

} // namespace ooze::version_1
