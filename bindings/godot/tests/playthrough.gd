extends Node
## Plays the sample game to its end through its input actions alone, and quits. It is added to a game as an autoload.
## It prints DONE at the ending, and an error if it is stuck. With OOZE_PICTURES set, it leaves pictures in that folder.

const PATIENCE := 1800 ## ticks for one goal

var _is_stuck := false


func _ready() -> void:
	await _play()
	print("STUCK" if _is_stuck else "DONE")
	get_tree().quit()


# As in run.gd, each tick waits for Godot's thread pool.
func _physics_process(_delta: float) -> void:
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(func() -> void: pass, true))


func _play() -> void:
	RenderingServer.render_loop_enabled = false
	await _wait(70)
	await _photograph("title")
	await _tap("ui_accept")
	await _until_level("Pantry")
	await _play_pantry()
	await _play_well()
	await _play_throne()
	await _wait(60)
	await _photograph("ending")


func _play_pantry() -> void:
	await _go_to(Vector3(2, 0, 0))
	await _photograph("squeeze")
	await _go_to(_node("Berry1").position)
	var mass := _player().get_mass()
	await _go_to(Vector3(4.2, 0, 0.6))
	# The lantern has saved the game, so a restart comes back to it.
	await _tap("restart")
	await _wait(10)
	if absf(_player().position.x - _node("Lantern").position.x) > 0.8 or _player().get_mass() > mass:
		_give_up("the save was not loaded")
	while not _is_stuck and not _node("Gate").get("is_done"):
		for berry: String in ["Berry1", "Berry2", "Berry3", "Berry4"]:
			await _go_to(_node(berry).position)
		await _go_to(_node("Plate").position)
		await _wait(20)
	await _photograph("plate")
	await _until_level("Well", Vector3(14, 0, 0))


func _play_well() -> void:
	await _go_to(Vector3(2.2, 0, 0))
	await _steer(func() -> bool: return _player().position.y > 0.9, func() -> Vector3: return Vector3(5, 0, 0))
	await _photograph("climb")
	await _go_to(Vector3(4.6, 0, 0))
	await _go_to(_node("Plate1").position)
	await _wait(20)
	await _tap("split")
	await _wait(20)
	await _go_to(_node("Plate2").position)
	await _wait(80)
	await _photograph("split")
	await _tap("split")
	await _steer(func() -> bool: return _node("Player2") == null, func() -> Vector3: return _player().position)
	await _until_level("Throne", Vector3(14, 0, 0))


func _play_throne() -> void:
	await _go_to(_node("Rune1").position)
	await _go_to(Vector3(1, 0, 1))
	await _photograph("king")
	await _go_to(_node("Rune2").position)
	await _go_to(Vector3(7, 0, 1.6))
	await _go_to(_node("Rune3").position)
	await _steer(func() -> bool: return _node("King") == null, func() -> Vector3: return _node("King").position)
	await _wait(70)
	await _photograph("gulp")
	await _until_level("Ending")


func _node(path: String) -> Node3D:
	var scene := get_tree().current_scene
	return scene.get_node_or_null(path) if scene != null else null


func _player() -> OozeGoo:
	return _node("Player")


func _wait(ticks: int) -> void:
	for i in ticks:
		await get_tree().physics_frame


func _tap(action: String) -> void:
	for is_down: bool in [true, false]:
		var event := InputEventAction.new()
		event.action = action
		event.pressed = is_down
		Input.parse_input_event(event)
		await _wait(2)


func _hold_stick(toward: Vector3) -> void:
	var pushes := {"right": toward.x, "left": -toward.x, "back": toward.z, "forward": -toward.z}
	for action: String in pushes:
		if pushes[action] > 0:
			Input.action_press(action, pushes[action])
		else:
			Input.action_release(action)


## Holds the stick toward a goal until a condition holds. It jumps when the goal is above it and near.
func _steer(is_done: Callable, goal: Callable) -> void:
	for i in PATIENCE:
		if _is_stuck or is_done.call():
			_hold_stick(Vector3.ZERO)
			return
		if _player() != null:
			var offset: Vector3 = goal.call() - _player().position
			_hold_stick((offset.slide(Vector3.UP) * 4).limit_length())
			if offset.y > 0 and offset.length() < 1.4 and _player().is_on_floor():
				await _tap("jump")
			elif _player().get_velocity().length() < 0.1 and i % 90 == 89 and offset.length() > 0.3:
				await _tap("jump")
		await _wait(1)
	_give_up("it cannot get to %s" % goal.call())


func _go_to(place: Vector3) -> void:
	var is_there := func() -> bool:
		return _player() != null and (_player().position - place).slide(Vector3.UP).length() < 0.15
	await _steer(is_there, func() -> Vector3: return place)


func _until_level(level: String, toward := Vector3.INF) -> void:
	var is_there := func() -> bool: return get_tree().current_scene != null and get_tree().current_scene.name == level
	await _steer(is_there, func() -> Vector3: return toward if toward.is_finite() or _player() == null else _player().position)
	await _wait(2)
	print("%s at %.0f s" % [level, Engine.get_physics_frames() / 60.0])


func _give_up(why: String) -> void:
	_is_stuck = true
	push_error("The playthrough failed at %s: %s" % [_player().position if _player() != null else Vector3.ZERO, why])
	get_tree().quit()


func _photograph(label: String) -> void:
	if not OS.has_environment("OOZE_PICTURES") or DisplayServer.get_name() == "headless":
		return
	RenderingServer.render_loop_enabled = true
	for i in 4:
		await RenderingServer.frame_post_draw
	RenderingServer.render_loop_enabled = false
	get_viewport().get_texture().get_image().save_png(OS.get_environment("OOZE_PICTURES").path_join("game-%s.png" % label))
