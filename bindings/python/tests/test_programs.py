"""What the programs write, as the formats' own libraries read it."""

import json
import struct
import subprocess

import numpy as np
import OpenEXR
import pytest
from pxr import Usd, UsdGeom, UsdShade

SCENE = """
world = {cell_size = 0.05}
goo = [{name = "2-hero", position = [0, 0.5, 0], velocity = [1, 0, 0]}]
soft = [{name = "2_hero", position = [-2, 0.4, 0]}]
event = [{time = 0.1, body = "2-hero", split = [1, 0, 0], into = "half"}]
"""


@pytest.fixture
def baked(checkout, tmp_path):
    (tmp_path / "scene.toml").write_text(SCENE, encoding="utf-8")
    command = "run scene.toml --frames 20 --every 2 --backend cpu --out . --usd a.usda --vat b.glb"
    for _ in range(2):  # the second run replaces the first's files
        assert (
            subprocess.run(
                [checkout / "build/ooze", *command.split()], cwd=tmp_path, check=True, capture_output=True
            ).stderr
            == b""
        )
    return [json.loads(line)["bodies"] for line in (tmp_path / "stats.jsonl").read_text().splitlines()][1::2]


def read_glb(path):
    data = path.read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    root = json.loads(data[20 : 20 + length])

    def accessor(index):
        item = root["accessors"][index]
        width = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}[item["type"]]
        kind = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}[item["componentType"]]
        offset = 28 + length + root["bufferViews"][item["bufferView"]]["byteOffset"]
        return np.frombuffer(data, kind, item["count"] * width, offset).reshape(-1, width)

    return root, accessor


def volume_of(corners):
    return np.linalg.det(corners.astype(float)).sum() / 6


def test_usd_has_each_body_in_each_frame(baked, tmp_path):
    stage = Usd.Stage.Open(str(tmp_path / "a.usda"))
    meshes = {prim.GetDisplayName(): UsdGeom.Mesh(prim) for prim in stage.Traverse() if prim.IsA(UsdGeom.Mesh)}
    assert set(meshes) == set(baked[-1])
    for name, mesh in meshes.items():
        assert UsdShade.MaterialBindingAPI(mesh).ComputeBoundMaterial()[0].ComputeSurfaceSource()[0]
        for number, bodies in enumerate(baked):
            time = 1 + 2 * number
            points = np.array(mesh.GetPointsAttr().Get(time))
            if name not in bodies:
                assert len(points) == 0
                continue
            triangles = np.array(mesh.GetFaceVertexIndicesAttr().Get(time)).reshape(-1, 3)
            assert len(mesh.GetNormalsAttr().Get(time)) == len(points)
            assert volume_of(points[triangles]) == pytest.approx(bodies[name]["volume"], rel=1e-3)
            assert list(mesh.ComputeLocalToWorldTransform(time).ExtractTranslation()) == pytest.approx(
                bodies[name]["center"], abs=0.02
            )


def test_vertex_animation_textures_give_each_frame_by_the_documented_lookup(baked, tmp_path):
    root, accessor = read_glb(tmp_path / "b.glb")
    layout = json.loads((tmp_path / "b.json").read_text())
    positions, normals = (
        OpenEXR.File(str(tmp_path / f"b.{kind}.exr")).channels()["RGB"].pixels for kind in ("positions", "normals")
    )
    assert (layout["frames"], layout["frames_per_second"]) == (len(baked), 30)
    for node in root["nodes"]:
        primitive = root["meshes"][node["mesh"]]["primitives"][0]
        for number, bodies in enumerate(baked):
            texels = (
                accessor(primitive["attributes"]["TEXCOORD_1"]) + [0, number / layout["frames"]]
            ) * positions.shape[1::-1]
            x, y = texels.astype(int).T
            corners = positions[y, x][accessor(primitive["indices"]).reshape(-1, 3)]
            assert volume_of(corners) == pytest.approx(bodies.get(node["name"], {"volume": 0})["volume"], rel=0.05)
            assert np.linalg.norm(normals[y, x].astype(float), axis=1) == pytest.approx(1, abs=0.01)


def test_a_second_of_the_default_slime_bakes_to_under_2_mb_with_its_colours(checkout, tmp_path):
    tap = "tap = [{position = [0, 0.5, 0], radius = 0.03, absorption = [0.5, 9, 9]}]"
    (tmp_path / "scene.toml").write_text(f"goo = [{{name = 'a', position = [0, 0.2, 0]}}]\n{tap}")
    command = "run scene.toml --frames 60 --backend cpu --out . --gltf a.glb"
    subprocess.run([checkout / "build/ooze", *command.split()], cwd=tmp_path, check=True)
    assert (tmp_path / "a.glb").stat().st_size < 2e6
    root, accessor = read_glb(tmp_path / "a.glb")
    attributes = root["meshes"][-1]["primitives"][0]["attributes"]
    colors = accessor(attributes["COLOR_0"]).astype(int)
    assert len(accessor(attributes["NORMAL"])) == len(colors)
    assert (colors[:, 0] - colors[:, 1]).max() > 100 and (colors[:, 1] - colors[:, 0]).max() > 100
    assert root["materials"][0]["extensions"]["KHR_materials_ior"]["ior"] == pytest.approx(1.33)


def test_the_opengl_example_draws_a_teal_lens_on_its_floor(checkout, tmp_path):
    subprocess.run(
        ["xvfb-run", "--auto-servernum", checkout / "build/tests/opengl/slime", "40", tmp_path / "a.bmp"], check=True
    )
    blue, green, red = (
        np.frombuffer((tmp_path / "a.bmp").read_bytes()[-960 * 540 * 3 :], np.uint8).reshape(540, 960, 3).T.astype(int)
    )
    is_teal = (green > red + 40) & (blue > red + 30) & (green > blue - 15)
    assert 0.04 < is_teal.mean() < 0.15
    assert is_teal[450:510, 210:270].mean() > 0.9, "the goo is in the middle"
    assert green[is_teal].std() > 10, "the floor shows through it"
    assert (red[:100, :100] > blue[:100, :100]).mean() > 0.9, "the floor is warm"


@pytest.mark.parametrize(("page", "example"), [("python.md", "python/hop.py"), ("csharp.md", "csharp/Hop.cs")])
def test_the_docs_list_the_example_that_is_run(checkout, page, example):
    assert (checkout / "examples" / example).read_text() in (checkout / "docs" / page).read_text()
