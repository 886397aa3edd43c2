"""The R package against R's fastcluster, vegan and ape, in one R session."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

from measure import Contest

HERE = Path(__file__).resolve().parent


@cache
def session() -> "subprocess.Popen[str]":
    """Installs the package beside Python's, and starts R. It ends when its input closes."""
    library = Path(sys.prefix, "r-library")
    library.mkdir(exist_ok=True)
    environment = {"CARGO_TARGET_DIR": str(HERE.parent / "target"), **os.environ}
    install = ["R", "CMD", "INSTALL", "--clean", f"--library={library}", HERE.parent / "bindings/r"]
    subprocess.run(list(map(str, install)), env=environment, stdout=sys.stderr, check=True)
    return subprocess.Popen(
        ["Rscript", HERE / "r_session.R"],
        env={**os.environ, "R_LIBS": str(library)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def run(line: str) -> None:
    r = session()
    assert r.stdin is not None
    assert r.stdout is not None
    print(line, file=r.stdin, flush=True)
    if r.stdout.readline() != "done\n":
        raise RuntimeError(f"R failed on: {line}")


def contest(seed: int, make: str, ours: str, peer: str, check: str, repeats: int = 1) -> Contest:
    """Four pieces of R. The calls see the input as `x`, and the check sees `ours` and `peer`.

    A quick call `repeats`, or the exchange with R would be much of its time.
    """
    run(f"x <- ours <- peer <- NULL; gc(); set.seed({seed}); x <- {make}")
    for name, call in ("run_ours", ours), ("run_peer", peer):
        run(f"{name} <- function() {{ for (i in 1:{repeats}) result <- {call}; result }}")
    return Contest(
        lambda threads: run(f"options(dendrank.threads = {threads or 'NULL'}); ours <- run_ours()"),
        partial(run, "peer <- run_peer()"),
        lambda *_: run(check),
        is_command=True,
        repeats=repeats,
    )


def repeats_for(n: int) -> int:
    return 100 if n <= 100 else 1


def cases(seed: int) -> Iterator[tuple[str, Callable[[], Contest]]]:
    if shutil.which("Rscript") is None:
        return
    case = partial(partial, contest, seed)
    methods = ("average", "ward.D2", "complete", "single")
    plans = [(method, "blobs", n) for n in (100, 1000, 5000) for method in methods]
    plans += [("average", shape, 20_000) for shape in ("plane", "blobs", "gauss64", "random")]
    for method, shape, n in plans:
        yield (
            f"R {method} {shape} {n} against fastcluster",
            case(
                f"shape('{shape}', {n})",
                f"linkage(x, '{method}')",
                f"fastcluster::hclust(x, '{method}')",
                "agree(ours$height, peer$height); agree(cutree(ours, 30), cutree(peer, 30))",
                repeats_for(n),
            ),
        )
    for n in 100, 5000:
        tree = f"linkage(shape('blobs', {n}), 'average')"
        same_groups = "agree(match(ours, ours), match(peer, peer))"
        for name, ours, peer, check in [
            ("cut", "cut_tree(x, 20)", "cutree(x, 20)", same_groups),
            ("cophenetic", "dissimilarities(x)", "cophenetic(x)", "agree(ours, peer)"),
        ]:
            yield f"R {name} {n} against stats", case(tree, ours, peer, check, repeats_for(n))
    for n, species in (100, 30), (4000, 200):
        yield (
            f"R braycurtis {n}x{species} against vegdist",
            case(
                f"abundances({n}, {species})",
                "dissimilarities(x, 'bray')",
                "vegan::vegdist(x, 'bray')",
                "agree(ours, peer)",
                repeats_for(n),
            ),
        )
    # The peers find every axis, with whichever BLAS R has.
    matrix, tree = "dissimilarities(abundances(1000, 50), 'bray')", "ape::rcoal(1000)"
    for name, make, peer, values in [
        ("matrix 1000 against wcmdscale", matrix, "vegan::wcmdscale(x, 10, eig = TRUE)", "eig"),
        ("matrix 1000 against ape", matrix, "ape::pcoa(x)", "values$Eigenvalues"),
        ("tree 1000 against ape", tree, "ape::pcoa(cophenetic(x))", "values$Eigenvalues"),
    ]:
        check = f"agree(ours$eigenvalues, peer${values}[1:10], 1e-7)"
        yield f"R pcoa {name}", case(make, "principal_coordinates(x, 10)", peer, check)
