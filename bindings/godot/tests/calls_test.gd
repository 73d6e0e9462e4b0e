extends "suite.gd"
## Not a test of speed: it times the calls of bench/peers/interfaces.py through the nodes.

const ROUNDS := 15


func _add_slime(place: Vector3, scale_factor: int) -> OozeGoo:
	var goo := OozeGoo.new()
	goo.cell_size = pow(0.4 / (16000 * scale_factor), 1.0 / 3)
	return put(goo, place)


func _time_calls(scale_factor: int) -> void:
	add_ground()
	var goo := _add_slime(Vector3(0, 0.19, 0), scale_factor)
	var create_and_destroy := func() -> void:
		var other := _add_slime(Vector3(3, 0.19, 0), scale_factor)
		other.get_mass()
		other.free()
	var calls := {
		"step": ticks.bind(1),
		"move": goo.move.bind(Vector3.ZERO),
		"state": goo.get_velocity,
		"ray": goo.cast_ray.bind(Vector3.UP, Vector3.DOWN),
		"save_and_load": func() -> void: goo.load_state(goo.save_state()),
		"create_and_destroy": create_and_destroy,
	}
	for label: String in calls:
		var times: Array[float] = []
		for i in ROUNDS:
			goo.move(Vector3.ZERO)
			await ticks(1)
			var start := Time.get_ticks_usec()
			await calls[label].call()
			times.append((Time.get_ticks_usec() - start) / 1000.0)
		times.sort()
		print("CALL %s %d %f %f" % [label, scale_factor, times[ROUNDS >> 1], times[-1]])
	check(goo.get_statistics().steps > ROUNDS, "it took no steps")


func test_the_default_slime() -> void:
	await _time_calls(1)


func test_ten_times_the_particles() -> void:
	await _time_calls(10)
