"""What the Physics tab shows for an object."""

import typing
from typing import Any

import bpy
import ooze
from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntProperty, PointerProperty


def items_of(choices: Any) -> list[tuple[str, str, str]]:
    return [(name, name.capitalize(), "") for name in typing.get_args(choices)]


ROLES = [
    ("NONE", "None", "Goo ignores this object"),
    ("GOO", "Goo", "Goo starts in this mesh's shape, and follows the mesh's armature if it has one"),
    ("COLLIDER", "Collider", "Goo collides with this mesh, or with each deforming bone of this armature"),
]


class OozeSettings(bpy.types.PropertyGroup):
    role: EnumProperty(name="Role", items=ROLES)
    material: EnumProperty(name="Material", items=items_of(ooze.Material), description="How the goo flows")
    look: EnumProperty(name="Look", items=items_of(ooze.Look), description="How the goo absorbs and scatters light")
    hold: FloatProperty(
        name="Hold",
        min=0,
        max=2,
        default=1,
        description="How firmly the goo keeps its shape. At 0 it melts. It can be keyed",
    )
    follows: BoolProperty(
        name="Follow Animation",
        default=True,
        description="Goo that holds its shape walks after the object's animated place",
    )
    velocity: FloatVectorProperty(
        name="Initial Velocity", subtype="VELOCITY", description="The goo's velocity in the first frame"
    )
    particles: IntProperty(
        name="Particles",
        min=500,
        max=2_000_000,
        default=32_000,
        description="More particles give finer goo, and a slower bake",
    )
    eyes: BoolProperty(name="Eyes", description="Gives the goo two eyes, on the side that faces -Y")
    friction: FloatProperty(
        name="Friction", min=0, max=10, default=0.5, description="The collider's coefficient of friction"
    )
    bone_radius: FloatProperty(
        name="Bone Radius",
        min=0.001,
        default=0.05,
        unit="LENGTH",
        description="The radius of the capsule round each bone",
    )
    baked: PointerProperty(type=bpy.types.Object, description="The object that plays this goo's last bake")

    def shown(self, owner: Any) -> tuple[str, ...]:
        """The settings that bear on the object's role."""
        if self.role == "GOO":
            return ("material", "look", "hold", "follows", "velocity", "particles", "eyes")
        return ("friction", *["bone_radius"] * (owner.type == "ARMATURE")) if self.role == "COLLIDER" else ()
