"""Prints the median ratio of a step's time through Python to the solver's own time for it."""

import statistics
import time

import ooze

world = ooze.World(threads=1)
world.add_goo().move((1, 0, 0))
ratios = []
for _ in range(300):
    start = time.perf_counter()
    world.step(1 / 60)
    ratios.append(1000 * (time.perf_counter() - start) / world.stats.step_ms)
print(f"{statistics.median(ratios):.4f}")
