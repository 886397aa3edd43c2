import doctest
import importlib
import multiprocessing
import os
import pickle
import signal
import threading
import time

import dendrank
import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

LINE = np.array([1.0, 3, 7, 2, 6, 4])


def distances(n, seed=0):
    return pdist(np.random.default_rng(seed).random((n, 3)))


@pytest.mark.parametrize(
    "name",
    [
        "",
        "._clustering",
        "._comparison",
        "._distances",
        "._figures",
        "._ordination",
        "._scipy",
        "._spectrum",
        "._trees",
        ".estimators",
    ],
)
def test_docstring_examples(name):
    results = doctest.testmod(importlib.import_module("dendrank" + name))
    assert results.attempted > 0
    assert results.failed == 0


@pytest.mark.parametrize("n", [2, 40, 900])
@pytest.mark.parametrize("method", ["single", "complete"])
def test_shared_methods_give_scipys_results(method, n):
    y = distances(n)
    expected = hierarchy.linkage(y, method)
    assert np.array_equal(dendrank.linkage(y, method), expected)
    tree = dendrank.Dendrogram.from_linkage(expected)
    assert np.array_equal(tree.cophenetic(), hierarchy.cophenet(expected))
    assert np.array_equal(tree.leaf_order, hierarchy.leaves_list(expected))
    flat = hierarchy.fcluster(expected, 0.3, "distance")
    assert hierarchy.is_isomorphic(tree.cut(height=0.3), flat)


def test_every_kind_of_array_gives_the_same_tree(tmp_path):
    y = (distances(260) * 50).round()
    square, expected = squareform(y), dendrank.linkage(y, "minimedian")
    read_only, unaligned = y.copy(), np.frombuffer(b"." + y.tobytes(), offset=1)
    read_only.flags.writeable = False
    arrays = [y.astype(kind) for kind in ("f4", ">f8", ">f4", "f2", "i8", "u1", object)]
    arrays += [square, np.asfortranarray(square), square.astype("i4"), np.repeat(y, 2)[::2]]
    for array in [*arrays, read_only, unaligned, y.tolist(), np.ma.masked_array(y)]:
        before = np.array(array)
        assert np.array_equal(dendrank.linkage(array, "minimedian", "precomputed"), expected)
        assert np.array_equal(array, before)
    for index, array in enumerate(a for a in arrays if a.dtype not in ("f2", object)):
        np.save(tmp_path / f"{index}.npy", array)
        assert np.array_equal(dendrank.read_matrix(tmp_path / f"{index}.npy"), y)


def test_a_triangle_is_chosen_whatever_the_memory_order():
    lower = np.tril(squareform(LINE))
    for array in (lower, np.asfortranarray(lower)):
        assert dendrank.cluster(array, symmetrize="lower").linkage[:, 2].tolist() == [1, 2, 6]


def test_a_data_frame_brings_its_labels():
    frame = pd.DataFrame(squareform(LINE), list("abcd"), list("abcd"))[list("dbca")]
    assert dendrank.cluster(frame.sort_index(axis=1).reset_index(drop=True)).labels == list("abcd")
    assert dendrank.cluster(frame).to_newick() == "(d:3,(c:1,(a:0.5,b:0.5):0.5):2);"


@pytest.mark.parametrize(
    ("data", "keywords", "message"),
    [
        ([1, np.nan, 4, 2, 5, 6], {}, r"\(0, 2\) is missing"),
        ([1, np.inf, 4, 2, 5, 6], {}, r"\(0, 2\) is infinite"),
        ([1, -3, 4, 2, 5, 6], {"labels": "abcd"}, r'\("a", "c"\) is negative'),
        (np.ma.masked_equal(LINE, 3), {}, r"\(0, 2\) is missing"),
        (np.tril(squareform(LINE)), {}, 'not symmetric.*symmetrize="lower"'),
        (1 / (1 + squareform(LINE)), {}, "similarity=True"),
        (np.ones((5, 3)), {}, "table of observations"),
        ([[0, -1], [1, 0]], {"symmetrize": "mean"}, "negative"),
        (pd.DataFrame(np.eye(2), list("ab"), list("xy")), {}, "different labels"),
        (LINE[:5], {}, "not a condensed matrix"),
        (LINE * 1j, {}, "real numbers"),
        (LINE, {"labels": "abca"}, 'both labelled "a"'),
        (LINE, {"labels": "abc"}, "labels is 3, and of objects 4"),
        (LINE, {"method": "quantile:0"}, "not a quantile"),
        (LINE, {"metric": "cosine"}, "Leave out metric"),
        (LINE, {"transpose": True}, "needs a metric"),
    ],
)
def test_bad_input_is_named(data, keywords, message):
    with pytest.raises(ValueError, match=message):
        dendrank.cluster(data, **keywords)


def test_linkage_refuses_what_is_ambiguous():
    square = squareform(LINE)
    for array in (square, square + 1e-7 * np.eye(4), np.tril(square), 1 / (1 + square)):
        with pytest.raises(ValueError, match="precomputed"):
            dendrank.linkage(array, "average")
    assert dendrank.linkage(square, "average", "precomputed")[:, 2].tolist() == [1, 2.5, 17 / 3]
    assert dendrank.linkage(square, "average", "euclidean")[0, 2] == 2
    with pytest.raises(ValueError, match="empty"):
        dendrank.linkage(np.array([]))


def test_rounding_in_a_square_matrix_is_accepted():
    square = squareform(LINE) + 1e-7 * np.eye(4)
    square[0, 3] = np.nextafter(7, 8)
    assert dendrank.cluster(square).linkage[:, 2].tolist() == [1, 2, 6]


def test_too_little_memory_is_refused_with_the_need():
    with pytest.raises(MemoryError, match=r"needs .* bytes.*max_memory"):
        dendrank.cluster(distances(500), max_memory="10K")


def test_caveats_are_warnings():
    with pytest.warns(dendrank.DendrankWarning, match="tie"):
        dendrank.cluster([1, 1, 2], "complete").cut(k=2)
    with pytest.warns(dendrank.DendrankWarning, match="reversals"):
        dendrank.cluster([1, 2, 2, 4, 4, 3], "ill:2").to_newick()


def test_dendrograms_survive_pickles_and_files(tmp_path):
    tree = dendrank.cluster(np.ones(1500 * 1499 // 2), "ill:2", labels=range(1500))
    tree.save(tmp_path / "tree.json")
    for copy in (pickle.loads(pickle.dumps(tree)), dendrank.read_tree(tmp_path / "tree.json")):
        assert (copy.to_json(), copy.tied_merges) == (tree.to_json(), tree.tied_merges)


def last_height(y):
    return dendrank.linkage(y, "minimedian")[-1, 2]


@pytest.mark.skipif(os.name != "posix", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_can_use_threads():
    y = distances(1200)
    expected = last_height(y)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(last_height, (y,)).get(60) == expected


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_ctrl_c_stops_a_long_call():
    # A shell starts a background job with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    n = 300_000
    chain = np.column_stack(
        [np.arange(1, n), np.r_[0, n : 2 * n - 2], np.arange(1, n), np.arange(2, n + 1)]
    )
    tree = dendrank.Dendrogram.from_linkage(chain)
    # The timer can only fire if the call has released the GIL, and the call would take minutes.
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        dendrank.spectrum(tree, threads=2)
    assert time.monotonic() - start < 20
