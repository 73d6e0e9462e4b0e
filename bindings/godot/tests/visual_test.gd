extends "suite.gd"
## Slime honours what Godot's own visuals, cameras and viewports do.

const PLACE := Vector3(0, 0.6, 0)

var _camera: Camera3D


func _exit_tree() -> void:
	get_tree().physics_interpolation = false
	Engine.physics_ticks_per_second = 60


func _is_traced() -> bool:
	return RenderingServer.get_current_rendering_method() == "forward_plus"


## A ball of goo that floats before a white background, above a white floor.
func _stage() -> OozeGoo:
	var environment := WorldEnvironment.new()
	environment.environment = Environment.new()
	environment.environment.background_mode = Environment.BG_COLOR
	environment.environment.background_color = Color(0.85, 0.85, 0.85)
	environment.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.environment.ambient_light_color = Color(0.6, 0.6, 0.6)
	add_child(environment)
	var sun: DirectionalLight3D = put(DirectionalLight3D.new(), Vector3.ZERO)
	sun.look_at(Vector3(0, -1, 0.01))
	sun.shadow_enabled = true
	sun.light_energy = 0.6
	add_mesh(box_mesh(Vector3(400, 1, 3)), Vector3(0, -0.5, 0))
	_camera = add_camera(Vector3(0, 1, 2.4), Vector3(0, 0.4, 0))
	var goo := add_goo(PLACE)
	goo.shape = OozeGoo.SHAPE_SPHERE
	goo.gravity_scale = 0
	return goo


func _seen(image: Image, place: Vector3) -> Color:
	return color_at(image, _camera.unproject_position(place) * Vector2(image.get_size()) / _camera.get_viewport().get_visible_rect().size)


func _is_teal(color: Color) -> bool:
	return color.g > color.r + 0.12


## Whether the goo and its shadow are in the picture.
func _shown(label: String) -> Array[bool]:
	var image := await picture(label, 3)
	return [_is_teal(_seen(image, PLACE)), difference(_seen(image, Vector3(0.17, 0, 0)), _seen(image, Vector3(0.8, 0, 0))) > 0.1]


## The mean x, in pixels, of what is teal.
func _middle_of(image: Image) -> float:
	var sum := Vector2.ZERO
	for y in range(0, image.get_height(), 2):
		for x in image.get_width():
			var color := image.get_pixel(x, y)
			sum += Vector2(x, 1) * clampf(8 * (color.g - color.r) - 0.5, 0, 1)
	return sum.x / sum.y


func test_visibility_layers_and_shadow_casting() -> void:
	var goo := _stage()
	check(await _shown("plain") == [true, true], "it is not shown")
	goo.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	check(await _shown("no-shadow") == [true, false], "it has a shadow")
	goo.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
	check(await _shown("shadow") == [false, true], "it is not only a shadow")
	goo.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_ON
	goo.layers = 2
	_camera.cull_mask = 1
	check(await _shown("culled") == [false, false], "the camera does not cull it")
	_camera.cull_mask = 3
	goo.visibility_range_end = 2
	check(await _shown("far") == [false, false], "it is shown beyond its range")
	goo.visibility_range_end = 0
	hide()
	check((await _shown("hidden"))[0] == false, "it is shown under a hidden parent")
	show()
	check(await _shown("back") == [true, true], "it has not come back")


func test_material_override_and_transparency() -> void:
	var goo := _stage()
	var plain := _seen(await picture("plain", 3), PLACE)
	var red := StandardMaterial3D.new()
	red.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	red.albedo_color = Color.RED
	goo.material_override = red
	check_below(difference(_seen(await picture("red", 3), PLACE), Color.RED), 0.05, "its difference from red")
	goo.material_override = null
	check_below(difference(_seen(await picture("back", 3), PLACE), plain), 0.1, "its difference from before")
	if not _is_traced():
		return # only Forward+ has transparency
	goo.transparency = 0.5
	var half := _seen(await picture("half", 3), PLACE)
	goo.transparency = 1
	var gone := _seen(await picture("gone", 3), PLACE)
	check(plain.r + 0.1 < half.r and half.r + 0.1 < gone.r and gone.r > 0.7, "it does not fade")


func test_3d_scaling() -> void:
	_stage()
	get_viewport().scaling_3d_scale = 0.5
	check(await _shown("half") == [true, true], "it is not shown at half the resolution")
	get_viewport().scaling_3d_scale = 1


func test_goo_is_still_before_a_camera_that_it_carries() -> void:
	get_tree().physics_interpolation = true
	Engine.physics_ticks_per_second = 25
	var goo := _stage()
	goo.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	goo.air_control = 0
	goo.initial_velocity = Vector3(6, 0, 0)
	_camera.reparent(goo)
	await ticks(20)
	var middles: Array[float] = []
	var start := goo.position.x
	for i in 8:
		middles.append(_middle_of(await picture("carried")))
	var pixel := 2 * 2.4 * tan(deg_to_rad(15)) / get_viewport().get_texture().get_height()
	check_above(goo.position.x - start, 0.5, "how far it flew")
	check_below((middles.max() - middles.min()) * pixel, 0.008, "how far it shakes, in metres")


func test_a_stain_shows_where_goo_has_been() -> void:
	var goo := _stage()
	goo.gravity_scale = 1
	goo.stain_enabled = true
	goo.position = Vector3(0, 0.25, 0)
	await ticks(25)
	goo.teleport(Vector3(9, 0.25, 0))
	await ticks(4)
	var color := _seen(await picture("stain", 3), Vector3.ZERO)
	check(color.g > color.r + 0.05, "the floor is %s" % color)


func test_an_opaque_look_has_its_tint() -> void:
	var goo := _stage()
	goo.look = OozeLook.new()
	goo.look.preset = OozeLook.PRESET_OPAQUE
	goo.look.tinted = true
	goo.look.tint = Color(0.9, 0.1, 0.1)
	var color := _seen(await picture("red", 3), PLACE + Vector3(0.05, 0.08, 0))
	check(color.r > 0.45 and color.g < 0.4 * color.r and color.b < 0.4 * color.r, "it is %s" % color)


func test_a_cube_in_goo_shows_tinted_whether_it_is_transparent_or_not() -> void:
	if not _is_traced():
		return skip()
	_stage()
	var cube := add_mesh(box_mesh(Vector3.ONE * 0.12), PLACE, Color(0.05, 0.05, 1))
	cube.add_to_group("ooze_ignore")
	var solid := await picture("opaque", 3)
	var opaque := _seen(solid, PLACE + Vector3(0.04, 0, 0))
	for x in range(-4, 5):
		check(_is_teal(_seen(solid, PLACE + Vector3(0.03 * x, 0.165, 0))), "the cube has a ghost")
	cube.material_override.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	cube.material_override.albedo_color.a = 0.95
	for samples: Viewport.MSAA in [Viewport.MSAA_4X, Viewport.MSAA_DISABLED]:
		get_viewport().msaa_3d = samples
		var image := await picture("transparent-%d" % samples, 4)
		check(opaque.b > 2 * opaque.g, "the opaque cube is %s" % opaque)
		check_below(difference(_seen(image, PLACE + Vector3(0.04, 0, 0)), opaque), 0.25, "how the transparent cube differs")
		check(_is_teal(_seen(image, PLACE + Vector3(0.17, 0, 0))), "the goo beside the cube is not teal")


func test_goo_on_a_transparent_background_is_teal_and_partly_clear() -> void:
	if not _is_traced():
		return skip()
	var goo := _stage()
	var viewport := SubViewport.new()
	viewport.size = Vector2i(160, 120)
	viewport.transparent_bg = true
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add_child(viewport)
	_camera.reparent(viewport)
	_camera.cull_mask = 2
	goo.layers = 2
	await picture("main", 3)
	var image := viewport.get_texture().get_image()
	image.save_png("res://pictures/clear-background.png")
	var color := _seen(image, PLACE)
	check(_is_teal(color) and color.a > 0.3 and color.a < 0.97, "the goo is %s" % color)
	check(image.get_pixel(3, 3).a == 0, "the background is not clear")


func test_a_time_budget_coarsens_goo() -> void:
	ProjectSettings.set_setting("ooze/quality/budget_ms", 0.001)
	add_ground()
	var goo := OozeGoo.new()
	goo.cell_size = 0.055
	put(goo, Vector3(0, 0.2, 0))
	var particles := goo.get_particle_count()
	goo.move(Vector3(1, 0, 0))
	await ticks(70)
	ProjectSettings.set_setting("ooze/quality/budget_ms", 0.0)
	check_near(goo.get_particle_count(), particles / 2.0, 3, "its particles")


func test_2d_goo_tints_what_is_behind_it_and_has_eyes() -> void:
	var wall := TextureRect.new()
	wall.texture = load("res://pond/cobbles.svg")
	wall.stretch_mode = TextureRect.STRETCH_TILE
	wall.size = get_viewport().get_visible_rect().size
	add_child(wall)
	var ground := StaticBody2D.new()
	ground.position.y = 520
	ground.add_child(CollisionShape2D.new())
	ground.get_child(0).shape = WorldBoundaryShape2D.new()
	add_child(ground)
	var bare := await picture("bare")
	var goo := OozeGoo2D.new()
	goo.radius = 170
	goo.eyes = true
	goo.position = Vector2(576, 380)
	add_child(goo)
	await ticks(60)
	var image := await picture("goo", 2)
	var pixel := (goo.position + Vector2(0, 60)) * image.get_width() / wall.size.x
	check(_is_teal(color_at(image, pixel)) and not _is_teal(color_at(bare, pixel)), "it is %s" % color_at(image, pixel))
	check(color_at(image, Vector2(9, 9)) == color_at(bare, Vector2(9, 9)), "it has changed the corner")
