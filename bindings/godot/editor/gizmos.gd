@tool
extends EditorNode3DGizmoPlugin
## Outlines each Ooze node, so that it can be seen and clicked, and gives handles for its size.

const SEGMENTS := 32


func _init() -> void:
	create_material("lines", Color(0.2, 0.9, 0.75))
	create_handle_material("handles")


func _get_gizmo_name() -> String:
	return "Ooze"


func _has_gizmo(node: Node3D) -> bool:
	return node is OozeNode3D or node is OozeSocket


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	var node := gizmo.get_node_3d()
	var lines := _outline(node)
	gizmo.clear()
	if not lines.is_empty():
		gizmo.add_lines(lines, get_material("lines", gizmo))
		gizmo.add_collision_segments(lines)
	var extents := _extents(node)
	if extents == Vector3.ZERO:
		return
	var ball := SphereMesh.new()
	ball.radius = extents[extents.min_axis_index()]
	ball.height = 2 * ball.radius
	ball.radial_segments = 8
	ball.rings = 4
	if not node is OozeDrain and not node is OozeParticles:
		gizmo.add_collision_triangles(ball.generate_triangle_mesh())
	var handles := PackedVector3Array()
	for axis in 3 if node.get(_size_property(node)) is Vector3 else 1:
		handles.append(Basis.IDENTITY[axis] * extents[axis])
	gizmo.add_handles(handles, get_material("handles", gizmo), [])


func _get_handle_name(gizmo: EditorNode3DGizmo, _handle: int, _secondary: bool) -> String:
	return _size_property(gizmo.get_node_3d()).capitalize()


func _get_handle_value(gizmo: EditorNode3DGizmo, _handle: int, _secondary: bool) -> Variant:
	return gizmo.get_node_3d().get(_size_property(gizmo.get_node_3d()))


func _set_handle(gizmo: EditorNode3DGizmo, axis: int, _secondary: bool, camera: Camera3D, pixel: Vector2) -> void:
	var node := gizmo.get_node_3d()
	var to_node := node.global_transform.affine_inverse()
	var nearest := Geometry3D.get_closest_points_between_segments(
		Vector3.ZERO,
		Basis.IDENTITY[axis] * 4096,
		to_node * camera.project_ray_origin(pixel),
		to_node * camera.project_position(pixel, 4096)
	)
	var extent := maxf(nearest[0][axis], 0.01)
	var property := _size_property(node)
	var value: Variant = node.get(property)
	if value is Vector3:
		value[axis] = 2 * extent
	else:
		value = 4 * PI / 3 * extent ** 3 if property == "volume" else extent
	node.set(property, value)
	node.update_gizmos()


func _commit_handle(gizmo: EditorNode3DGizmo, _handle: int, _secondary: bool, before: Variant, cancel: bool) -> void:
	var node := gizmo.get_node_3d()
	var property := _size_property(node)
	if cancel:
		node.set(property, before)
		node.update_gizmos()
		return
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Set " + property)
	history.add_do_property(node, property, node.get(property))
	history.add_undo_property(node, property, before)
	history.add_do_method(node, "update_gizmos")
	history.add_undo_method(node, "update_gizmos")
	history.commit_action()


## The property that a node's handles set, or an empty string.
func _size_property(node: Node3D) -> String:
	if node is OozeGoo:
		return "volume"
	if node is OozeSoftBody and node.get("mesh") == null:
		return "size" if node.get("shape") == OozeSoftBody.SHAPE_BOX else "radius"
	if node is OozeParticles:
		return "box" if node.get("source") == OozeParticles.SOURCE_BOX else ""
	if node is OozeDrain:
		return "size"
	return "radius" if node is OozeTap or node is OozeCrawler else ""


## Half of a node's size along each axis, or zero.
func _extents(node: Node3D) -> Vector3:
	var property := _size_property(node)
	if property.is_empty():
		return Vector3.ZERO
	var value: Variant = node.get(property)
	if value is Vector3:
		return value / 2
	if property == "volume":
		return Vector3.ONE * pow(maxf(value, 0) * 3 / (4 * PI), 1.0 / 3)
	return Vector3.ONE * (value if value > 0 else 0.3)


func _outline(node: Node3D) -> PackedVector3Array:
	var extents := _extents(node)
	if node is OozeSocket:
		return _ring(Vector3.UP, 0.04) + PackedVector3Array([Vector3.ZERO, Vector3.UP * 0.12])
	if node is OozeWader:
		return _ring(Vector3.UP, 0.3) + _ring(Vector3.UP, 0.4)
	if node is OozeTap:
		return _stream(node)
	if node is OozeSoftBody and node.get("mesh") != null:
		return _box((node.get("mesh") as Mesh).get_aabb())
	if extents == Vector3.ZERO:
		return []
	if node.get(_size_property(node)) is Vector3:
		return _box(AABB(-extents, 2 * extents))
	return _ring(Vector3.UP, extents.x) + PackedVector3Array([Vector3.BACK * extents.z, Vector3.BACK * extents.z * 1.4])


## A tap's mouth, and the arc that its goo takes at first.
func _stream(tap: OozeTap) -> PackedVector3Array:
	var lines := _ring(tap.velocity.normalized() if tap.velocity != Vector3.ZERO else Vector3.UP, tap.radius)
	var strength: float = ProjectSettings.get_setting("physics/3d/default_gravity")
	var direction: Vector3 = ProjectSettings.get_setting("physics/3d/default_gravity_vector")
	var gravity := tap.global_basis.inverse() * direction * strength
	for i in SEGMENTS:
		var seconds := 0.7 * i / SEGMENTS
		lines.append(tap.velocity * seconds + gravity * seconds * seconds / 2)
	return lines


func _ring(axis: Vector3, radius: float) -> PackedVector3Array:
	var spoke := axis.cross(Vector3.RIGHT if absf(axis.x) < 0.9 else Vector3.UP).normalized() * radius
	var lines := PackedVector3Array()
	for i in SEGMENTS:
		lines.append_array([spoke.rotated(axis, TAU * i / SEGMENTS), spoke.rotated(axis, TAU * (i + 1) / SEGMENTS)])
	return lines


func _box(box: AABB) -> PackedVector3Array:
	var lines := PackedVector3Array()
	for corner in 8:
		for bit: int in [1, 2, 4]:
			if corner & bit == 0:
				lines.append_array([box.get_endpoint(corner), box.get_endpoint(corner | bit)])
	return lines
