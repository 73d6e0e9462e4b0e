import copy
import gc
import inspect
import random
import threading

import numpy as np
import ooze
import pytest

SQUARE = ooze.Mesh([[-1, 0, -1], [1, 0, -1], [1, 0, 1], [-1, 0, 1]], [[0, 2, 1], [0, 3, 2]])


def run(world, frames):
    events = []
    for _ in range(frames):
        world.step(1 / 60)
        events += world.events
    return events


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_goo_falls_as_in_closed_form(backend):
    with ooze.World(gravity=(0, -2, 0), floor=False, backend=backend) as world:
        goo = world.add_goo(material="jelly", bulk_modulus=6e4, position=(1000, 5, 0), cell_size=0.1)
        run(world, 15)
        world.sync()
        assert goo.state.center == pytest.approx([1000, 5 - 1 / 16, 0], abs=0.005)
        assert goo.read_particles().velocity.mean(axis=0) == pytest.approx([0, -0.5, 0], abs=0.01)


def test_a_mesh_has_a_row_for_each_vertex_and_outlives_its_world(world):
    goo = world.add_goo(shape="sphere", position=(0, 2, 0))
    mesh = goo.mesh("high", origin=(0, 2, 0))
    world.close()
    assert mesh.positions.shape == mesh.normals.shape == mesh.absorptions.shape == (mesh.triangles.max() + 1, 3)
    assert np.linalg.det(mesh.positions[mesh.triangles]).sum() / 6 == pytest.approx(0.05, rel=0.03)
    assert mesh.thicknesses.mean() == pytest.approx(0.457, rel=0.1)


def test_events_and_queries_give_the_bodies_themselves(world):
    shelf = world.add_collider(mesh=SQUARE, position=(0, 1, 0))
    goo = world.add_goo(position=(0, 1.6, 0))
    assert ("landed", goo, shelf) in [(event.kind, event.body, event.other) for event in run(world, 60)]
    assert {goo: "hero"}[world.cast_ray((0, 3, 0), (0, -1, 0), 5).body] == "hero"
    assert world.cast_ray((0, 3, 0), (0, -1, 0), 5, ignored=goo).body is None


def test_a_shape_is_chosen_by_its_field(world):
    z, y, x = np.mgrid[-2:2:9j, -2:2:11j, -2:2:13j]
    ball = world.add_collider(sphere=0.3)
    field = world.add_collider(field=ooze.Field(np.maximum(abs(x) - 1, np.maximum(abs(y), abs(z)) - 0.6), 1 / 3))
    assert ball.state.max == pytest.approx([0.3] * 3)
    assert field.state.max[0] == pytest.approx(1, abs=0.05)


def test_tuning_keeps_what_is_not_given(world):
    goo = world.add_goo(absorption=(1, 2, 3))
    goo.tune(ior=1.5)
    info = goo.mesh().info
    assert (list(info.absorption), info.ior) == ([1, 2, 3], 1.5)


def test_a_snapshot_resumes_exactly(world):
    goo = world.add_goo(position=(0, 0.5, 0))
    snapshot = world.save()
    run(world, 20)
    after = goo.read_particles().position
    world.load(snapshot)
    run(world, 20)
    assert np.array_equal(goo.read_particles().position, after)
    with pytest.raises(ooze.SnapshotError):
        world.load(snapshot[:-9])


def test_every_other_kind_of_body_works(world):
    jelly = world.add_soft_body(position=(2, 1, 0))
    crawler = world.add_crawler(position=(-2, 0, 0))
    trail = world.add_trail(crawler=crawler)
    crawler.follow([[-2, 0, 0], [-2, 0, 2]])
    sheet = world.add_sheet(pixels=np.full((16, 32, 4), 255), frames=[ooze.SpriteFrame(x, 0, 16, 16) for x in (0, 16)])
    sprite = world.add_sprite(sheet=sheet, position=(0, 1, 4))
    sprite.play([ooze.SpriteKey(1, 9)], True)
    emitter = world.add_emitter(gradient=[ooze.ColorKey(0, (1, 0, 0, 1))])
    poured = world.add_goo(volume=0)
    world.add_tap(goo=poured, position=(5, 1, 0), radius=0.1)
    run(world, 90)
    assert jelly.read_skin().positions[:, 1].min() == pytest.approx(0, abs=0.02)
    assert crawler.state.status == "crawling" and len(trail.read()) > 1
    assert sprite.state.frame == 1 and sprite.read_waves().heights.shape == (16, 16)
    assert emitter.read().color[:, 1].max() == 0
    assert poured.state.mass > 10


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("viscosity", lambda world, goo: world.add_goo(viscosity=-2)),
        ("material", lambda world, goo: world.add_goo(material="custard")),
        ("volume", lambda world, goo: world.add_goo(volume="big")),
        ("bubbles", lambda world, goo: world.add_goo(bubbles=2**32)),
        ("eyes", lambda world, goo: world.add_goo(eyes="no")),
        ("velocity", lambda world, goo: goo.move((1, 0))),
        ("velocity", lambda world, goo: goo.move((1, 0, float("nan")))),
        ("detail", lambda world, goo: goo.mesh("fine")),
        ("pixels", lambda world, goo: world.add_texture(np.zeros((4, 4, 3), np.uint8))),
        ("pixels", lambda world, goo: world.add_texture(np.full((4, 4, 4), 0.5))),
        ("mesh.indices", lambda world, goo: world.add_shape(ooze.Mesh(SQUARE.positions, [[0, -1, 2]]))),
        ("rig.bones", lambda world, goo: world.add_skinned_shape(SQUARE, ooze.Rig([[0] * 4], [[1] * 4], 1))),
        ("normals", lambda world, goo: world.add_model(mesh=SQUARE, normals=np.zeros((3, 3)))),
        ("other", lambda world, goo: goo.merge(ooze.World().add_goo(cell_size=0.1))),
        ("collider", lambda world, goo: goo.swallow(goo)),
    ],
)
def test_a_bad_argument_is_named(world, name, call):
    with pytest.raises(ooze.BadArgumentError, match=name):
        call(world, world.add_goo())


def test_any_argument_to_any_method_gives_a_result_or_an_ooze_error(world):
    dice = random.Random(1)
    bodies = [world.add_goo(), world.add_soft_body(), world.add_crawler(), world.add_collider(position=(9, 0, 0))]
    values = [
        None,
        -1,
        0,
        1,
        0.01,
        1e40,
        "x",
        b"x",
        (0, 1, 0),
        (0, 0, 0, 1),
        [],
        [[0, 1, 2]],
        np.zeros((1, 4, 4)),
        SQUARE,
        *bodies,
    ]
    failures = 0
    for owner in [*bodies, world]:
        for name, method in inspect.getmembers(type(owner), inspect.isfunction):
            parameters = list(inspect.signature(method).parameters.values())[1:]
            for _ in range(0 if name.startswith(("_", "close", "destroy")) or "step" in name else 12):
                given = {
                    each.name: dice.choice(values)
                    for each in parameters
                    if each.default is each.empty or dice.random() < 0.1
                }
                try:
                    method(owner, **given)
                except ooze.OozeError:
                    failures += 1
    assert failures > 500


def test_a_freed_object_raises():
    world = ooze.World(cell_size=0.08)
    goo, gone = world.add_goo(), world.add_goo(position=(2, 1, 0))
    gone.destroy()
    with pytest.raises(ooze.FreedError):
        gone.jump(1)
    with pytest.raises(TypeError):
        copy.copy(world)
    del world
    gc.collect()
    goo.world.start_step(1 / 60)  # the goo has kept its world alive
    goo.world.close()
    goo.world.close()
    with pytest.raises(ooze.FreedError):
        goo.mesh()


def test_a_world_can_be_closed_while_another_thread_steps_it(world):
    world.add_goo()
    has_stepped, errors = threading.Event(), []

    def step():
        try:
            while True:
                world.step(1 / 60)
                has_stepped.set()
        except ooze.FreedError as error:
            errors.append(error)

    thread = threading.Thread(target=step)
    thread.start()
    has_stepped.wait()
    world.close()
    thread.join()
    assert len(errors) == 1


def test_dropped_time_warns(world):
    with pytest.warns(RuntimeWarning, match="max_steps"):
        world.step(1)


def test_one_body_is_paused_saved_and_loaded():
    world = ooze.World()
    goo = world.add_goo(position=(0, 5, 0), cell_size=0.08)
    state = goo.save()
    goo.set_paused(True)
    world.step(1 / 60)
    assert goo.state.center[1] == pytest.approx(5, abs=1e-3)
    goo.set_paused(False)
    for _ in range(4):
        world.step(1 / 60)
    assert goo.state.center[1] == pytest.approx(4.978, abs=0.005)
    goo.load(state)
    assert goo.state.center[1] == pytest.approx(5, abs=1e-3)
