"""Ooze, a slime engine for games. Units are SI, and +Y is up.

Make a `World`, add goo to it, step it, and read the goo's `state` or its `mesh()`. A `Scene` plays a scene file.
"""

from ooze import _api
from ooze._api import *  # noqa: F403
from ooze._goo_mesh import GooMesh
from ooze._library import BadArgumentError, FreedError, GpuError, OozeError, SnapshotError, library
from ooze._scene import Scene

__version__: str = library.ooze_version().decode()
__all__ = ["BadArgumentError", "FreedError", "GooMesh", "GpuError", "OozeError", "Scene", "SnapshotError"]
__all__ += _api.__all__
