extends Area3D
## Saves the game when the player first passes it.

var is_done := false:
	set(value):
		is_done = value
		($Flame as Node3D).visible = value


func _on_body_entered(body: Node3D) -> void:
	if body.name == "Player" and not is_done:
		is_done = true
		owner.call_deferred("save")
