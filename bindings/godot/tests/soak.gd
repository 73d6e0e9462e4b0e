extends "playthrough.gd"
## Plays each level of the sample game at random for 20 simulated minutes, or for OOZE_SOAK_MINUTES, and quits. It is
## added to a game as an autoload. A level starts again if the player leaves it or dies.

const MAX_SPEED := 30.0 ## m/s
const MAX_GROWTH := 1.15 ## of the process's memory, from the first half of a level's time to the second

var _random := RandomNumberGenerator.new()


func _play() -> void:
	RenderingServer.render_loop_enabled = false
	_random.seed = 1
	var given := OS.get_environment("OOZE_SOAK_MINUTES")
	for level: String in Progress.LEVELS:
		await _soak(level, roundi(60 * (20.0 if given.is_empty() else given.to_float())))


func _soak(level: String, seconds: int) -> void:
	var most_memory := [0, 0]
	var starts := {}
	var top_speed := 0.0
	for second in seconds:
		if _player() == null or get_tree().current_scene.scene_file_path != level:
			Progress._enter(level)
			await _wait(3)
		starts[_player().get_instance_id()] = true
		_hold_stick(Vector3(_random.randf_range(-0.7, 1), 0, _random.randf_range(-1, 1)))
		await _tap("jump" if _random.randf() < 0.4 else "split" if _random.randf() < 0.1 else "ui_home")
		for i in 14:
			await _wait(4)
			if _player() == null:
				continue
			top_speed = maxf(top_speed, _player().get_velocity().length())
			if not _player().position.is_finite() or not top_speed < MAX_SPEED or not _player().get_mass() > 0:
				_give_up("the slime blew up after %d s in %s" % [second, level])
				return
		var half := floori(2.0 * second / seconds)
		most_memory[half] = maxi(most_memory[half], _resident_kilobytes())
	var backend: String = _player().get_statistics().backend if _player() != null else "?"
	print("SOAK %s on the %s: %d s, %d starts, %.1f m/s, %s KB" % [level, backend, seconds, starts.size(), top_speed, most_memory])
	if most_memory[1] > MAX_GROWTH * most_memory[0]:
		_give_up("its memory grows")


func _resident_kilobytes() -> int:
	return 4 * FileAccess.open("/proc/self/statm", FileAccess.READ).get_line().get_slice(" ", 1).to_int()
