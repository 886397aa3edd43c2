"""Reading and writing files from Python. The formats themselves are tested in Rust."""

import gzip
import json
import pickle
from pathlib import Path

import dendrank
import numpy as np
import pandas as pd
import pytest
import skbio
from numpy.testing import assert_array_equal

EXAMPLES = Path(__file__).parents[3] / "examples"


def written(folder, text, name="file.csv", encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


def test_a_table_is_what_pandas_reads():
    table = dendrank.read_table(EXAMPLES / "dune.csv")
    frame = pd.read_csv(EXAMPLES / "dune.csv", index_col=0)
    assert (table.labels, table.columns) == (list(map(str, frame.index)), list(frame.columns))
    assert_array_equal(table, frame)
    with pytest.raises(ValueError, match="20 by 30.*read_table"):
        dendrank.read_matrix(EXAMPLES / "dune.csv")
    assert table.description.startswith("a table of 20 rows by 30 columns")


def test_text_becomes_categories_and_never_passes_for_numbers(tmp_path):
    path = written(tmp_path, ";pH;Boden\nMühle;6,5;Torf\nAu;;Löss\nSee;7;Torf\n", encoding="cp1252")
    with pytest.raises(ValueError, match='line 2.*encoding="windows-1252"'):
        dendrank.read_table(path)
    table = dendrank.read_table(path, encoding="windows-1252")
    assert (table.labels, table.categories) == (["Mühle", "Au", "See"], {1: ["Torf", "Löss"]})
    assert_array_equal(table.values, [[6.5, 0], [np.nan, 1], [7, 0]])
    with pytest.raises(ValueError, match="'Boden' holds text"):
        np.asarray(table)
    with pytest.warns(dendrank.DendrankWarning, match='line 3, column 1: "x" is not a number'):
        dendrank.read_table(written(tmp_path, "size\n1\nx\n3\n"))


def test_an_ambiguous_table_names_the_keyword(tmp_path):
    path = written(tmp_path, "land,1990,1991\na,1,2\nb,3,4\n")
    with pytest.raises(ValueError, match='header="yes"'):
        dendrank.read_table(path)
    for header in (True, "yes"):
        assert dendrank.read_table(path, header=header).columns == ["1990", "1991"]
    with pytest.raises(ValueError, match="not where"):
        dendrank.read_table(path, header=0)
    assert dendrank.read_table(path, header=True, labels=3).labels == ["2", "4"]
    with pytest.warns(dendrank.DendrankWarning, match='use labels="first"'):
        dendrank.read_table(written(tmp_path, "plot,x\n1,5\n2,5\n3,6\n"))


@pytest.mark.parametrize("dtype", ["<f8", ">f4", "i2", "?"])
@pytest.mark.parametrize("order", "CF")
def test_an_array_is_a_table_in_any_type_and_order(tmp_path, dtype, order):
    array = np.arange(6).reshape(3, 2).astype(dtype, order=order)
    np.save(tmp_path / "x.npy", array)
    (tmp_path / "x.npy.gz").write_bytes(gzip.compress((tmp_path / "x.npy").read_bytes()))
    for name in ("x.npy", "x.npy.gz"):
        assert_array_equal(dendrank.read_table(tmp_path / name), array.astype(float))


def test_missing_pairs_are_refused_or_filled(tmp_path):
    path = written(tmp_path, "p,from,to,km\n0.1,a,b,1\n0.2,b,c,2\n")
    with pytest.raises(ValueError, match=r'\("a", "c"\).*missing="far"'):
        dendrank.read_matrix(path, pairs=["from", "to", 4])
    np.save(tmp_path / "y.npy", [1, np.nan, 2])
    for source, keywords in [(path, {"pairs": "2,3,4"}), (tmp_path / "y.npy", {})]:
        for missing, value in [("far", 4), (2.5, 2.5)]:
            with pytest.warns(dendrank.DendrankWarning, match="1 of 3"):
                matrix = dendrank.read_matrix(source, missing=missing, **keywords)
            assert_array_equal(matrix, [1, value, 2])


def test_a_saved_matrix_is_read_by_the_tools_that_own_its_formats(tmp_path):
    values = np.random.default_rng(0).random(6) * [1, 1e-9, 1e9, 1, 1, 0]
    labels = ["a", "-...", "é", "a_name_of_over_ten_letters"]
    for extension in ("csv", "tsv", "phy", "npy", "json"):
        dendrank.Matrix(values, labels).save(tmp_path / f"d.{extension}")
    frame = pd.read_csv(tmp_path / "d.csv", index_col=0)
    for theirs in (
        skbio.DistanceMatrix(frame.to_numpy(), list(frame.columns)),
        skbio.DistanceMatrix.read(tmp_path / "d.tsv", format="lsmat"),
        skbio.DistanceMatrix.read(tmp_path / "d.phy", format="phylip_dm"),
    ):
        assert list(theirs.ids) == labels
        assert_array_equal(theirs.condensed_form(), values)
    assert_array_equal(np.load(tmp_path / "d.npy"), values)
    assert json.loads((tmp_path / "d.json").read_text("utf-8"))["condensed"] == list(values)


def test_saving_escapes_formulas_keeps_the_scale_and_refuses_bad_values(tmp_path):
    path = tmp_path / "s.csv"
    with pytest.warns(dendrank.DendrankWarning, match="apostrophe"):
        dendrank.Matrix(np.array([-0.5]), ["=A1", "b"], True, 1).save(path)
    assert path.read_text() == ",'=A1,b\n'=A1,1,-0.5\nb,-0.5,1\n"
    matrix = dendrank.read_matrix(path, similarity=True)
    assert (matrix.labels, matrix.similarity_max) == (["=A1", "b"], 1)
    with pytest.raises(ValueError, match="NaN"):
        dendrank.Matrix(np.array([np.nan]), None).save(tmp_path / "bad.csv")
    assert list(tmp_path.iterdir()) == [path]


def test_scikit_bio_reads_an_ordination(tmp_path):
    fit = dendrank.pcoa(dendrank.read_matrix(EXAMPLES / "eurodist.csv"), 3)
    fit.save(tmp_path / "fit.ord")
    theirs = skbio.OrdinationResults.read(tmp_path / "fit.ord")
    assert list(theirs.samples.index) == fit.labels
    assert_array_equal(theirs.samples, fit.coordinates)
    assert_array_equal(theirs.eigvals, fit.eigenvalues)
    assert_array_equal(theirs.proportion_explained, fit.eigenvalues / fit.trace)


def test_clustering_says_which_merges_rest_on_missing_pairs(tmp_path):
    (tmp_path / "near.dist").write_text("a b 1\nc d 2\n")
    with pytest.warns(dendrank.DendrankWarning, match="4 of 6"):
        matrix = dendrank.read_matrix(tmp_path / "near.dist", missing="far")
    with pytest.warns(dendrank.DendrankWarning, match=r"rest on them \(1 of 3\) start at 4"):
        dendrank.cluster(matrix)
    assert pickle.loads(pickle.dumps(matrix)).condensed.tolist() == [1, 4, 4, 4, 4, 2]


@pytest.mark.parametrize("name", ["clusters.csv", "tree.svg"])
def test_saving_a_cut_says_once_that_a_tie_decided_it(tmp_path, name):
    with pytest.warns(dendrank.DendrankWarning, match="A tie decided") as caught:
        dendrank.cluster([1, 1, 1]).save(tmp_path / name, k=2)
    assert len(caught) == 1


def test_any_tree_is_saved_as_it_is(tmp_path):
    tree = dendrank.Tree.from_newick("((a:1,b:0.25)x:1,c:2)r;")
    tree.save(tmp_path / "t.nwk")
    assert (tmp_path / "t.nwk").read_text() == "((a:1,b:0.25)x:1,c:2)r;\n"
    assert dendrank.dist(tree).condensed.tolist() == [1.25, 4, 3.25]
    with pytest.raises(ValueError, match="not ultrametric"):
        tree.save(tmp_path / "t.csv", k=2)
    tree.prune("ac").save(tmp_path / "t.csv", k=1)
    assert (tmp_path / "t.csv").read_text() == "label,cluster\na,1\nc,1\n"


def test_a_table_remembers_its_file(tmp_path):
    table = dendrank.read_table(written(tmp_path, "#OTU ID\ts\tt\nx\t1\t2\ny\t3\t0\n", "otu.txt"))
    with pytest.warns(dendrank.DendrankWarning, match="transpose=True"):
        dendrank.cluster(table, "average", "braycurtis")
    with pytest.raises(ValueError, match=r'column "y" \(line 3\) is 0'):
        dendrank.cluster(table, "average", "aitchison", transpose=True)
