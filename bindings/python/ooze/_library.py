"""Loads the libraries that come with the package, and turns their results into exceptions."""

import ctypes as ct
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ooze import _native as native


class OozeError(Exception):
    """The base of every error that Ooze raises."""


class BadArgumentError(OozeError, ValueError, TypeError):
    """An argument, a setting or a scene file is invalid. The message names it."""


class FreedError(OozeError, ReferenceError):
    """An object has been destroyed, or its world has been closed."""


class GpuError(OozeError):
    """The GPU failed, or there is none."""


class SnapshotError(OozeError, ValueError):
    """A snapshot is damaged, or has a version that cannot be loaded."""


def load(name: str, prototypes: dict[str, tuple[Any, list[Any]]]) -> ct.CDLL:
    file_name = {"win32": f"{name}.dll", "darwin": f"lib{name}.0.dylib"}.get(sys.platform, f"lib{name}.so.0")
    loaded = ct.CDLL(str(Path(__file__).with_name(file_name)))
    for function, (result, parameters) in prototypes.items():
        getattr(loaded, function).restype = result
        getattr(loaded, function).argtypes = parameters
    return loaded


library = load("ooze", native.LIBRARY)

# By OozeResult.
_ERRORS = {1: BadArgumentError, 2: FreedError, 3: MemoryError, 4: GpuError, 6: SnapshotError}


def check(result: int, last_error: Callable[[], bytes] = library.ooze_last_error) -> None:
    if result != 0:
        raise _ERRORS.get(result, OozeError)(last_error().decode(errors="replace"))
