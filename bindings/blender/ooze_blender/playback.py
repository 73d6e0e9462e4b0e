"""Stores a bake in the file, as one mesh of all frames. Geometry nodes pick the frame, so playing needs no add-on."""

from typing import Any

import bmesh
import bpy
import numpy as np
import ooze
from mathutils import Quaternion

from .bodies import TO_OOZE, to_blender
from .materials import eye_material, goo_material, node


def frame_picker(first: int, last: int) -> Any:
    tree = bpy.data.node_groups.new("Ooze frame", "GeometryNodeTree")
    for direction in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=direction, socket_type="NodeSocketGeometry")
    whole_frame = node(
        tree, "ShaderNodeMath", {0: node(tree, "GeometryNodeInputSceneTime").outputs["Frame"]}, operation="ROUND"
    )
    now = node(tree, "ShaderNodeClamp", {0: whole_frame.outputs[0], 1: first, 2: last})
    frame = node(tree, "GeometryNodeInputNamedAttribute", {"Name": "frame"}, data_type="FLOAT")
    is_now = node(
        tree, "ShaderNodeMath", {0: frame.outputs["Attribute"], 1: now.outputs[0], 2: 0.25}, operation="COMPARE"
    )
    picked = node(
        tree, "GeometryNodeSeparateGeometry", {0: node(tree, "NodeGroupInput").outputs[0], 1: is_now.outputs[0]}
    )
    node(tree, "NodeGroupOutput", {0: picked.outputs[0]})
    return tree


def replace_data(target: Any, mesh: Any) -> None:
    """Keeps any material that the user has given the object in place of Ooze's."""
    old, target.data = target.data, mesh
    for material in old.materials:
        if material is not None and "ooze" not in material:
            mesh.materials[0] = material
    unused = [each for each in old.materials if each is not None and "ooze" in each and each.users == 1]
    if old.users == 0:
        bpy.data.batch_remove([old, *unused])


class Recording:
    """One goo's frames."""

    def __init__(self) -> None:
        self.frames: list[int] = []
        self.meshes: list[ooze.GooMesh] = []
        self.eyes: list[Any] = []

    def add(self, frame: int, goo: ooze.Goo) -> None:
        self.frames.append(frame)
        self.meshes.append(goo.mesh())
        self.eyes.append(goo.read_eyes())

    def _mesh(self, name: str) -> Any:
        counts = [len(each.positions) for each in self.meshes]
        firsts = np.cumsum([0, *counts])
        corners = np.concatenate(
            [each.triangles.ravel() + first for each, first in zip(self.meshes, firsts, strict=False)]
        )
        mesh = bpy.data.meshes.new(name)
        mesh.vertices.add(firsts[-1])
        mesh.loops.add(len(corners))
        mesh.polygons.add(len(corners) // 3)
        mesh.vertices.foreach_set("co", to_blender(np.concatenate([each.positions for each in self.meshes])).ravel())
        mesh.loops.foreach_set("vertex_index", corners.astype(np.int32))
        mesh.polygons.foreach_set("loop_start", np.arange(0, len(corners), 3, dtype=np.int32))
        mesh.update(calc_edges=True)
        mesh.shade_smooth()
        mesh.attributes.new("frame", "FLOAT", "POINT").data.foreach_set(
            "value", np.repeat(self.frames, counts).astype(np.float32)
        )
        # Cycles blurs motion by the attribute of this name.
        velocities = to_blender(np.concatenate([each.velocities for each in self.meshes]))
        mesh.attributes.new("velocity", "FLOAT_VECTOR", "POINT").data.foreach_set("vector", velocities.ravel())
        mesh.materials.append(goo_material(name, self.meshes[0].info))
        return mesh

    def show(self, source: Any, scene: Any) -> None:
        """Gives the bake to the object that played the source's last bake, or to a new one, and hides the source."""
        name, played = f"{source.name} goo", source.ooze.baked
        mesh = self._mesh(name)
        # A copy of the source has the original's pointer, but not its bake.
        if played is None or played.name not in scene.objects or played.get("ooze_source") != source:
            played = source.ooze.baked = bpy.data.objects.new(name, mesh)
            played["ooze_source"] = source
            source.users_collection[0].objects.link(played)
        else:
            replace_data(played, mesh)
        picker = played.modifiers.get("Ooze frame") or played.modifiers.new("Ooze frame", "NODES")
        old, picker.node_group = picker.node_group, frame_picker(self.frames[0], self.frames[-1])
        if old is not None and old.users == 0:
            bpy.data.node_groups.remove(old)
        bpy.data.batch_remove([child for child in played.children if "ooze_eye" in child])
        for number in range(len(self.eyes[0])):
            self._add_eye(played, number)
        source.hide_render = True
        source.display_type = "WIRE"

    def _add_eye(self, parent: Any, number: int) -> None:
        shape, mesh = bmesh.new(), bpy.data.meshes.new("Eye")
        bmesh.ops.create_uvsphere(shape, u_segments=32, v_segments=16, radius=1)
        shape.to_mesh(mesh)
        mesh.shade_smooth()
        mesh.materials.append(eye_material(self.eyes[0][number]))
        shown = bpy.data.objects.new(f"{parent.name} eye", mesh)
        shown["ooze_eye"], shown.parent, shown.rotation_mode = number, parent, "QUATERNION"
        parent.users_collection[0].objects.link(shown)
        for frame, eyes in zip(self.frames, self.eyes, strict=True):
            eye = eyes[number]
            rotation = TO_OOZE.inverted().to_quaternion() @ Quaternion(np.roll(eye.orientation, 1))
            rotation.make_compatible(shown.rotation_quaternion)
            shown.location, shown.rotation_quaternion, shown.scale = to_blender(eye.position), rotation, eye.radii
            # The material reads the pupil from the object's colour, which cannot be negative.
            shown.color = (*(eye.pupil + 0.5), eye.openness, 1)
            for path in ("location", "rotation_quaternion", "scale", "color"):
                shown.keyframe_insert(path, frame=frame)
