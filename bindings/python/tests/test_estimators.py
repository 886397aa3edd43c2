import numpy as np
import pytest
from dendrank.estimators import AgglomerativeClustering, PCoA
from scipy.spatial.distance import cdist
from sklearn import cluster, datasets
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier, kneighbors_graph
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

X, GROUPS = datasets.make_blobs(90, 4, random_state=0)


@parametrize_with_checks([AgglomerativeClustering(), PCoA()])
@pytest.mark.filterwarnings("ignore::dendrank.DendrankWarning")
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_the_parameters_and_defaults_are_scikit_learns():
    assert AgglomerativeClustering().get_params() == cluster.AgglomerativeClustering().get_params()


@pytest.mark.parametrize(
    "keywords",
    [
        {},
        {"linkage": "average", "metric": "l1", "n_clusters": 7},
        {"linkage": "complete", "n_clusters": None, "distance_threshold": 4},
        {"connectivity": kneighbors_graph(X, 40), "n_clusters": 9},
        {"connectivity": lambda X: kneighbors_graph(X, 40).toarray()},
    ],
)
def test_the_clusters_are_scikit_learns(keywords):
    ours, theirs = (
        kind(compute_distances=True, **keywords).fit(X)
        for kind in (AgglomerativeClustering, cluster.AgglomerativeClustering)
    )
    assert adjusted_rand_score(ours.labels_, theirs.labels_) == 1
    assert (ours.n_clusters_, ours.labels_.min()) == (theirs.n_clusters_, 0)
    np.testing.assert_allclose(ours.distances_, theirs.distances_)


def test_the_threshold_is_strict():
    model = AgglomerativeClustering(None, linkage="single", distance_threshold=2)
    assert model.fit([[0], [1], [3], [7]]).n_clusters_ == 3


def test_new_rows_are_placed_as_pca_places_them():
    expected = np.abs(PCA(3).fit(X[:60]).transform(X[60:]))
    np.testing.assert_allclose(np.abs(PCoA(3).fit(X[:60]).transform(X[60:])), expected)
    model = PCoA(3, metric="precomputed").fit(cdist(X[:60], X[:60]))
    np.testing.assert_allclose(np.abs(model.transform(cdist(X[60:], X[:60]))), expected)


@pytest.mark.parametrize(
    "metric", ["se", "mahalanobis", "cityblock", lambda a, b: abs(a - b).max()]
)
def test_fitted_rows_are_placed_where_they_were(metric):
    model = PCoA(metric=metric).fit(X)
    np.testing.assert_allclose(model.transform(X[:5]), model.embedding_[:5], atol=1e-7)


def test_a_metric_that_new_rows_would_rescale_is_refused():
    with pytest.raises(ValueError, match="scale from the whole table"):
        PCoA(metric="gower").fit(X).transform(X[:5])


def test_they_work_in_pipelines_and_searches():
    search = GridSearchCV(
        make_pipeline(PCoA(metric="precomputed"), KNeighborsClassifier()),
        {"pcoa__n_components": [1, 3]},
    )
    assert search.fit(cdist(X, X), GROUPS).best_score_ > 0.95

    def score(model, X, groups):
        return adjusted_rand_score(groups, model.fit_predict(X))

    grid = {
        "agglomerativeclustering__n_clusters": [2, 3, 4],
        "agglomerativeclustering__linkage": ["minimedian"],
    }
    search = GridSearchCV(
        make_pipeline(PCoA(), AgglomerativeClustering()), grid, scoring=score, cv=2
    )
    assert search.fit(X, GROUPS).best_params_["agglomerativeclustering__n_clusters"] == 3


@pytest.mark.parametrize("correction", ["lingoes", "cailliez"])
def test_a_correction_leaves_fitted_rows_where_they_were(correction):
    model = PCoA(metric="chebyshev", correction=correction).fit(X)
    np.testing.assert_allclose(model.transform(X), model.embedding_, atol=1e-7)
