extends OozeGoo
## The player's slime. Its mass is its health.

signal died

const SPEED := 2.3
const JUMP_SPEED := 4.2
const LEAST_MASS := 18.0
const MOST_MASS := 100.0
const BITE := 0.01 ## m³ that an enemy takes

var _safe_seconds := 0.0


func _physics_process(delta: float) -> void:
	var stick := Input.get_vector("left", "right", "forward", "back")
	move(Vector3(stick.x, 0, stick.y) * SPEED)
	_safe_seconds -= delta
	if global_position.y < -3:
		died.emit()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("jump"):
		jump(JUMP_SPEED)
	elif event.is_action_pressed("split"):
		_split_or_recall()


func eat(food: float) -> void:
	if get_mass() < MOST_MASS:
		grow(food)
	poke(global_position + Vector3.UP * 0.2, 0.6)


func hurt(by: Node3D) -> void:
	if _safe_seconds > 0:
		return
	_safe_seconds = 1.5
	if get_mass() - 1000 * BITE < LEAST_MASS:
		died.emit()
		return
	grow(-BITE)
	var away := (global_position - by.global_position).slide(Vector3.UP).normalized()
	apply_impulse((away * 2.5 + Vector3.UP * 2.5) * get_mass())


## A half has the player's name with a number, and no script.
func _find_half() -> OozeGoo:
	var halves := get_parent().find_children(name + "?*", "OozeGoo", false, false)
	return null if halves.is_empty() else halves[0]


func _split_or_recall() -> void:
	var half := _find_half()
	if half == null:
		if get_mass() > 2 * LEAST_MASS:
			split(get_orientation() * Vector3.MODEL_REAR)
	elif half.get_child_count() == 0:
		var guide := OozeCrawler.new()
		guide.target = self
		guide.target_distance = 0
		guide.speed = 2 * SPEED
		guide.trail_enabled = false
		half.add_child(guide)
		merge(half)
