"""Linkage of a matrix against fastcluster. A rank linkage is timed against its `average`."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache, partial

import dendrank
import fastcluster
import numpy as np
from measure import Contest
from scipy.cluster.hierarchy import is_valid_linkage, leaves_list
from shapes import AWKWARD, USUAL, Matrix

OTHER_METHODS = ["quantile:0.1", "quantile:0.9", "maximedian", "ill:2", "ill:10"]
SHARED_METHODS = ["complete", "weighted", "ward", "single", "centroid", "median"]


@lru_cache(maxsize=1)
def matrix(shape: str, n: int, seed: int) -> Matrix:
    return (USUAL | AWKWARD)[shape](n, np.random.default_rng(seed))


def rank(method: str, pairs: int) -> int:
    name, _, parameter = method.partition(":")
    if name == "ill":
        return min(int(parameter), pairs)
    if name == "maximedian":
        return pairs // 2 + 1
    return math.ceil(Fraction(parameter or "1/2") * pairs)


def check_heights(y: Matrix, method: str, z: Matrix, _peer: object) -> None:
    """No peer gives the same tree, so recompute a spread of merges from their definition."""
    assert is_valid_linkage(z)
    n, order = len(z) + 1, leaves_list(z)
    sizes = np.concatenate([np.ones(n), z[:, 3]]).astype(int)
    starts = np.zeros(2 * n - 1, dtype=int)
    for merge in reversed(range(n - 1)):
        a, b = z[merge, :2].astype(int)
        starts[a], starts[b] = starts[n + merge], starts[n + merge] + sizes[a]
    for row in z[np.unique(n - np.geomspace(2, n, 40).astype(int))]:
        left, right = (order[starts[node] :][: sizes[node]] for node in row[:2].astype(int))
        if len(left) * len(right) <= 2_000_000:
            i, j = np.minimum.outer(left, right), np.maximum.outer(left, right)
            cross = y[i * (2 * n - i - 1) // 2 + j - i - 1].ravel()
            place = rank(method, cross.size) - 1
            assert np.partition(cross, place)[place] == row[2]


def check_same_tree(z: Matrix, peer: Matrix) -> None:
    np.testing.assert_array_equal(z[:, [0, 1, 3]], peer[:, [0, 1, 3]])
    np.testing.assert_allclose(z[:, 2], peer[:, 2], rtol=1e-10)


def check_tied_tree(z: Matrix, peer: Matrix) -> None:
    """Two programs settle ties differently, so their heights agree only on the whole."""
    assert is_valid_linkage(z)
    np.testing.assert_allclose(z[:, 2].mean(), peer[:, 2].mean(), rtol=0.1)


def contest(shape: str, n: int, method: str, seed: int, with_peer: bool = True) -> Contest:
    y = matrix(shape, n, seed)

    def ours(threads: int | None) -> Matrix:
        if threads is None:
            return dendrank.linkage(y, method)
        return dendrank.cluster(y, method, threads=threads).linkage

    if method == "average" or method in SHARED_METHODS:
        check = (
            check_same_tree if shape in ("plane", "blobs", "gauss64", "random") else check_tied_tree
        )
        return Contest(ours, partial(fastcluster.linkage, y, method), check)
    peer = partial(fastcluster.linkage, y, "average") if with_peer else None
    return Contest(ours, peer, partial(check_heights, y, method))


def cases(seed: int) -> Iterator[tuple[str, Callable[[], Contest]]]:
    both = ["minimedian", "average"]
    plans = [("linkage", shape, n, both) for n in (50, 500, 2000) for shape in USUAL]
    plans += [("shared", "blobs", n, SHARED_METHODS) for n in (50, 500, 2000)]
    for shape in USUAL:
        plans += [("linkage", shape, 20_000, both + OTHER_METHODS)]
        plans += [("shared", shape, 20_000, SHARED_METHODS)]
    plans += [("linkage", shape, 20_000, both) for shape in AWKWARD]
    plans += [("scaling", shape, n, ["minimedian"]) for shape in USUAL for n in (10_000, 40_000)]
    for kind, shape, n, methods in plans:
        for method in methods:
            make = partial(contest, shape, n, method, seed, kind != "scaling")
            yield f"{kind} {shape} {n} {method}", make
