"""Fit, silhouettes, leaf order and constrained linkage, against their peers."""

import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import dendrank
import numpy as np
from linkage_cases import matrix
from measure import Contest
from scipy import spatial, stats
from scipy.cluster import hierarchy
from shapes import Matrix, blob_points
from sklearn.cluster import ward_tree
from sklearn.metrics import silhouette_score
from sklearn.neighbors import kneighbors_graph

# An Rscript that has adespatial. Without it, constrained linkage is timed alone.
RSCRIPT = os.environ.get("ADESPATIAL_RSCRIPT")
# R reads its input once, and then clusters it for each line that it gets.
CONSTRAINED = """
arguments <- commandArgs(TRUE)
n <- as.integer(arguments[2])
d <- structure(readBin(file.path(arguments[1], "y"), 0, choose(n, 2)), Size = n, class = "dist")
links <- as.matrix(read.table(file.path(arguments[1], "edges"))) + 1L
suppressMessages(library(adespatial))
input <- file("stdin", "r")
while (length(method <- readLines(input, 1))) {
  cat(sum(constr.hclust(d, method, links)$height), "\\n")
  flush(stdout())
}
"""


def close(ours: Any, peer: Any) -> None:
    np.testing.assert_allclose(ours, peer, rtol=1e-8)


def cophenetic(shape: str, n: int, seed: int) -> Contest:
    y = matrix(shape, n, seed)
    tree = dendrank.cluster(y, "average")
    z = tree.linkage
    return Contest(
        lambda threads: tree.cophenetic_correlation(y, threads=threads),
        lambda: hierarchy.cophenet(z, y)[0],
        close,
    )


def spearman(shape: str, n: int, seed: int) -> Contest:
    """A whole row of `compare`, clustering included, against SciPy's Spearman correlation alone."""
    y = matrix(shape, n, seed)
    z = dendrank.linkage(y, "average")
    return Contest(
        lambda threads: dendrank.compare(y, "average", threads=threads).methods[0].spearman,
        lambda: stats.spearmanr(y, hierarchy.cophenet(z))[0],
        close,
    )


def silhouettes(shape: str, n: int, seed: int) -> Contest:
    y = matrix(shape, n, seed)
    tree, square = dendrank.cluster(y, "ward"), spatial.distance.squareform(y)
    cuts = [tree.cut(k) for k in range(2, 21)]
    return Contest(
        lambda threads: list(tree.silhouettes(y, threads=threads).values()),
        lambda: [silhouette_score(square, cut, metric="precomputed") for cut in cuts],
        close,
    )


def leaf_order(shape: str, n: int, seed: int) -> Contest:
    y = matrix(shape, n, seed)
    tree = dendrank.cluster(y, "average")

    def cost(z: Matrix) -> float:
        order = hierarchy.leaves_list(z)
        return float(spatial.distance.squareform(y)[order[1:], order[:-1]].sum())

    def check(ours: Matrix, peer: Matrix) -> None:
        assert cost(ours) <= cost(peer) * (1 + 1e-12)

    return Contest(
        lambda threads: tree.optimally_ordered(y, threads=threads).linkage,
        partial(hierarchy.optimal_leaf_ordering, tree.linkage, y),
        check,
    )


def constrained_input(shape: str, n: int, rng: np.random.Generator) -> tuple[Matrix, Matrix]:
    """Observations and their neighbours: a drifting series, noise in a row, or a patchy map."""
    noise, chain = rng.normal(size=(n, 8)), np.c_[: n - 1, 1:n]
    if shape != "map":
        return noise + (shape == "series") * 0.2 * rng.normal(size=(n, 8)).cumsum(axis=0), chain
    places = rng.random((n, 2))
    triangles = spatial.Delaunay(places).simplices
    sides = np.sort(np.vstack([triangles[:, :2], triangles[:, 1:], triangles[:, ::2]]))
    return noise + 2 * np.sin(places @ rng.normal(scale=6, size=(2, 8))), np.unique(sides, axis=0)


def constrained(shape: str, n: int, method: str, seed: int) -> Contest:
    """`minimedian` is timed against adespatial's `average`."""
    points, edges = constrained_input(shape, n, np.random.default_rng(seed))
    y, theirs = (
        dendrank.pdist(points),
        {"ward": "ward.D2", "minimedian": "average"}.get(method, method),
    )

    def ours(threads: int | None) -> Matrix:
        return dendrank.cluster(y, method, neighbors=edges, threads=threads).linkage

    def check(z: Matrix, heights: float | None) -> None:
        assert hierarchy.is_valid_linkage(z)
        if heights is not None and method != "minimedian":
            np.testing.assert_allclose(z[:, 2].sum(), heights, rtol=1e-6)

    if RSCRIPT is None or n > 5000:
        return Contest(ours, None, check)
    folder = tempfile.TemporaryDirectory()
    y.tofile(Path(folder.name, "y"))
    np.savetxt(Path(folder.name, "edges"), edges, "%d")
    Path(folder.name, "peer.R").write_text(CONSTRAINED)
    command = [RSCRIPT, str(Path(folder.name, "peer.R")), folder.name, str(n)]
    session = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def peer(_: object = folder) -> float:
        assert session.stdout is not None
        print(theirs, file=session.stdin, flush=True)
        return float(session.stdout.readline())

    return Contest(ours, peer, check)


def connectivity(n: int, seed: int) -> Contest:
    """Ward from a table, along its rows' order and their five nearest neighbours."""
    points = blob_points(n, np.random.default_rng(seed))
    graph = kneighbors_graph(points, 5).tolil()
    graph.setdiag(1, 1)
    graph = graph.tocsr()
    return Contest(
        lambda threads: dendrank.cluster(
            points, "ward", "euclidean", neighbors=graph, threads=threads
        ).linkage[:, 2],
        lambda: ward_tree(points, connectivity=graph, return_distance=True)[4],
        close,
    )


def cases(seed: int) -> Iterator[tuple[str, Callable[[], Contest]]]:
    for job, sizes in (
        (cophenetic, (100, 10_000)),
        (silhouettes, (100, 10_000)),
        (spearman, (100, 5000)),
        (leaf_order, (100, 4000)),
    ):
        for n in sizes:
            for shape in ("blobs", "gauss64"):
                yield f"{job.__name__} {shape} {n}", partial(job, shape, n, seed)
    for shape in ("series", "noise", "map"):
        for n in (5000, 20_000):
            for method in ("average", "ward", "minimedian", "single"):
                yield (
                    f"constrained {shape} {n} {method}",
                    partial(constrained, shape, n, method, seed),
                )
    yield "connectivity 20000 ward", partial(connectivity, 20_000, seed)
