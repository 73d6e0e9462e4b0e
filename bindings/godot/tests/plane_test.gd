extends "suite.gd"
## OozeGoo2D. The floor's top is at y = 0.


func _add_box(body: CollisionObject2D, box: Rect2) -> CollisionObject2D:
	var collision := CollisionShape2D.new()
	collision.shape = RectangleShape2D.new()
	collision.shape.size = box.size
	body.position = box.get_center()
	body.add_child(collision)
	add_child(body)
	return body


func _add_floor() -> StaticBody2D:
	return _add_box(StaticBody2D.new(), Rect2(-2000, 0, 4000, 100))


func _add_goo(place: Vector2) -> OozeGoo2D:
	var goo := OozeGoo2D.new()
	goo.position = place
	add_child(goo)
	return goo


func _add_tiles() -> TileMapLayer:
	var source := TileSetAtlasSource.new()
	source.texture = ImageTexture.create_from_image(Image.create(16, 16, false, Image.FORMAT_RGBA8))
	var layer := TileMapLayer.new()
	layer.navigation_enabled = false
	layer.tile_set = TileSet.new()
	layer.tile_set.add_physics_layer()
	layer.tile_set.add_source(source, 0)
	source.create_tile(Vector2i.ZERO)
	var tile := source.get_tile_data(Vector2i.ZERO, 0)
	tile.add_collision_polygon(0)
	tile.set_collision_polygon_points(0, 0, [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)])
	for x in range(-8, 40):
		layer.set_cell(Vector2i(x, 0), 0, Vector2i.ZERO)
	add_child(layer)
	return layer


func test_goo_walks_over_a_tile_map_jumps_and_falls_when_the_tiles_go() -> void:
	var tiles := _add_tiles()
	var goo := _add_goo(Vector2(0, -80))
	var landings := record(goo.landed)
	await ticks(50)
	check(goo.is_on_floor() and landings[0][0] == tiles, "it landed on %s" % [landings])
	check_near(goo.get_bounds().end.y, 0, 4, "the y of its underside")
	goo.move(Vector2(200, 0))
	await ticks(120)
	check_near(goo.position.x, 380, 40, "its x")
	goo.move(Vector2.ZERO)
	await ticks(30)
	var start := goo.position.y
	var top := start
	goo.jump(400)
	for i in 60:
		await ticks(1)
		top = minf(top, goo.position.y)
	check_near(start - top, 400.0 * 400 / (2 * 980), 12, "the jump's height")
	tiles.clear()
	await ticks(40)
	check_above(goo.position.y, 100, "its y with no tiles")


func test_goo_lands_on_each_kind_of_shape() -> void:
	var segment := SegmentShape2D.new()
	segment.a = Vector2(-200, 0)
	segment.b = Vector2(200, 0)
	var circle := CircleShape2D.new()
	circle.radius = 400
	var capsule := CapsuleShape2D.new()
	capsule.radius = 400
	capsule.height = 1000
	var outline := ConcavePolygonShape2D.new()
	outline.segments = [Vector2(-200, -10), Vector2.ZERO, Vector2.ZERO, Vector2(200, -10)]
	var depths := {segment: 0, circle: 400, capsule: 500, outline: 0, WorldBoundaryShape2D.new(): 0}
	for shape: Shape2D in depths:
		var body := _add_floor()
		body.get_child(0).shape = shape
		body.position.y = depths[shape]
		var goo := _add_goo(Vector2(0, -60))
		await ticks(45)
		check_near(goo.position.y, -24, 8, "its y on a " + shape.get_class())
		goo.free()
		body.free()


func test_goo_squeezes_under_a_wall() -> void:
	_add_floor()
	_add_box(StaticBody2D.new(), Rect2(80, -328, 30, 300))
	var goo := _add_goo(Vector2(0, -30))
	await ticks(20)
	var mass := goo.get_mass()
	check_above(goo.get_bounds().size.y, 44, "its height")
	goo.move(Vector2(200, 0))
	await ticks(240)
	check_above(goo.get_bounds().position.x, 110, "the x of its back")
	check_near(goo.get_mass(), mass, 1e-3, "its mass")


func test_goo_sticks_to_a_wall_and_climbs_it() -> void:
	_add_floor()
	_add_box(StaticBody2D.new(), Rect2(60, -900, 100, 900))
	var goo := _add_goo(Vector2(0, -30))
	goo.climbs = true
	goo.move(Vector2(150, 0))
	await ticks(100)
	goo.move(Vector2.ZERO)
	await ticks(60)
	check_below(goo.position.y, -120, "its y")


func test_goo_splits_and_merges() -> void:
	_add_floor()
	var goo := _add_goo(Vector2(0, -30))
	await ticks(10)
	var mass := goo.get_mass()
	var mergers := record(goo.merged)
	var half := goo.split(Vector2.RIGHT)
	await ticks(30)
	check_near(half.get_mass(), mass / 2, mass / 10, "the half's mass")
	check_above(half.position.x, goo.position.x + 20, "the half's x")
	goo.merge(half)
	half.move(Vector2(-100, 0))
	await ticks(60)
	check(mergers.size() == 1 and not is_instance_valid(half), "the half is still there")
	check_near(goo.get_mass(), mass, 1e-3, "the whole's mass")


func test_goo_pushes_a_rigid_body_and_jumps_through_a_one_way_platform() -> void:
	_add_floor()
	var crate := _add_box(RigidBody2D.new(), Rect2(60, -40, 40, 40))
	var goo := _add_goo(Vector2(0, -30))
	goo.move(Vector2(120, 0))
	await ticks(90)
	check_above(crate.position.x, maxf(130, goo.position.x), "the crate's x")
	_add_box(StaticBody2D.new(), Rect2(-600, -90, 200, 10)).get_child(0).one_way_collision = true
	goo.move(Vector2.ZERO)
	goo.position = Vector2(-500, -30)
	await ticks(30)
	goo.jump(560)
	await ticks(80)
	check_near(goo.get_bounds().end.y, -90, 5, "the y of its underside")


func test_goo_jumps_through_one_way_tiles_and_not_through_others() -> void:
	_add_floor()
	var tiles := _add_tiles()
	tiles.position.y = -90
	var goo := _add_goo(Vector2(100, -30))
	for is_one_way: bool in [false, true]:
		tiles.get_cell_tile_data(Vector2i.ZERO).set_collision_polygon_one_way(0, 0, is_one_way)
		await ticks(30)
		goo.jump(560)
		await ticks(80)
		check_near(goo.get_bounds().end.y, -90 if is_one_way else 0, 5, "the y of its underside")


func test_an_area_gives_gravity_and_damping_as_it_does_to_a_rigid_body() -> void:
	var area: Area2D = _add_box(Area2D.new(), Rect2(-2000, -2000, 4000, 4000))
	area.gravity_space_override = Area2D.SPACE_OVERRIDE_REPLACE
	area.gravity = 400
	area.gravity_direction = Vector2.RIGHT
	var goo := _add_goo(Vector2.ZERO)
	var light := _add_goo(Vector2(0, 300))
	light.gravity_scale = 0.5
	var aloof := _add_goo(Vector2(-900, 0))
	aloof.collision_layer = 2
	await ticks(30)
	check_below(goo.get_velocity().distance_to(Vector2(200, 0)), 15, "the error of its velocity")
	check_near(light.get_velocity().x, 100, 8, "its speed at half the gravity")
	check_near(aloof.get_gravity().y, 980, 0.1, "the gravity on another layer")
	area.linear_damp_space_override = Area2D.SPACE_OVERRIDE_REPLACE
	area.linear_damp = 3
	goo.linear_damp = 2
	await ticks(90)
	check_near(goo.get_velocity().x, 400.0 / 5, 4, "its terminal speed")
	var bytes := goo.save_state()
	area.free()
	var half := goo.split()
	light.load_state(bytes)
	light.position.y += 300
	light.gravity_scale = 1
	await ticks(40)
	for each: OozeGoo2D in [goo, half, light]:
		check_above(each.get_velocity().y, 250, "its speed of fall without the area")


func test_areas_and_rays_find_goo_and_bodies_do_not_meet_it_twice() -> void:
	_add_floor()
	var walker: CharacterBody2D = _add_box(CharacterBody2D.new(), Rect2(-200, -60, 20, 40))
	var area: Area2D = _add_box(Area2D.new(), Rect2(150, -100, 100, 100))
	var entries := record(area.body_entered)
	var goo := _add_goo(Vector2(0, -30))
	var late: CharacterBody2D = _add_box(CharacterBody2D.new(), Rect2(-300, -60, 20, 40))
	await ticks(30)
	var ray := PhysicsRayQueryParameters2D.create(Vector2(0, -200), Vector2(0, 50))
	var hit := get_viewport().world_2d.direct_space_state.intersect_ray(ray)
	check(hit.collider == goo, "the ray hit %s" % hit.collider)
	check_near(hit.position.y, goo.get_bounds().position.y, 3, "the y of the hit")
	for body: CharacterBody2D in [walker, late]:
		check(not body.test_move(body.transform.translated(Vector2(-100 - body.position.x, 0)), Vector2(200, 0)), "it blocks a body")
	goo.move(Vector2(200, 0))
	await ticks(60)
	check([goo] in entries and area.overlaps_body(goo), "the area found %s" % [entries])
	goo.process_mode = PROCESS_MODE_DISABLED
	await ticks(4)
	check(not area.overlaps_body(goo), "the area finds disabled goo")


func test_goo_keeps_its_state_and_pauses() -> void:
	_add_floor()
	var goo := _add_goo(Vector2(0, -30))
	goo.move(Vector2(100, 0))
	await ticks(10)
	goo.split().free()
	var mass := goo.get_mass()
	var parent := Node2D.new()
	add_child(parent)
	goo.reparent(parent)
	var twin: OozeGoo2D = goo.duplicate()
	twin.position.x -= 300
	add_child(twin)
	await ticks(40)
	for each: OozeGoo2D in [goo, twin]:
		check(each.get_mass() == mass and each.get_velocity().x > 30, "it lost its state")
	var bytes := goo.save_state()
	var place := goo.position
	goo.process_mode = PROCESS_MODE_DISABLED
	await ticks(20)
	check(goo.position == place, "it moved while it was disabled")
	check(twin.load_state(bytes) and twin.position.is_equal_approx(place), "the twin is at %s" % twin.position)
