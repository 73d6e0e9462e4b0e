@tool
extends EditorPlugin
## Adds the gizmos, and a button in the 3D toolbar that lets slime move in the editor.

var gizmos: EditorNode3DGizmoPlugin

var _button: Button


func _enter_tree() -> void:
	add_node_3d_gizmo_plugin(gizmos)
	_button = Button.new()
	_button.name = "OozeMotionPreview"
	_button.text = "Run Slime"
	_button.tooltip_text = "Lets slime fall, pour and crawl in the editor. No node is moved."
	_button.toggle_mode = true
	_button.flat = true
	_button.visible = false
	_button.toggled.connect(func(is_on: bool) -> void: Engine.set_meta("ooze_motion_preview", is_on))
	add_control_to_container(CONTAINER_SPATIAL_EDITOR_MENU, _button)
	EditorInterface.get_selection().selection_changed.connect(_show_button)
	EditorInterface.get_inspector().property_edited.connect(_redraw_selected)
	scene_changed.connect(func(_root: Node) -> void: _button.button_pressed = false)


func _exit_tree() -> void:
	EditorInterface.get_selection().selection_changed.disconnect(_show_button)
	EditorInterface.get_inspector().property_edited.disconnect(_redraw_selected)
	remove_node_3d_gizmo_plugin(gizmos)
	remove_control_from_container(CONTAINER_SPATIAL_EDITOR_MENU, _button)
	_button.free()


func _selected_slime() -> Array[Node]:
	var selected := EditorInterface.get_selection().get_selected_nodes()
	return selected.filter(func(node: Node) -> bool: return node is OozeNode3D or node is OozeSocket)


func _show_button() -> void:
	_button.visible = _button.button_pressed or not _selected_slime().is_empty()


func _redraw_selected(_property: String) -> void:
	for node: Node3D in _selected_slime():
		node.update_gizmos()
