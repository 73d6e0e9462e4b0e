extends CanvasLayer
## Shows the keys, and restarts or switches the level.

@export var help: String
@export_file("*.tscn") var other_level: String

@onready var _label: Label = $Help


func _ready() -> void:
	show_status("")


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("restart"):
		get_tree().reload_current_scene()
	elif event.is_action_pressed("switch_level"):
		get_tree().change_scene_to_file(other_level)
	elif event.is_action_pressed("ui_cancel"):
		get_tree().change_scene_to_file(Progress.TITLE)


func show_status(status: String) -> void:
	_label.text = "%s   R: restart   Tab: other level\n%s" % [help, status]
