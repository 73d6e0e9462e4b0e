@tool
## Runs every test of the suites that are named after "--", each in a scene of its own, and quits.
## "suite:word" runs only the tests with that word in their names.

const Suite := preload("suite.gd")


static func run(parent: Node) -> void:
	var count := 0
	for argument in OS.get_cmdline_user_args():
		var script: GDScript = load("res://tests/%s_test.gd" % argument.get_slice(":", 0))
		var word := argument.get_slice(":", 1) if ":" in argument else "test_"
		for method in script.get_script_method_list():
			var test: String = method.name
			if test.begins_with("test_") and word in test:
				await _run_test(parent, script, test)
				count += 1
	if count > 0:
		print("DONE")
	parent.get_tree().quit()


static func _run_test(parent: Node, script: GDScript, test: String) -> void:
	var started := Time.get_ticks_msec()
	var suite: Suite = script.new()
	suite.name = test
	parent.add_child(suite)
	await suite.call(test)
	var seconds := (Time.get_ticks_msec() - started) / 1000.0
	print(test + (": skipped" if suite.is_skipped else ": %d checks, %.1f s" % [suite.checks, seconds]))
	if suite.checks == 0 and not suite.is_skipped:
		push_error(test + " checked nothing")
	suite.free()
	await parent.get_tree().process_frame
