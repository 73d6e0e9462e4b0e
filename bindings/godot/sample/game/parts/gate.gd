extends AnimatableBody3D
## Sinks for good once all of its plates are pressed together.

@export var plates: Array[Node]

var is_done := false

@onready var _open_height := position.y - 1.85


func _physics_process(delta: float) -> void:
	is_done = is_done or plates.all(func(plate: Node) -> bool: return plate.get("is_pressed"))
	if is_done:
		position.y = move_toward(position.y, _open_height, 1.5 * delta)
