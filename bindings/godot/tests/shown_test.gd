extends "suite.gd"
## Every renderer shows every 3D node: as slime, or else as a plain mesh.


func test_each_node_shows_and_is_gone_when_it_is_freed() -> void:
	if RenderingServer.get_current_rendering_method() != "forward_plus":
		expect_complaint("shown as a plain mesh")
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
