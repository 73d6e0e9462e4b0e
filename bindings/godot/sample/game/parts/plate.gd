extends Area3D
## Is pressed while enough goo rests on it.

@export var needed_mass := 20.0

var is_pressed := false

@onready var _disc: MeshInstance3D = $Disc
@onready var _label: Label3D = $Label


func _physics_process(_delta: float) -> void:
	var mass := 0.0
	for body in get_overlapping_bodies():
		if body is OozeGoo and not body.is_queued_for_deletion():
			mass += (body as OozeGoo).get_mass()
	is_pressed = mass >= needed_mass
	_label.text = "%d / %d kg" % [mass, needed_mass]
	_disc.set_instance_shader_parameter("lit", float(is_pressed))
