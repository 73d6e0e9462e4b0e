@tool
extends EditorPlugin


func _enter_tree() -> void:
	if OS.get_cmdline_user_args().is_empty():
		return
	# The editor loads its layout and its last scenes first.
	for i in 10:
		await get_tree().process_frame
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	await preload("../suites.gd").run(self)
