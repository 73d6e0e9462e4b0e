"""A case's triangles, and where rays meet them. Mitsuba finds the intersections."""

import math
from dataclasses import dataclass

import drjit as dr
import mitsuba as mi
import numpy as np
from cases import FOV_DEGREES, TARGET, Array, Box, Case

mi.set_variant("llvm_ad_rgb")

FLOOR = Box((0, -0.5, 0), (200, 1, 200), (0.42, 0.42, 0.42))
BOX_FACES = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])


def unit(vectors: Array) -> Array:
    result: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30)
    return result


def dot(a: Array, b: Array) -> Array:
    result: Array = np.einsum("...i,...i->...", a, b)
    return result


def box_mesh(box: Box) -> tuple[Array, Array]:
    corners = np.array([[x, y, z] for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])
    return corners * box.size + box.center, BOX_FACES[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


@dataclass(frozen=True)
class Hits:
    distance: Array  # infinite for a miss
    triangle: Array
    flat_normal: Array
    smooth_normal: Array


class Geometry:
    def __init__(self, case: Case, meshes: list[tuple[Array, Array]]) -> None:
        boxes = (FLOOR, *case.boxes)
        parts = [*map(box_mesh, boxes), *meshes]
        starts = np.cumsum([0, *(len(positions) for positions, _ in parts)])
        positions = np.vstack([positions for positions, _ in parts])
        self.triangles = np.vstack([triangles + start for (_, triangles), start in zip(parts, starts, strict=False)])
        part = np.repeat(np.arange(len(parts)), [len(triangles) for _, triangles in parts])
        self.body = part - len(boxes)  # of each triangle; negative for the level
        self.colors = np.array([box.color for box in boxes])[np.minimum(part, len(boxes) - 1)]
        self.is_floor = part == 0
        self.goo_positions = positions[starts[len(boxes)] :]
        # The stage's floor has tiles of about a quarter of the view's radius.
        view_radius = math.dist(case.eye, TARGET) * math.tan(math.radians(FOV_DEGREES / 2)) * 4 / 3
        self.tile = 2.0 ** round(math.log2(view_radius / 4))

        corners = positions[self.triangles]
        areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        self.flat_normals = unit(areas)
        # The mesh is flattened where it lies in a collider. That part must not bend the normals beside it.
        is_buried = np.any([(abs(positions - box.center) < np.divide(box.size, 2)).all(1) for box in boxes], axis=0)
        weights = np.where(is_buried[self.triangles].sum(1) >= 2, 1e-3, 1)
        self.normals = np.zeros_like(positions)
        np.add.at(self.normals, self.triangles, (areas * weights[:, None])[:, None])
        self.normals = unit(self.normals)

        mesh = mi.Mesh("case", len(positions), len(self.triangles))
        mi.traverse(mesh).update({"vertex_positions": positions.ravel(), "faces": self.triangles.ravel()})
        self.scene = mi.load_dict({"type": "scene", "mesh": mesh})

    def cast(self, origins: Array, directions: Array) -> Hits:
        rays = mi.Ray3f(
            *(
                kind(*(mi.Float(np.ascontiguousarray(values[:, axis], np.float32)) for axis in range(3)))
                for kind, values in ((mi.Point3f, origins), (mi.Vector3f, directions))
            )
        )
        found = self.scene.ray_intersect_preliminary(rays)
        dr.eval(found.t, found.prim_index, found.prim_uv)
        distance = np.array(found.t)
        triangle = np.where(np.isfinite(distance), np.array(found.prim_index), 0)
        u, v = np.nan_to_num(np.array(found.prim_uv))
        smooth = np.einsum("nc,nci->ni", np.stack([1 - u - v, u, v], 1), self.normals[self.triangles[triangle]])
        return Hits(distance, triangle, self.flat_normals[triangle], unit(smooth))

    def albedo(self, triangles: Array, points: Array) -> Array:
        is_dark = self.is_floor[triangles] & (np.floor(points[:, ::2] / self.tile).sum(1) % 2 == 0)
        result: Array = self.colors[triangles] * np.where(is_dark, 0.7, 1)[:, None]
        return result
