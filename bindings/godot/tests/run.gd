extends SceneTree


func _initialize() -> void:
	await process_frame
	await preload("suites.gd").run(root)


# Jolt frees a job only once Godot's thread pool has taken it. Tests run thousands of ticks a second,
# so on a busy machine each tick waits for the pool, or Jolt would run out of jobs.
func _physics_process(_delta: float) -> bool:
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(func() -> void: pass, true))
	return false
