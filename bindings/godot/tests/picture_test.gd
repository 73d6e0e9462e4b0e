extends "suite.gd"
## What Forward+ draws. The tone curve is linear, so that light can be measured.

var camera: Camera3D
var environment := Environment.new()


func _ready() -> void:
	environment.background_mode = Environment.BG_COLOR
	environment.background_color = Color.BLACK
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_BG
	var holder := WorldEnvironment.new()
	holder.environment = environment
	add_child(holder)
	camera = add_camera(Vector3(0, 0, 2), Vector3.ZERO)


func _exit_tree() -> void:
	get_viewport().msaa_3d = Viewport.MSAA_DISABLED
	get_viewport().use_taa = false


func _add_ball(place: Vector3, preset: int) -> OozeGoo:
	var goo := add_goo(place)
	goo.shape = OozeGoo.SHAPE_SPHERE
	goo.look = OozeLook.new()
	goo.look.preset = preset
	goo.set_gravity(Vector3(0, -1e-3, 0))
	return goo


func _add_glow(size: Vector3, place: Vector3, color: Color) -> MeshInstance3D:
	var card := add_mesh(box_mesh(size), place, color)
	card.material_override.set("shading_mode", BaseMaterial3D.SHADING_MODE_UNSHADED)
	card.add_to_group("ooze_ignore")
	return card


func _add_sun(toward: Vector3) -> DirectionalLight3D:
	var sun: DirectionalLight3D = put(DirectionalLight3D.new(), toward)
	sun.look_at(Vector3.ZERO)
	sun.directional_shadow_max_distance = 8
	return sun


func _seen(image: Image, place: Vector3) -> Color:
	var scale_2d := Vector2(image.get_size()) / get_viewport().get_visible_rect().size
	return color_at(image, camera.unproject_position(place) * scale_2d)


func test_a_wall_hides_goo_and_goo_hides_glass() -> void:
	environment.background_color = Color.WHITE
	_add_ball(Vector3.ZERO, OozeLook.PRESET_OPAQUE)
	_add_glow(Vector3(1, 2, 0.01), Vector3(-0.5, 0, 0.5), Color.RED)
	_add_glow(Vector3(2, 2, 0.01), Vector3(0, 0, -0.5), Color(1, 0, 1, 0.9)).material_override.set("transparency", 1)
	for samples: Viewport.MSAA in [Viewport.MSAA_DISABLED, Viewport.MSAA_4X]:
		get_viewport().msaa_3d = samples
		var image := await picture(str(samples), 3)
		var goo := _seen(image, Vector3(0.1, 0, 0))
		check_below(difference(_seen(image, Vector3(-0.1, 0, 0)), Color.RED), 0.01, "how much shows through the wall")
		check(goo.g > goo.r + 0.1, "the goo is %s, and not green" % goo)
		check_below(_seen(image, Vector3(0.4, 0, 0)).g, 0.5, "the green of the glass beside it")


## A ball of water turns over what is well behind its focus.
func test_goo_refracts_what_is_behind_it() -> void:
	_add_ball(Vector3.ZERO, OozeLook.PRESET_WATER)
	_add_glow(Vector3(4, 4, 0.01), Vector3(-2, 0, -2), Color.RED)
	_add_glow(Vector3(4, 4, 0.01), Vector3(2, 0, -2), Color.BLUE)
	var image := await picture("ball", 2)
	var left := _seen(image, Vector3(-0.08, 0, 0))
	var right := _seen(image, Vector3(0.08, 0, 0))
	check(left.b > 0.7 and left.r < 0.3, "its left is %s, and not blue" % left)
	check(right.r > 0.7 and right.b < 0.3, "its right is %s, and not red" % right)


func test_each_kind_of_light_falls_on_goo_from_its_side() -> void:
	_add_ball(Vector3.ZERO, OozeLook.PRESET_OPAQUE)
	check_below(_seen(await picture("dark", 3), Vector3.ZERO).get_luminance(), 0.01, "its brightness in the dark")
	for type: String in ["DirectionalLight3D", "OmniLight3D", "SpotLight3D"]:
		var light: Light3D = put(ClassDB.instantiate(type), Vector3(1, 0, 0.2))
		light.look_at(Vector3.ZERO)
		var image := await picture(type, 2)
		check_above(_seen(image, Vector3(0.17, 0, 0)).g, _seen(image, Vector3(-0.17, 0, 0)).g + 0.15, type)
		light.free()


func test_goo_mirrors_the_sky_the_right_way_round() -> void:
	var paint := ShaderMaterial.new()
	paint.shader = Shader.new()
	paint.shader.code = "shader_type sky; void sky() { COLOR = 10.0 * step(0.6, EYEDIR); }"
	environment.background_mode = Environment.BG_SKY
	environment.sky = Sky.new()
	environment.sky.radiance_size = Sky.RADIANCE_SIZE_32
	environment.sky.sky_material = paint
	var ball := _add_ball(Vector3.ZERO, OozeLook.PRESET_WATER)
	ball.look.absorption = Vector3.ONE * 1000
	var image := await picture("axes", 4)
	# A ray that meets a ball at 45 degrees goes off at a right angle.
	var places := {Vector3(0.7, 0, 0.7): 0, Vector3(0, 0.7, 0.7): 1, Vector3(0, 0, 1): 2}
	for place: Vector3 in places:
		var color := _seen(image, place * GOO_RADIUS)
		check(Vector3(color.r, color.g, color.b).max_axis_index() == places[place] and color.v > 0.3, "%s is %s" % [place, color])
	check_below(_seen(image, Vector3(-0.7, 0, 0.7) * GOO_RADIUS).v, 0.2, "the brightness of its left")


func test_goo_casts_the_suns_share_of_a_shadow_and_lies_in_the_scenes() -> void:
	environment.background_color = Color(0.2, 0.2, 0.2).linear_to_srgb()
	camera.look_at_from_position(Vector3(0, 2.5, 2.5), Vector3(0, 0.3, 0))
	add_mesh(box_mesh(Vector3(6, 0.1, 6)), Vector3(0, -0.05, 0)).material_override.set("metallic_specular", 0.0)
	var sun := _add_sun(Vector3(1, 1, 0))
	sun.light_energy = 0.7
	sun.shadow_enabled = true
	_add_ball(Vector3(0.3, 0.8, 0), OozeLook.PRESET_WATER).look.absorption = Vector3.ONE * 1000
	var lit_ball := _add_ball(Vector3(0.8, 0.4, 0.5), OozeLook.PRESET_OPAQUE)
	var open := await picture("open", 4)
	check_near(_seen(open, Vector3(-0.5, 0, 0.7)).srgb_to_linear().g, 0.2 + 0.7 * sqrt(0.5), 0.05, "the lit ground")
	check_near(_seen(open, Vector3(-0.5, 0, 0)).srgb_to_linear().g, 0.2, 0.04, "the ground in its shadow")

	add_mesh(box_mesh(Vector3(0.1, 4, 4)), Vector3(2, 2, 0))
	var shaded := await picture("shaded", 2)
	check_near(_seen(shaded, Vector3(-0.5, 0, 0)).g, _seen(shaded, Vector3(-0.5, 0, 0.7)).g, 0.02, "its shadow in a wall's")
	var top := lit_ball.position + Vector3(0.1, 0.2, 0)
	check_below(_seen(shaded, top).g, _seen(open, top).g - 0.1, "the green of goo in the wall's shadow")


class Probe extends CompositorEffect:
	## Reads the motion that TAA will get at the middle of the picture.
	var velocity := Vector2.ZERO
	var _device := RenderingServer.get_rendering_device()

	func _render_callback(_type: int, data: RenderData) -> void:
		var source := RDShaderSource.new()
		source.source_compute = """#version 450
			layout(binding = 0, rg16f) readonly uniform image2D velocity;
			layout(binding = 1) buffer Found { vec4 found; };
			void main() { found = imageLoad(velocity, imageSize(velocity) / 2); }"""
		var shader := _device.shader_create_from_spirv(_device.shader_compile_spirv_from_source(source))
		var found := _device.storage_buffer_create(16)
		var uniforms: Array[RDUniform] = [RDUniform.new(), RDUniform.new()]
		uniforms[0].add_id((data.get_render_scene_buffers() as RenderSceneBuffersRD).get_velocity_layer(0))
		uniforms[1].uniform_type = RenderingDevice.UNIFORM_TYPE_STORAGE_BUFFER
		uniforms[1].binding = 1
		uniforms[1].add_id(found)
		var list := _device.compute_list_begin()
		_device.compute_list_bind_compute_pipeline(list, _device.compute_pipeline_create(shader))
		_device.compute_list_bind_uniform_set(list, _device.uniform_set_create(uniforms, shader, 0), 0)
		_device.compute_list_dispatch(list, 1, 1, 1)
		_device.compute_list_end()
		var numbers := _device.buffer_get_data(found).to_float32_array()
		velocity = Vector2(numbers[0], numbers[1])
		_device.free_rid(shader)
		_device.free_rid(found)


func test_taa_gets_goos_motion_beside_the_users_own_effect() -> void:
	var probe := Probe.new()
	camera.compositor = Compositor.new()
	camera.compositor.compositor_effects = [probe]
	get_viewport().use_taa = true
	environment.background_color = Color.WHITE
	var ball := _add_ball(Vector3.ZERO, OozeLook.PRESET_OPAQUE)
	await picture("still", 3)
	check_below(probe.velocity.length() * get_window().size.x, 0.05, "the pixels that it moves at rest")
	ball.apply_impulse(Vector3(0.6, 0.3, 0) * ball.get_mass())
	await picture("moving", 4)
	var front := Vector3(0, 0, GOO_RADIUS)
	var wanted := camera.unproject_position(front - Vector3(0.6, 0.3, 0) / 60) - camera.unproject_position(front)
	wanted /= get_viewport().get_visible_rect().size
	check_below(probe.velocity.distance_to(wanted), 0.15 * wanted.length(), "the error of %s from %s" % [probe.velocity, wanted])
	check(camera.compositor.compositor_effects.size() == 1, "the user's compositor was changed")
