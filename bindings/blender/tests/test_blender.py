"""Installs the extension in Blender, bakes with it, and opens each kind of export. Pictures go to build/blender."""

import json
import subprocess
from pathlib import Path

import bpy
import numpy as np
import pytest

CHECKOUT = Path(__file__).parents[3]


@pytest.fixture(scope="session", autouse=True)
def extension():
    (package,) = (CHECKOUT / "build/dist/blender").glob("*.zip")
    bpy.ops.extensions.package_install_files(filepath=str(package), repo="user_default", enable_on_install=True)


@pytest.fixture
def scene():
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes, *bpy.data.materials])
    made = bpy.context.scene
    made.frame_start, made.frame_end, made.render.fps = 1, 24, 24
    made.frame_set(1)
    return made


def add(operator, role, **options):
    operator(**options)
    made = bpy.context.object
    made.ooze.role, made.ooze.particles = role, 8000
    return made


def shape_at(source, frame):
    """The evaluated mesh's corners, by triangle and in the world."""
    bpy.context.scene.frame_set(frame)
    evaluated = source.evaluated_get(bpy.context.evaluated_depsgraph_get())
    points = np.array([evaluated.matrix_world @ vertex.co for vertex in evaluated.data.vertices])
    return points[np.array([triangle.vertices for triangle in evaluated.data.loop_triangles])]


def volume_of(corners):
    return np.linalg.det(corners).sum() / 6


def render(scene, name, frame):
    bpy.ops.object.camera_add(location=(0, -1.7, 1.15), rotation=(1.3, 0, 0))
    scene.camera = bpy.context.object
    bpy.ops.object.light_add(type="SUN", rotation=(0.7, -0.5, 0))
    bpy.context.object.data.energy = 3
    scene.world.node_tree.nodes["Background"].inputs[0].default_value = (0.5, 0.55, 0.6, 1)
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 24, False
    scene.render.resolution_x, scene.render.resolution_y, scene.render.filepath = (
        320,
        240,
        str(CHECKOUT / f"build/blender/{name}.png"),
    )
    scene.frame_set(frame)
    bpy.ops.render.render(write_still=True)
    return np.reshape(bpy.data.images.load(scene.render.filepath).pixels[:], (240, 320, 4))


def test_goo_lands_on_a_rising_table_and_plays_from_a_saved_file(scene, tmp_path):
    table = add(bpy.ops.mesh.primitive_cube_add, "COLLIDER", scale=(2, 2, 0.1), location=(0, 0, 0.2))
    for frame, height in ((1, 0.2), (20, 0.4)):
        table.location.z = height
        table.keyframe_insert("location", frame=frame)
    ball = add(bpy.ops.mesh.primitive_ico_sphere_add, "GOO", subdivisions=4, location=(0, 0, 0.9))
    ball.scale, ball.ooze.eyes = (0.25, 0.25, 0.2), True
    for _ in range(2):
        assert bpy.ops.ooze.bake() == {"FINISHED"}
    assert (len(bpy.data.objects), len([each for each in bpy.data.meshes if "goo" in each.name])) == (5, 1), (
        "a bake replaces the last"
    )
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    goo = bpy.data.objects["Icosphere"].ooze.baked
    assert shape_at(goo, 1).mean(axis=(0, 1)) == pytest.approx([0, 0, 0.9], abs=0.01)
    assert volume_of(shape_at(goo, 24)) == pytest.approx(4 / 3 * np.pi * 0.25 * 0.25 * 0.2, rel=0.04)
    assert shape_at(goo, 99)[..., 2].min() == pytest.approx(0.5, abs=0.01)
    red, green, blue, _ = render(bpy.context.scene, "table", 24)[95:110, 150:170].mean(axis=(0, 1))
    assert green > 1.3 * red and blue > 1.2 * red, "the goo is teal"


def test_goo_follows_its_armature_and_is_pushed_by_another(scene):
    rig = add(bpy.ops.object.armature_add, "NONE", location=(1, 0, 0))
    limb = add(bpy.ops.mesh.primitive_cube_add, "GOO", scale=(0.3, 0.15, 0.3), location=(1, 0, 0.3))
    limb.modifiers.new("skin", "ARMATURE").object = rig
    limb.vertex_groups.new(name="Bone").add(range(8), 1, "REPLACE")
    bat = add(bpy.ops.object.armature_add, "COLLIDER", location=(-2, 0, 0))
    bat.ooze.bone_radius = 0.25
    add(bpy.ops.mesh.primitive_plane_add, "COLLIDER", size=9)
    ball = add(bpy.ops.mesh.primitive_ico_sphere_add, "GOO", radius=0.2, location=(-1.4, 0, 0.2))
    bone = rig.pose.bones[0]
    bone.rotation_mode = "XYZ"
    for frame, amount in ((1, 0), (18, 1)):
        bone.rotation_euler.y, bat.location.x = amount * np.pi / 2, amount - 2
        bone.keyframe_insert("rotation_euler", frame=frame)
        bat.keyframe_insert("location", frame=frame)
    scene.frame_end = 36
    assert bpy.ops.ooze.bake() == {"FINISHED"}
    for frame in (1, 36):
        wanted, made = shape_at(limb, frame).reshape(-1, 3), shape_at(limb.ooze.baked, frame).reshape(-1, 3)
        assert np.r_[made.min(axis=0), made.max(axis=0)] == pytest.approx(
            np.r_[wanted.min(axis=0), wanted.max(axis=0)], abs=0.08
        )
    assert shape_at(ball.ooze.baked, 36)[..., 0].mean() > -1.1


def test_a_flat_goo_is_refused_by_name(scene):
    add(bpy.ops.mesh.primitive_plane_add, "GOO")
    with pytest.raises(RuntimeError, match="Plane: the mesh encloses no volume"):
        bpy.ops.ooze.bake()
    assert len(bpy.data.objects) == 1


def test_each_export_opens(scene, tmp_path):
    (tmp_path / "scene.toml").write_text("goo = [{name = 'hero', position = [0, 0.9, 0], velocity = [1, 0, 0]}]")
    command = (
        "run scene.toml --frames 31 --backend cpu --out . --gltf a.glb --usd a.usda --vat b.glb --export mesh,particles"
    )
    subprocess.run([CHECKOUT / "build/ooze", *command.split()], cwd=tmp_path, check=True)
    last = json.loads((tmp_path / "stats.jsonl").read_text().splitlines()[-1])["bodies"]["hero"]
    scene.render.fps = 60
    for operator, file, frame in (
        (bpy.ops.import_scene.gltf, "a.glb", 30),
        (bpy.ops.wm.usd_import, "a.usda", 31),
        (bpy.ops.wm.obj_import, "hero.mesh.00031.obj", 1),
    ):
        bpy.data.batch_remove(list(bpy.data.objects))
        operator(filepath=str(tmp_path / file))
        corners = max((shape_at(each, frame) for each in bpy.data.objects if each.type == "MESH"), key=volume_of)
        assert volume_of(corners) == pytest.approx(last["volume"], rel=0.03), file
        assert corners[..., 0].max() == pytest.approx(last["max"][0], abs=0.03), file
        assert corners[..., 2].max() == pytest.approx(last["max"][1], abs=0.03), file
    bpy.ops.wm.ply_import(filepath=str(tmp_path / "hero.particles.00031.ply"))
    assert len(bpy.context.object.data.vertices) == last["particles"]
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "b.glb"))
    mesh, image = bpy.context.selected_objects[0].data, bpy.data.images.load(str(tmp_path / "b.positions.exr"))
    pixels = np.reshape(image.pixels[:], (image.size[1], image.size[0], 4))
    x, y = ((np.array([each.uv for each in mesh.uv_layers[1].data]) - [0, 30 / 31]) * image.size[:]).astype(int).T
    assert volume_of(pixels[y, x, :3].reshape(-1, 3, 3)) == pytest.approx(last["volume"], rel=0.03)
