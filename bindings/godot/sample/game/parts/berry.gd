extends Area3D
## Feeds the player, and grows back.

const Player := preload("player.gd")
const FOOD := 0.013 ## m³
const REGROWTH_SECONDS := 8.0

var _ripeness := 1.0

@onready var _fruit: Node3D = $Fruit


func _physics_process(delta: float) -> void:
	_ripeness = minf(_ripeness + delta / REGROWTH_SECONDS, 1)
	_fruit.scale = Vector3.ONE * maxf(_ripeness ** 4, 0.01)
	_fruit.rotate_y(2 * delta)
	for body in get_overlapping_bodies():
		if body is Player and _ripeness == 1:
			_ripeness = 0
			(body as Player).eat(FOOD)
