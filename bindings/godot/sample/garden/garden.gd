extends Node3D
## Follows the player, pokes what is clicked, and counts the coins.

const Hud := preload("../hud.gd")

@onready var _player: OozeGoo = $Player
@onready var _camera: Camera3D = $Camera
@onready var _hud: Hud = $Hud
@onready var _camera_offset := _camera.position - _player.position * Vector3(1, 0.5, 1)


func _physics_process(delta: float) -> void:
	_camera.position = _camera.position.lerp(_player.position + _camera_offset, 1 - exp(-4 * delta))
	var coins := get_tree().get_node_count_in_group("coins")
	_hud.show_status("%d to go" % coins if coins > 0 else "You have them all!")


func _unhandled_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click == null or not click.pressed or click.button_index != MOUSE_BUTTON_LEFT:
		return
	var hit := _player.cast_ray(_camera.global_position, _camera.project_position(click.position, 30))
	var slime: Node = hit.get("collider")
	if slime != null and slime.has_method("poke"):
		slime.call("poke", hit.position)
