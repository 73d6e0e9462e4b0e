extends Node3D
## What every level does: it follows the player with the camera, shows hints, saves, and ends.
## A node in the group "saved" has a property `is_done`, which a saved game keeps.

const Player := preload("parts/player.gd")

@export var title: String

@onready var _player: Player = $Player
@onready var _camera: Camera3D = $Camera
@onready var _camera_offset := _camera.position - _player.position
@onready var _hint: Label = $Hud/Hint
@onready var _mass: Label = $Hud/Mass


func _ready() -> void:
	_player.died.connect(Progress.resume, CONNECT_ONE_SHOT)
	for sign_post: Area3D in get_tree().get_nodes_in_group("hints"):
		sign_post.body_entered.connect(_on_hint_reached.bind(sign_post))
	if not Progress.pending.is_empty():
		_load.call_deferred(Progress.pending)


func _physics_process(delta: float) -> void:
	var focus := _player.position * Vector3(1, 1, 0.6)
	_camera.position = _camera.position.lerp(focus + _camera_offset, 1 - exp(-4 * delta))
	_mass.text = "%s   %d kg" % [title, _player.get_mass()]


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("restart"):
		Progress.resume()
	elif event.is_action_pressed("ui_cancel"):
		get_tree().change_scene_to_file(Progress.TITLE)


func finish() -> void:
	Progress.finish_level(scene_file_path)


func save() -> void:
	var parts := {}
	for part in get_tree().get_nodes_in_group("saved"):
		parts[str(get_path_to(part))] = part.get("is_done")
	Progress.save(scene_file_path, {"slime": _player.save_world(), "parts": parts})


func _load(state: Dictionary) -> void:
	for path: String in state.parts:
		get_node(path).set("is_done", state.parts[path])
	_player.load_world(state.slime)
	_camera.position = _player.position + _camera_offset
	_camera.reset_physics_interpolation()


func _on_hint_reached(body: Node3D, sign_post: Area3D) -> void:
	if body == _player:
		_hint.text = sign_post.get_meta("text")


func _on_exit_entered(body: Node3D) -> void:
	if body == _player:
		finish()
