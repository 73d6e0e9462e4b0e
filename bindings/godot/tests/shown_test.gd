extends "suite.gd"
## Every renderer shows every 3D node: by Ooze's own drawing, or else as a mesh.


func test_each_node_shows_and_is_gone_when_it_is_freed() -> void:
	var camera := add_camera(Vector3(0, 2.5, 4), Vector3(0, 0.2, 0))
	add_mesh(box_mesh(Vector3(8, 0.2, 8)), Vector3(0, -0.1, 0), Color(0.7, 0.6, 0.6))
	put(DirectionalLight3D.new(), Vector3(0.3, 1, 0.5)).look_at(Vector3.ZERO)
	var empty := await picture("empty")

	var crawler: OozeCrawler = put(OozeCrawler.new(), Vector3(0.3, 0, -1))
	crawler.speed = 4
	crawler.go_to(Vector3(0.3, 0, 0.6))
	var particles: OozeParticles = put(OozeParticles.new(), Vector3(1.3, 0.3, 0))
	particles.box = Vector3.ONE * 0.2
	particles.color_a = Color.GREEN
	particles.color_b = Color.GREEN
	var nodes: Array[OozeNode3D] = [add_goo(Vector3(-1.4, 0.2, 0)), put(OozeSoftBody.new(), Vector3(-0.6, 0.25, 0)), crawler, particles]
	await ticks(35)
	var full := await picture("full", 2)
	var places := {"the trail": Vector3(0.3, 0, -0.7)}
	for node in nodes:
		places[node.get_class()] = node.get_bounds().get_center()
		node.free()
	var freed := await picture("freed", 2)
	for what: String in places:
		var pixel := camera.unproject_position(places[what]) * Vector2(full.get_size()) / get_viewport().get_visible_rect().size
		var was := color_at(empty, pixel)
		var shown := color_at(full, pixel)
		check(shown.g / shown.r > 1.1 * was.g / was.r, "%s is %s on %s, and not greener" % [what, shown, was])
		check_below(difference(color_at(freed, pixel), was), 0.01, "what is left of " + what)


func test_goo_refracts_absorbs_and_has_eyes() -> void:
	var camera := add_camera(Vector3(0, 0.25, 1.6), Vector3(0, 0.2, 0))
	add_ground()
	for side: float in [-1, 1]:
		var wall := add_mesh(box_mesh(Vector3(4, 4, 0.1)), Vector3(2 * side, 0, -0.6), Color.WHITE if side > 0 else Color.BLACK)
		(wall.material_override as StandardMaterial3D).shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	var goo := add_goo(Vector3(0, 0.2, 0))
	await ticks(30)
	var image := await picture("lens", 2)
	var at := func(place: Vector3) -> Color:
		return color_at(image, camera.unproject_position(place) * Vector2(image.get_size()) / get_viewport().get_visible_rect().size)
	# Near its rim a ball turns the view over, and teal lets green through.
	var left: Color = at.call(Vector3(-0.2, 0.17, 0))
	var middle: Color = at.call(Vector3(0.05, 0.2, 0))
	var lit := left if left.g > middle.g else middle
	check_above(lit.g, 0.5, "the white wall's green, through the goo")
	check_below(lit.r, 0.6 * lit.g, "its red")
	var plain := image
	goo.eyes = true
	put(DirectionalLight3D.new(), Vector3(0, 0.3, 1)).look_at(Vector3.ZERO)
	await ticks(10)
	image = await picture("eyes", 2)
	var whiter := 0
	for i in image.get_width() * image.get_height():
		var pixel := Vector2i(i % image.get_width(), floori(float(i) / image.get_width()))
		whiter += int(image.get_pixelv(pixel).r > plain.get_pixelv(pixel).r + 0.4 and absf(pixel.x - 160) < 30)
	check_above(whiter, 60, "the pixels of the eyes' whites")
