extends Node2D
## Stands on the ground, where it is sorted by y, and hops its sprite above that. The sprite does the wobbling.

const GRAVITY := 2600.0
const HOP_SPEED := 480.0
const JUMP_SPEED := 900.0
const FIELD := Rect2(-520, -220, 1040, 500)

@export var is_player := false
@export var speed := 320.0

var _rise := 0.0
var _velocity := Vector2.ZERO
var _seconds_to_rest := randf_range(0.5, 3)

@onready var _sprite: OozeSprite2D = $Sprite
@onready var _shadow_offset := _sprite.shadow_offset


func _ready() -> void:
	if is_player:
		_seconds_to_rest = 0
	_sprite.melted.connect(_come_back)


func _physics_process(delta: float) -> void:
	if _sprite.position.y == 0:
		_take_off(delta)
	position = (position + _velocity * delta).clamp(FIELD.position, FIELD.end)
	_sprite.position.y = minf(_sprite.position.y - _rise * delta, 0)
	_rise -= GRAVITY * delta
	# The shadow stays on the ground. Its offset is in the heights of a frame, with +Y up.
	_sprite.shadow_offset = _shadow_offset + Vector2(0, _sprite.position.y / 160)


func _unhandled_input(event: InputEvent) -> void:
	if is_player and event.is_action_pressed("morph"):
		_sprite.melt(0.8)


func _take_off(delta: float) -> void:
	_rise = 0
	_velocity = Vector2.ZERO
	_seconds_to_rest -= delta
	if is_player and Input.is_action_pressed("jump"):
		_rise = JUMP_SPEED
	elif _seconds_to_rest > 0:
		return
	var way := Input.get_vector("left", "right", "forward", "back") if is_player else Vector2.from_angle(randf() * TAU) / 2
	if way != Vector2.ZERO:
		_velocity = way * speed
		_rise = maxf(_rise, HOP_SPEED)
		_seconds_to_rest = 0.08 if is_player else randf_range(0.5, 3)


func _come_back() -> void:
	_sprite.melt(0)
	_sprite.flash()
