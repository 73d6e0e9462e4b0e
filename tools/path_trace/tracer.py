"""A volumetric path tracer for goo on matte ground, under a uniform sky and a small sun.

Paths from the eye would almost never find the sun through goo. So photons are traced first, and the sunlight
that they bring through goo is stored where they land or first scatter (Jensen 1996).
"""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from cases import FOV_DEGREES, HEIGHT, IOR, SKY, SUN_IRRADIANCE, TARGET, TO_SUN, WIDTH, Array, Case

from geometry import Geometry, Hits, dot, unit

SUN_RADIUS = 0.02  # radians
ANISOTROPY = 0.55  # of the Henyey-Greenstein phase function
VOXEL = 0.005  # metres
LIFT = 2e-5  # metres by which a ray starts clear of a surface
SUN = unit(np.array(TO_SUN))


def about(axes: Array, cosines: Array, turns: Array) -> Array:
    """The directions at these angles from the axes."""
    side = unit(np.cross(axes, np.where(abs(axes[..., :1]) < 0.7, [1.0, 0, 0], [0, 1.0, 0])))
    around = side * np.cos(2 * np.pi * turns)[:, None] + np.cross(axes, side) * np.sin(2 * np.pi * turns)[:, None]
    result: Array = axes * cosines[:, None] + around * np.sqrt(np.maximum(1 - cosines**2, 0))[:, None]
    return result


@dataclass
class Paths:
    origin: Array
    direction: Array
    weight: Array
    number: Array
    inside: Array  # a bit for each body
    is_specular: Array  # the path has met only smooth surfaces

    @classmethod
    def start(cls, origins: Array, directions: Array) -> Self:
        count = len(directions)
        return cls(
            origins, directions, np.ones((count, 3)), np.arange(count), np.zeros(count, int), np.ones(count, bool)
        )

    def keep(self, chosen: Array) -> None:
        for each in fields(self):
            setattr(self, each.name, getattr(self, each.name)[chosen])


class PhotonMap:
    """Sums of values by voxel, and by the face of the level."""

    def __init__(self) -> None:
        self.keys: list[Array] = [np.array([-1])]
        self.values: list[Array] = [np.zeros((1, 6))]

    @staticmethod
    def key_of(points: Array, faces: Array) -> Array:
        cells = np.clip(np.floor(points / VOXEL + 1e-2), -2047, 2047).astype(np.int64) + 2048
        result: Array = cells @ np.array([1, 1 << 12, 1 << 24]) + (faces.astype(np.int64) << 36)
        return result

    def add(self, points: Array, faces: Array, values: Array) -> None:
        self.keys.append(self.key_of(points, faces))
        self.values.append(values)

    def merge(self) -> None:
        keys, groups = np.unique(np.concatenate(self.keys), return_inverse=True)
        self.keys, self.values = [keys], [np.stack([np.bincount(groups, each) for each in np.vstack(self.values).T], 1)]

    def read(self, points: Array, faces: Array) -> Array:
        wanted = self.key_of(points, faces)
        found = np.minimum(np.searchsorted(self.keys[0], wanted), len(self.keys[0]) - 1)
        result: Array = self.values[0][found] * (self.keys[0][found] == wanted)[:, None]
        return result


class Tracer:
    IN_GOO = 1 << 20  # stands for a face, in the photon map

    def __init__(self, case: Case, geometry: Geometry, seed: int) -> None:
        self.case, self.geometry, self.random = case, geometry, np.random.default_rng(seed)
        # Where bodies overlap, their media are mixed. The row is a path's `inside`.
        members = np.arange(1 << len(case.goos))[:, None] >> np.arange(len(case.goos)) & 1
        media = np.array([[*goo.absorption, goo.scattering] for goo in case.goos]).reshape(-1, 4)
        self.media = members @ media / np.maximum(members.sum(1, keepdims=True), 1)
        self.photons = PhotonMap()

    def toward_sun(self, count: int) -> Array:
        return about(SUN, 1 - self.random.random(count) * (1 - np.cos(SUN_RADIUS)), self.random.random(count))

    def shoot_photons(self, across: int) -> None:
        frame = about(SUN, np.zeros(2), np.array([0, 0.25]))
        seen = self.geometry.goo_positions @ frame.T
        low, size = seen.min(0) - SUN_RADIUS, np.ptp(seen, axis=0) + 2 * SUN_RADIUS
        places = (np.indices((across, across)).reshape(2, -1).T + self.random.random((across**2, 2))) / across
        to_sun = self.toward_sun(across**2)
        paths = Paths.start(
            (low + places * size) @ frame + SUN * (self.geometry.goo_positions @ SUN).mean() + 3 * to_sun, -to_sun
        )
        paths.weight *= SUN_IRRADIANCE * size.prod() / across**2
        self.follow(paths, is_photon=True)
        self.photons.merge()

    def eye_rays(self, pixels: Array, offsets: Array) -> Paths:
        forward = unit(np.subtract(TARGET, self.case.eye))
        right = unit(np.cross(forward, [0, 1, 0]))
        film = (np.stack([pixels % WIDTH, pixels // WIDTH], 1) + offsets - [WIDTH / 2, HEIGHT / 2]) / (HEIGHT / 2)
        sideways = film @ np.array([right, np.cross(forward, right)]) * np.tan(np.radians(FOV_DEGREES / 2))
        return Paths.start(np.tile(self.case.eye, (len(pixels), 1)), unit(forward + sideways))

    def radiance(self, pixels: Array, batches: int) -> Array:
        """The mean of 16 stratified paths for each batch, in each pixel."""
        strata = np.tile(np.indices((4, 4)).reshape(2, -1).T, (len(pixels), 1))
        total = np.zeros((len(pixels), 3))
        for _ in range(batches):
            paths = self.eye_rays(np.repeat(pixels, 16), (strata + self.random.random(strata.shape)) / 4)
            total += self.follow(paths, is_photon=False).reshape(-1, 16, 3).mean(1)
        return total / batches

    def follow(self, paths: Paths, *, is_photon: bool) -> Array:
        light, bounce = np.zeros_like(paths.weight), 0
        while count := len(paths.number):
            hits, medium = self.geometry.cast(paths.origin, paths.direction), self.media[paths.inside]
            free = self.random.exponential(size=count) / np.maximum(medium[:, 3], 1e-30)
            travel = np.minimum(np.minimum(hits.distance, free), 1e3)
            paths.origin = paths.origin + paths.direction * travel[:, None]
            paths.weight *= np.exp(-medium[:, :3] * travel[:, None])
            escapes, scatters = travel == 1e3, (travel == free)
            at_goo = ~escapes & ~scatters & (self.geometry.body[hits.triangle] >= 0)
            lands = ~escapes & ~scatters & ~at_goo
            if is_photon:
                self.store(paths, hits, np.flatnonzero(scatters), np.flatnonzero(lands & (bounce > 0)))
                alive = at_goo
            else:
                sees_sun = paths.is_specular & (paths.direction @ SUN > np.cos(SUN_RADIUS))
                sky = np.array(SKY) + (sees_sun * SUN_IRRADIANCE / (np.pi * SUN_RADIUS**2))[:, None]
                light[paths.number[escapes]] += (paths.weight * sky)[escapes]
                light[paths.number[scatters]] += self.scatter(paths, np.flatnonzero(scatters))
                light[paths.number[lands]] += self.bounce(paths, hits, np.flatnonzero(lands))
                alive = ~escapes
            self.refract(paths, hits, np.flatnonzero(at_goo), is_photon=is_photon, is_first=bounce == 0)
            bounce += 1
            odds = np.minimum(5 * paths.weight.max(1), 0.96) if bounce > 8 and not is_photon else np.full(count, 1.0)
            paths.weight /= np.maximum(odds, 1e-30)[:, None]
            paths.keep(alive & (self.random.random(count) < odds) & (not is_photon or bounce < 24))
        return light

    def store(self, paths: Paths, hits: Hits, scattered: Array, landed: Array) -> None:
        fluence = paths.weight[scattered] / (self.media[paths.inside[scattered], 3:] * VOXEL**3)
        values = np.hstack([fluence, paths.direction[scattered]])
        self.photons.add(paths.origin[scattered], np.full(len(scattered), self.IN_GOO), values)
        irradiance = np.pad(paths.weight[landed] / VOXEL**2, ((0, 0), (0, 3)))
        self.photons.add(paths.origin[landed], hits.triangle[landed] // 2, irradiance)

    def scatter(self, paths: Paths, chosen: Array) -> Array:
        """Turns paths in milky goo, and returns the sunlight that they gather there."""
        g, direction = ANISOTROPY, paths.direction[chosen]
        stored = self.photons.read(paths.origin[chosen], np.full(len(chosen), self.IN_GOO))
        phase = (1 - g * g) / (4 * np.pi * (1 + g * g + 2 * g * dot(direction, unit(stored[:, 3:]))) ** 1.5)
        ratio = (1 - g * g) / (1 + g - 2 * g * self.random.random(len(chosen)))
        paths.direction[chosen] = about(direction, (1 + g * g - ratio**2) / (2 * g), self.random.random(len(chosen)))
        paths.is_specular[chosen] = False
        result: Array = paths.weight[chosen] * stored[:, :3] * phase[:, None]
        return result

    def bounce(self, paths: Paths, hits: Hits, chosen: Array) -> Array:
        """Reflects paths from the level, and returns the sunlight that they gather there."""
        count, normal, triangle = len(chosen), hits.flat_normal[chosen], hits.triangle[chosen]
        if count == 0:
            return np.zeros((0, 3))
        caustic = self.photons.read(paths.origin[chosen], triangle // 2)[:, :3]
        paths.weight[chosen] *= self.geometry.albedo(triangle, paths.origin[chosen])
        paths.origin[chosen] += LIFT * normal
        to_sun = self.toward_sun(count)
        is_lit = np.isinf(self.geometry.cast(paths.origin[chosen], to_sun).distance)
        direct = SUN_IRRADIANCE * np.maximum(dot(to_sun, normal), 0) * is_lit
        paths.direction[chosen] = about(normal, np.sqrt(self.random.random(count)), self.random.random(count))
        paths.is_specular[chosen] = False
        result: Array = paths.weight[chosen] * (caustic + direct[:, None]) / np.pi
        return result

    def refract(self, paths: Paths, hits: Hits, chosen: Array, *, is_photon: bool, is_first: bool) -> None:
        direction, before = paths.direction[chosen], paths.inside[chosen]
        enters = dot(direction, hits.flat_normal[chosen]) < 0
        side = np.where(enters, 1.0, -1.0)[:, None]
        flat, smooth = hits.flat_normal[chosen] * side, hits.smooth_normal[chosen] * side
        normal = np.where(dot(direction, smooth)[:, None] < 0, smooth, flat)
        bit = 1 << self.geometry.body[hits.triangle[chosen]]
        after = np.where(enters, before | bit, before & ~bit)
        eta = np.where(before > 0, IOR, 1) / np.where(after > 0, IOR, 1)
        near = -dot(direction, normal)
        far = np.sqrt(np.maximum(1 - eta**2 * (1 - near**2), 0))
        reflectance = (
            ((eta * near - far) / (eta * near + far)) ** 2 + ((near - eta * far) / (near + eta * far)) ** 2
        ) / 2
        # The first reflection is faint but plain to see, so it is sampled more often.
        odds = np.clip(reflectance, 0.125 if is_first else 1e-9, 1)
        mirrors = self.random.random(len(chosen)) < odds
        paths.weight[chosen] *= np.where(mirrors, reflectance / odds, (1 - reflectance) / np.maximum(1 - odds, 1e-30))[
            :, None
        ]
        bent = direction * eta[:, None] + normal * (eta * near - far)[:, None]
        onward = unit(np.where(mirrors[:, None], direction + 2 * normal * near[:, None], bent))
        crosses = dot(onward, flat) < 0
        if not is_photon:
            paths.weight[chosen] *= np.where(crosses, eta**2, 1)[:, None]
        paths.inside[chosen] = np.where(crosses, after, before)
        paths.direction[chosen] = onward
        paths.origin[chosen] += flat * np.where(crosses, -LIFT, LIFT)[:, None]
