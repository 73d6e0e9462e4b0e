extends "suite.gd"
## Gaits, skeletons, wading and crawlers that are pushed.


func test_goo_tells_of_each_footfall_unless_it_glides() -> void:
	add_ground()
	var goo := add_goo(Vector3(0, 0.2, 0))
	goo.stride = 0.5
	var footfalls := record(goo.footfall)
	goo.move(Vector3(1, 0, 0))
	goo.gaze_at(Vector3.UP)
	await ticks(125)
	check_near(footfalls.size(), 4, 1, "its footfalls in 2 m")
	goo.gait = 2
	await ticks(5)
	footfalls.clear()
	await ticks(40)
	check(footfalls.is_empty(), "gliding goo has no foot")


## An upright bar whose upper half is on the second of two bones.
func add_skinned_bar() -> MeshInstance3D:
	var skeleton: Skeleton3D = put(Skeleton3D.new(), Vector3(5, 0, 0))
	skeleton.add_bone("low")
	skeleton.add_bone("high")
	var capsule := CapsuleMesh.new()
	capsule.radius = 0.14
	capsule.height = 1
	var arrays := capsule.get_mesh_arrays()
	var bones := PackedInt32Array()
	var weights := PackedFloat32Array()
	for vertex: Vector3 in arrays[Mesh.ARRAY_VERTEX]:
		bones.append_array([int(vertex.y > 0), 0, 0, 0])
		weights.append_array([1, 0, 0, 0])
	arrays[Mesh.ARRAY_BONES] = bones
	arrays[Mesh.ARRAY_WEIGHTS] = weights
	var bar: MeshInstance3D = put(MeshInstance3D.new(), Vector3.ZERO, skeleton)
	bar.mesh = ArrayMesh.new()
	bar.mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	bar.skeleton = ^".."
	bar.hide()
	return bar


func test_goo_follows_a_skeleton_until_it_morphs() -> void:
	var bar := add_skinned_bar()
	var goo := add_goo(Vector3(0, 1, 0))
	goo.skinned_mesh = bar
	goo.set_gravity(Vector3.ZERO)
	await ticks(10)
	check_near(goo.get_bounds().size.z, 0.27, CELL, "the straight bar's depth")
	bar.get_parent().set_bone_pose_rotation(1, Quaternion(Vector3.RIGHT, PI / 2))
	await ticks(70)
	# A weightless bar turns as it bends, so its depth lies between one arm and the diagonal.
	check_near(goo.get_bounds().size.z, 0.7, 2 * CELL, "the bent bar's depth")
	goo.morph(OozeGoo.SHAPE_SPHERE, 0.3)
	await ticks(60)
	check_near(goo.get_bounds().size.z, 0.46, CELL, "the ball's depth")


func test_a_capsule_learns_how_deep_it_wades() -> void:
	add_ground()
	var goo := add_goo(Vector3(0, 0.2, 0))
	await ticks(30)
	var wading := goo.wade(Vector3(0, 0.05, 0), Vector3.UP, 0.05, Vector3.RIGHT)
	check(wading.goo == goo, "the goo is %s" % wading.goo)
	check_near(wading.depth, goo.get_bounds().end.y, CELL, "the depth")
	check_below(wading.drag.x, 0, "the drag")
	check(goo.wade(Vector3.UP, Vector3.ONE, 0.05, Vector3.ZERO).is_empty(), "the air is wet")


func test_a_crawler_is_pushed_and_tells_of_a_touch() -> void:
	add_ground()
	var crawler: OozeCrawler = put(OozeCrawler.new(), Vector3.ZERO)
	var other := put(OozeCrawler.new(), Vector3(0.9, 0, 0))
	await ticks(5)
	var touches := record(crawler.touched)
	crawler.apply_impulse(Vector3(200, 0, 0))
	await ticks(40)
	check_near(crawler.global_position.x, 0.28, 0.05, "its x")
	check(touches.size() == 1 and touches[0][0] == other, "it told of %s" % [touches])
