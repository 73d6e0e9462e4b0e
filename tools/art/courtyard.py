"""A backdrop for the sample scenes: a garden wall 3 m behind the origin, with shrubs, barrels and crates."""

import math

from textures import chance

Point = tuple[float, float, float]
MATERIALS = {"bricks": 1.5, "planks": 0.7, "leaves": 0.9}  # metres in one repeat of each texture


class Builder:
    def __init__(self) -> None:
        self.lines = ["mtllib courtyard.mtl"]

    def quad(self, corners: list[Point], uvs: list[tuple[float, float]], normals: list[Point]) -> None:
        for name, rows in (("v", corners), ("vt", uvs), ("vn", normals)):
            self.lines += [" ".join([name, *(f"{value:.4g}" for value in row)]) for row in rows]
        self.lines.append("f " + " ".join(f"{i}/{i}/{i}" for i in range(-4, 0)))

    def box(self, material: str, base: Point, size: Point) -> None:
        """`base` is the middle of the underside, which is left open."""
        self.lines.append(f"usemtl {material}")
        center = (base[0], base[1] + size[1] / 2, base[2])
        for axis, side in ((0, -1), (0, 1), (1, 1), (2, -1), (2, 1)):
            corners = []
            for first, second in [(-1, -1), (1, -1), (1, 1), (-1, 1)][::side]:
                signs = {axis: side, (axis + 1) % 3: first, (axis + 2) % 3: second}
                x, y, z = (center[k] + signs[k] * size[k] / 2 for k in range(3))
                corners.append((x, y, z))
            across, down = ((2, 1), (0, 2), (0, 1))[axis]
            uvs = [(corner[across] / MATERIALS[material], corner[down] / MATERIALS[material]) for corner in corners]
            self.quad(corners, uvs, [(side * (axis == 0), side * (axis == 1), side * (axis == 2))] * 4)

    def lathe(self, material: str, base: Point, profile: list[tuple[float, float]]) -> None:
        """`profile` has radii and heights, from the bottom up."""
        around = 10
        self.lines.append(f"usemtl {material}")
        for ring in range(len(profile) - 1):
            for i in range(around):
                corners, uvs, normals = [], [], []
                for step, rise in ((1, 0), (0, 0), (0, 1), (1, 1)):
                    level, angle = ring + rise, math.tau * (i + step) / around
                    radius, height = profile[level]
                    below, above = profile[max(level - 1, 0)], profile[min(level + 1, len(profile) - 1)]
                    slope = math.atan2(below[0] - above[0], above[1] - below[1])
                    corners.append(
                        (base[0] + radius * math.cos(angle), base[1] + height, base[2] + radius * math.sin(angle))
                    )
                    uvs.append((level / 4, 2 * (i + step) / around))
                    normals.append(
                        (math.cos(angle) * math.cos(slope), math.sin(slope), math.sin(angle) * math.cos(slope))
                    )
                self.quad(corners, uvs, normals)


def courtyard_obj() -> str:
    builder = Builder()
    builder.box("bricks", (0, 0, -3.15), (20, 1.05, 0.3))
    builder.box("bricks", (0, 1.05, -3.15), (20, 0.08, 0.42))
    builder.box("leaves", (0, 0, -3.9), (20, 1.6, 0.8))
    for bay in range(-4, 5):
        x = 2.2 * bay + 1.1
        builder.box("bricks", (x, 0, -3.05), (0.42, 1.35, 0.5))
        builder.box("bricks", (x, 1.35, -3.05), (0.54, 0.1, 0.62))
        radius = 0.26 + 0.12 * chance(bay, 0, 1)
        ball = [(radius * math.sin(k * math.pi / 6), radius * (0.8 - math.cos(k * math.pi / 6))) for k in range(1, 7)]
        builder.lathe("leaves", (x - 0.6, 0, -2.7), ball)
        if bay % 2 == 0:
            barrel = [(0.19, 0), (0.23, 0.14), (0.245, 0.29), (0.23, 0.44), (0.19, 0.58), (0.185, 0.58), (0, 0.58)]
            builder.lathe("planks", (x - 1.45, 0, -2.68), barrel)
        else:
            builder.box("planks", (x - 1.4, 0, -2.7), (0.46, 0.46, 0.46))
            builder.box("planks", (x - 1.36, 0.46, -2.74), (0.3, 0.3, 0.3))
    return "\n".join(builder.lines) + "\n"


def courtyard_mtl() -> str:
    return "".join(f"newmtl {name}\nKd 1 1 1\nmap_Kd {name}.webp\n" for name in MATERIALS)
