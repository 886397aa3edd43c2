from pathlib import Path

import dendrank
import numpy as np
import pandas as pd
import pytest
import skbio
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist, pdist, squareform

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("n", [30, 700])
def test_bray_curtis_agrees_with_scikit_bio(n):
    y = pdist(np.random.default_rng(n).poisson(3, (n, 25)), "braycurtis")
    ours, theirs = dendrank.pcoa(y, 3), skbio.stats.ordination.pcoa(skbio.DistanceMatrix(y))
    assert_allclose(ours.eigenvalues, theirs.eigvals[:3], rtol=1e-10)
    assert_allclose(abs(ours.coordinates), abs(theirs.samples.iloc[:, :3]), atol=1e-7)
    assert ours.trace == pytest.approx((y**2).sum() / n)
    assert ours.lowest < 0
    assert ours.lowest_converged == (n == 30)


def test_all_axes_of_a_dendrogram_give_back_its_distances():
    tree = dendrank.cluster(pdist(np.random.default_rng(0).random((400, 2))).round(2))
    fit = dendrank.pcoa(tree, "all")
    assert_allclose(pdist(fit.coordinates), tree.cophenetic(), atol=1e-9)
    assert_allclose(dendrank.spectrum(tree).eigenvalues, fit.eigenvalues, rtol=1e-12)


def test_scikit_bio_reads_our_newick():
    labels = ["a b", "it's", "x_y", "(z);"]
    tree = dendrank.cluster([1, 3, 7, 2, 6, 4], labels=labels)
    theirs = skbio.TreeNode.read([tree.to_newick()], convert_underscores=False)
    assert_allclose(theirs.tip_tip_distances(labels).data, squareform(tree.cophenetic()))


def test_new_points_keep_their_distances():
    rng = np.random.default_rng(1)
    old, new = rng.random((20, 2)), rng.random((3, 2))
    fit = dendrank.pcoa(pdist(old), labels=range(20))
    shuffled = pd.DataFrame(cdist(new, old)).iloc[:, ::-1]
    assert_allclose(cdist(fit.project(shuffled), fit.coordinates), cdist(new, old))
    assert_allclose(fit.project(shuffled.iloc[0]), fit.project(shuffled)[:1])


def test_the_amino_acids():
    matrix = dendrank.read_matrix(EXAMPLES / "amino_acids.csv")
    spectrum, fit = dendrank.spectrum(matrix), dendrank.pcoa(matrix, "all")
    assert spectrum.origins[3] == (pytest.approx(113.99), 1, "mu_tilde", [0, 2])
    assert [matrix.labels[member] for member in spectrum.classes[3].members] == ["Arg", "Gly"]
    assert (spectrum.top_rung, spectrum.rung(3).tolist()) == (4, [2] * 4 + [1] * 7)
    assert spectrum.sequence[-1] == (3, pytest.approx(182.405), 1)
    assert "E6_Gln" in spectrum.additive_tree().labels
    assert (fit.distinct_points(), fit.best_axes(), spectrum.best_axes()) == (5, (0, 3), (0, 3))
    assert fit.blocks[:7].tolist() == [0, 0, 0, 0, 0, 5, 4]
    assert fit.contrast(0)[0] == (4, ("Asn", "His"), None)
    assert dendrank.proximity_spectrum(matrix, 200)[-1] == 0.5


def test_a_tree_is_pruned_with_a_warning_for_unknown_names():
    tree = dendrank.Tree.from_newick("((a:1,b:1):1,(c:1,d:1):1,e:9);")
    with pytest.warns(dendrank.DendrankWarning, match="zebra"):
        pruned = tree.prune([*"abcd", "zebra"])
    fit = dendrank.pcoa(pruned, variance=0.5, sqrt=True, unit=True)
    assert (fit.eigenvalues.tolist(), fit.labels) == ([3.0], list("abcd"))
    assert_allclose(abs(fit.coordinates), 0.5)
    with pytest.raises(ValueError, match="not ultrametric.*sqrt=True"):
        dendrank.spectrum(tree)


def test_coordinates_outlive_their_ordination_and_cannot_be_changed():
    coordinates = dendrank.pcoa([4, 3, 5, 5, 3, 4]).coordinates
    assert_allclose(abs(coordinates), [[2, 1.5]] * 4)
    with pytest.raises(ValueError, match="read-only"):
        coordinates[0, 0] = 0
