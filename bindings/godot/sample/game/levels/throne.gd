extends "../level.gd"


func _on_king_eaten() -> void:
	_hint.text = "Gulp."
	create_tween().tween_callback(finish).set_delay(3.5)
