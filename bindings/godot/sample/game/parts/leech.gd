extends OozeCrawler
## Hunts the player near its home, and bites. A player that is heavy enough eats it.

const Player := preload("player.gd")
const EDIBLE_BY := 85.0 ## kg

@export var reach_of_hunt := 2.0

var _rest_seconds := 0.0

@onready var _home := position
@onready var _player: Player = $"../Player"


func _physics_process(delta: float) -> void:
	_rest_seconds -= delta
	var hunts := _rest_seconds < 0 and _player.position.distance_to(_home) < reach_of_hunt
	if not hunts and target != null:
		go_to(_home)
	target = _player if hunts else null
	if _player.get_depth(global_position + Vector3.UP * 0.1) < -radius - 0.03:
		return
	if _player.get_mass() > EDIBLE_BY:
		_player.eat(0.008)
		queue_free()
	elif _rest_seconds < 0:
		_player.hurt(self)
		_rest_seconds = 2.5
