extends "suite.gd"
## Slime keeps its state through what a game does to its nodes.


## Goo that is twice the default size, is a pill, and walks along x.
func _add_busy_goo() -> OozeGoo:
	add_ground()
	var goo := add_goo(Vector3(-3, 0.3, 0))
	goo.name = "Goo"
	goo.grow(0.05)
	goo.morph(OozeGoo.SHAPE_DONUT, 0.2)
	goo.move(Vector3(1, 0, 0))
	await ticks(50)
	return goo


func _check_busy(goo: OozeGoo, what: String) -> void:
	var start := goo.global_position
	await ticks(30)
	check_near(goo.get_mass(), 100, 1, "its mass after " + what)
	check_near(goo.global_position.x - start.x, 0.5, 0.12, "its walk after " + what)
	check_above(goo.get_bounds().size.x / goo.get_bounds().size.y, 2, "its width over its height after " + what)


func _add_pinned_soft() -> OozeSoftBody:
	var soft: OozeSoftBody = put(OozeSoftBody.new(), Vector3(0, 3, 3))
	soft.name = "Soft"
	soft.pin(soft.get_bounds().end)
	return soft


func test_goo_survives_reparenting_hiding_and_a_while_out_of_the_tree() -> void:
	var goo := await _add_busy_goo()
	goo.reparent(put(Node3D.new(), Vector3(1, 2, 3)))
	await _check_busy(goo, "reparenting")
	goo.hide()
	await _check_busy(goo, "hiding")
	var parent := goo.get_parent()
	var place := goo.global_position
	var crate := add_body(RigidBody3D.new(), box_shape(Vector3.ONE * 0.2), place + Vector3.UP * 0.5)
	parent.remove_child(goo)
	await ticks(40)
	check_near(crate.position.y, 0.1, 0.03, "the height of a crate where the goo was")
	crate.free()
	parent.add_child(goo)
	check(goo.global_position.is_equal_approx(place), "it moved while it was away")
	await _check_busy(goo, "its return")


func test_goo_moves_to_another_world_with_its_state() -> void:
	var goo := await _add_busy_goo()
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	add_child(viewport)
	add_ground().reparent(viewport)
	goo.reparent(viewport)
	await _check_busy(goo, "a move to another world")


func test_goo_is_duplicated_and_packed_with_its_state() -> void:
	var goo := await _add_busy_goo()
	var twin: OozeGoo = goo.duplicate()
	put(twin, goo.position + Vector3(0, 0, 2))
	await _check_busy(twin, "duplicating")
	check_near(twin.global_position.z, 2, 0.1, "the twin's z")
	var scene := PackedScene.new()
	scene.pack(goo)
	ResourceSaver.save(scene, "res://packed.scn")
	var place := goo.position
	goo.free()
	var loaded: OozeGoo = (load("res://packed.scn") as PackedScene).instantiate()
	add_child(loaded)
	check_below(loaded.get_center().distance_to(place), 0.05, "its distance from where it was packed")
	await _check_busy(loaded, "packing")


func test_a_new_property_keeps_the_rest_of_the_state() -> void:
	var goo := await _add_busy_goo()
	goo.eyes = true
	goo.cell_size = 0.08
	await _check_busy(goo, "new eyes and cells")
	check_near(goo.get_particle_count(), 0.1 * 8 / 0.08 ** 3, 3, "its particles")
	var half := goo.split(Vector3.BACK)
	await ticks(5)
	var mass := half.get_mass()
	half.eye_count = 1
	await ticks(5)
	check_near(half.get_mass(), mass, 1e-3, "the half's mass")
	half.free()
	goo.volume = 0.03
	goo.shape = OozeGoo.SHAPE_SPHERE
	await ticks(70)
	check_near(goo.get_mass(), 30, 1, "its mass at a new volume")
	check_near(goo.get_bounds().size.y / goo.get_bounds().size.z, 1, 0.3, "its height over its width as a ball")
	check_above(goo.get_velocity().x, 0.3, "its speed")


func test_a_soft_body_keeps_its_pin() -> void:
	var soft := _add_pinned_soft()
	await ticks(20)
	soft.reparent(put(Node3D.new(), Vector3(1, 0, 0)))
	await ticks(20)
	soft.stiffness = 0.9
	await ticks(20)
	soft.divisions = 2
	await ticks(20)
	var twin: OozeSoftBody = put(soft.duplicate(), soft.global_position + Vector3(4, 0, 0))
	soft.position.z -= 3
	await ticks(60)
	check_below(soft.get_center().distance_to(Vector3(0, 3, 0)), 1.5, "its distance from its pin")
	check_below(twin.get_center().distance_to(Vector3(4, 3, 3)), 1.5, "the twin's distance from its pin")


func test_a_crawler_keeps_its_destination() -> void:
	add_ground()
	var crawler: OozeCrawler = put(OozeCrawler.new(), Vector3(-1, 0, 0))
	crawler.speed = 2
	crawler.go_to(Vector3(2, 0, 0))
	await ticks(30)
	var bytes := crawler.save_state()
	var place := crawler.position
	crawler.stop()
	await ticks(40)
	check(crawler.load_state(bytes) and crawler.position.distance_to(place) < 0.02, "it is at %s" % crawler.position)
	crawler.reparent(put(Node3D.new(), Vector3.UP))
	await ticks(120)
	check_near(crawler.global_position.x, 2, 0.1, "its x")


func test_a_state_is_loaded_and_bad_bytes_change_nothing() -> void:
	var goo := await _add_busy_goo()
	var bytes := goo.save_state()
	var place := goo.global_position
	var other := add_goo(Vector3(0, 5, 4))
	goo.free()
	var altered := bytes.duplicate()
	altered[altered.size() >> 1] ^= 1
	var soft := _add_pinned_soft()
	var mistakes := {
		"not saved by an Ooze node": "text".to_utf8_buffer(),
		"cut short": bytes.slice(0, 900),
		"checksum": altered,
		"the state of OozeSoftBody": soft.save_state()
	}
	for cause: String in mistakes:
		expect_complaint(cause)
		check(not other.load_state(mistakes[cause]) and other.position.y > 4.9, "it took bytes that are " + cause)
	check(other.load_state(bytes) and other.global_position.distance_to(place) < 0.05, "it is not where it was saved")
	await _check_busy(other, "loading")


func test_a_world_is_saved_and_loaded() -> void:
	var goo := await _add_busy_goo()
	goo.stain_enabled = true
	var soft := _add_pinned_soft()
	await ticks(30)
	var stained := goo.global_position * Vector3(1, 0, 1)
	while goo.get_stain_at(stained) == 0 and stained.x > -3:
		stained.x -= 0.05
	var half_name := goo.split(Vector3.BACK).name
	await ticks(20)
	var bytes := goo.save_world()
	var masses := [goo.get_mass(), get_node(NodePath(half_name)).get_mass()]
	for child in get_children():
		child.free()

	add_ground()
	goo = add_goo(Vector3(5, 1, 5))
	goo.name = "Goo"
	var stranger := add_goo(Vector3(-5, 1, 5))
	expect_complaint("must be added before the world is loaded: %s/Soft" % get_path())
	check(not goo.load_world(bytes), "it loaded without the soft body")
	soft = put(OozeSoftBody.new(), Vector3(0, 9, 0))
	soft.name = "Soft"
	check(goo.load_world(bytes), "it did not load")
	await ticks(40)
	check_near(goo.get_mass(), masses[0], 0.01, "the goo's mass")
	check_near(get_node(NodePath(half_name)).get_mass(), masses[1], 0.01, "the half's mass")
	check_above(goo.get_stain_at(stained) + get_node(NodePath(half_name)).get_stain_at(stained), 0.3, "the stain")
	check_near(soft.get_center().y, 3, 1, "the soft body's height")
	check(not is_instance_valid(stranger), "the goo that was not saved is still there")
