extends OozeGoo
## The boss. Each wet rune shrinks it, and with all of them wet it flees and can be eaten.

signal eaten

const Player := preload("player.gd")
const VOLUMES: Array[float] = [0.32, 0.21, 0.12, 0.04] ## m³, by the number of wet runes

@export var runes: Array[Node]

var _is_beaten := false
var _rest_seconds := 2.0

@onready var _player: Player = $"../Player"
@onready var _crown: Node3D = $Socket/Crown


func _ready() -> void:
	_player.merged.connect(_on_player_merged)


func _physics_process(delta: float) -> void:
	if is_queued_for_deletion():
		return
	_rest_seconds -= delta
	_crown.scale = Vector3.ONE * pow(get_mass() / (1000 * VOLUMES[0]), 1.0 / 3)
	var wet := runes.filter(func(rune: Node) -> bool: return rune.get("wetness") > 0).size()
	if not _is_beaten:
		volume = VOLUMES[wet]
		_is_beaten = wet == runes.size()
		if _is_beaten:
			_player.merge(self)
	var toward := (_player.position - position).slide(Vector3.UP).normalized()
	move(-toward * 0.9 if _is_beaten else toward * (1.25 if _rest_seconds < 0 else 0.0))
	if not _is_beaten and _rest_seconds < 0 and get_depth(_player.position - toward * 0.2) > -0.08:
		_player.hurt(self)
		_rest_seconds = 2.5


func _on_player_merged(other: OozeGoo) -> void:
	if other == self:
		eaten.emit()
