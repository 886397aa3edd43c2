import dendrank
import numpy as np
import pandas as pd
import pytest
import skbio
from scipy import sparse, stats
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist
from sklearn.metrics import adjusted_rand_score, silhouette_score

RANDOM = np.random.default_rng(0)
GROUPS = RANDOM.integers(3, size=300)
X = RANDOM.normal(size=(300, 4)) + GROUPS[:, None]


@pytest.mark.filterwarnings("ignore::dendrank.DendrankWarning")
@pytest.mark.parametrize("y", [pdist(X), pdist(X).round()], ids=["untied", "tied"])
def test_the_measures_are_those_of_scipy_and_scikit_learn(y):
    square = dendrank.dist(y).to_square()
    for row in dendrank.compare(
        y, ["minimedian", "ward", "centroid"], groups=GROUPS, max_k=6
    ).methods:
        tree = dendrank.cluster(y, row.method)
        pearson, heights = hierarchy.cophenet(tree.linkage, y)
        widths = [silhouette_score(square, tree.cut(k), metric="precomputed") for k in range(2, 7)]
        assert row.pearson == tree.cophenetic_correlation(y) == pytest.approx(pearson)
        assert row.spearman == pytest.approx(stats.spearmanr(y, heights)[0])
        assert (
            row.silhouettes == list(tree.silhouettes(y, max_k=6).values()) == pytest.approx(widths)
        )
        assert row.adjusted_rand == pytest.approx(adjusted_rand_score(GROUPS, tree.cut(3)))


def test_groups_and_data_are_matched_by_label():
    frame = pd.DataFrame(X[:40], [f"s{i}" for i in range(40)])
    groups = pd.Series(GROUPS[:40], frame.index).mask(lambda groups: groups.index == "s3")
    table = dendrank.compare(frame, metric="euclidean", groups=groups).to_pandas()
    shuffled = dendrank.compare(frame[::-1], metric="euclidean", groups=groups.to_dict())
    pd.testing.assert_frame_equal(shuffled.to_pandas(), table)
    tree = dendrank.cluster(frame, "average", "euclidean")
    assert tree.cophenetic_correlation(frame[::-1], "euclidean") == pytest.approx(
        table.pearson["average"]
    )
    with pytest.raises(ValueError, match='the tree has "s0", and the data does not'):
        tree.silhouettes(frame[1:], "euclidean")


def test_two_trees_compare_as_in_scikit_bio():
    first, second = (dendrank.cluster(X[:50], name, "euclidean") for name in ("ward", "single"))
    found, nodes = (
        dendrank.compare_trees(first, second.to_skbio()),
        [first.to_skbio(), second.to_skbio()],
    )
    named = dendrank.compare_trees(*nodes)
    assert named.robinson_foulds == nodes[0].compare_rfd(nodes[1], rooted=True)
    assert named.robinson_foulds_unrooted == nodes[0].compare_rfd(nodes[1], rooted=False)
    assert named.cophenetic == pytest.approx(
        np.corrcoef(first.cophenetic(), second.cophenetic())[0, 1]
    )
    assert list(found) == pytest.approx(list(named))
    assert isinstance(nodes[0], skbio.TreeNode)


def test_neighbours_come_in_any_form(tmp_path):
    frame, pairs = pd.DataFrame(X[:30], range(100, 130)), [(i, i + 1) for i in range(100, 129)]
    pd.DataFrame(pairs).to_csv(tmp_path / "edges.csv")
    expected = dendrank.cluster(frame, "ward", "euclidean", chronological=True)
    assert expected.leaf_order.tolist() == list(range(30))
    for neighbors in (
        pairs,
        np.array(pairs),
        pd.DataFrame(pairs),
        sparse.eye(30, k=1),
        tmp_path / "edges.csv",
    ):
        tree = dendrank.cluster(frame, "ward", "euclidean", neighbors=neighbors)
        np.testing.assert_array_equal(tree.cophenetic(), expected.cophenetic())
    with pytest.raises(ValueError, match="2 separate groups"):
        dendrank.cluster(frame, "ward", "euclidean", neighbors=pairs[1:])


def test_support_and_multifurcations_reach_newick_and_pandas():
    tree = dendrank.cluster([1, 1, 3, 1, 3, 3], labels="abcd", ties="merge", tie_check=10)
    assert tree.multifurcating
    np.testing.assert_array_equal(tree.to_pandas().support, [np.nan, 1, np.nan])
    (node,) = tree.to_skbio().non_tips()
    assert (node.name, len(node.children)) == ("1", 3)
    with pytest.raises(ValueError, match="tie_check=100"):
        dendrank.cluster([1, 2, 3], bootstrap=10)


@pytest.mark.filterwarnings("ignore::dendrank.DendrankWarning")
def test_positions_are_those_of_the_input_when_empty_rows_go():
    frame = pd.DataFrame(
        {"x": [9, 0, 8, 1, 1], "y": [1, 0, 1, 9, 7], "kind": list("ababb"), "n": [1, 1, 5, 1, 2]}
    )
    counts, how = frame[["x", "y"]], {"metric": "braycurtis", "drop_empty": True}
    for data, groups, more in (
        (counts, list(frame.kind), {}),
        (frame, "kind", {"drop_columns": "n"}),
    ):
        assert (
            dendrank.compare(data, "average", groups=groups, **how, **more).methods[0].adjusted_rand
            == 1
        )
    by_name = dendrank.cluster(frame, "ward", weights="n", drop_columns="kind", **how)
    assert (
        by_name.to_json()
        == dendrank.cluster(counts, "ward", weights=list(frame.n), **how).to_json()
    )
    with pytest.raises(ValueError, match="holds text"):
        dendrank.cluster(frame, "ward", weights="kind", **how)
    with pytest.raises(ValueError, match="objects that are columns"):
        dendrank.cluster(
            np.array([[1, 2], [3, 5]]), metric="euclidean", weights="0", transpose=True
        )
    star = sparse.coo_array(([1] * 4, ([4] * 4, [0, 1, 2, 3])), (5, 5))
    by_label = dendrank.cluster(counts, neighbors=[(4, 0), (4, 2), (4, 3)], **how)
    assert dendrank.cluster(counts, neighbors=star, **how).to_json() == by_label.to_json()
    with pytest.raises(ValueError, match="is 4 by 4, and there are 5"):
        dendrank.cluster(counts, neighbors=sparse.eye(4, k=1), **how)
