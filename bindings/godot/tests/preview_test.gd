@tool
extends "suite.gd"
## In an editor with a screen.


func test_the_editor_draws_goo_where_its_node_is() -> void:
	EditorInterface.open_scene_from_path("res://garden/garden.tscn")
	EditorInterface.set_main_screen_editor("3D")
	await ticks(10)
	var player: OozeGoo = EditorInterface.get_edited_scene_root().get_node("Player")
	var view := EditorInterface.get_editor_viewport_3d()
	for place: Vector3 in [Vector3(-1, 0.4, 1.5), Vector3(0, 0.4, 0.8)]:
		player.position = place
		await ticks(4)
		for i in 3:
			RenderingServer.force_draw()
		view.get_texture().get_image().save_png("res://pictures/preview-%s.png" % place.x)
		var color := color_at(view.get_texture().get_image(), view.get_camera_3d().unproject_position(place + Vector3(0.15, 0, 0)))
		check(color.g > color.r + 0.15, "where the goo is, the picture is %s" % color)
	EditorInterface.edit_node(player)
	await ticks(4)
	RenderingServer.force_draw()
	get_window().get_texture().get_image().save_png("res://pictures/editor.png")
	EditorInterface.get_selection().clear()
	await ticks(4)
