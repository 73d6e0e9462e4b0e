extends "suite.gd"
## Slime honours what Godot's own bodies do. Where it can, a test puts a crate beside the slime.


func _add_crate(place: Vector3) -> RigidBody3D:
	var crate: RigidBody3D = add_body(RigidBody3D.new(), box_shape(Vector3.ONE * 0.3), place)
	crate.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	return crate


func _add_area() -> Area3D:
	return add_body(Area3D.new(), box_shape(Vector3.ONE * 100), Vector3.ZERO)


func _add_character(place: Vector3) -> CharacterBody3D:
	var capsule := CapsuleShape3D.new()
	capsule.radius = 0.25
	capsule.height = 1.6
	var character: CharacterBody3D = add_body(CharacterBody3D.new(), capsule, place)
	put(OozeWader.new(), Vector3.ZERO, character).name = "Wader"
	return character


## Moves a character as Godot's own template script does.
func _walk(character: CharacterBody3D, speed: float, count: int) -> void:
	RenderingServer.render_loop_enabled = false
	for i in count:
		await get_tree().physics_frame
		character.velocity += character.get_gravity() / 60
		character.velocity.x = speed
		character.move_and_slide()
	RenderingServer.render_loop_enabled = true


func _add_pool() -> OozeGoo:
	add_ground()
	var pool := OozeGoo.new()
	pool.volume = 1
	pool.cell_size = 0.14
	return put(pool, Vector3(0, 0.5, 0))


func test_slime_falls_when_its_floor_is_disabled_and_not_once_it_is_back() -> void:
	var ground := add_ground()
	var goo := add_goo(Vector3(0, 0.2, 0))
	var soft: OozeSoftBody = put(OozeSoftBody.new(), Vector3(3, 0.55, 0))
	await ticks(200)
	ground.disable_mode = CollisionObject3D.DISABLE_MODE_KEEP_ACTIVE
	ground.process_mode = PROCESS_MODE_DISABLED
	await ticks(20)
	check_above(goo.position.y, 0.1, "its height on a floor that is kept active")
	ground.disable_mode = CollisionObject3D.DISABLE_MODE_REMOVE
	await ticks(30)
	check_below(goo.position.y, -0.5, "the goo's height")
	check_below(soft.position.y, -0.2, "the soft body's height")
	ground.process_mode = PROCESS_MODE_INHERIT
	goo.teleport(Vector3(0, 0.6, 0))
	await ticks(40)
	check_above(goo.position.y, 0.1, "its height once the floor is back")


func test_a_static_body_that_is_moved_from_afar_is_met_among_many() -> void:
	for i in 600:
		add_body(StaticBody3D.new(), box_shape(Vector3.ONE), Vector3(50 + i % 30 * 2, 0, floori(i / 30.0) * 2))
	var ground := add_ground()
	ground.position.x = -500
	var goo := add_goo(Vector3(0, 3, 0))
	await ticks(5)
	ground.position.x = 0
	await ticks(70)
	check_near(goo.position.y, 0.17, CELL, "its height")


func test_an_area_replaces_gravity() -> void:
	var area := _add_area()
	area.gravity_space_override = Area3D.SPACE_OVERRIDE_REPLACE
	area.gravity = 4
	area.gravity_direction = Vector3.RIGHT
	var goo := add_goo(Vector3.ZERO)
	var soft: OozeSoftBody = put(OozeSoftBody.new(), Vector3(0, 0, 3))
	var crate := _add_crate(Vector3(0, 0, 6))
	await ticks(45)
	check_near(crate.linear_velocity.x, 3, 0.15, "the crate's speed")
	check_below(goo.get_velocity().distance_to(Vector3(3, 0, 0)), 0.15, "the error of the goo's velocity")
	check_below(soft.get_velocity().distance_to(Vector3(3, 0, 0)), 0.15, "the error of the soft body's velocity")
	area.free()
	await ticks(5)
	check_near(goo.get_gravity().y, -9.8, 0.01, "its gravity without the area")


func test_a_point_of_gravity_and_an_area_on_other_layers() -> void:
	var area := _add_area()
	area.gravity_space_override = Area3D.SPACE_OVERRIDE_COMBINE_REPLACE
	area.gravity_point = true
	area.gravity_point_center = Vector3.ZERO
	var goo := add_goo(Vector3(20, 0, 0))
	var aloof := add_goo(Vector3(-20, 0, 0))
	aloof.collision_layer = 2
	await ticks(12)
	check_near(goo.get_gravity().x, -9.8, 0.1, "the x of its gravity")
	check_near(aloof.get_gravity().y, -9.8, 0.01, "the y of the other's gravity")
	goo.set_gravity(Vector3.UP)
	await ticks(5)
	check(goo.get_gravity() == Vector3.UP, "the area has replaced its own gravity")
	goo.reset_gravity()
	await ticks(2)
	check_below(goo.get_gravity().x, -9, "the x of its gravity after the reset")


func test_a_half_has_the_gravity_of_the_whole() -> void:
	var area := _add_area()
	area.gravity_space_override = Area3D.SPACE_OVERRIDE_REPLACE
	area.gravity = 0
	var goo := add_goo(Vector3.ZERO)
	var rising := add_goo(Vector3(0, 0, 6))
	rising.set_gravity(Vector3.UP)
	await ticks(10)
	var half := goo.split(Vector3.RIGHT)
	var rising_half := rising.split(Vector3.RIGHT)
	await ticks(15)
	check_near(half.get_velocity().y, goo.get_velocity().y, 0.1, "the half's upward speed in the area")
	check(rising_half.get_gravity() == Vector3.UP, "the half has lost the whole's own gravity")


func test_areas_combine_as_they_do_for_a_rigid_body() -> void:
	var areas: Array[Area3D] = [_add_area(), _add_area()]
	areas[0].gravity_direction = Vector3.RIGHT
	areas[0].priority = 1
	areas[1].gravity_direction = Vector3.BACK
	areas[1].gravity_space_override = Area3D.SPACE_OVERRIDE_COMBINE
	var goo := add_goo(Vector3.ZERO)
	var crate := _add_crate(Vector3(0, 0, 6))
	for mode: int in 5:
		areas[0].gravity_space_override = mode as Area3D.SpaceOverride
		await ticks(10)
		check_below(goo.get_gravity().distance_to(crate.get_gravity()), 0.01, "the error in mode %d" % mode)


func test_an_areas_wind_blows_slime() -> void:
	if ProjectSettings.get_setting("physics/3d/physics_engine") == "Jolt Physics":
		return skip() # Jolt has no wind
	var area := _add_area()
	area.gravity_space_override = Area3D.SPACE_OVERRIDE_REPLACE
	area.gravity = 0
	var source := put(Node3D.new(), Vector3(0, 0, 9), area)
	area.wind_source_path = area.get_path_to(source)
	var goo := add_goo(Vector3.ZERO)
	await ticks(10)
	area.wind_force_magnitude = 300
	await ticks(60)
	# A pressure on a ball acts with a third of its area.
	var width := goo.get_bounds().size.dot(Vector3.ONE) / 3
	check_near(goo.get_velocity().z, -300 * PI * width * width / 3 / 50, 0.15, "its speed after a second")


func test_collision_exceptions() -> void:
	add_ground()
	var shelf := add_body(StaticBody3D.new(), box_shape(Vector3(6, 0.2, 2)), Vector3(0, 0.9, 0))
	var through := add_goo(Vector3(-2, 1.3, 0))
	var held := add_goo(Vector3(0, 1.3, 0))
	var soft: OozeSoftBody = put(OozeSoftBody.new(), Vector3(2, 1.4, 0))
	var ghost := add_goo(Vector3(-2, 2, 0))
	await ticks(2)
	for slime: Node in [through, soft, ghost]:
		slime.add_collision_exception_with(shelf)
	ghost.add_collision_exception_with(through)
	await ticks(75)
	check(ghost.get_collision_exceptions() == [shelf, through], "the list is wrong")
	check_above(held.position.y, 1, "the height of the goo with no exception")
	for slime: Node3D in [through, soft, ghost]:
		check_near(slime.position.y, 0.2, 0.12, "the height of one that fell through")
	check_near(ghost.position.x, through.position.x, 0.03, "the x of the goo in the other")
	check(not held.cast_ray(Vector3(-2, 0.6, 0), Vector3(-2, 0, 0), 1).is_empty(), "a ray misses them")
	through.remove_collision_exception_with(shelf)
	through.position = Vector3(-2, 1.3, 0)
	await ticks(45)
	check_above(through.position.y, 1, "its height without the exception")


func test_the_mouse_picks_slime() -> void:
	var viewport := SubViewport.new()
	viewport.size = Vector2i(64, 64)
	viewport.physics_object_picking = true
	add_child(viewport)
	put(Camera3D.new(), Vector3(0, 0, 1.5), viewport)
	var goo := add_goo(Vector3.ZERO)
	goo.gravity_scale = 0
	var entered := record(goo.mouse_entered)
	var exited := record(goo.mouse_exited)
	var events := record(goo.input_event)
	viewport.notify_mouse_entered()
	for place: Vector2 in [Vector2(2, 2), Vector2(32, 32), Vector2(2, 2)]:
		await ticks(18)
		var motion := InputEventMouseMotion.new()
		motion.position = place
		viewport.push_input(motion)
	await ticks(3)
	check(entered.size() == 1 and exited.size() == 1, "the mouse did not enter and leave once")
	check(not events.is_empty() and absf(events[0][2].z - GOO_RADIUS) < 0.08, "no event is on its front")


func test_damping_gravity_scale_and_forces() -> void:
	var area := _add_area()
	area.linear_damp_space_override = Area3D.SPACE_OVERRIDE_REPLACE
	area.linear_damp = 4
	var goo := add_goo(Vector3.ZERO)
	var slow := add_goo(Vector3(3, 0, 0))
	slow.linear_damp = 4
	slow.gravity_scale = 0.5
	var blown := add_goo(Vector3(80, 0, 0))
	blown.gravity_scale = 0
	blown.constant_force = Vector3(0, 100, 0)
	await ticks(90)
	check_near(goo.get_velocity().y, -9.8 / 4, 0.25, "the speed at which it sinks")
	check_near(slow.get_velocity().y, -4.9 / 8, 0.12, "the speed at which the other sinks")
	check_near(blown.get_velocity().y, 2 * 1.5, 0.15, "the speed that 100 N gave 50 kg")
	blown.constant_force = Vector3.ZERO
	await ticks(4)
	blown.set_velocity(Vector3(0, -1, 0))
	blown.apply_central_force(Vector3(0, -3000, 0))
	await ticks(5)
	check_near(blown.get_velocity().y, -2, 0.05, "its speed after set_velocity and a force for one tick")


func test_slime_that_is_put_in_place_in_every_tick_is_held() -> void:
	var goo := add_goo(Vector3.ZERO)
	var soft: OozeSoftBody = put(OozeSoftBody.new(), Vector3(3, 0, 0))
	for i in 90:
		goo.position = Vector3(0, 2, 0)
		soft.position = Vector3(3, 2, 0)
		await ticks(1)
	for slime: OozeNode3D in [goo, soft]:
		check_below(slime.get_velocity().length(), 0.2, "the speed of the " + slime.get_class())
		check_near(slime.position.y, 2, 0.01, "the height of the " + slime.get_class())


func test_turning_the_node_turns_the_slime() -> void:
	add_ground()
	var goo := add_goo(Vector3(0, 0.2, 0))
	await ticks(10)
	goo.rotation.y = PI / 2
	await ticks(50)
	check_near((goo.get_orientation() * Vector3.MODEL_FRONT).x, 1, 0.1, "the x of its front")


func test_a_rigid_body_and_goo_tell_of_each_other() -> void:
	add_ground()
	var goo := add_goo(Vector3(0, 0.2, 0))
	var crate := _add_crate(Vector3(-1.2, 0.2, 0))
	crate.gravity_scale = 0
	crate.contact_monitor = true
	crate.max_contacts_reported = 4
	crate.linear_velocity = Vector3(3, 0, 0)
	var entries := record(crate.body_entered)
	var exits := record(crate.body_exited)
	var own_entries := record(goo.body_entered)
	await ticks(25)
	check(entries.count([goo]) == 1 and own_entries.count([crate]) == 1, "%s and %s" % [entries, own_entries])
	crate.position.x = -5
	await ticks(15)
	check(exits.count([goo]) == 1 and not crate in goo.get_colliding_bodies(), "the crate told of %s" % [exits])


func test_a_rigid_body_whose_mask_lacks_the_slime_is_not_pushed() -> void:
	var goo := add_goo(Vector3(0, 0.6, 0))
	var crate := _add_crate(Vector3.ZERO)
	crate.gravity_scale = 0
	crate.collision_mask = 2
	await ticks(30)
	check(crate.position == Vector3.ZERO and goo.position.y > 0.15, "they are at %s and %s" % [crate.position, goo.position])


func test_each_slime_has_its_own_process_mode() -> void:
	add_ground()
	var running := add_goo(Vector3(0, 9, 0))
	var crawler: OozeCrawler = put(OozeCrawler.new(), Vector3(-3, 0, 3))
	crawler.go_to(Vector3(3, 0, 3))
	var stopped: Array[OozeNode3D] = [add_goo(Vector3(2, 9, 0)), put(OozeSoftBody.new(), Vector3(4, 9, 0)), crawler]
	var frozen := add_goo(Vector3(-2, 9, 0))
	var kept := add_goo(Vector3(-4, 9, 0))
	kept.disable_mode = OozeGoo.DISABLE_MODE_KEEP_ACTIVE
	await ticks(15)
	for slime: OozeNode3D in stopped + [kept]:
		slime.process_mode = PROCESS_MODE_DISABLED
	frozen.freeze = true
	stopped.append(frozen)
	await ticks(4)
	var places := stopped.map(func(slime: Node3D) -> Vector3: return slime.position)
	await ticks(20)
	for i in stopped.size():
		check(stopped[i].position == places[i], "the %s has moved" % stopped[i].get_class())
	check_near(running.position.y, 9 - 4.9 * (39 / 60.0) ** 2, 0.1, "the height of the one that runs")
	check_near(kept.position.y, running.position.y, 0.01, "the height of the one that is kept active")
	stopped[0].process_mode = PROCESS_MODE_ALWAYS
	get_tree().paused = true
	await ticks(4)
	var height := running.position.y
	await ticks(11)
	get_tree().paused = false
	check(running.position.y == height, "the first moved in the pause")
	check_near(stopped[0].get_velocity().y, -9.8 * 0.5, 0.4, "the speed of the one that went on")


func test_particles_and_taps_wait_while_they_are_disabled() -> void:
	var goo := add_goo(Vector3.ZERO)
	var tap := OozeTap.new()
	tap.goo = goo
	put(tap, Vector3(0, 1, 0))
	var particles: OozeParticles = put(OozeParticles.new(), Vector3.ZERO)
	await ticks(10)
	tap.process_mode = PROCESS_MODE_DISABLED
	particles.process_mode = PROCESS_MODE_DISABLED
	await ticks(4)
	var before := [goo.get_mass(), particles.get_count()]
	await ticks(20)
	check(before[0] > 50.1 and [goo.get_mass(), particles.get_count()] == before, "they went on from %s" % [before])


func test_a_bouncy_floor_throws_slime_back() -> void:
	var ground := add_ground()
	ground.physics_material_override = PhysicsMaterial.new()
	ground.physics_material_override.bounce = 0.8
	var goo := add_goo(Vector3(0, 1.4, 0))
	await ticks(30)
	var fastest := 0.0
	for i in 25:
		await ticks(1)
		fastest = maxf(fastest, goo.get_velocity().y)
	check_near(fastest, 0.8 * sqrt(2 * 9.8 * 1.2), 0.7, "its speed on the way up")
	ground.physics_material_override.absorbent = true
	await ticks(90)
	check(goo.is_on_floor() and goo.position.y < 0.3, "it still bounces on a floor that absorbs")


func test_a_constant_velocity_makes_a_conveyor() -> void:
	var ground := add_ground()
	var goo := add_goo(Vector3(0, 0.2, 0))
	await ticks(20)
	ground.constant_linear_velocity = Vector3(1.5, 0, 0)
	await ticks(60)
	check_near(goo.get_velocity().x, 1.5, 0.1, "its speed")
	ground.constant_linear_velocity = Vector3.ZERO
	ground.constant_angular_velocity = Vector3(0, 1, 0)
	await ticks(60)
	check_below(goo.get_velocity().distance_to(Vector3.UP.cross(goo.position)), 0.2, "its slip on the turntable")


func test_a_character_wades_and_sticks() -> void:
	var pool := _add_pool()
	var character := _add_character(Vector3(-2, 0.8, 0))
	var wader: OozeWader = character.get_node("Wader")
	var entries := record(wader.goo_entered)
	await _walk(character, 2, 20)
	check_near(character.position.x, -2 + 2 / 3.0, 0.05, "its x while it is dry")
	await _walk(character, 2, 25)
	var start := character.position.x
	await _walk(character, 2, 15)
	check_near((character.position.x - start) * 4, 1, 0.7, "its speed in goo")
	check(entries == [[pool]] and wader.get_submerged() > 0.03, "it told of %s" % [entries])
	wader.stick = 1
	wader.mass = 20
	start = character.position.x
	await _walk(character, 2, 15)
	check_below(character.position.x - start, 0.05, "how far it came when it was stuck")


func test_a_character_bounces_or_sinks() -> void:
	_add_pool()
	var character := _add_character(Vector3(0, 3, 0))
	character.get_node("Wader").bounce = 0.8
	await _walk(character, 0, 40)
	check_above(character.velocity.y, 1.5, "its upward speed")
	character.get_node("Wader").bounce = 0
	await _walk(character, 0, 48)
	check_above(character.velocity.y, -2.5, "its speed as it sinks")
