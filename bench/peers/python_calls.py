"""Times the calls of interfaces.py through the Python package."""

import statistics
import time
from collections.abc import Callable

import ooze

ROUNDS = 15


def time_calls(scale: int) -> None:
    cell_size = (0.4 / (16_000 * scale)) ** (1 / 3)
    world = ooze.World(threads=1, sleep=False, cell_size=cell_size)
    goo = world.add_goo(position=(0, 0.19, 0))
    calls: dict[str, Callable[[], object]] = {
        "step": lambda: world.step(1 / 60),
        "move": lambda: goo.move((0, 0, 0)),
        "state": lambda: goo.state,
        "events": lambda: world.events,
        "ray": lambda: world.cast_ray((0, 1, 0), (0, -1, 0), 5),
        "particles": goo.read_particles,
        "mesh": goo.mesh,
        "save_and_load": lambda: goo.load(goo.save()),
        "create_and_destroy": lambda: world.add_goo(position=(3, 0.19, 0)).destroy(),
    }
    for name, call in calls.items():
        times = []
        for _ in range(ROUNDS):
            world.step(1 / 60)
            start = time.perf_counter()
            call()
            times.append(1000 * (time.perf_counter() - start))
        print("CALL", name, scale, statistics.median(times), max(times))


time_calls(1)
time_calls(10)
