extends MeshInstance3D
## Glows while the player's stain on it is wet.

const SPOTS: Array[Vector3] = [Vector3.ZERO, Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK]

var wetness := 0.0

@onready var _player: OozeGoo = $"../Player"


func _physics_process(_delta: float) -> void:
	wetness = 0
	for spot in SPOTS:
		wetness = maxf(wetness, _player.get_stain_at((global_position + 0.25 * spot).slide(Vector3.UP)))
	set_instance_shader_parameter("lit", sqrt(wetness))
