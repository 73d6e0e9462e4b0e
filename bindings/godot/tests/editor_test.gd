@tool
extends "suite.gd"
## In the editor, with the sample's garden open.

const GARDEN := "res://garden/garden.tscn"

var garden: Node


func _wait(count: int) -> void:
	for i in count:
		await get_tree().physics_frame


func _open() -> void:
	EditorInterface.open_scene_from_path(GARDEN)
	EditorInterface.set_main_screen_editor("3D")
	await _wait(10)
	garden = EditorInterface.get_edited_scene_root()


## As the scene dock shows them.
func _warnings_of(node: Node) -> String:
	var text := ""
	for tree: Tree in EditorInterface.get_base_control().find_children("*", "Tree", true, false):
		var item := tree.get_root()
		while item != null:
			if item.get_text(0) == node.name:
				for i in item.get_button_count(0):
					text += item.get_button_tooltip_text(0, i).replace("\n", " ")
			item = item.get_next_in_tree()
	return text


func test_the_preview_follows_the_inspector_and_leaves_the_scene_alone() -> void:
	await _open()
	var player: OozeGoo = garden.get_node("Player")
	var place := player.position
	var width := player.get_bounds().size.x
	player.volume *= 8
	await _wait(20)
	check_near(player.get_bounds().size.x / width, 2, 0.1, "how much it has grown")
	check(player.position == place, "the node has moved")
	check_below(player.get_center().distance_to(place), 0.01, "how far the goo has strayed")
	check(garden.get_node("Environment").get("compositor") == null, "the scene has been given a compositor")
	player.volume /= 8
	for node in garden.find_children("*", "OozeNode3D"):
		check(node.get_bounds().has_point(node.global_position + Vector3(0, 0.01, 0)) or node.name == "Splash", node.name)


func test_slime_can_be_run_in_the_editor_and_leaves_the_scene_alone() -> void:
	await _open()
	var player: OozeGoo = garden.get_node("Player")
	var button: Button = EditorInterface.get_base_control().find_child("OozeMotionPreview", true, false)
	player.position.y += 1
	var place := player.position
	EditorInterface.edit_node(player)
	button.button_pressed = true
	await _wait(60)
	check(button.visible and player.is_on_floor() and player.get_center().y < 0.3, "it is at %s" % player.get_center())
	check(player.position == place and player.packed_state.is_empty(), "the scene has changed")
	button.button_pressed = false
	await _wait(5)
	check_below(player.get_center().distance_to(place), 0.01, "how far the goo is from its node afterwards")
	player.position.y -= 1


func test_each_node_has_a_gizmo_whose_handle_sets_its_size() -> void:
	await _open()
	var camera := EditorInterface.get_editor_viewport_3d().get_camera_3d()
	var sizes := {"OozeGoo": "volume", "OozeDrain": "size", "OozeSoftBody": "size", "OozeTap": "radius", "OozeSocket": ""}
	for type: String in sizes:
		var node: Node3D = ClassDB.instantiate(type)
		garden.add_child(node)
		node.owner = garden
		await _wait(3)
		var gizmo: EditorNode3DGizmo = node.get_gizmos()[0]
		if sizes[type] != "":
			gizmo.get_plugin()._set_handle(gizmo, 0, false, camera, camera.unproject_position(Vector3(0.5, 0, 0)))
			var size: Variant = node.get(sizes[type])
			var wanted: float = {"volume": 4 * PI / 3 * 0.125, "size": 1.0, "radius": 0.5}[sizes[type]]
			check_near(size.x if size is Vector3 else size, wanted, 0.02, "the %s of %s" % [sizes[type], type])
		node.free()


func test_mistakes_are_warned_of() -> void:
	await _open()
	var player: OozeGoo = garden.get_node("Player")
	var motes: OozeParticles = garden.get_node("Fireflies")
	player.shape = OozeGoo.SHAPE_MESH
	motes.source = OozeParticles.SOURCE_SURFACE
	await _wait(45)
	check("it has no mesh" in _warnings_of(player), _warnings_of(player))
	check("must be an OozeGoo" in _warnings_of(motes), _warnings_of(motes))
	player.shape = OozeGoo.SHAPE_BLOB
	player.scale *= 2
	motes.source = OozeParticles.SOURCE_BOX
	await _wait(45)
	check("Scale does not" in _warnings_of(player) and not "no mesh" in _warnings_of(player), _warnings_of(player))
	check(not "OozeGoo" in _warnings_of(motes), _warnings_of(motes))
	player.scale /= 2


func test_properties_have_ranges_units_and_help() -> void:
	var hints := {}
	for property in ClassDB.class_get_property_list("OozeGoo", true):
		hints[property.name] = property.hint_string
	check("suffix:m³" in hints.volume and hints.hold.begins_with("-1,2,"), "%s and %s" % [hints.volume, hints.hold])
	EditorInterface.get_script_editor().goto_help("class_name:OozeGoo")
	await _wait(30)
	var text := ""
	for page: RichTextLabel in EditorInterface.get_script_editor().find_children("*", "RichTextLabel", true, false):
		text += page.get_parsed_text()
	check("How firmly the goo keeps its shape" in text and "Makes the goo jump at an upward speed" in text, "its page of help lacks them")
