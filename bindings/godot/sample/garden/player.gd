extends OozeGoo

const SHAPES: Array[int] = [SHAPE_BLOB, SHAPE_CUBE, SHAPE_DONUT, SHAPE_STAR]

@export var speed := 2.2
@export var jump_speed := 4.2

var _shape_number := 0
var _half: OozeGoo
var _is_calling_half := false


func _physics_process(_delta: float) -> void:
	var stick := Input.get_vector("left", "right", "forward", "back")
	move(Vector3(stick.x, 0, stick.y) * speed)
	if is_instance_valid(_half) and _is_calling_half:
		_half.move(_half.global_position.direction_to(global_position) * speed)
	if global_position.y < -5:
		teleport(Vector3(0, 1, 0))


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("jump"):
		jump(jump_speed)
	elif event.is_action_pressed("morph"):
		_shape_number = (_shape_number + 1) % SHAPES.size()
		morph(SHAPES[_shape_number])
	elif event.is_action_pressed("split"):
		_is_calling_half = is_instance_valid(_half)
		if _is_calling_half:
			merge(_half)
		else:
			_half = split(Vector3.RIGHT)
