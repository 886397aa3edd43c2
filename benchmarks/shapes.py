"""Seeded condensed matrices: five usual shapes, and awkward ones that look for cliffs."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import pdist

Matrix = NDArray[np.float64]
Shape = Callable[[int, np.random.Generator], Matrix]


def blob_points(n: int, rng: np.random.Generator, d: int = 10) -> Matrix:
    centres = rng.normal(scale=3, size=(30, d))
    return centres[rng.integers(30, size=n)] + rng.normal(size=(n, d))


def plane(n: int, rng: np.random.Generator) -> Matrix:
    return pdist(rng.random((n, 2)))


def blobs(n: int, rng: np.random.Generator) -> Matrix:
    return pdist(blob_points(n, rng))


def gauss64(n: int, rng: np.random.Generator) -> Matrix:
    return pdist(rng.normal(size=(n, 64)))


def random(n: int, rng: np.random.Generator) -> Matrix:
    return rng.random(n * (n - 1) // 2)


def ratings(n: int, rng: np.random.Generator) -> Matrix:
    values = blobs(n, rng)
    values /= 3
    return values.round(out=values).clip(1, 7, out=values)


def skewed(n: int, rng: np.random.Generator) -> Matrix:
    """Points with heavy tails, so that distances span many orders of magnitude."""
    return pdist(rng.standard_cauchy((n, 3)) ** 3)


def saturated(n: int, rng: np.random.Generator) -> Matrix:
    """One value for nine tenths of the pairs, as in Mash output."""
    values = blobs(n, rng)
    return np.minimum(values, np.quantile(values[::97], 0.1), out=values)


def duplicated(n: int, rng: np.random.Generator) -> Matrix:
    """Twenty copies of each point, on average."""
    points = rng.normal(size=(n // 20 + 1, 5))
    return pdist(points[rng.integers(len(points), size=n)])


def chained(n: int, rng: np.random.Generator) -> Matrix:
    """Each object is farther from all earlier ones than they are from each other."""
    reach = np.cumsum(rng.random(n))
    return np.concatenate([reach[i + 1 :] for i in range(n)])


def sorted_rows(n: int, rng: np.random.Generator) -> Matrix:
    return pdist(np.sort(rng.normal(size=n))[:, None])


def counts(n: int, rng: np.random.Generator) -> Matrix:
    """Small whole numbers, like SNP distances."""
    return pdist(rng.random((n, 120)) < rng.random(120) / 2, "cityblock")


USUAL: dict[str, Shape] = {s.__name__: s for s in (plane, blobs, gauss64, random, ratings)}
AWKWARD: dict[str, Shape] = {
    s.__name__: s for s in (skewed, saturated, duplicated, chained, sorted_rows, counts)
}
