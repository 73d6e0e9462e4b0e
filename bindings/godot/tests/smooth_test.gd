extends "suite.gd"
## Slime moves evenly at any tick rate and time scale.


func _exit_tree() -> void:
	Engine.time_scale = 1
	Engine.physics_ticks_per_second = 60


## The longest and the shortest move of each node along x in one tick, over the mean.
func _check_even(nodes: Array[Node3D], what: String) -> void:
	var places: Array[Array] = []
	RenderingServer.render_loop_enabled = false
	for i in 25:
		await get_tree().physics_frame
		places.append(nodes.map(func(node: Node3D) -> float: return node.global_position.x))
	RenderingServer.render_loop_enabled = true
	for n in nodes.size():
		var moves := range(24).map(func(i: int) -> float: return places[i + 1][n] - places[i][n])
		var mean: float = (places[24][n] - places[0][n]) / 24
		check_near(moves.min() / mean, 1, 0.15, "the shortest move of %s %s" % [nodes[n].get_class(), what])
		check_near(moves.max() / mean, 1, 0.15, "the longest move of %s %s" % [nodes[n].get_class(), what])


func test_nodes_and_sockets_move_evenly() -> void:
	add_body(StaticBody3D.new(), box_shape(Vector3(200, 1, 12)), Vector3(0, -0.5, 0))
	var goo := add_goo(Vector3(0, 0.2, 0))
	goo.gait = OozeGoo.GAIT_GLIDE
	var hat := put(OozeSocket.new(), Vector3.ZERO, goo)
	var soft := OozeSoftBody.new()
	soft.gravity_scale = 0
	soft.initial_velocity = Vector3(2, 0, 0)
	put(soft, Vector3(0, 3, 0))
	goo.move(Vector3(3, 0, 0))
	await ticks(90)
	for rate: Array in [[60, 0.25], [120, 1.0], [144, 1.0], [50, 1.0], [25, 0.7], [60, 1.6]]:
		Engine.physics_ticks_per_second = rate[0]
		Engine.time_scale = rate[1]
		await ticks(8)
		await _check_even([goo, hat, soft], "at %s" % [rate])


func test_a_hat_stays_on_through_a_jump() -> void:
	add_ground()
	var goo := add_goo(Vector3(0, 0.2, 0))
	var hat := put(OozeSocket.new(), Vector3.ZERO, goo)
	await ticks(30)
	goo.jump(4)
	var lowest := 1.0
	var worst := 0.0
	for i in 70:
		await ticks(1)
		lowest = minf(lowest, goo.global_position.y)
		worst = maxf(worst, absf(hat.global_position.y - goo.get_bounds().end.y))
	check_above(lowest, 0.08, "the node's least height")
	check_below(worst, CELL, "the hat's greatest distance from the top")
