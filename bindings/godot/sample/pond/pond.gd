extends Node2D
## Pokes what is clicked.


func _unhandled_input(event: InputEvent) -> void:
	var click := make_input_local(event) as InputEventMouseButton
	if click != null and click.pressed:
		get_tree().call_group("slimes", "poke", to_global(click.position), 2.0)
