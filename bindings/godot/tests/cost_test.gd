extends "suite.gd"
## Not a test of speed: it prints what the plugin costs the CPU in a frame of the sample's garden.

const FRAMES := 60


func _measure(label: String, scenery: int) -> void:
	var garden := (load("res://garden/garden.tscn") as PackedScene).instantiate()
	var player: OozeGoo = garden.get_node("Player")
	add_child(garden)
	for i in scenery:
		add_body(StaticBody3D.new(), box_shape(Vector3.ONE), Vector3(8 + i % 50 * 2, 0, floori(i / 50.0) * 2))
	await picture(label, 10)
	var frames: Array[Dictionary] = []
	for i in FRAMES + 1:
		Input.action_press("right", float(i % 60 < 30))
		Input.action_press("left", float(i % 60 >= 30))
		await RenderingServer.frame_post_draw
		frames.append(player.get_statistics())
	Input.action_release("left")
	Input.action_release("right")
	check(frames[FRAMES].steps - frames[0].steps == FRAMES and frames[FRAMES].substeps > 0, "it did not run in each frame")
	var line := "COST %s, %d colliders, %d substeps: median (and slowest) ms a frame:" % [label, frames[0].colliders, frames[FRAMES].substeps]
	for cost: String in ["plugin_ms", "runner_ms", "library_ms", "waiting_ms"]:
		var times := range(FRAMES).map(func(i: int) -> float: return frames[i + 1][cost] - frames[i][cost])
		times.sort()
		line += " %s %.3f (%.3f)" % [cost.trim_suffix("_ms"), times[FRAMES >> 1], times[-1]]
	print(line)


func test_the_garden() -> void:
	await _measure("garden", 0)


func test_the_garden_beside_many_bodies() -> void:
	await _measure("crowded", 2000)
