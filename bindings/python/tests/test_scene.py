import subprocess
import sys

import ooze
import pytest

SCENE = """
render = {samples = 1}
goo = [{name = "hero", cell_size = 0.08, position = [0, 0.2, 0]}]
event = [{time = 0, body = "hero", move = [1, 0, 0]}]
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "ma scène.toml").write_text(SCENE, encoding="utf-8")
    return tmp_path / "ma scène.toml"


def test_a_scene_plays_its_events_and_is_drawn(path):
    with ooze.Scene(path) as scene:
        picture = scene.draw(96, 54).astype(int)
        goo = scene.bodies["hero"]
        scene.step(60)
        assert goo.state.center[0] == pytest.approx(0.95, abs=0.1)
    assert picture.shape == (54, 96, 4)
    assert (picture[..., 1] > 1.5 * picture[..., 0]).mean() > 0.02, "the goo is teal"
    for call in (scene.step, scene.draw, goo.mesh):
        with pytest.raises(ooze.FreedError):
            call()


def test_a_mistake_gives_its_line(path):
    path.write_text("\n[[goo]]\nname = 'a'\nvolume = -1")
    with pytest.raises(ooze.BadArgumentError, match="toml:4: volume"):
        ooze.Scene(path)


def test_with_no_vulkan_a_scene_plays_but_is_not_drawn(path, monkeypatch):
    monkeypatch.setenv("VK_DRIVER_FILES", "none")
    code = "import ooze, sys; scene = ooze.Scene(sys.argv[1]); scene.step(); scene.draw()"
    said = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True).stderr
    assert "GpuError: there is no Vulkan device" in said
