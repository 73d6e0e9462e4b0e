extends "suite.gd"
## Goo on Godot's own GPU device.


## parity.toml is the same scene, and the library's own runner has left its stats beside it.
func test_it_goes_as_under_the_librarys_own_runner() -> void:
	add_ground()
	add_body(StaticBody3D.new(), box_shape(Vector3(1, 0.2, 1)), Vector3(0, 0.1, 0)).rotation_degrees.z = -20
	var goo := add_goo(Vector3(-0.1, 0.6, 0))
	goo.material = load("res://addons/ooze/materials/jelly.tres")
	goo.initial_velocity = Vector3(0.5, 0, 0.3)
	var lines := FileAccess.get_file_as_string("res://tests/stats.jsonl").split("\n", false)
	var farthest := 0.0
	for line in lines:
		var stats: Dictionary = JSON.parse_string(line)
		# Its state is two steps old.
		await ticks(stats.frame + 2 - goo.get_statistics().steps)
		var center: Array = stats.bodies.goo.center
		farthest = maxf(farthest, goo.get_center().distance_to(Vector3(center[0], center[1], center[2])))
	print("The two runners' centres were at most %f cells apart" % (farthest / CELL))
	check(goo.get_statistics().backend == "gpu", "it ran on the CPU")
	check_above(goo.get_center().x, 0.5, "how far it slid")
	check_below(farthest, CELL, "the greatest distance between the centres")


func test_it_lands_on_a_mesh_and_moves_a_rigid_body() -> void:
	add_mesh(PlaneMesh.new(), Vector3.ZERO)
	add_body(StaticBody3D.new(), box_shape(Vector3(4, 1, 1)), Vector3(2.4, -0.5, 0))
	var crate: RigidBody3D = add_body(RigidBody3D.new(), box_shape(Vector3.ONE * 0.3), Vector3(0.6, 0.15, 0))
	crate.mass = 5
	var goo := add_goo(Vector3(0, 0.4, 0))
	await ticks(25)
	check_near(goo.get_bounds().position.y, 0, CELL, "its bottom")
	goo.move(Vector3(1.5, 0, 0))
	await ticks(45)
	check_above(crate.position.x, 0.9, "the crate's x")


## Then a step needs a result that Godot has not handed over yet.
func test_it_falls_freely_with_several_steps_in_a_frame() -> void:
	Engine.time_scale = 4
	var goo := add_goo(Vector3.ZERO)
	await ticks(6)
	Engine.time_scale = 1
	var seconds: float = (goo.get_statistics().steps - 2) / 60.0
	check_above(seconds, 0.25, "the time simulated")
	check_near(goo.get_center().y, -0.5 * 9.8 * seconds ** 2, 0.01, "its height")
