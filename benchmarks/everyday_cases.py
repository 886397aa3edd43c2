"""The steps around a clustering: cuts, trees, every metric, other inputs, files and start-up."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import dendrank
import fastcluster
import numpy as np
import pandas as pd
import skbio
from file_cases import ROOT, command
from linkage_cases import check_same_tree, matrix
from measure import Contest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster import hierarchy
from scipy.spatial import distance
from shapes import Matrix, blob_points

Case = tuple[str, Callable[[], Contest]]

MEASURED = [
    "sqeuclidean",
    "seuclidean",
    "mahalanobis",
    "cityblock",
    "chebyshev",
    "minkowski:3",
    "minkowski:1.5",
    "canberra",
    "correlation",
    "jensenshannon",
    "hamming",
]
PRESENT = ["dice", "yule", "rogerstanimoto", "russellrao", "sokalsneath"]
FOLDER = tempfile.TemporaryDirectory()


@cache
def ward(n: int, seed: int) -> Matrix:
    return dendrank.linkage(blob_points(n, np.random.default_rng(seed), 2), "ward")


def same_partition(ours: Any, peer: Any) -> None:
    assert hierarchy.is_isomorphic(ours, peer)


def on_tree(job: str, n: int, seed: int) -> Contest:
    """Both sides start from a linkage matrix, and check it."""
    z = ward(n, seed)
    tree, height, tips = (
        partial(dendrank.Dendrogram.from_linkage, z),
        z[-20, 2],
        list(map(str, range(n))),
    )
    if job == "cut":
        return Contest(
            lambda _: tree().cut(20), partial(hierarchy.fcluster, z, 20, "maxclust"), same_partition
        )
    if job == "height":
        return Contest(
            lambda _: tree().cut(height=height),
            partial(hierarchy.fcluster, z, height, "distance"),
            same_partition,
        )
    if job == "leaves":
        return Contest(
            lambda _: tree().leaf_order, partial(hierarchy.leaves_list, z), assert_array_equal
        )
    if job == "cophenetic":
        return Contest(
            lambda _: tree().cophenetic(), partial(hierarchy.cophenet, z), assert_array_equal
        )

    def check(ours: Any, peer: Any) -> None:
        assert (
            (len(ours), peer.count(tips=True)) == (n, n)
            if job == "parse"
            else ours.count(",") == peer.count(",")
        )

    if job == "newick":
        return Contest(
            lambda _: tree().to_newick(),
            lambda: str(skbio.TreeNode.from_linkage_matrix(z, tips)),
            check,
        )
    text = tree().to_newick()
    return Contest(
        lambda _: dendrank.Tree.from_newick(text),
        partial(skbio.TreeNode.read, [text], "newick"),
        check,
    )


def metric(name: str, n: int, d: int, seed: int) -> Contest:
    x: Any = np.random.default_rng(seed).gamma(1, size=(n, d))
    x = x > 1 if name in PRESENT else x.round() if name == "hamming" else x
    name, _, power = name.partition(":")
    keywords: dict[str, Any] = {"p": float(power)} if power else {}
    return Contest(
        lambda threads: dendrank.pdist(x, name, threads=threads, **keywords),
        partial(distance.pdist, x, name, **keywords),
        partial(assert_allclose, rtol=1e-9),
    )


def layout(kind: str, n: int, seed: int) -> Contest:
    """The peer's time includes whatever it takes to get its condensed doubles."""
    y: Any = matrix("blobs", n, seed)
    data = y.astype(np.float32) if kind == "f32" else distance.squareform(y)
    if kind == "frame":
        labels = [f"sample {index}" for index in range(n)]
        data = pd.DataFrame(data, labels, labels)

    def peer() -> Any:
        return fastcluster.linkage(
            data if kind == "f32" else distance.squareform(data, checks=False), "average"
        )

    def check(z: Matrix, expected: Matrix) -> None:
        if kind == "f32":
            assert_allclose(z[:, 2].sum(), expected[:, 2].sum(), rtol=1e-5)
        else:
            check_same_tree(z, expected)

    return Contest(
        lambda threads: dendrank.cluster(data, "average", threads=threads).linkage, peer, check
    )


def reader(kind: str, n: int, seed: int) -> Contest:
    path, labels = Path(FOLDER.name, f"input.{kind}"), [f"s{index}" for index in range(n)]
    if kind in ("csv", "csv.gz", "xlsx"):
        frame = pd.DataFrame(
            np.random.default_rng(seed).normal(size=(n, 50)).round(4), labels
        ).add_prefix("v")
        (frame.to_excel if kind == "xlsx" else frame.to_csv)(path)
        read = partial(pd.read_excel if kind == "xlsx" else pd.read_csv, path, index_col=0)
        return Contest(lambda _: dendrank.read_table(path).values, read, assert_allclose)
    y = matrix("blobs", n, seed).round(6)
    if kind == "pairs":
        first, second = (np.array(labels)[ends] for ends in np.triu_indices(n, 1))
        pd.DataFrame({"a": first, "b": second, "d": y}).to_csv(path, sep="\t", index=False)
        return Contest(
            lambda _: dendrank.read_matrix(path).condensed,
            lambda: pd.read_csv(path, sep="\t").d,
            assert_allclose,
        )
    dendrank.Matrix(y, labels).save(path)
    return Contest(
        lambda _: dendrank.read_matrix(path).condensed,
        lambda: skbio.DistanceMatrix.read(
            path, "lsmat" if kind == "tsv" else "phylip_dm"
        ).condensed_form(),
        assert_allclose,
    )


def writer(n: int, seed: int) -> Contest:
    ours, theirs = (Path(FOLDER.name, name) for name in ("ours.tsv", "peer.tsv"))
    result = dendrank.Matrix(matrix("blobs", n, seed), [f"s{index}" for index in range(n)])

    def check(*_: object) -> None:
        assert_array_equal(dendrank.read_matrix(ours), dendrank.read_matrix(theirs))

    return Contest(lambda _: result.save(ours), partial(result.to_skbio().write, theirs), check)


def start_up(interface: str) -> Contest:
    """A whole process that clusters 21 cities, against the same with NumPy and fastcluster."""
    source = ROOT / "examples/eurodist.csv"
    read = f"numpy.loadtxt({str(source)!r}, delimiter=',', skiprows=1, usecols=range(1, 22))"
    link = f"fastcluster.linkage({read}[numpy.triu_indices(21, 1)], 'average')"
    peer = f"import numpy, fastcluster; print({link}[-1, 2])"
    tree = f"dendrank.cluster(dendrank.read_matrix({str(source)!r}), 'average')"
    code = f"import dendrank; print({tree}.linkage[-1, 2])"
    commands = {"binary": command(), "wheel": Path(sys.executable).with_name("dendrank")}
    words: list[Any] = (
        [commands[interface], "cluster", source, "--method=average", "--json"]
        if interface in commands
        else [sys.executable, "-c", code]
    )

    def check(ours: bytes, theirs: bytes) -> None:
        assert theirs[:8] in ours

    run = subprocess.check_output
    return Contest(
        lambda _: run(words, stderr=subprocess.DEVNULL),
        lambda: run([sys.executable, "-c", peer]),
        check,
        is_command=True,
    )


def cases(seed: int) -> Iterator[Case]:
    for job in ("cut", "height", "leaves", "newick", "parse", "cophenetic"):
        for n in (100, 2000, 10_000) if job == "cophenetic" else (100, 10_000, 100_000):
            yield f"everyday {job} {n}", partial(on_tree, job, n, seed)
    for n, d in (100, 30), (2000, 100):
        for name in MEASURED + PRESENT:
            yield f"everyday pdist {n}x{d} {name}", partial(metric, name, n, d, seed)
    for n in (100, 2000, 10_000):
        for kind in ("f32", "square", "frame"):
            yield f"everyday average {kind} {n}", partial(layout, kind, n, seed)
    sizes = {
        "csv": 100_000,
        "csv.gz": 20_000,
        "xlsx": 2000,
        "tsv": 2000,
        "phy": 2000,
        "pairs": 2000,
    }
    for kind, large in sizes.items():
        for n in (100, large):
            yield f"everyday read {kind} {n}", partial(reader, kind, n, seed)
    for n in (100, 2000):
        yield f"everyday write tsv {n}", partial(writer, n, seed)
    for interface in ("binary", "wheel", "python"):
        yield f"everyday start {interface}", partial(start_up, interface)
