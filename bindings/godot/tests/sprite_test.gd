extends "suite.gd"
## OozeSprite2D, in a viewport whose pixels are the canvas's.

const MIDDLE := Vector2(64, 64)

var viewport := SubViewport.new()
var stage := Node2D.new()
var sprite := OozeSprite2D.new()


func _disc(color: Color) -> Texture2D:
	var image := Image.create_empty(80, 80, false, Image.FORMAT_RGBA8)
	for i in 80 * 80:
		var pixel := Vector2i(i % 80, floori(i / 80.0))
		image.set_pixelv(pixel, Color(color, clampf(36 - Vector2(pixel).distance_to(Vector2(39.5, 39.5)), 0, 1)))
	return ImageTexture.create_from_image(image)


func _add_card(area: Rect2, color: Color) -> Polygon2D:
	var card := Polygon2D.new()
	card.polygon = [area.position, Vector2(area.end.x, area.position.y), area.end, Vector2(area.position.x, area.end.y)]
	card.color = color
	card.light_mask = 0
	stage.add_child(card)
	stage.move_child(card, sprite.get_index())
	return card


func _ready() -> void:
	viewport.size = 2 * MIDDLE
	viewport.disable_3d = true
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add_child(viewport)
	viewport.add_child(stage)
	sprite.sprite_frames = SpriteFrames.new()
	sprite.sprite_frames.add_frame("default", _disc(Color(0.4, 0.9, 0.4)))
	sprite.sprite_frames.add_frame("default", _disc(Color(0.9, 0.3, 0.3)))
	sprite.position = MIDDLE
	stage.add_child(sprite)
	_add_card(Rect2(0, 0, 128, 128), Color(0.5, 0.5, 0.5))


func _shot(label: String) -> Image:
	await ticks(1)
	await RenderingServer.frame_post_draw
	var image := viewport.get_texture().get_image()
	image.save_png("res://pictures/%s-%s.png" % [name, label])
	return image


func test_it_plays_its_frames_and_takes_modulate() -> void:
	var green := color_at(await _shot("green"), MIDDLE)
	check(green.g > green.r + 0.2, "its first frame is %s" % green)
	sprite.sprite_frames.set_animation_loop("default", false)
	sprite.play("default", 6.0)
	await ticks(8)
	var red := color_at(await _shot("red"), MIDDLE)
	check(red.r > red.g + 0.2, "its second frame is %s" % red)
	stage.modulate = Color(0.2, 1, 1)
	check_below(color_at(await _shot("tinted"), MIDDLE).r, 0.4 * red.r, "its red under a cyan parent")
	stage.modulate = Color.WHITE
	sprite.self_modulate.a = 0
	check_below(difference(color_at(await _shot("faded"), MIDDLE), Color(0.5, 0.5, 0.5)), 0.02, "what shows of it at alpha 0")


## A lens makes what lies close behind it larger.
func test_it_magnifies_what_is_behind_it() -> void:
	_add_card(Rect2(54, 0, 20, 128), Color.WHITE)
	sprite.look = OozeSprite2D.LOOK_WATER
	sprite.gloss = 0
	sprite.refraction = 0
	var beside := MIDDLE + Vector2(12.5, 0)
	var flat := color_at(await _shot("flat"), beside)
	sprite.refraction = 1.5
	check_above(color_at(await _shot("lens"), beside).g, flat.g + 0.2, "the brightness just beside the stripe")


func test_it_is_sorted_by_y() -> void:
	stage.y_sort_enabled = true
	var post := _add_card(Rect2(-8, -60, 16, 120), Color.BLUE)
	post.position = MIDDLE + Vector2(0, 5)
	check_below(difference(color_at(await _shot("behind"), MIDDLE), Color.BLUE), 0.01, "how much of it shows over the post")
	post.position.y -= 10
	check_above(difference(color_at(await _shot("before"), MIDDLE), Color.BLUE), 0.3, "how much it covers the post")


func test_a_light_falls_on_its_near_side() -> void:
	sprite.look = OozeSprite2D.LOOK_OPAQUE
	var unlit := await _shot("unlit")
	var light := PointLight2D.new()
	light.texture = _disc(Color.WHITE)
	light.texture_scale = 8
	light.energy = 0.4
	stage.add_child(light)
	for side: Vector2 in [Vector2.RIGHT, Vector2.DOWN]:
		light.position = MIDDLE + 100 * side
		var lit := await _shot(str(side))
		var near := color_at(lit, MIDDLE + 27 * side).g - color_at(unlit, MIDDLE + 27 * side).g
		var far := color_at(lit, MIDDLE - 27 * side).g - color_at(unlit, MIDDLE - 27 * side).g
		check_above(near, far + 0.1, "the light on its side toward %s" % side)


func test_it_ripples_at_a_poke_and_melts() -> void:
	var still := await _shot("still")
	check(not sprite.poke(MIDDLE + Vector2(38, 38)), "a poke in a clear corner hit it")
	check(sprite.poke(MIDDLE - Vector2(8, 8)), "a poke missed it")
	await ticks(5)
	var metrics := still.compute_image_metrics(await _shot("poked"), false)
	check(sprite.is_rippling(), "it is not rippling")
	check_above(metrics.max, 30, "the greatest change of a pixel")
	var melts := record(sprite.melted)
	sprite.melt(0.2)
	await ticks(15)
	check(melts.size() == 1, "it told of melting %d times" % melts.size())
	check_below(difference(color_at(await _shot("melted"), MIDDLE), Color(0.5, 0.5, 0.5)), 0.02, "what is left of it")
