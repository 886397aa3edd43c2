"""Eigenvalues and axes against LAPACK and ARPACK."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import dendrank
import numpy as np
import shapes
from measure import Contest
from scipy.linalg import eigvalsh
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, eigsh
from scipy.spatial.distance import pdist, squareform
from shapes import Matrix


def check_eigenvalues(ours: Any, peer: Matrix | None) -> None:
    found = ours.eigenvalues
    assert np.all(np.diff(found) <= 0)
    if peer is not None:
        assert np.allclose(found, np.sort(peer)[::-1][: len(found)], 1e-9, 1e-11 * found[0])


def leading(n: int, product: Callable[[Matrix], Matrix], axes: int) -> Matrix:
    def centred(x: Matrix) -> Matrix:
        y = product(x - x.mean())
        return y - y.mean()

    values: Matrix = eigsh(LinearOperator((n, n), centred, dtype=float), axes, which="LA")[0]
    return values


def whole_spectrum(shape: str, seed: int) -> Contest:
    tree = dendrank.cluster(
        (shapes.USUAL | shapes.AWKWARD)[shape](8000, np.random.default_rng(seed))
    )
    b = squareform(tree.cophenetic() ** 2 / -2)
    b -= b.mean(axis=0)
    b -= b.mean(axis=1)[:, None]
    peer = partial(eigvalsh, b, check_finite=False)
    return Contest(
        lambda threads: dendrank.spectrum(tree, threads=threads), peer, check_eigenvalues
    )


def matrix_axes(seed: int) -> Contest:
    """Bray-Curtis of 200 species along three gradients. The peer's squared matrix is not timed."""
    rng = np.random.default_rng(seed)
    sites, optima = rng.random((8000, 1, 3)), rng.random((200, 3))
    y = pdist(rng.poisson(20 * np.exp(-8 * ((sites - optima) ** 2).sum(axis=2))), "braycurtis")
    a = squareform(y**2 / -2)
    peer = partial(leading, len(a), a.dot, 10)
    return Contest(lambda threads: dendrank.pcoa(y, 10, threads=threads), peer, check_eigenvalues)


def tip_by_branch(newick: str) -> Any:
    """The sparse Z for which Z Z' holds each two tips' shared path from the root."""
    spans, lengths, opened, tips, start, previous = [], [], [], 0, 0, "("
    for token in re.findall(r"[(),]|:[^(),;]+", newick):
        if token == "(":
            opened.append(tips)
        elif token == ")":
            start = opened.pop()
        elif token != ",":
            if previous != ")":
                start, tips = tips, tips + 1
            spans.append(np.arange(start, tips))
            lengths.append(float(token[1:]))
        previous = token
    sizes = [len(span) for span in spans]
    parts = np.repeat(np.sqrt(lengths), sizes), np.concatenate(spans), np.cumsum([0, *sizes])
    return csr_array(parts).T


def tree_axes(path: Path, axes: int, sqrt: bool) -> Contest:
    """The peer's sparse matrix is not timed. It has no equal for path lengths."""
    tree = dendrank.read_tree(path)
    z = tip_by_branch(tree.to_newick())
    zt = z.T
    peer = partial(leading, len(tree), lambda x: z @ (zt @ x), axes) if sqrt else None
    return Contest(
        lambda t: dendrank.pcoa(tree, axes, sqrt=sqrt, threads=t), peer, check_eigenvalues
    )


def big_newick(shape: str, tips: int, seed: int) -> str:
    """A dated tree, balanced or a chain; or with "uneven", one whose tips are not level."""
    rng = np.random.default_rng(seed)
    slack = rng.random(tips) * ("uneven" in shape)
    if "chain" in shape:
        steps = rng.random(tips)
        ages = np.cumsum(steps) + slack
        rest = (f":{steps[i]},t{i}:{ages[i]})" for i in range(2, tips))
        return "(" * (tips - 1) + f"t0:{ages[1]},t1:{ages[1]})" + "".join(rest) + ";"
    nodes = [(f"t{tip}", -float(slack[tip])) for tip in range(tips)]
    while len(nodes) > 1:
        pairs = zip(nodes[::2], nodes[1::2], rng.random(len(nodes) // 2).tolist(), strict=False)
        merged = []
        for (a, age_a), (b, age_b), step in pairs:
            age = max(age_a, age_b, 0) + step
            merged.append((f"({a}:{age - age_a},{b}:{age - age_b})", age))
        nodes = nodes[2 * len(merged) :] + merged
    return nodes[0][0] + ";"


def read_and_ordinate(shape: str, tips: int, seed: int) -> Contest:
    text = big_newick(shape, tips, seed)

    def ours(threads: int | None) -> dendrank.Ordination:
        return dendrank.pcoa(dendrank.Tree.from_newick(text), 10, threads=threads)

    return Contest(ours, None, check_eigenvalues)


def cases(seed: int, trees: list[Path]) -> Iterator[tuple[str, Callable[[], Contest]]]:
    for shape in ("plane", "gauss64", "chained"):
        yield f"spectrum {shape} 8000", partial(whole_spectrum, shape, seed)
    yield "pcoa braycurtis 8000 10", partial(matrix_axes, seed)
    for path in trees:
        for axes in (10, 200) if len(dendrank.read_tree(path)) > 20_000 else (10, 1000):
            for kind in ("sqrt", "paths"):
                yield (
                    f"tree {path.stem} {axes} {kind}",
                    partial(tree_axes, path, axes, kind == "sqrt"),
                )
    for shape in ("balanced", "chain", "uneven-balanced", "uneven-chain"):
        for tips in (100_000, 1_000_000):
            yield f"newick {shape} {tips} 10", partial(read_and_ordinate, shape, tips, seed)
