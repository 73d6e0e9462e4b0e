"""Blender's objects as Ooze's bodies. Blender has +Z up and its front at -Y; Ooze has +Y up and its front at +Z."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np
import ooze
from mathutils import Matrix, Vector
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

TO_OOZE = Matrix(((1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)))


def to_blender(vectors: Array) -> Array:
    return vectors[..., [0, 2, 1]] * np.array([1, -1, 1], np.float32)


def pose_of(matrix: Any) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """A matrix's position, and its rotation as x, y, z and w."""
    position, rotation, _ = matrix.decompose()
    return tuple(position), (rotation.x, rotation.y, rotation.z, rotation.w)


def triangles_of(mesh: Any, matrix: Any) -> tuple[Array, Array]:
    positions, indices = (
        np.empty((len(mesh.vertices), 3), np.float32),
        np.empty((len(mesh.loop_triangles), 3), np.int32),
    )
    mesh.vertices.foreach_get("co", positions.ravel())
    mesh.loop_triangles.foreach_get("vertices", indices.ravel())
    rows = np.array(matrix, np.float32)
    return positions @ rows[:3, :3].T + rows[:3, 3], indices[:, ::-1] if matrix.is_negative else indices


@contextmanager
def blaming(source: Any) -> Iterator[None]:
    """Puts an object's name in front of any error about it."""
    try:
        yield
    except ooze.BadArgumentError as error:
        raise ooze.BadArgumentError(f"{source.name}: {error}") from None


class MeshCollider:
    """A mesh that moves as a whole. One that deforms is made anew in each frame in which its shape has changed."""

    def __init__(self, world: ooze.World, source: Any) -> None:
        self.world, self.source = world, source
        self.collider: ooze.Collider | None = None
        self.positions: Array = np.empty(0)

    def follow(self, depsgraph: Any, seconds: float) -> None:
        evaluated = self.source.evaluated_get(depsgraph)
        matrix = TO_OOZE @ evaluated.matrix_world
        position, rotation, _ = matrix.decompose()
        positions, indices = triangles_of(
            evaluated.data, Matrix.LocRotScale(position, rotation, None).inverted() @ matrix
        )
        if (
            self.collider is not None
            and positions.shape == self.positions.shape
            and np.allclose(positions, self.positions, atol=1e-4)
        ):
            self.collider.move_to(*pose_of(matrix), seconds)
            return
        if self.collider is not None:
            self.collider.destroy()
        self.positions = positions
        place, orientation = pose_of(matrix)
        self.collider = self.world.add_collider(
            mesh=ooze.Mesh(positions, indices),
            position=place,
            orientation=orientation,
            friction=self.source.ooze.friction,
        )


class BoneColliders:
    """A capsule along each of an armature's deforming bones."""

    def __init__(self, world: ooze.World, source: Any) -> None:
        self.world, self.source = world, source
        self.capsules: dict[str, ooze.Collider] = {}

    def follow(self, depsgraph: Any, seconds: float) -> None:
        evaluated, settings = self.source.evaluated_get(depsgraph), self.source.ooze
        to_world = TO_OOZE @ evaluated.matrix_world
        for bone in (each for each in evaluated.pose.bones if each.bone.use_deform):
            # Both a bone and a capsule lie along their own Y.
            position, orientation = pose_of(to_world @ bone.matrix @ Matrix.Translation((0, bone.bone.length / 2, 0)))
            if bone.name in self.capsules:
                self.capsules[bone.name].move_to(position, orientation, seconds)
                continue
            self.capsules[bone.name] = self.world.add_collider(
                shape="capsule",
                sphere=settings.bone_radius,
                capsule=(to_world @ bone.tail - to_world @ bone.head).length + 2 * settings.bone_radius,
                position=position,
                orientation=orientation,
                friction=settings.friction,
            )


def rig_of(source: Any, mesh: Any, bones: list[str]) -> ooze.Rig:
    """Each vertex keeps its four heaviest bones. One more bone, which never moves, takes the vertices with none."""
    numbers = {group.index: bones.index(group.name) for group in source.vertex_groups if group.name in bones}
    table = np.zeros((len(mesh.vertices), 4, 2))
    for row, vertex in zip(table, mesh.vertices, strict=True):
        weights = sorted(
            ((each.weight, numbers[each.group]) for each in vertex.groups if each.group in numbers and each.weight > 0),
            reverse=True,
        )
        row[: min(max(len(weights), 1), 4)] = weights[:4] or [(1, len(bones))]
    return ooze.Rig(table[..., 1].astype(np.uint32), table[..., 0], len(bones) + 1)


class Goo:
    """Goo that fills an object's mesh, and follows the object's armature and its place."""

    def __init__(self, world: ooze.World, source: Any, context: Any) -> None:
        self.source, settings = source, source.ooze
        if source.type != "MESH":
            raise ooze.BadArgumentError("only a mesh can be goo")
        skinning = next(
            (each for each in source.modifiers if each.type == "ARMATURE" and each.object and each.show_viewport), None
        )
        self.armature = skinning.object if skinning else None
        self.bones = [bone.name for bone in self.armature.data.bones if bone.use_deform] if self.armature else []
        try:
            if skinning:
                skinning.show_viewport = False
            evaluated = source.evaluated_get(context.evaluated_depsgraph_get())
            self.bind = TO_OOZE @ evaluated.matrix_world
            positions, indices = triangles_of(evaluated.data, self.bind)
            rig = rig_of(source, evaluated.data, self.bones) if self.armature else None
        finally:
            if skinning:
                skinning.show_viewport = True
        # Each triangle makes a tetrahedron with a point amid the mesh.
        middle = positions.mean(axis=0, dtype=float) if len(indices) > 0 else np.zeros(3)
        corners = positions[indices] - middle
        volumes = np.linalg.det(corners) / 6
        volume = abs(float(volumes.sum()))
        if volume < 1e-9:
            raise ooze.BadArgumentError("the mesh encloses no volume")
        center = middle + volumes @ corners.sum(axis=1) / (4 * volumes.sum())
        self.center = Vector(center)
        self.goo = world.add_goo(
            mesh=ooze.Mesh(positions, indices),
            rig=rig,
            volume=volume,
            position=center,
            velocity=TO_OOZE @ Vector(settings.velocity),
            material=settings.material,
            look=settings.look,
            hold=settings.hold,
            eyes=settings.eyes,
            gait="glide" if self.armature else None,
            cell_size=float(np.cbrt(8 * volume / settings.particles)),
        )
        self.target: Any = None
        self.has_moved = False

    def follow(self, depsgraph: Any, seconds: float) -> None:
        evaluated = self.source.evaluated_get(depsgraph)
        placed = TO_OOZE @ evaluated.matrix_world
        self.goo.set_hold(evaluated.ooze.hold)
        target = placed @ self.bind.inverted() @ self.center
        if self.armature:
            armature = self.armature.evaluated_get(depsgraph)
            to_world = TO_OOZE @ armature.matrix_world
            from_rest = to_world.inverted() @ placed @ self.bind.inverted()
            poses = [armature.pose.bones[name] for name in self.bones]
            matrices = [to_world @ each.matrix @ each.bone.matrix_local.inverted() @ from_rest for each in poses]
            self.goo.pose(np.array([*matrices, to_world @ from_rest]))
            if poses:
                target = sum((to_world @ each.center for each in poses), Vector()) / len(poses)
        if self.target is None:
            self.target, self.offset = target, Vector(self.goo.state.center) - target
        velocity, self.target = (target - self.target) / seconds, target
        self.has_moved = self.has_moved or velocity.length > 1e-4
        if self.has_moved and evaluated.ooze.follows:
            catch_up = 3 * (target + self.offset - Vector(self.goo.state.center))  # closes a gap in a third of a second
            self.goo.move(velocity + catch_up)
            self.goo.turn((0, 0, 1) if self.armature else (placed @ self.bind.inverted()).to_3x3() @ Vector((0, 0, 1)))
