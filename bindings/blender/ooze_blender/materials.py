"""Cycles materials that match Ooze's looks."""

from typing import Any

import bpy
import numpy as np
import ooze


def node(tree: Any, kind: str, inputs: dict[Any, Any] | None = None, **properties: Any) -> Any:
    """Adds a node to the right of the last. Each input is a value, or another node's output."""
    made = tree.nodes.new(kind)
    made.location = (220 * len(tree.nodes), 0)
    for name, value in properties.items():
        setattr(made, name, value)
    for key, value in (inputs or {}).items():
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, made.inputs[key])
        else:
            made.inputs[key].default_value = value
    return made


def empty_material(name: str) -> Any:
    material = bpy.data.materials.new(name)
    material["ooze"] = True
    if material.node_tree is None:
        material.use_nodes = True
    material.node_tree.nodes.clear()
    return material


def goo_material(name: str, look: ooze.GooMeshInfo) -> Any:
    """A dielectric surface round a medium with the goo's absorption, scattering and emission in each metre."""
    material = empty_material(name)
    tree = material.node_tree
    glass = node(tree, "ShaderNodeBsdfGlass", {"IOR": look.ior, "Roughness": look.roughness})
    # A lamp's light cannot find its way through a smooth surface, so shadow rays pass straight through.
    is_shadow = node(tree, "ShaderNodeLightPath").outputs["Is Shadow Ray"]
    clear = node(tree, "ShaderNodeBsdfTransparent")
    surface = node(tree, "ShaderNodeMixShader", {0: is_shadow, 1: glass.outputs[0], 2: clear.outputs[0]})
    # Cycles absorbs the density times one less the colour.
    density, glow = max(float(look.absorption.max()), 1e-6), max(float(look.emission.max()), 1e-9)
    volume = node(
        tree, "ShaderNodeVolumeAbsorption", {"Color": (*(1 - look.absorption / density), 1), "Density": density}
    )
    parts = [("ShaderNodeVolumeScatter", {"Color": (1, 1, 1, 1), "Density": look.scattering})] * (look.scattering > 0)
    parts += [("ShaderNodeEmission", {"Color": (*(look.emission / glow), 1), "Strength": glow})] * (glow > 1e-9)
    for kind, inputs in parts:
        volume = node(tree, "ShaderNodeAddShader", {0: volume.outputs[0], 1: node(tree, kind, inputs).outputs[0]})
    node(tree, "ShaderNodeOutputMaterial", {"Surface": surface.outputs[0], "Volume": volume.outputs[0]})
    material.diffuse_color = (*np.exp(-2.5 * look.absorption / density), 1)
    material.roughness = 0.1
    return material


def eye_material(eye: Any) -> Any:
    """For a ball of radius 1 that faces +Z. The object's colour is the pupil's place plus 0.5, and the openness."""
    material = empty_material("Eye")
    tree = material.node_tree
    state = node(tree, "ShaderNodeObjectInfo").outputs["Color"]
    height = node(tree, "ShaderNodeCombineXYZ", {0: 1, 1: node(tree, "ShaderNodeSeparateXYZ", {0: state}).outputs[2]})
    on_ball = node(tree, "ShaderNodeTexCoord").outputs["Object"]
    flat = node(
        tree, "ShaderNodeVectorMath", {0: on_ball, 1: height.outputs[0], 2: (0.5, 0.5, 0)}, operation="MULTIPLY_ADD"
    )
    pupil = node(tree, "ShaderNodeVectorMath", {0: state, 1: (1, 1, 0)}, operation="MULTIPLY")
    ring = node(tree, "ShaderNodeVectorMath", {0: flat.outputs[0], 1: pupil.outputs[0]}, operation="DISTANCE")
    ramp = node(tree, "ShaderNodeValToRGB", {0: ring.outputs["Value"]})
    stops = ramp.color_ramp.elements
    stops[0].position, stops[1].position, stops[1].color = 0.3, 0.67, (*eye.color, 1)
    stops.new(0.63).color = (*eye.iris_color, 1)
    wet = node(tree, "ShaderNodeBsdfPrincipled", {"Base Color": ramp.outputs[0], "Roughness": 0.08})
    node(tree, "ShaderNodeOutputMaterial", {"Surface": wet.outputs[0]})
    return material
