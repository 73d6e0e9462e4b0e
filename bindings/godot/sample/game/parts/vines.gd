extends Area3D
## Goo climbs only where there are vines.


func _ready() -> void:
	body_entered.connect(_set_climbing.bind(true))
	body_exited.connect(_set_climbing.bind(false))


func _set_climbing(body: Node3D, climbs: bool) -> void:
	if body is OozeGoo:
		(body as OozeGoo).climbs = climbs
