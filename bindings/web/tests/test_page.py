"""Plays the page with real pointer and key events."""

import gzip
import io
import os
from pathlib import Path

import pytest
from PIL import Image

# Where a point is in the window, by the page's camera.
PROJECT = """(point) => {
    const { eye, forward, right, up } = camera.view;
    const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    const offset = point.map((part, i) => part - eye[i]);
    const along = (axis) => dot(offset, axis) / dot(axis, axis) / dot(offset, forward);
    return [innerWidth * (1 + along(right)) / 2, innerHeight * (1 - along(up)) / 2];
}"""
full_size = pytest.mark.skipif(not os.environ.get("OOZE_TEST_FULL_SIZE"), reason="scripts/acceptance runs it")


def until(page, condition, seconds=60):
    has_stopped = "document.body.innerText.includes('has stopped')"
    page.wait_for_function(f"{has_stopped} || (globalThis.slimes && ({condition}))", timeout=1000 * seconds)
    assert not page.evaluate(has_stopped), page.inner_text("#status")


def steps(page, count, seconds=60):
    until(page, f"slimes.world.stats.steps >= {page.evaluate('slimes.world.stats.steps') + count}", seconds)


def state(page):
    return page.evaluate("slimes.goos[0].state")


def belly(page):
    x, y, z = state(page)["center"]
    return page.evaluate(PROJECT, [x, y - 0.05, z + 0.15])


def picture(page, label):
    page.pictures.parent.mkdir(parents=True, exist_ok=True)
    return Image.open(io.BytesIO(page.screenshot(path=f"{page.pictures}-{label}.png", timeout=600_000))).convert("RGB")


def color_of_slime(page, label):
    x, y = belly(page)
    return picture(page, label).crop((x - 8, y - 8, x + 8, y + 8)).resize((1, 1), Image.BOX).getpixel((0, 0))


def is_teal(color):
    return min(color[1:]) > color[0] + 40


@pytest.fixture(params=["plain", "threads"])
def page(request, server, visit):
    server.is_isolated = request.param == "threads"
    opened = visit("")
    until(opened, "slimes.goos[0].state.grounded && document.body.innerText.includes('frames a second')")
    threads = min(opened.evaluate("navigator.hardwareConcurrency"), 4) if server.is_isolated else 1
    assert f"WebGL 2: simulated on {threads} thread" in opened.inner_text("#status")
    return opened


def test_keys_drive_jump_split_and_merge(page):
    steps(page, 20)
    assert is_teal(color_of_slime(page, "rest"))
    page.keyboard.down("a")
    until(page, "slimes.center[0] < -0.3")
    page.keyboard.up("a")
    page.keyboard.press("Space")
    until(page, "slimes.center[1] > 0.45")
    picture(page, "jump")
    until(page, "slimes.goos[0].state.grounded")
    page.keyboard.press("x")
    steps(page, 25)
    assert page.evaluate("slimes.goos.map((goo) => goo.state.mass)") == pytest.approx([25, 25], abs=3)
    picture(page, "split")
    page.keyboard.press("m")
    until(page, "slimes.goos.length === 1")
    assert state(page)["mass"] == pytest.approx(50, rel=0.02)


def test_the_mouse_pokes_pulls_and_throws(page):
    page.evaluate("""() => {
        const goo = slimes.goos[0], poke = goo.poke.bind(goo);
        goo.poke = (point, strength) => { globalThis.poked = point; poke(point, strength); };
    }""")
    steps(page, 20)
    page.mouse.click(*belly(page))
    assert page.evaluate("poked[2] - slimes.center[2]") == pytest.approx(0.2, abs=0.06)
    x, y = belly(page)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y - 150, steps=4)
    until(page, "slimes.center[1] > 0.5")
    picture(page, "pulled")
    page.mouse.move(x - 300, y - 170)
    until(page, "slimes.goos[0].state.velocity[0] < -0.8")
    page.mouse.up()
    until(page, "slimes.goos[0].state.grounded && slimes.center[0] < -0.5")


def test_touch_drives_and_buttons_restyle_and_pour(page):
    touch = page.context.new_cdp_session(page)
    touch.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": 520, "y": 280}]})
    until(page, "slimes.center[0] > 0.3")
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.get_by_label("pink").tap()
    steps(page, 30)
    red, green, _ = color_of_slime(page, "pink")
    assert red > green + 40
    page.get_by_label("amber").tap()
    page.get_by_label("honey").tap()
    steps(page, 120)
    assert state(page)["max"][0] - state(page)["min"][0] > 0.6
    page.get_by_label("tap").tap()
    until(page, "slimes.goos[0].state.mass > 53")
    picture(page, "honey")


def test_it_survives_a_resize_a_hidden_tab_and_a_lost_context(visit):
    page = visit("")
    until(page, "slimes.goos[0].state.grounded")
    page.set_viewport_size({"width": 360, "height": 560})
    until(page, "document.querySelector('canvas').height > document.querySelector('canvas').width")
    assert is_teal(color_of_slime(page, "portrait"))

    tab = page.context.new_cdp_session(page)
    tab.send("Debugger.enable")
    before = page.evaluate("slimes.world.stats.steps")
    # A hidden tab gets no frames. Headless Chromium hides none, so the page is paused instead.
    tab.send("Debugger.pause")
    page.wait_for_timeout(3000)
    tab.send("Debugger.disable")
    steps(page, 5)
    assert page.evaluate("slimes.world.stats.steps") - before < 60

    page.evaluate("globalThis.gl = document.querySelector('canvas').getContext('webgl2')")
    page.evaluate("(globalThis.loser = gl.getExtension('WEBGL_lose_context')).loseContext()")
    page.wait_for_timeout(300)
    page.evaluate("loser.restoreContext()")
    steps(page, 10)
    assert is_teal(color_of_slime(page, "restored"))


def test_the_page_is_small(visit, server):
    until(visit(""), "slimes.world.stats.steps > 0")
    files = {Path(path) / "index.html" if Path(path).is_dir() else Path(path) for path in server.fetched}
    size = sum(len(gzip.compress(file.read_bytes(), 6)) for file in files)
    print(f"The page is {size / 1e6:.2f} MB compressed.")
    assert any(file.suffix == ".wasm" for file in files)
    assert size < 1.5e6


def test_goo_falls_and_rests_on_webgpu(visit):
    page = visit("?path=webgl")
    until(page, "slimes.world.stats.steps > 0")
    page.evaluate("() => { globalThis.requestAnimationFrame = () => 0; }")
    heights = page.evaluate("""async () => {
        const { load, requestDevice, World } = await import("ooze");
        const device = await requestDevice(true);
        const heights = [];
        for (const backend of ["cpu", "gpu"]) {
            const world = new World(await load({ device, lazy: true }), { backend, cellSize: 0.09, sleep: false });
            const goo = world.addGoo({ position: [0, 0.4, 0] });
            while (world.stats.steps < 50) {
                world.step(1 / 60);
                await device.queue.onSubmittedWorkDone();
            }
            heights.push(goo.state.center[1]);
        }
        return heights;
    }""")
    assert heights[1] == pytest.approx(heights[0], abs=0.015)
    assert heights[1] < 0.25


@full_size
def test_webgpu_draws_and_survives_a_lost_device(visit):
    page = visit("?path=webgpu")
    is_on_webgpu = "device && document.body.innerText.includes('WebGPU:')"
    until(page, f"{is_on_webgpu} && slimes.goos[0].state.grounded", 1500)
    assert is_teal(color_of_slime(page, "rest"))
    page.set_viewport_size({"width": 560, "height": 480})
    steps(page, 4, 300)
    page.evaluate("globalThis.lost = device; device.destroy()")
    until(page, f"device !== lost && {is_on_webgpu} && slimes.goos[0].state.grounded", 1500)
    assert is_teal(color_of_slime(page, "again"))
