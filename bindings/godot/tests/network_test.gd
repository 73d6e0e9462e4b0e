extends "suite.gd"
## A server and a client in one tree, each with a world of its own, on the loopback address.

const UDP_HEADER := 28 ## bytes, with that of IP


## Returns the goo in a new branch of the tree that has this peer.
func _add_branch(label: String, peer: ENetMultiplayerPeer) -> OozeGoo:
	var branch := SubViewport.new()
	branch.name = label
	branch.own_world_3d = true
	add_child(branch)
	var api := SceneMultiplayer.new()
	get_tree().set_multiplayer(api, branch.get_path())
	api.multiplayer_peer = peer
	add_ground().reparent(branch)
	var goo := OozeGoo.new()
	goo.name = "Goo"
	goo.cell_size = CELL
	var synchronizer := MultiplayerSynchronizer.new()
	synchronizer.name = "Synchronizer"
	synchronizer.replication_config = SceneReplicationConfig.new()
	synchronizer.replication_config.add_property(".:sync_state")
	synchronizer.replication_config.property_set_replication_mode(
		".:sync_state", SceneReplicationConfig.REPLICATION_MODE_ON_CHANGE
	)
	goo.add_child(synchronizer)
	return put(goo, Vector3(0, 0.2, 0), branch)


func test_a_puppet_follows_a_driven_slime() -> void:
	var server := ENetMultiplayerPeer.new()
	server.set_bind_ip("127.0.0.1")
	check(server.create_server(0) == OK, "there is no server")
	var client := ENetMultiplayerPeer.new()
	check(client.create_client("127.0.0.1", server.host.get_local_port()) == OK, "there is no client")
	var driven := _add_branch("Server", server)
	var puppet := _add_branch("Client", client)
	for i in 30:
		OS.delay_msec(2)
		await ticks(1)
	for statistic in 4:
		server.host.pop_statistic(statistic)

	var random := RandomNumberGenerator.new()
	random.seed = 1
	var errors: Array[float] = []
	for tick in 600:
		if tick % 40 == 0:
			driven.move((Vector3.RIGHT.rotated(Vector3.UP, random.randf() * TAU) - driven.position / 8) * 2.2)
		if tick % 130 == 60:
			driven.jump(4)
		await ticks(1)
		errors.append(driven.position.distance_to(puppet.position) / (2 * GOO_RADIUS))
	var bytes := 0.0
	for statistic in 4:
		bytes += server.host.pop_statistic(statistic) * (UDP_HEADER if statistic % 2 == 1 else 1)
	errors.sort()
	print("NETWORK: error in widths: median %.3f, worst %.3f; %d bytes a second" % [errors[300], errors[-1], bytes / 10])
	check_below(errors[-1], 0.1, "the worst error, in widths")
	check_below(bytes / 10, 2000, "the bytes in a second, both ways")

	driven.move(Vector3.ZERO)
	driven.morph(OozeGoo.SHAPE_DONUT, 0.3)
	driven.grow(0.03)
	await ticks(90)
	check_near(puppet.get_mass(), 80, 1, "the puppet's mass")
	check_near(puppet.get_bounds().size.y, driven.get_bounds().size.y, CELL, "the puppet's height")
	driven.teleport(Vector3(4, 0.3, 4))
	await ticks(20)
	check_below(driven.position.distance_to(puppet.position), 0.05, "the error after a teleport")
	expect_complaint("not the sync_state of a goo")
	puppet.sync_state = PackedByteArray([1, 2, 3])
	for goo: OozeGoo in [driven, puppet]:
		var path := goo.get_parent().get_path()
		goo.get_parent().free()
		get_tree().set_multiplayer(null, path)
