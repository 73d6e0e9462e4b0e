extends "suite.gd"
## Slime meets what the scene has already.


func _shape(type: String, properties: Dictionary) -> Shape3D:
	var shape: Shape3D = ClassDB.instantiate(type)
	for property: String in properties:
		shape.set(property, properties[property])
	return shape


func _grid_map(has_shapes: bool) -> GridMap:
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_mesh(0, box_mesh(Vector3(2, 2, 2)))
	if has_shapes:
		grid.mesh_library.set_item_shapes(0, [box_shape(Vector3(2, 2, 2)), Transform3D(Basis(), Vector3(0, 0.25, 0))])
	grid.set_cell_item(Vector3i(0, -1, 0), 0)
	return grid


func test_goo_lands_on_each_kind_of_ground() -> void:
	var heights := PackedFloat32Array()
	for i in 25:
		heights.append(0.4 if i % 5 >= 3 else -1.0)
	var corners := PackedVector3Array([Vector3.ZERO])
	for i in 8:
		corners.append(Vector3(i & 1, (i >> 1) & 1, i >> 2) * 2.0 - Vector3(1, 1.8, 1))
	var csg := CSGBox3D.new()
	var hollow := CSGBox3D.new()
	csg.size = Vector3(3, 2, 3)
	hollow.size = Vector3(2, 2, 2)
	hollow.operation = CSGShape3D.OPERATION_SUBTRACTION
	put(hollow, Vector3(0, 1.1, 0), csg)
	var scaled := add_mesh(CylinderMesh.new(), Vector3(5, 0, 0))
	scaled.scale = Vector3(3, 0.3, 3)

	# Each with the height of its top, where the goo is dropped.
	var grounds := {
		add_mesh(PlaneMesh.new(), Vector3(0, 0.1, 0)): Vector3(0, 0.1, 0),
		scaled: Vector3(5, 0.3, 0),
		put(csg, Vector3(10, 0, 0)): Vector3(10, 0.1, 0),
		put(_grid_map(true), Vector3(14, 0, -1)): Vector3(15, 0.25, 0),
		put(_grid_map(false), Vector3(19, 0, -1)): Vector3(20, 0, 0),
	}
	var terrain := _shape("HeightMapShape3D", {"map_width": 5, "map_depth": 5, "map_data": heights})
	grounds[add_body(StaticBody3D.new(), terrain, Vector3(23.5, 0, 0))] = Vector3(25, 0.4, 0)
	var tops := {
		_shape("ConvexPolygonShape3D", {"points": corners}): 0.2,
		_shape("ConcavePolygonShape3D", {"data": box_mesh(Vector3(2, 0.6, 2)).get_faces()}): 0.3,
		_shape("CylinderShape3D", {"radius": 1.0, "height": 0.2}): 0.1,
		_shape("CapsuleShape3D", {"radius": 2.0, "height": 5.0}): 2.5,
		_shape("SphereShape3D", {"radius": 2.0}): 2.0,
		_shape("WorldBoundaryShape3D", {"plane": Plane(Vector3.UP, -3.0)}): -3.0,
	}
	for shape: Shape3D in tops:
		var x := 5.0 * grounds.size()
		grounds[add_body(StaticBody3D.new(), shape, Vector3(x, 0, 0))] = Vector3(x, tops[shape], 0)

	var goos := {}
	var landings := {}
	for ground: Node in grounds:
		var goo := add_goo(grounds[ground] + Vector3(0, 0.5, 0))
		goos[ground] = goo
		landings[ground] = record(goo.landed)
	await ticks(45)
	for ground: Node in grounds:
		var goo: OozeGoo = goos[ground]
		check_near(goo.get_bounds().position.y, grounds[ground].y, CELL, "the bottom of goo on %s" % ground)
		check(goo.is_on_floor(), "goo is not on %s" % ground)
		check(not landings[ground].is_empty() and landings[ground][0][0] == ground, "no landing on %s" % ground)


func test_layers_masks_and_the_ignored_group_decide_what_is_met() -> void:
	add_ground().collision_layer = 0b10
	var ignored := add_mesh(box_mesh(Vector3(12, 0.2, 12)), Vector3(0, 0.3, 0))
	ignored.add_to_group("ooze_ignore")
	add_mesh(box_mesh(Vector3(12, 0.2, 12)), Vector3(0, 0.3, 0)).hide()
	var falls := add_goo(Vector3(-1, 0.7, 0))
	var stays := add_goo(Vector3(1, 0.7, 0))
	stays.collision_mask = 0b11
	await ticks(45)
	check_below(falls.global_position.y, -1, "goo that masks the ground out")
	check_near(stays.get_bounds().position.y, 0, CELL, "goo that does not")
	stays.collision_mask = 1
	await ticks(30)
	check_below(stays.global_position.y, -0.5, "goo whose mask was changed")


func test_the_level_may_change_under_goo() -> void:
	var changes: Array[Callable] = [
		func(body: StaticBody3D) -> void: body.queue_free(),
		func(body: StaticBody3D) -> void: body.get_child(0).set("disabled", true),
		func(body: StaticBody3D) -> void: body.get_child(0).get("shape").set("size", Vector3(2, 0.1, 2)),
		func(body: StaticBody3D) -> void: body.scale = Vector3.ONE * 0.5,
		func(body: StaticBody3D) -> void: body.collision_layer = 0b100,
		func(body: StaticBody3D) -> void: body.position.z += 5,
	]
	var bodies: Array[StaticBody3D] = []
	var goos: Array[OozeGoo] = []
	for i in changes.size():
		goos.append(add_goo(Vector3(3 * i, 1.3, 0)))
	await ticks(2)
	for i in changes.size():
		bodies.append(add_body(StaticBody3D.new(), box_shape(Vector3(2, 2, 2)), Vector3(3 * i, 0, 0)))
	await ticks(30)
	for i in changes.size():
		check_near(goos[i].get_bounds().position.y, 1, CELL, "goo on a body that came after it")
		changes[i].call(bodies[i])
	await ticks(30)
	for i in changes.size():
		check_below(goos[i].get_bounds().position.y, 0.6, "goo after change %d" % i)


func test_a_platform_lifts_goo() -> void:
	var platform := add_body(AnimatableBody3D.new(), box_shape(Vector3(2, 0.2, 2)), Vector3(0, -0.1, 0))
	var goo := add_goo(Vector3(0, 0.25, 0))
	create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS).tween_property(platform, "position:y", 0.9, 1.0)
	await ticks(90)
	check_near(goo.get_bounds().position.y, 1, CELL, "its bottom")


func test_goo_and_a_rigid_body_share_their_momentum() -> void:
	var crate: RigidBody3D = add_body(RigidBody3D.new(), box_shape(Vector3(0.4, 0.6, 0.6)), Vector3(0.7, 0, 0))
	crate.mass = 30
	crate.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	var goo := add_goo(Vector3.ZERO)
	goo.hold = 0
	goo.initial_velocity = Vector3(2, 0, 0)
	var touches := record(goo.touched)
	await ticks(40)
	var momentum := goo.get_mass() * goo.get_velocity().x + crate.mass * crate.linear_velocity.x
	check_near(momentum, 2 * goo.get_mass(), 0.05 * 2 * goo.get_mass(), "the momentum")
	check_above(crate.linear_velocity.x, 1, "the crate's speed")
	check(not touches.is_empty() and touches[0][0] == crate, "it did not tell of the crate")


func test_a_rigid_body_pushes_goo() -> void:
	add_ground()
	var ball: RigidBody3D = add_body(RigidBody3D.new(), _shape("SphereShape3D", {"radius": 0.25}), Vector3(-1, 0.25, 0))
	ball.mass = 150
	ball.linear_velocity = Vector3(5, 0, 0)
	var goo := add_goo(Vector3(0, 0.2, 0))
	await ticks(40)
	check_above(goo.global_position.x, 0.3, "how far the goo was pushed")


func test_areas_and_rays_find_slime_by_its_layers() -> void:
	add_ground()
	var seeing: Area3D = add_body(Area3D.new(), box_shape(Vector3(0.5, 1, 2)), Vector3(1, 0.6, 0))
	var blind: Area3D = add_body(Area3D.new(), box_shape(Vector3(0.5, 1, 2)), Vector3(1, 0.6, 0))
	seeing.collision_mask = 0b100
	blind.collision_mask = 0b10
	var entries := record(seeing.body_entered)
	var exits := record(seeing.body_exited)
	var blind_entries := record(blind.body_entered)
	var goo := add_goo(Vector3(0, 0.2, 0))
	goo.collision_layer = 0b100
	await ticks(10)
	check(entries.is_empty(), "it entered from afar")
	var ray := PhysicsRayQueryParameters3D.create(Vector3(0, 2, 0), Vector3(0, -2, 0))
	check(get_world_3d().direct_space_state.intersect_ray(ray).get("collider") == goo, "a ray missed it")
	goo.move(Vector3(2, 0, 0))
	await ticks(80)
	check(entries == [[goo]] and exits == [[goo]], "it entered %s and left %s" % [entries, exits])
	check(blind_entries.is_empty(), "an area with another mask saw it")


func test_goo_swallows_a_body_and_spits_it_out() -> void:
	add_ground()
	var coin: RigidBody3D = add_body(RigidBody3D.new(), _shape("SphereShape3D", {"radius": 0.05}), Vector3(0.35, 0.05, 0))
	var goo := add_goo(Vector3(0, 0.2, 0))
	goo.swallow(coin)
	await ticks(60)
	check_above(goo.get_depth(coin.global_position), 0.05, "the coin's depth in it")
	goo.spit(coin, Vector3(0, 2, 3))
	await ticks(20)
	check_above(coin.global_position.z, 0.5, "how far the coin flew")
