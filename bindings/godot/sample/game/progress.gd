extends Node
## Moves from level to level, and keeps the saved game. It is the autoload Progress.

const LEVELS: Array[String] = [
	"res://game/levels/pantry.tscn", "res://game/levels/well.tscn", "res://game/levels/throne.tscn"
]
const TITLE := "res://game/title.tscn"
const ENDING := "res://game/ending.tscn"
const SAVE_FILE := "user://save.dat"

## What the next level should load once it is ready: its slime's bytes and its parts' states.
var pending: Dictionary


func has_save() -> bool:
	return not _read().is_empty()


func start() -> void:
	_enter(LEVELS[0])


func resume() -> void:
	var saved := _read()
	if saved.is_empty():
		start()
		return
	pending = saved.get("state", {})
	get_tree().change_scene_to_file.call_deferred(saved.level)


func finish_level(level: String) -> void:
	var next := LEVELS.find(level) + 1
	if next < LEVELS.size():
		_enter(LEVELS[next])
		return
	DirAccess.remove_absolute(SAVE_FILE)
	get_tree().change_scene_to_file.call_deferred(ENDING)


## The file is written whole and then renamed, so that a crash leaves the last save.
func save(level: String, state := {}) -> void:
	var file := FileAccess.open_compressed(SAVE_FILE + ".part", FileAccess.WRITE, FileAccess.COMPRESSION_ZSTD)
	if file == null:
		push_warning("The game could not be saved: " + error_string(FileAccess.get_open_error()))
		return
	file.store_var({"level": level, "state": state})
	file.close()
	DirAccess.rename_absolute(SAVE_FILE + ".part", SAVE_FILE)


func _enter(level: String) -> void:
	pending = {}
	save(level)
	get_tree().change_scene_to_file.call_deferred(level)


func _read() -> Dictionary:
	var file := FileAccess.open_compressed(SAVE_FILE, FileAccess.READ, FileAccess.COMPRESSION_ZSTD)
	var saved: Variant = file.get_var() if file != null else null
	return saved if saved is Dictionary and saved.get("level") in LEVELS else {}
