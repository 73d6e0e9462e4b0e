"""Serves the packaged page on the loopback address, and opens it in Chromium."""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

BUILD = Path(__file__).parents[3] / "build"
FLAGS = [
    "--enable-unsafe-webgpu",
    "--enable-unsafe-swiftshader",
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
    "--use-webgpu-adapter=swiftshader",
    "--use-angle=swiftshader",
    "--disable-gpu-watchdog",
]


class Handler(SimpleHTTPRequestHandler):
    def end_headers(self):
        if self.server.is_isolated:
            self.send_header("Cross-Origin-Opener-Policy", "same-origin")
            self.send_header("Cross-Origin-Embedder-Policy", "require-corp")
        super().end_headers()

    def log_message(self, *_):
        self.server.fetched.append(self.translate_path(self.path))


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=BUILD / "dist/web")) as made:
        made.is_isolated, made.fetched = False, []
        threading.Thread(target=made.serve_forever, daemon=True).start()
        yield made
        made.shutdown()


@pytest.fixture
def visit(browser, server, request):
    """Opens a path of the site. Any error in the console fails the test."""
    context = browser.new_context(viewport={"width": 640, "height": 420}, has_touch=True)
    errors = []

    def note(message):
        # WebGL and WebGPU report a misuse as a warning.
        is_expected = message.text.startswith("Ooze: ") or "CONTEXT_LOST" in message.text or "GPU stall" in message.text
        if message.type == "error" or (message.type == "warning" and not is_expected):
            errors.append(message.text)

    def open_path(path):
        page = context.new_page()
        page.on("console", note)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.goto(f"http://127.0.0.1:{server.server_port}/{path}")
        page.pictures = BUILD / "web/results" / request.node.name
        page.errors = errors
        return page

    yield open_path
    context.close()
    assert errors == []
