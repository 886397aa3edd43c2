"""The whole command, from a saved linkage matrix to a figure, against SciPy with matplotlib.

The peer is timed inside this process, with its modules already imported.
"""

import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import dendrank
import numpy as np
from file_cases import command
from matplotlib import rc_context
from matplotlib.figure import Figure
from measure import Contest
from scipy.cluster import hierarchy
from shapes import blob_points

Folder = tempfile.TemporaryDirectory[str]


def run(folder: Folder, words: str, output: str, threads: int | None) -> bytes:
    """The folder lasts as long as the calls that refer to it."""
    options = ["--quiet", "--threads", str(threads or 0), "-o", output]
    subprocess.run([command(), *words.split(), *options], cwd=folder.name, check=True)
    return Path(folder.name, output).read_bytes()


def prepare(n: int, seed: int) -> Folder:
    """A folder with `points.npy`, and their linkage matrix as `tree.npy`."""
    command()
    folder = tempfile.TemporaryDirectory()
    points = blob_points(n, np.random.default_rng(seed), 10 if n <= 5000 else 2)
    np.save(Path(folder.name, "points.npy"), points)
    np.save(Path(folder.name, "tree.npy"), dendrank.linkage(points, "ward"))
    return folder


def every_leaf(n: int, seed: int) -> Contest:
    """Both sides draw and name all n leaves, as SVG text."""
    folder = prepare(n, seed)

    def peer() -> bytes:
        figure = Figure(figsize=(4, n / 7))
        tree = np.load(Path(folder.name, "tree.npy"))
        hierarchy.dendrogram(tree, orientation="left", ax=figure.subplots())
        # Its default, an outline for each glyph, is slower.
        with rc_context({"svg.fonttype": "none"}):
            figure.savefig(Path(folder.name, "peer.svg"))
        return Path(folder.name, "peer.svg").read_bytes()

    def check(ours: bytes, theirs: bytes) -> None:
        names = [f">{leaf}</text>".encode() for leaf in range(n)]
        assert all(name in svg for svg in (ours, theirs) for name in names)

    ours = partial(run, folder, "cluster tree.npy --k 8 --leaves all", "ours.svg")
    return Contest(ours, peer, check, is_command=True)


def within(megabytes: int, n: int, words: str, output: str, seed: int) -> Contest:
    def check(ours: bytes, _: None) -> None:
        assert 1000 < len(ours) < megabytes * 1e6

    return Contest(partial(run, prepare(n, seed), words, output), None, check, is_command=True)


def cases(seed: int) -> Iterator[tuple[str, Callable[[], Contest]]]:
    yield "figure 2000 every leaf", partial(every_leaf, 2000, seed)
    for name, verb in (("dendrogram", "cluster"), ("ordination", "pcoa")):
        words = f"{verb} tree.npy --k 8"
        yield f"figure 100000 {name}", partial(within, 5, 100_000, words, "ours.svg", seed)
    words = "report points.npy --metric euclidean"
    yield "figure 5000 report", partial(within, 10, 5000, words, "ours.html", seed)
