extends "suite.gd"
## The sample as it is shipped, posed for the manual.


func _open(path: String) -> Node:
	var level := (load(path) as PackedScene).instantiate()
	add_child(level)
	level.get_node("Hud").hide()
	return level


func test_garden() -> void:
	var garden := _open("res://garden/garden.tscn")
	var player: OozeGoo = garden.get_node("Player")
	garden.set_physics_process(false)
	garden.get_node("Camera").look_at_from_position(Vector3(0.55, 0.72, 2.25), Vector3(-0.2, 0.2, 0.3))
	await ticks(170)
	await picture("still", 12)
	check(player.is_on_floor() and player.get_particle_count() > 15000, "it is not standing there whole")


func test_pond() -> void:
	var pond := _open("res://pond/pond.tscn")
	var sprite: OozeSprite2D = pond.get_node("Player/Sprite")
	await ticks(4)
	check(sprite.poke(sprite.global_position + Vector2(35, -95), 1.5), "the poke missed")
	await ticks(9)
	await picture("still")
