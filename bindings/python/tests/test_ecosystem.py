import json
import pickle
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import dendrank
import numpy as np
import pandas as pd
import pytest
import skbio

EXAMPLES = Path(__file__).parents[3] / "examples"
NEWICK = "(('a b':1,c_d:1)x:2,('it''s':2,e:2,f:2):1);"


def results():
    table = dendrank.read_table(EXAMPLES / "dune.csv")
    tree = dendrank.Tree.from_newick(NEWICK)
    return {
        "dendrogram": dendrank.cluster(
            table, "ward", "braycurtis", bootstrap=9, optimal_order=True
        ),
        "comparison": dendrank.compare(table, "quantile:1/3", "braycurtis"),
        "ordination": dendrank.pcoa(table, 2, "braycurtis", correction="lingoes"),
        "axes of a tree": dendrank.pcoa(tree),
        "spectrum": dendrank.spectrum(tree),
        "tree": tree,
    }


def contents(result, folder):
    if isinstance(result, dendrank.Tree):
        return result.to_newick(), result.labels
    result.save(folder / "result.json")
    return json.loads((folder / "result.json").read_text())


def test_every_result_pickles_whole(tmp_path):
    for result in results().values():
        copy = pickle.loads(pickle.dumps(result))
        assert (contents(copy, tmp_path), repr(copy)) == (contents(result, tmp_path), repr(result))


def test_pickles_of_the_first_format_still_open(tmp_path):
    stored = pickle.loads((Path(__file__).parent / "results-1.pickle").read_bytes())
    for name, result in results().items():
        assert repr(stored[name]) == repr(result)
        assert contents(stored[name], tmp_path) is not None
    fit = stored["axes of a tree"]
    assert fit.contrast(0)[0].name == "x"
    np.testing.assert_allclose(fit.project([0, 2, 6, 6, 6])[0], fit.coordinates[0], atol=1e-12)


def test_scikit_bio_goes_in_and_comes_out_with_its_labels():
    matrix = dendrank.read_matrix(EXAMPLES / "eurodist.csv")
    theirs = matrix.to_skbio()
    assert dendrank.cluster(theirs).to_json() == dendrank.cluster(matrix).to_json()
    np.testing.assert_array_equal(dendrank.linkage(theirs), dendrank.linkage(matrix.condensed))
    fit, expected = (
        dendrank.pcoa(theirs).to_skbio(),
        skbio.stats.ordination.pcoa(theirs, dimensions=2),
    )
    pd.testing.assert_frame_equal(fit.samples.abs(), expected.samples.abs())

    node = dendrank.Tree.from_newick(NEWICK).to_skbio()
    assert [tip.name for tip in node.tips()] == ["a b", "c_d", "it's", "e", "f"]
    assert dendrank.Tree.from_skbio(node).to_newick() == NEWICK
    assert dendrank.pcoa(node.find("x")).labels == ["a b", "c_d"]


def test_a_deep_tree_passes_through_scikit_bio():
    chain = dendrank.cluster(np.arange(3000.0)[:, None] ** 2, "single", "euclidean").to_tree()
    assert dendrank.Tree.from_skbio(chain.to_skbio()).to_newick() == chain.to_newick()


def test_pandas_comes_back_with_its_labels(tmp_path):
    frame = pd.DataFrame(
        {"x": [0.0, 9, 1], "soil": pd.Categorical(["peat", None, "clay"])}, list("abc")
    )
    frame.to_csv(tmp_path / "t.csv")
    table = dendrank.read_table(tmp_path / "t.csv").to_pandas()
    pd.testing.assert_frame_equal(table.astype(object), frame.astype(object))
    assert dendrank.dist(frame[["x"]], "euclidean").to_pandas().loc["c", "b"] == 8
    tree = dendrank.cluster(frame[["x"]], metric="euclidean")
    assert tree.to_pandas(k=2).to_dict() == {"a": 2, "b": 1, "c": 2}
    assert dendrank.pcoa(tree).to_pandas().loc["b", "PC1"] > 0
    assert dendrank.spectrum(tree).to_pandas()[2] == pytest.approx(0.5)


def test_the_optional_packages_are_not_imported():
    code = "import sys, dendrank; dendrank.cluster([1]); print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert modules & {"numpy", "pandas", "scipy", "skbio", "sklearn"} == {"numpy"}


def test_the_command_is_installed():
    for command in (
        [Path(sysconfig.get_path("scripts")) / "dendrank"],
        [sys.executable, "-m", "dendrank"],
    ):
        printed = subprocess.check_output(
            [*command, "cluster", EXAMPLES / "eurodist.csv", "--json"]
        )
        assert len(json.loads(printed)["merges"]) == 20
        assert subprocess.run([*command, "cluster"], capture_output=True).returncode == 2


def test_progress_is_reported_and_can_stop_a_call(capsys):
    X, stages = np.random.default_rng(0).random((300, 9)), set()

    def stop(stage, share):
        stages.add(stage)
        if stage == "rerunning" and share > 0:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        dendrank.cluster(X, metric="euclidean", bootstrap=1_000_000, progress=stop)
    assert capsys.readouterr().err == ""
    dendrank.cluster(X, metric="euclidean", bootstrap=1000, progress=True)
    assert "rerunning [" in capsys.readouterr().err


def test_calls_from_many_threads_agree():
    y = np.random.default_rng(0).random(900 * 899 // 2)
    with ThreadPoolExecutor(6) as pool:
        trees = pool.map(
            lambda threads: dendrank.cluster(y, threads=threads).to_json(), [1, 2, 3] * 4
        )
        assert len(set(trees)) == 1


def test_results_show_as_figures_and_save_as_them(tmp_path):
    for name, result in results().items():
        assert ElementTree.fromstring(result._repr_svg_()).tag.endswith("svg"), name
    tree = results()["dendrogram"]
    tree.save(tmp_path / "tree.png", k=3)
    assert (tmp_path / "tree.png").read_bytes() == tree.figure(k=3).to_bytes("png")
    with pytest.raises(ValueError, match="one dendrogram"):
        tree.figure(dendrank.cluster([1]))


def test_a_figure_is_the_command_lines_whatever_form_its_metadata_has(tmp_path):
    matrix = dendrank.read_matrix(EXAMPLES / "eurodist.csv")
    coast = pd.Series(["yes", "no", "no"] * 7, matrix.labels, name="group")
    coast.to_csv(tmp_path / "coast.csv")
    options = ["--metadata", tmp_path / "coast.csv", "--hulls", "-o", tmp_path / "fit.svg"]
    subprocess.run(
        [sys.executable, "-m", "dendrank", "pcoa", EXAMPLES / "eurodist.csv", *options], check=True
    )
    for metadata in (coast[::-1], coast.to_frame(), coast.to_dict(), list(coast)):
        figure = dendrank.pcoa(matrix).figure(metadata=metadata, hulls=True)
        assert figure.to_bytes() == (tmp_path / "fit.svg").read_bytes()
