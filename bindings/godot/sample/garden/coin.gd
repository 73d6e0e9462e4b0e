extends Area3D
## Its mask has only the player's second layer.


func _process(delta: float) -> void:
	rotate_y(2.5 * delta)


func _on_body_entered(_body: Node3D) -> void:
	queue_free()
