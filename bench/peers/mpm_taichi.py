"""The benchmark's ball in Taichi: the baselines' step and material, in cells and substeps. Prints one line of JSON.

It has no surface tension, packing, level or mold. To give Taichi its best chance, the two transfers are fused, only the
box around the goo is updated, particles lie in blocks, sizes are constants, and one thread uses no atomics.
Taichi refuses "-> None", so its functions that return nothing do without.
"""

import argparse
import json
import math
import statistics
import time

import numpy as np
import taichi as ti
from taichi.math import ivec3, mat3, vec3, vec4

CELL, SUBSTEPS, FLOOR = 1 / 64, 54, 3
DT = 1 / 60 / SUBSTEPS
STRESS_UNIT = DT**2 / (1000 * CELL**2)
BULK, SHEAR = 3.5e5 * STRESS_UNIT, 2e4 * STRESS_UNIT
YIELD_STRAIN, RELAXATION = math.sqrt(2 / 3) * 1500 / 2e4, 20 / (2e4 * DT)
DAMPING, GRAVITY = min(0.4 * math.sqrt(SHEAR), 0.09), 9.81 * DT**2 / CELL


def ball(count: int, side: int) -> np.ndarray:
    """Eight to a cell, a cell above the floor."""
    radius = (count / 8 * 3 / (4 * math.pi)) ** (1 / 3)
    line = np.arange(-math.ceil(radius) - 1, radius + 1, 0.5) + 0.25
    sites = np.stack(np.meshgrid(line, line, line), -1).reshape(-1, 3)
    sites += np.random.default_rng(1).uniform(-0.1, 0.1, sites.shape)
    points = sites[np.argsort((sites**2).sum(1))[:count]] + (side / 2, FLOOR + radius + 1, side / 2)
    return np.asarray(points[np.lexsort((points // 4).T)], np.float32)


@ti.func
def weights_at(f: vec3) -> mat3:
    return ti.Matrix.rows([0.5 * (1.5 - f) ** 2, 0.75 - (f - 1) ** 2, 0.5 * (f - 0.5) ** 2])


@ti.data_oriented
class Solver:
    def __init__(self, count: int, is_serial: bool) -> None:
        self.count, self.is_serial = count, is_serial
        self.side = 8 * math.ceil((count / 8 * 3 / (4 * math.pi)) ** (1 / 3) * 0.68)
        layout = ti.Layout.AOS if ti.cfg.arch != ti.cuda else ti.Layout.SOA
        self.position = ti.Vector.field(3, ti.f32, count, layout=layout)
        self.volume = ti.field(ti.f32, count)
        self.strain = ti.Matrix.field(3, 3, ti.f32, count, layout=layout)
        self.sums = ti.Vector.field(4, ti.f32, (self.side,) * 3)
        self.velocities = ti.Vector.field(3, ti.f32, (self.side,) * 3)
        self.low, self.high = ti.Vector.field(3, ti.i32, ()), ti.Vector.field(3, ti.i32, ())
        self.position.from_numpy(ball(count, self.side))
        self.volume.fill(1)
        self.strain.from_numpy(np.tile(np.eye(3, dtype=np.float32), (count, 1, 1)))

    @ti.func
    def deform(self, p: ti.i32, gradient: mat3) -> mat3:
        """Returns the stress."""
        identity = ti.Matrix.identity(ti.f32, 3)
        f = identity + gradient
        b = f @ self.strain[p] @ f.transpose()
        third = ti.math.clamp(b.determinant(), 0, 2) / 3
        guess = 4 / 3 - third
        scale = guess * (4 / 3 - third * guess**3)
        deviator = b - b.trace() / 3 * identity
        mean = ti.math.clamp(b.trace() / 3 * scale, 1, 4)
        norm = deviator.norm(1e-24)
        excess = ti.max(norm * scale - YIELD_STRAIN, 0)
        keep = ti.min(norm * scale - excess + excess * RELAXATION / (RELAXATION + 2 * mean), 4) / norm
        volume = ti.math.clamp(self.volume[p] * f.determinant(), 0.5, 1.5)
        self.volume[p], self.strain[p] = volume, keep * deviator + mean * identity
        viscous = ti.select(excess > 0, 0.0, DAMPING) * (gradient + gradient.transpose())
        return keep * SHEAR * deviator + viscous - 0.5 * BULK * (1 - volume**2) * identity

    @ti.func
    def advance(self, p: ti.i32):  # type: ignore[no-untyped-def]  # noqa: ANN201
        x = self.position[p]
        base = ti.cast(x - 0.5, ti.i32)
        w, velocity, moment = weights_at(x - base), vec3(0), mat3(0)
        for i, j, k in ti.static(ti.ndrange(3, 3, 3)):
            part = w[i, 0] * w[j, 1] * w[k, 2] * self.velocities[base + ivec3(i, j, k)]
            velocity += part
            moment += part.outer_product(vec3(i, j, k))
        gradient = 4 * (moment - velocity.outer_product(x - base))
        affine = gradient - 4 * self.deform(p, gradient)
        x = ti.math.clamp(x + velocity, 1, self.side - 3)
        self.position[p] = x
        base = ti.cast(x - 0.5, ti.i32)
        w, first = weights_at(x - base), velocity - affine @ (x - base)
        for i, j, k in ti.static(ti.ndrange(3, 3, 3)):
            self.sums[base + ivec3(i, j, k)] += w[i, 0] * w[j, 1] * w[k, 2] * vec4(first + affine @ vec3(i, j, k), 1)

    @ti.func
    def update(self, node: ivec3):  # type: ignore[no-untyped-def]  # noqa: ANN201
        total, v = self.sums[node], vec3(0)
        if total.w > 0:
            v = total.xyz / total.w - vec3(0, GRAVITY, 0)
            if node.y <= FLOOR and v.y < 0:
                v = vec3(v.x, 0, v.z) * ti.max(1 + 0.5 * v.y / v.xz.norm(1e-24), 0)
        self.velocities[node], self.sums[node] = v, vec4(0)

    @ti.kernel
    def find_box(self):  # type: ignore[no-untyped-def]  # noqa: ANN201
        """With room for the three cells that this ball may move in a frame."""
        self.low[None], self.high[None] = ivec3(self.side), ivec3(0)
        for p in range(self.count):
            cell = ti.cast(self.position[p], ti.i32)
            ti.atomic_min(self.low[None], ti.max(cell - 4, 0))
            ti.atomic_max(self.high[None], ti.min(cell + 6, self.side))

    @ti.kernel
    def substep(self):  # type: ignore[no-untyped-def]  # noqa: ANN201
        ti.loop_config(serialize=self.is_serial, block_dim=128)
        for p in range(self.count):
            self.advance(p)
        size = self.high[None] - self.low[None]
        ti.loop_config(serialize=self.is_serial, block_dim=128)
        for i, j, k in ti.ndrange(size.x, size.y, size.z):
            self.update(self.low[None] + ivec3(i, j, k))

    def time_frame(self) -> float:
        start = time.perf_counter()
        self.find_box()
        for _ in range(SUBSTEPS):
            self.substep()
        ti.sync()
        return 1000 * (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backend", choices=["cpu", "gpu"])
    parser.add_argument("particles", type=int)
    parser.add_argument("frames", type=int)
    options = parser.parse_args()
    is_cpu = options.backend == "cpu"
    ti.init(ti.cpu if is_cpu else ti.cuda, cpu_max_num_threads=1, enable_fallback=False, offline_cache=True)
    solver = Solver(options.particles, is_cpu)
    times = [solver.time_frame() for _ in range(options.frames)]  # the median leaves out compiling
    height = (float(solver.position.to_numpy()[:, 1].mean(dtype=np.float64)) - FLOOR) * CELL
    print(json.dumps({"ms_per_frame": statistics.median(times), "center_height_m": height}))


if __name__ == "__main__":
    main()
