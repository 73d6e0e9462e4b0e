extends Control
## The title screen and the ending. Each has a 2D slime that hops about behind its buttons.

@onready var _mascot: OozeGoo2D = $Mascot
@onready var _buttons: Control = $Buttons


func _ready() -> void:
	if Progress.has_save():
		_add_button("Continue", Progress.resume)
	_add_button("New game", Progress.start)
	_add_button("Sandbox", get_tree().change_scene_to_file.bind("res://garden/garden.tscn"))
	_add_button("Quit", get_tree().quit)
	(_buttons.get_child(0) as Button).grab_focus()
	_mascot.landed.connect(_hop.unbind(4))


func _add_button(text: String, action: Callable) -> void:
	var button := Button.new()
	button.text = text
	button.position.y = 60 * _buttons.get_child_count()
	button.size = Vector2(260, 48)
	button.add_theme_font_size_override("font_size", 26)
	button.pressed.connect(action, CONNECT_DEFERRED)
	_buttons.add_child(button)


func _hop() -> void:
	_mascot.move(Vector2(110 * signf(300 - _mascot.position.x), 0))
	create_tween().tween_callback(_mascot.jump.bind(480)).set_delay(0.9)
