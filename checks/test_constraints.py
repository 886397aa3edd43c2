"""Constrained linkage of a pollen core and mapped mites, against adespatial and an oracle."""

import math
import os
import subprocess
from fractions import Fraction
from pathlib import Path

import dendrank
import numpy as np
import pandas as pd
import pytest
from scipy.spatial import Delaunay

DATA = Path(os.environ["DENDRANK_DATA"])
RSCRIPT = os.environ.get("ADESPATIAL_RSCRIPT")


def core():
    table = dendrank.read_table(DATA / "community/abernethy_pollen_core.csv")
    matrix = dendrank.dist(table, "hellinger", drop_columns=range(3))
    return matrix, np.c_[: len(matrix) - 1, 1 : len(matrix)], {"chronological": True}


def mites():
    matrix = dendrank.dist(dendrank.read_table(DATA / "community/mite.txt"), "hellinger")
    triangles = Delaunay(pd.read_csv(DATA / "community/mite_xy.txt", sep="\t")).simplices
    sides = np.sort(np.vstack([triangles[:, :2], triangles[:, 1:], triangles[:, ::2]]))
    edges = np.unique(sides, axis=0)
    return matrix, edges, {"neighbors": np.array(matrix.labels)[edges]}


# adespatial's centroid and median take squares, and its flexible is right only where beta is 0.
@pytest.mark.skipif(RSCRIPT is None, reason="ADESPATIAL_RSCRIPT names no R with adespatial")
@pytest.mark.parametrize("data", [core, mites])
def test_against_constr_hclust(data, tmp_path):
    methods = {
        name: (name, 1)
        for name in ("single", "complete", "average", "mcquitty", "ward.D", "ward.D2")
    }
    methods |= {
        "centroid": ("centroid", 2),
        "median": ("median", 2),
        "flexible:0": ("flexible", 1),
    }
    matrix, edges, keywords = data()
    np.savetxt(tmp_path / "d", matrix.to_square(), "%.17g")
    np.savetxt(tmp_path / "edges", edges + 1, "%d")
    script = 'd <- as.dist(read.table("d")); links <- as.matrix(read.table("edges"))\n' + "\n".join(
        f'tree <- adespatial::constr.hclust(d^{power}, "{name}", links, beta = 0)\n'
        f'cat(sprintf("%.17g", c(tree$height^(1/{power}), cutree(tree, 6))), "\\n")'
        for name, power in methods.values()
    )
    (tmp_path / "peer.R").write_text(script)
    lines = subprocess.check_output([RSCRIPT, "peer.R"], cwd=tmp_path, text=True).splitlines()
    for method, line in zip(methods, lines, strict=True):
        heights, zones = np.split(np.array(line.split(), float), [len(matrix) - 1])
        tree = dendrank.cluster(matrix, method, **keywords)
        np.testing.assert_allclose(tree.linkage[:, 2], heights, rtol=1e-9, err_msg=method)
        assert len(set(zip(tree.cut(6), zones, strict=True))) == 6, method


@pytest.mark.parametrize("data", [core, mites])
@pytest.mark.parametrize("share", ["0.1", "1/2", "0.9"])
def test_rank_linkage_against_its_definition(data, share):
    matrix, edges, keywords = data()
    square, cluster_of = matrix.to_square(), np.arange(len(matrix))

    def link(a, b):
        cross = np.sort(square[cluster_of == a][:, cluster_of == b], axis=None)
        return cross[math.ceil(Fraction(share) * len(cross)) - 1], a, b

    tree = dendrank.cluster(matrix, f"quantile:{share}", **keywords)
    for node, row in enumerate(tree.linkage, len(matrix)):
        height, a, b = min(link(a, b) for a, b in cluster_of[edges] if a != b)
        assert (row[2], set(row[:2])) == (height, {a, b})
        cluster_of[np.isin(cluster_of, [a, b])] = node
    assert tree.reversals > 0 or share == "0.9"
