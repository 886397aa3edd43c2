"""Real files, in the folder DENDRANK_DATA, against NumPy and against R with ape."""

import io
import os
import subprocess
from pathlib import Path

import dendrank
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

DATA = Path(os.environ["DENDRANK_DATA"])
MATRICES = {
    "distances/eurodist.csv": {},
    "distances/qiime2_unweighted_unifrac.tsv": {},
    "distances/ecoli_cgmlst-dists_lower.tab": {},
    "distances/snp-dists_toy.csv": {},
    "psychology/kinship_sorting.csv": {},
    "psychology/ekman_similarity_lower.csv": {"similarity": True, "similarity_max": 1},
    "psychology/morse_asymmetric.csv": {"symmetrize": "lower"},
}
TREES = {
    "plant_megatree.tre": 72_570,
    "actinopt_12k_treePL.tre": 11_638,
    "aves_summary_dated_clements.nex": 11_167,
    "mammal_megatree.tre": 5_987,
    "wol_gtdb_decorated.nwk": 10_575,
    "beast_mcc.tree": 15,
    "mcmctree_output.tree": None,
    "bird.families.nwk": 137,
}


def r_table(code):
    """The matrix that some R code gives, with its row names."""
    script = f"suppressMessages(library(ape)); write.csv(format({{{code}}}, digits=15))"
    text = subprocess.run(["Rscript", "-e", script], capture_output=True, text=True, check=True)
    return pd.read_csv(io.StringIO(text.stdout), index_col=0)


def assert_same_axes(fit, table):
    """`table` has the eigenvalues in its first row, then a row for each object."""
    assert_allclose(fit.eigenvalues, table.iloc[0], rtol=1e-7)
    theirs = table.loc[fit.labels].to_numpy()
    theirs = theirs * np.sign((theirs * fit.coordinates).sum(axis=0))
    assert_allclose(fit.coordinates, theirs, atol=1e-6 * abs(theirs).max())


@pytest.mark.parametrize("name", MATRICES)
def test_matrices_are_read_as_pandas_reads_them_and_cluster_exactly(name):
    separator = "," if name.endswith(".csv") else "\t"
    frame = pd.read_csv(DATA / name, sep=separator, index_col=0)
    matrix = dendrank.read_matrix(DATA / name, **MATRICES[name])
    assert matrix.labels == list(frame.columns)
    assert_allclose(matrix, squareform(frame.to_numpy().T, checks=False), rtol=1e-14)

    square = squareform(1 - matrix.condensed if matrix.similarity else matrix.condensed)
    for node in hierarchy.to_tree(dendrank.cluster(matrix).linkage, rd=True)[1][len(square) :]:
        cross = np.sort(square[np.ix_(node.left.pre_order(), node.right.pre_order())], axis=None)
        assert node.dist == cross[(len(cross) - 1) // 2]


def test_what_is_not_a_symmetric_matrix_is_refused():
    with pytest.raises(ValueError, match=r"line 11.*0\.34.*0\.74.*symmetrize"):
        dendrank.read_matrix(DATA / "psychology/morse_asymmetric.csv")
    with pytest.raises(ValueError, match="table of observations"):
        dendrank.read_matrix(DATA / "community/dune.csv")


@pytest.mark.parametrize("correction", [None, "lingoes", "cailliez"])
def test_eurodist_agrees_with_ape(correction):
    fit = dendrank.pcoa(
        dendrank.read_matrix(DATA / "distances/eurodist.csv"), 4, correction=correction
    )
    values, vectors = ("Corr_eig", "vectors.cor") if correction else ("Eigenvalues", "vectors")
    # ape's thresholds are absolute, so it works at unit scale.
    code = f"""p <- pcoa(eurodist / 1000, "{correction or "none"}")
        rbind(p$values${values}[1:4] * 1e6, p${vectors}[, 1:4] * 1000)"""
    assert_same_axes(fit, r_table(code))


def test_unifrac_agrees_with_cmdscale():
    path = DATA / "distances/qiime2_unweighted_unifrac.tsv"
    code = f"""p <- cmdscale(as.dist(read.delim("{path}", row.names=1, check.names=FALSE)), 6, TRUE)
        rbind(p$eig[1:6], p$points)"""
    assert_same_axes(dendrank.pcoa(dendrank.read_matrix(path), 6), r_table(code))


@pytest.mark.parametrize("name", TREES)
def test_every_tree_gives_orthonormal_axes(name):
    tree = dendrank.read_tree(DATA / "trees" / name, default_length=0)
    assert len(tree) == TREES[name] or TREES[name] is None
    assert dendrank.Tree.from_newick(tree.to_newick()).labels == tree.labels
    for sqrt in (False, True):
        axes = dendrank.pcoa(tree, 12, sqrt=sqrt, unit=True).coordinates
        assert_allclose(axes.T @ axes, np.eye(12), atol=1e-9)


@pytest.mark.parametrize("name", [name for name in TREES if not name.startswith(("wol", "mcmc"))])
def test_pruned_trees_agree_with_ape(name, tmp_path):
    path = DATA / "trees" / name
    tree = dendrank.read_tree(path)
    kept = tree.labels[:: 1 + len(tree) // 400]
    (tmp_path / "kept").write_text("\n".join(kept) + "\n")
    reader = "read.nexus" if path.suffix in (".nex", ".tree") else "read.tree"
    # The second half is the definition of PVRdecomp's phylogenetic eigenvectors.
    table = r_table(f"""d <- cophenetic(keep.tip({reader}("{path}"), readLines("{tmp_path}/kept")))
        p <- pcoa(d); s <- cmdscale(sqrt(d), 4, TRUE)
        cbind(rbind(p$values$Eigenvalues[1:4], p$vectors[, 1:4]),
              rbind(s$eig[1:4], s$points %*% diag(1 / sqrt(s$eig[1:4]))))""")
    pruned = tree.prune(kept)
    assert_same_axes(dendrank.pcoa(pruned, 4), table.iloc[:, :4])
    assert_same_axes(dendrank.pcoa(pruned, 4, sqrt=True, unit=True), table.iloc[:, 4:])


def test_the_fish_tree_has_a_whole_spectrum():
    spectrum = dendrank.spectrum(dendrank.read_tree(DATA / "trees/actinopt_12k_treePL.tre"))
    assert len(spectrum.eigenvalues) == 11_637
    assert spectrum.eigenvalues.sum() == pytest.approx(spectrum.trace, rel=1e-12)
    assert "evened out" in spectrum.notes[0]
