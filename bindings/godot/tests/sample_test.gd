extends "suite.gd"
## Plays the sample's two levels by their keys.


func _press(action: String) -> void:
	for is_down: bool in [true, false]:
		var event := InputEventAction.new()
		event.action = action
		event.pressed = is_down
		Input.parse_input_event(event)
		await ticks(1)


func _click(place: Vector2) -> void:
	var event := InputEventMouseButton.new()
	event.button_index = MOUSE_BUTTON_LEFT
	event.pressed = true
	event.position = place
	get_viewport().push_input(event, true)


func _open(path: String) -> Node:
	var level := (load(path) as PackedScene).instantiate()
	# Coarse goo, for a software GPU.
	if level.get_node("Player") is OozeGoo:
		level.get_node("Player").set("cell_size", CELL)
	get_tree().root.add_child(level)
	get_tree().current_scene = level
	return level


func _exit_tree() -> void:
	get_tree().unload_current_scene.call_deferred()


func test_the_garden_is_played() -> void:
	var garden := _open("res://garden/garden.tscn")
	var player: OozeGoo = garden.get_node("Player")
	var pet: OozeCrawler = garden.get_node("Pet")
	var jelly: OozeSoftBody = garden.get_node("Jelly")
	var coins := get_tree().get_node_count_in_group("coins")
	Input.action_press("right")
	await ticks(40)
	Input.action_release("right")
	check(get_tree().get_node_count_in_group("coins") == coins - 1, "it did not take the coin beside it")
	check_above(pet.get_distance_crawled(), 0.2, "how far the pet has come")
	await _press("jump")
	await ticks(8)
	check_above(player.get_velocity().y, 2, "the speed of its jump")
	var before := jelly.get_velocity()
	_click(get_viewport().get_camera_3d().unproject_position(jelly.get_center()))
	await _press("morph")
	check(jelly.get_velocity() != before, "a click did not poke the jelly")
	await _press("split")
	check(garden.find_children("*", "OozeGoo", false, false).size() == 2, "it did not split")
	if DisplayServer.get_name() != "headless":
		await picture("garden", 2)
	await _press("restart")
	check(get_tree().get_node_count_in_group("coins") == coins, "the coins did not come back")


func test_the_pond_is_played() -> void:
	var player: Node2D = _open("res://pond/pond.tscn").get_node("Player")
	var sprite: OozeSprite2D = player.get_node("Sprite")
	await ticks(2)
	check(not sprite.is_rippling(), "it ripples at rest")
	_click(sprite.get_global_transform_with_canvas() * sprite.offset)
	await ticks(2)
	check(sprite.is_rippling(), "a click did not poke it")
	Input.action_press("left")
	await ticks(30)
	Input.action_release("left")
	check_below(player.position.x, -100, "its x")
	if DisplayServer.get_name() != "headless":
		await picture("pond")
