import os
import re
import subprocess
import sys
from pathlib import Path

import dendrank
import matplotlib
import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from scipy.spatial import distance

matplotlib.use("Agg")

X = np.random.default_rng(0).random((60, 5))


def test_scipys_own_tests_pass_on_our_functions(tmp_path):
    suites = ["scipy.cluster.tests.test_hierarchy", "scipy.spatial.tests.test_distance"]
    command = [sys.executable, "-m", "pytest", "-q", "-p", "swap_scipy", "-p", "no:cacheprovider"]
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parent)}
    run = subprocess.run(
        [*command, "--pyargs", *suites],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout[-5000:]
    assert int(re.search(r"(\d+) passed", run.stdout)[1]) > 250


@pytest.mark.parametrize(
    ("metric", "keywords"),
    [
        *(
            (metric, {"w": [0, 0.5, 1, 2, 7]})
            for metric in (
                "euclidean",
                "sqeuclidean",
                "cityblock",
                "chebyshev",
                "cosine",
                "correlation",
                "braycurtis",
            )
        ),
        ("minkowski", {"w": [0, 0.5, 1, 2, 7], "p": 3}),
        ("seuclidean", {"V": [1, 2, 3, 4, 5]}),
        ("mahalanobis", {"VI": np.cov(X[:9].T)}),
        (lambda a, b, by: by * abs(a[0] - b[1]), {"by": 2}),
    ],
)
def test_weightings_and_functions_give_scipys_values(metric, keywords):
    expected = distance.pdist(X, metric, **keywords)
    np.testing.assert_allclose(dendrank.pdist(X, metric, **keywords), expected, 1e-11)


def test_a_function_clusters_a_frame_by_its_labels():
    words = pd.DataFrame({"word": ["a", "bbbbb", "cc"]}, list("xyz"))
    tree = dendrank.cluster(words, "single", lambda a, b: abs(len(a[0]) - len(b[0])))
    assert tree.to_newick() == "(y:1.5,(x:0.5,z:0.5):1);"


@pytest.mark.parametrize(
    ("method", "metric", "extra"), [("ward", "euclidean", None), ("single", "minkowski", 3)]
)
def test_linkage_vector_equals_linkage_of_the_matrix(method, metric, extra):
    y = distance.pdist(X, metric, **({"p": extra} if extra else {}))
    np.testing.assert_allclose(
        dendrank.linkage_vector(X, method, metric, extra), hierarchy.linkage(y, method)
    )


def test_results_work_in_scipy_and_seaborn():
    import seaborn

    tree = dendrank.cluster(X, "minimedian", "euclidean", optimal_order=True)
    Z = dendrank.linkage(X, "minimedian", optimal_ordering=True)
    assert hierarchy.is_isomorphic(hierarchy.fcluster(Z, 4, "maxclust"), tree.cut(k=4))
    assert hierarchy.dendrogram(Z, no_plot=True)["leaves"] == tree.leaf_order.tolist()
    grid = seaborn.clustermap(X, row_linkage=Z, col_linkage=dendrank.linkage(X.T, "ward"))
    assert grid.dendrogram_row.reordered_ind == tree.leaf_order.tolist()


def test_the_optimal_order_beats_scipys():
    def cost(Z):
        return np.linalg.norm(np.diff(X[hierarchy.leaves_list(Z)], axis=0), axis=1).sum()

    Z = hierarchy.linkage(X, "average")
    ours = dendrank.optimal_leaf_ordering(Z, distance.pdist(X))
    assert cost(ours) < cost(hierarchy.optimal_leaf_ordering(Z, X))
    np.testing.assert_array_equal(hierarchy.cophenet(ours), hierarchy.cophenet(Z))
