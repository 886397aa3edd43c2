"""Metrics, and linkages straight from a table, against the fastest peer for each."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import dendrank
import fastcluster
import numpy as np
import quitefastmst
from linkage_cases import check_same_tree
from measure import Contest
from scipy.cluster.hierarchy import is_valid_linkage
from scipy.spatial.distance import pdist
from shapes import Matrix, blob_points

METRICS = ["braycurtis", "euclidean", "cosine", "jaccard"]


def table(shape: str, n: int, d: int, seed: int) -> Matrix:
    rng = np.random.default_rng(seed)
    if shape == "blobs":
        return blob_points(n, rng, d)
    return rng.normal(size=(n, d)) if shape == "gauss" else rng.random((n, d))


def distances(metric: str, n: int, d: int, seed: int) -> Contest:
    x: Any = table("uniform", n, d, seed)
    x = x > 0.7 if metric == "jaccard" else x
    return Contest(
        lambda threads: dendrank.pdist(x, metric, threads=threads),
        partial(pdist, x, metric),
        partial(np.testing.assert_allclose, rtol=1e-11),
    )


def check_spanning_tree(z: Matrix, peer: tuple[Matrix, Any]) -> None:
    np.testing.assert_allclose(z[:, 2], peer[0], rtol=1e-6)


def check_shape(z: Matrix, _peer: None) -> None:
    assert is_valid_linkage(z)
    assert np.all(np.diff(z[:, 2]) >= 0)


def clustering(shape: str, n: int, d: int, method: str, memory: str | None, seed: int) -> Contest:
    x = table(shape, n, d, seed)

    def ours(threads: int | None) -> Matrix:
        return dendrank.cluster(x, method, "euclidean", threads=threads, max_memory=memory).linkage

    if memory:
        return Contest(ours, None, check_shape, is_long=n * d > 3_000_000)
    if method == "single":
        return Contest(ours, partial(quitefastmst.mst_euclid, x), check_spanning_tree)
    by_centres = method in ("ward", "centroid", "median")
    peer = fastcluster.linkage_vector if by_centres else fastcluster.linkage
    return Contest(ours, partial(peer, x, method), check_same_tree)


def cases(seed: int) -> Iterator[tuple[str, Callable[[], Contest]]]:
    for n, d in (100, 30), (8000, 200):
        for metric in METRICS:
            yield f"pdist {n}x{d} {metric}", partial(distances, metric, n, d, seed)
    plans: list[tuple[str, int, int, str, str | None]] = [
        (shape, n, 32, method, None)
        for shape, n in [("gauss", 500), ("gauss", 20_000), ("blobs", 20_000)]
        for method in ("average", "complete", "ward", "centroid", "single")
    ]
    plans += [
        ("uniform", 1_000_000, 2, "single", None),
        ("uniform", 1_000_000, 2, "ward", "1G"),
        ("gauss", 100_000, 32, "minimedian", "8G"),
    ]
    for shape, n, d, method, memory in plans:
        name = f"table {shape} {n}x{d} {method}" + (f" in {memory}B" if memory else "")
        yield name, partial(clustering, shape, n, d, method, memory, seed)
