"""A goo's mesh, which the library writes straight into NumPy arrays."""

from __future__ import annotations

import ctypes as ct
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ooze import _native as native
from ooze._arguments import vector
from ooze._handles import BodyBase
from ooze._library import check, library

if TYPE_CHECKING:
    from ooze._api import Goo, GooMeshInfo, MeshDetail


@dataclass(frozen=True, eq=False)
class GooMesh:
    """A goo's closed surface, with its strings and drops. Each array but `triangles` has a row for each vertex.

    Attributes:
        positions: x, y and z in metres, from the origin that was asked for.
        normals: Unit vectors that point out of the goo.
        triangles: Three vertex numbers for each triangle, counter-clockwise from outside.
        velocities: In metres a second.
        absorptions: The colour, as the absorption of red, green and blue light in each metre.
        thicknesses: Metres of goo behind the vertex, against its normal.
        rest_positions: The vertex in the goo's shape at rest, in radii, for projecting a pattern.
        face_coordinates: u and v, from 0 to 1 across and down the face, and the face's opacity.
        info: The goo's centre and look.
    """

    positions: NDArray[np.float32]
    normals: NDArray[np.float32]
    triangles: NDArray[np.uint32]
    velocities: NDArray[np.float32]
    absorptions: NDArray[np.float32]
    thicknesses: NDArray[np.float32]
    rest_positions: NDArray[np.float32]
    face_coordinates: NDArray[np.float32]
    info: GooMeshInfo


class GooMeshes(BodyBase):
    def mesh(self, detail: MeshDetail = "medium", origin: ArrayLike = (0, 0, 0)) -> GooMesh:
        """Gives the goo's surface at the world's present time. The arrays are the caller's to keep.

        Args:
            detail: The number of triangles.
            origin: The point that positions are measured from. Far from (0, 0, 0), a nearby origin keeps them precise.
        """
        from ooze._api import _MESH_DETAIL

        with self.world._access as handle:
            info = cast("Goo", self).get_mesh_info(detail)
            positions, normals, velocities, absorptions, rest, face = np.empty((6, info.vertex_count, 3), np.float32)
            thicknesses = np.empty(info.vertex_count, np.float32)
            triangles = np.empty((info.triangle_count, 3), np.uint32)
            definition = native.OozeGooMeshDef(
                size=ct.sizeof(native.OozeGooMeshDef),
                origin=vector("origin", origin, ct.c_double * 3),
                detail=_MESH_DETAIL.get(detail, detail),
                vertex_capacity=info.vertex_count,
                triangle_capacity=info.triangle_count,
                positions=positions.ctypes.data,
                normals=normals.ctypes.data,
                velocities=velocities.ctypes.data,
                absorptions=absorptions.ctypes.data,
                thicknesses=thicknesses.ctypes.data,
                rest_positions=rest.ctypes.data,
                face_coordinates=face.ctypes.data,
                indices=triangles.ctypes.data,
            )
            check(library.ooze_goo_write_mesh(handle, self._id, ct.byref(definition)))
        return GooMesh(positions, normals, triangles, velocities, absorptions, thicknesses, rest, face, info)
