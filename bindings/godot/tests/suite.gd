@tool
extends Node3D
## What tests build their scenes with. A check that fails puts an error in the log, which fails the run.

const CELL := 0.07
const GOO_RADIUS := 0.23 ## of a ball with the default volume

var checks := 0
var is_skipped := false


## For a test of what this renderer does not have.
func skip() -> void:
	is_skipped = true


func check(holds: bool, what: String) -> void:
	checks += 1
	if not holds:
		push_error("%s: %s" % [name, what])


func check_near(value: float, wanted: float, slack: float, what: String) -> void:
	check(absf(value - wanted) <= slack, "%s is %f, not %f +- %f" % [what, value, wanted, slack])


func check_above(value: float, least: float, what: String) -> void:
	check(value > least, "%s is %f, not above %f" % [what, value, least])


func check_below(value: float, most: float, what: String) -> void:
	check(value < most, "%s is %f, not below %f" % [what, value, most])


## An error or a warning with this text must come before the next such line.
func expect_complaint(text: String) -> void:
	checks += 1
	printerr("EXPECT ", text)


## Nothing is drawn meanwhile, which would take most of the time.
func ticks(count: int) -> void:
	RenderingServer.render_loop_enabled = false
	for i in count:
		await get_tree().process_frame
	RenderingServer.render_loop_enabled = true


func picture(label: String, frames := 1) -> Image:
	for i in frames:
		await RenderingServer.frame_post_draw
	var image := get_viewport().get_texture().get_image()
	image.save_png("res://pictures/%s-%s.png" % [name, label])
	return image


## The mean of the 3 by 3 pixels around one.
func color_at(image: Image, pixel: Vector2) -> Color:
	var sum := Color(0, 0, 0, 0)
	for i in 9:
		sum += image.get_pixel(int(pixel.x) + i % 3 - 1, int(pixel.y) + floori(i / 3.0) - 1)
	return sum / 9.0


func difference(a: Color, b: Color) -> float:
	return Vector3(a.r - b.r, a.g - b.g, a.b - b.b).length()


func put(node: Node3D, place: Vector3, parent: Node = self) -> Node3D:
	node.position = place
	parent.add_child(node)
	return node


func add_goo(place: Vector3) -> OozeGoo:
	var goo := OozeGoo.new()
	goo.cell_size = CELL
	return put(goo, place)


func box_mesh(size: Vector3) -> BoxMesh:
	var mesh := BoxMesh.new()
	mesh.size = size
	return mesh


func box_shape(size: Vector3) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


func add_mesh(mesh: Mesh, place: Vector3, color := Color.WHITE) -> MeshInstance3D:
	var instance := MeshInstance3D.new()
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	instance.mesh = mesh
	instance.material_override = material
	return put(instance, place)


func add_body(body: CollisionObject3D, shape: Shape3D, place: Vector3) -> CollisionObject3D:
	var collision := CollisionShape3D.new()
	collision.shape = shape
	body.add_child(collision)
	return put(body, place)


## Its top is at y = 0.
func add_ground() -> StaticBody3D:
	return add_body(StaticBody3D.new(), box_shape(Vector3(12, 1, 12)), Vector3(0, -0.5, 0))


func add_camera(place: Vector3, target: Vector3) -> Camera3D:
	var camera := Camera3D.new()
	camera.fov = 30
	put(camera, place)
	camera.look_at(target)
	return camera


## The arguments of each emission from now on.
func record(emitted: Signal) -> Array[Array]:
	var calls: Array[Array] = []
	emitted.connect(func(...arguments: Array) -> void: calls.append(arguments))
	return calls
