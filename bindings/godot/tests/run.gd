extends SceneTree


func _initialize() -> void:
	await process_frame
	await preload("suites.gd").run(root)
