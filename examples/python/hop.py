import ooze

world = ooze.World()
goo = world.add_goo(material="slime", position=(0, 0.2, 0))
goo.move((1, 0, 0))
for frame in range(120):
    if frame == 30:
        goo.jump(3)
    world.step(1 / 60)
    for event in world.events:
        if event.kind == "landed" and event.body == goo:
            print(f"The slime landed at {event.speed:.1f} m/s.")

mesh = goo.mesh()
print(f"It walked {goo.state.center[0]:.1f} m, and has {len(mesh.triangles)} triangles.")
