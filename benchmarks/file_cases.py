"""The whole command on a large text matrix, against a script that uses pandas and fastcluster."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import dendrank
import numpy as np
from measure import Contest
from scipy.spatial.distance import squareform
from shapes import USUAL, Matrix

ROOT = Path(__file__).resolve().parent.parent
# Tools such as PHYLIP round their output, and QIIME 2 does not.
FORMATS = {"rounded": "%.6f", "exact": "%.17g"}
PEER = """
import sys, fastcluster, numpy, pandas
from scipy.spatial.distance import squareform
frame = pandas.read_csv(sys.argv[1], sep="\\t", index_col=0)
numpy.save(sys.argv[2], fastcluster.linkage(squareform(frame.to_numpy(), checks=False), "average"))
"""


@cache
def command() -> Path:
    build = ["cargo", "build", "--quiet", "--release", "--package", "dendrank-cli"]
    subprocess.run(build, cwd=ROOT, check=True)
    return ROOT / "target" / "release" / "dendrank"


def write_matrix(path: Path, square: Matrix, number_format: str) -> None:
    labels = [f"sample_{index}" for index in range(len(square))]
    row_format = "\t".join(["%s", *[number_format] * len(square)]) + "\n"
    with path.open("w") as file:
        file.write("\t".join(["", *labels]) + "\n")
        for label, row in zip(labels, square, strict=True):
            file.write(row_format % (label, *row.tolist()))


def contest(n: int, precision: str, method: str, seed: int) -> Contest:
    # The folder lasts as long as the calls that refer to it.
    folder = tempfile.TemporaryDirectory()
    source = Path(folder.name, "matrix.tsv")
    y = USUAL["blobs"](n, np.random.default_rng(seed))
    write_matrix(source, squareform(y), FORMATS[precision])

    def run(*words: str | Path) -> Matrix:
        result = Path(folder.name, "linkage.npy")
        subprocess.run([*words, result], check=True)
        linkage: Matrix = np.load(result)
        return linkage

    def ours(threads: int | None) -> Matrix:
        options = ["--quiet", "--method", method, "--threads", str(threads or 0)]
        return run(command(), "cluster", source, *options, "-o")

    def check(z: Matrix, peer: Matrix) -> None:
        expected = peer if method == "average" else dendrank.linkage(y, method)
        # Rounding makes ties, which two programs may settle differently.
        np.testing.assert_allclose(
            z[:, 2], expected[:, 2], rtol=1e-2 if precision == "rounded" else 1e-9
        )

    command()
    return Contest(ours, partial(run, sys.executable, "-c", PEER, source), check, is_command=True)


def cases(seed: int) -> Iterator[tuple[str, Callable[[], Contest]]]:
    for n, precision in (500, "exact"), (5000, "rounded"), (5000, "exact"), (16_000, "rounded"):
        for method in ("minimedian", "average"):
            yield f"file {n} {precision} {method}", partial(contest, n, precision, method, seed)
