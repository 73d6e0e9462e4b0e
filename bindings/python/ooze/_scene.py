"""Plays and draws scene files."""

from __future__ import annotations

import ctypes as ct
import functools
import os

import numpy as np
from numpy.typing import NDArray

from ooze import _native as native
from ooze._api import _BACKEND, Backend, Body, World
from ooze._arguments import choice, integer, refusal
from ooze._handles import Access
from ooze._library import check, load
from ooze._results import lent


@functools.cache
def _library() -> ct.CDLL:
    return load("ooze_scene", native.SCENE_LIBRARY)


def _check(result: int) -> None:
    check(result, _library().ooze_scene_last_error)


class Scene:
    """A scene file, which plays as it does under `ooze run`.

    Attributes:
        world: The scene's world. Its bodies take commands, but only `Scene.step` plays the scene's events.
    """

    def __init__(self, path: str | os.PathLike[str], *, backend: Backend = "cpu", threads: int = 0) -> None:
        """Reads a scene, and the files that it names.

        Args:
            path: The scene's TOML file.
            backend: Where goo is simulated.
            threads: The number of threads, or 0 for one on each processor.
        """
        if not isinstance(path, str | os.PathLike) or "\0" in os.fspath(path):
            raise refusal("path", path, "the name of a file")
        library = _library()
        definition = native.OozeSceneDef(
            ct.sizeof(native.OozeSceneDef),
            os.fsencode(path),
            choice("backend", backend, _BACKEND),
            integer("threads", threads, ct.c_int32),
        )
        scene = self._scene = ct.c_void_p()
        _check(library.ooze_scene_open(ct.byref(definition), ct.byref(scene)))
        self.world = World.__new__(World)
        self.world._own(Access(library.ooze_scene_world(scene), lambda: library.ooze_scene_close(scene)))

    def step(self, frames: int = 1) -> None:
        """Plays a number of frames, each 1/60 s long."""
        if integer("frames", frames, ct.c_int32) < 0:
            raise refusal("frames", frames, "0 or more")
        with self.world._access:
            for _ in range(frames):
                _check(_library().ooze_scene_step(self._scene))

    @property
    def bodies(self) -> dict[str, Body]:
        """The bodies that have a name and exist now, by their names."""
        first, count = ct.c_void_p(), ct.c_size_t()
        with self.world._access:
            _check(_library().ooze_scene_list_bodies(self._scene, ct.byref(first), ct.byref(count)))
            named = {
                each.name.decode(): Body._named(self.world, each.body)
                for each in lent(native.OozeSceneBody, first, count)
            }
        return {name: body for name, body in named.items() if body is not None}

    def draw(self, width: int = 960, height: int = 540) -> NDArray[np.uint8]:
        """Draws the scene from its camera, as rows of sRGBA pixels. Raises `GpuError` with no Vulkan device."""
        for name, size in (("width", width), ("height", height)):
            if not 1 <= integer(name, size, ct.c_int32) <= 8192:
                raise refusal(name, size, "from 1 to 8192")
        pixels = np.empty((height, width, 4), np.uint8)
        with self.world._access:
            _check(_library().ooze_scene_draw(self._scene, width, height, pixels.ctypes.data))
        return pixels

    def close(self) -> None:
        """Frees the scene and its world."""
        self.world.close()

    def __enter__(self) -> Scene:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
