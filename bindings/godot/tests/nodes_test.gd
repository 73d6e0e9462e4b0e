extends "suite.gd"
## What scripts do with the 3D nodes.


func test_goo_walks_jumps_and_carries_a_hat() -> void:
	add_ground()
	var goo := add_goo(Vector3(0, 0.2, 0))
	var hat := put(OozeSocket.new(), Vector3.ZERO, goo)
	goo.move(Vector3(1, 0, 0))
	await ticks(60)
	check_near(goo.get_velocity().x, 1, 0.1, "its speed")
	check_near((goo.get_orientation() * Vector3.MODEL_FRONT).x, 1, 0.1, "the x of its front")
	check_near(hat.global_position.y, goo.get_bounds().end.y, CELL, "the hat's height")
	check_near(hat.global_position.x, goo.global_position.x, 2 * CELL, "the hat's x")
	var start := goo.global_position.y
	var top := start
	var landings := record(goo.landed)
	goo.jump(3.0)
	for i in 50:
		await ticks(1)
		top = maxf(top, goo.global_position.y)
	check_near(top - start, 3.0 * 3.0 / (2 * 9.8), 0.08, "the jump's height")
	check(landings.size() == 1, "it landed %d times" % landings.size())


func test_goo_morphs_and_is_poked() -> void:
	add_ground()
	var goo := add_goo(Vector3(0, 0.2, 0))
	await ticks(30)
	var top: Vector3 = goo.cast_ray(Vector3(0, 2, 0), Vector3.ZERO).position
	goo.poke(top, 2.0)
	await ticks(4)
	check_below(goo.get_depth(top), -0.02, "the depth at which its top was")
	goo.morph_to_mesh(box_mesh(Vector3(3, 1, 1)), 0.3)
	await ticks(70)
	var size := goo.get_bounds().size
	check_near(size.x / size.z, 3, 0.6, "its length over its width")
	goo.morph(OozeGoo.SHAPE_SPHERE, 0.3)
	await ticks(70)
	size = goo.get_bounds().size
	check_near(size.x / size.z, 1, 0.2, "its length over its width as a ball")


func test_goo_splits_and_merges() -> void:
	add_ground()
	var goo := add_goo(Vector3(0, 0.2, 0))
	var divisions := record(goo.divided)
	var mergers := record(goo.merged)
	var mass := goo.get_mass()
	var half := goo.split(Vector3.RIGHT)
	await ticks(20)
	check(divisions == [[half]] and half.get_parent() == self, "it told of %s" % [divisions])
	check_near(half.get_mass(), mass / 2, mass / 10, "the half's mass")
	check_above(half.global_position.x, goo.global_position.x + 0.1, "the half's x")
	goo.merge(half)
	half.move(Vector3.LEFT)
	await ticks(50)
	check(mergers.size() == 1 and not is_instance_valid(half), "the half is still there")
	check_near(goo.get_mass(), mass, 1e-3, "the whole's mass")


func test_setting_its_position_teleports_goo() -> void:
	add_ground()
	var goo := add_goo(Vector3(0, 0.2, 0))
	await ticks(5)
	goo.position = Vector3(3, 0.2, -2)
	await ticks(5)
	check_below(goo.get_center().distance_to(Vector3(3, 0.2, -2)), CELL, "its distance from there")


func test_goo_that_falls_out_of_the_level_is_lost() -> void:
	add_ground()
	var goo := add_goo(Vector3(0, -499, 0))
	var losses := record(goo.lost)
	await ticks(60)
	check(losses.size() == 1, "it was lost %d times" % losses.size())
	goo.position = Vector3(0, 0.5, 0)
	await ticks(40)
	check(goo.is_on_floor(), "it did not come back")


func test_a_material_changes_goo_as_it_runs() -> void:
	add_ground()
	var goo := add_goo(Vector3(0, 0.2, 0))
	goo.material = OozeMaterial.new()
	await ticks(20)
	var height := goo.get_bounds().size.y
	goo.material.preset = OozeMaterial.PRESET_WATER
	await ticks(40)
	check_below(goo.get_bounds().size.y, height / 2, "its height as water")


func test_goo_far_from_the_camera_has_fewer_particles() -> void:
	ProjectSettings.set_setting("ooze/quality/detail_distance", 10.0)
	add_ground()
	var camera := put(Camera3D.new(), Vector3(0, 0.2, 12.6))
	var goo := OozeGoo.new()
	goo.cell_size = 0.057
	put(goo, Vector3(0, 0.2, 0))
	await ticks(4)
	check_near(goo.get_particle_count(), 1080, 1, "its particles from afar")
	camera.position.z = 5
	await ticks(4)
	check_near(goo.get_particle_count(), 2160, 2, "its particles from near")
	ProjectSettings.set_setting("ooze/quality/detail_distance", 0.0)


func test_the_presets_are_resources_of_their_names() -> void:
	for folder: String in ["materials", "looks"]:
		for file in DirAccess.get_files_at("res://addons/ooze/" + folder):
			var preset := load("res://addons/ooze/%s/%s" % [folder, file])
			var constant := "PRESET_" + file.get_basename().to_upper()
			check(ClassDB.class_has_integer_constant(preset.get_class(), constant), file)
			check(preset.get("preset") == ClassDB.class_get_integer_constant(preset.get_class(), constant), file)


func test_a_soft_body_from_a_mesh_lands_and_keeps_its_volume() -> void:
	add_ground()
	var soft := OozeSoftBody.new()
	var ball := SphereMesh.new()
	soft.mesh = ball
	soft.scale = Vector3.ONE * 0.5
	soft.stiffness = 0.8
	put(soft, Vector3(0, 0.8, 0))
	var landings := record(soft.landed)
	await ticks(120)
	check(soft.is_on_floor() and not landings.is_empty(), "it has not landed")
	check_near(soft.global_position.y, 0.25, 0.04, "the node's height")
	check_near(soft.get_volume(), 4.0 / 3.0 * PI * 0.25 ** 3, 0.008, "its volume")
	check_near(soft.scale.x, 0.5, 1e-3, "the node's scale")


func test_a_crawler_goes_round_a_wall_and_leaves_a_trail() -> void:
	var ground := CSGBox3D.new()
	ground.size = Vector3(8, 1, 8)
	put(ground, Vector3(0, -0.5, 0))
	add_mesh(box_mesh(Vector3(0.2, 1, 3)), Vector3(0, 0.5, 0))
	var crawler: OozeCrawler = put(OozeCrawler.new(), Vector3(-1.5, 0, 0))
	var arrivals := record(crawler.arrived)
	crawler.speed = 3
	crawler.go_to(Vector3(1.5, 0, 0))
	var widest := Vector3.ZERO
	for i in 200:
		await ticks(1)
		if absf(crawler.position.z) > absf(widest.z):
			widest = crawler.position
	check(arrivals.size() == 1, "it arrived %d times" % arrivals.size())
	check_below(crawler.position.distance_to(Vector3(1.5, 0, 0)), 0.1, "its distance from the goal")
	check_above(absf(widest.z), 1.5, "its way round")
	check_above(crawler.get_trail_at(widest), 0.5, "its trail there")
	check_near(crawler.get_trail_at(widest * Vector3(1, 1, -1)), 0, 0, "its trail on the other side")


func test_a_crawler_steers_its_goo_after_a_target() -> void:
	add_ground()
	var goo := add_goo(Vector3(0, 0.2, 0))
	var crawler: OozeCrawler = put(OozeCrawler.new(), Vector3.ZERO, goo)
	crawler.target = put(Node3D.new(), Vector3(0, 0, 1.5))
	await ticks(120)
	check_near(goo.global_position.z, 1.5 - crawler.target_distance, 0.25, "the goo's z")
	crawler.target.free()
	await ticks(2)


func test_particles_are_born_at_their_rate_and_die_out() -> void:
	var particles := OozeParticles.new()
	particles.rate = 120
	particles.lifetime = 0.5
	put(particles, Vector3(10, 0, 0))
	await ticks(45)
	check_near(particles.get_count(), 120 * 0.5, 1, "their count")
	particles.position.x = 20
	await ticks(2)
	check_near(particles.get_bounds().get_center().x, 20, 0.01, "their x")
	particles.emitting = false
	await ticks(15)
	check_near(particles.get_count(), 120 * 0.25, 3, "their count as they die out")


func test_a_pause_stops_slime() -> void:
	var goo := add_goo(Vector3.ZERO)
	await ticks(10)
	get_tree().paused = true
	var paused_at := goo.get_center()
	await ticks(10)
	check(goo.get_center() == paused_at, "it moved in the pause")
	get_tree().paused = false
	await ticks(10)
	check_below(goo.get_center().y, paused_at.y - 0.2, "its height afterwards")


func test_nodes_may_be_freed_hidden_and_moved_at_any_time() -> void:
	var ground := add_ground()
	var doomed := add_goo(Vector3(0, 0.3, 0))
	var motes := OozeParticles.new()
	motes.source = OozeParticles.SOURCE_INSIDE
	doomed.add_child(motes)
	var survivor := add_goo(Vector3(2, 0.3, 0))
	survivor.trail_enabled = true
	survivor.landed.connect(func(..._contact: Array) -> void: doomed.free(), CONNECT_ONE_SHOT)
	await ticks(20)
	check(not is_instance_valid(doomed), "it was not freed")
	survivor.hide()
	await ticks(2)
	survivor.show()
	survivor.reparent(put(Node3D.new(), Vector3(0, 5, 0)))
	await ticks(20)
	check_below(survivor.global_position.distance_to(Vector3(2, 0.17, 0)), CELL, "its distance from where it was")
	ground.free()
	await ticks(20)
	check_below(survivor.global_position.y, -0.2, "its height with no ground")


func test_a_scene_is_saved_and_reloaded() -> void:
	var level := Node3D.new()
	var goo := OozeGoo.new()
	goo.name = "Goo"
	goo.cell_size = CELL
	goo.volume = 0.02
	goo.look = OozeLook.new()
	goo.look.ior = 1.5
	put(goo, Vector3(0, 1, 0), level).owner = level
	var scene := PackedScene.new()
	scene.pack(level)
	level.free()
	ResourceSaver.save(scene, "res://saved.tscn")
	get_tree().change_scene_to_file("res://saved.tscn")
	var heights: Array[float] = []
	for i in 3:
		await ticks(15)
		goo = get_tree().current_scene.get_node("Goo")
		heights.append(goo.get_center().y)
		check_near(goo.get_mass(), 20, 0.2, "its mass")
		check_near(goo.look.ior, 1.5, 0, "its index of refraction")
		get_tree().reload_current_scene()
	check(heights[0] < 0.9 and heights[1] == heights[2], "it fell to %s" % [heights])
	await ticks(1)
	get_tree().unload_current_scene()


func test_each_world_3d_has_its_own_slime() -> void:
	add_ground()
	var here := add_goo(Vector3(0, 0.3, 0))
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	add_child(viewport)
	var there := add_goo(Vector3(0, 0.3, 0))
	there.reparent(viewport)
	await ticks(30)
	check(here.is_on_floor() and there.global_position.y < -0.5, "they met the same ground")


func test_mistakes_are_named() -> void:
	var loose := OozeGoo.new()
	expect_complaint("OozeGoo.jump: the node is not in the scene tree")
	loose.jump()
	loose.free()

	var goo := add_goo(Vector3.ZERO)
	expect_complaint("OozeGoo.move: velocity")
	goo.move(Vector3(NAN, 0, 0))
	goo.volume = -1
	expect_complaint("volume is -1")
	await ticks(3)
	goo.volume = 0.05
	check_near(goo.get_mass(), 50, 0.5, "its mass once it is mended")

	expect_complaint("there is no ground under or near")
	var crawler: OozeCrawler = put(OozeCrawler.new(), Vector3(3, 0, 0))
	await ticks(3)
	add_ground()
	await ticks(3)
	check(not crawler.is_blocked(), "it has no body, though there is ground now")


func test_a_tap_pours_coloured_goo_that_stains_and_a_drain_takes_it() -> void:
	add_ground()
	var goo := OozeGoo.new()
	goo.volume = 0
	goo.cell_size = 0.05
	goo.stain_enabled = true
	put(goo, Vector3.ZERO)
	var tap := OozeTap.new()
	tap.goo = goo
	tap.radius = 0.06
	tap.absorption = Vector3(1, 9, 9)
	put(tap, Vector3(0, 0.4, 0))
	await ticks(40)
	tap.pouring = false
	await ticks(5)
	check_near(goo.get_mass(), 1000 * PI * 0.06 * 0.06 * 40 / 60, 0.4, "the mass that was poured")
	check_near(goo.get_absorption_at(Vector3.ZERO).y, 9, 0.1, "its absorption of green")
	check_near(goo.get_stain_at(Vector3.ZERO), 1, 0.1, "the freshness of its stain")
	var drain := OozeDrain.new()
	drain.size = Vector3.ONE * 2
	put(drain, Vector3.ZERO)
	await ticks(10)
	check(goo.get_particle_count() == 0, "%d particles are left" % goo.get_particle_count())
