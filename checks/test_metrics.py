"""Metrics and linkages on real tables, in the folder DENDRANK_DATA, against R and genieclust."""

import io
import os
import subprocess
from pathlib import Path

import dendrank
import genieclust
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.cluster import hierarchy

DATA = Path(os.environ["DENDRANK_DATA"])
MITE = DATA / "community/mite.txt"
VEGAN = {
    "braycurtis": 'vegdist(x, "bray")',
    "ruzicka": 'vegdist(x, "jaccard")',
    "jaccard": 'vegdist(x, "jaccard", binary = TRUE)',
    "kulczynski": 'vegdist(x, "kulczynski")',
    "horn": 'vegdist(x, "horn")',
    "hellinger": 'vegdist(x, "hellinger")',
    "chord": 'vegdist(x, "chord")',
    "chisq": 'vegdist(x, "chisq")',
    "aitchison:1": 'vegdist(x, "aitchison", pseudocount = 1)',
    "spearman": 'as.dist(1 - cor(t(x), method = "spearman"))',
    "gower": "daisy(x, 'gower', warnType = FALSE)",
}


def r_numbers(code):
    script = f"""suppressMessages({{library(vegan); library(cluster)}})
        cat(sprintf("%.17g", as.vector({{{code}}})), sep = "\\n")"""
    text = subprocess.run(["Rscript", "-e", script], capture_output=True, text=True, check=True)
    return np.loadtxt(io.StringIO(text.stdout))


@pytest.mark.parametrize("metric", VEGAN)
def test_the_mite_counts_agree_with_vegan(metric):
    expected = r_numbers(f'x <- read.delim("{MITE}"); {VEGAN[metric]}')
    assert_allclose(dendrank.pdist(dendrank.read_table(MITE), metric), expected, rtol=1e-11)


def test_mixed_plant_traits_with_gaps_agree_with_daisy():
    path = DATA / "tables/plantTraits_mixed.csv"
    expected = r_numbers(f"""x <- read.csv("{path}", row.names = 1)
        x[4:11] <- lapply(x[4:11], ordered)
        daisy(x, "gower", type = list(symm = 12:13, asymm = 14:31))""")
    types = {"3..10": "ordinal", "11..12": "binary", "13..30": "asymmetric"}
    assert_allclose(dendrank.pdist(dendrank.read_table(path), "gower", types=types), expected)


def test_text_columns_agree_with_daisy():
    path = DATA / "community/mite_env.txt"
    expected = r_numbers(f"""x <- read.delim("{path}", stringsAsFactors = TRUE)
        x$Shrub <- ordered(x$Shrub, c("None", "Few", "Many")); daisy(x, "gower")""")
    types = {"Shrub": ["None", "Few", "Many"]}
    assert_allclose(dendrank.pdist(dendrank.read_table(path), "gower", types=types), expected)


def test_a_card_sort_gives_the_share_of_judges_who_parted_each_pair():
    table = dendrank.read_table(DATA / "psychology/spice_free_sorting.csv")
    parted = (table.values[:, None] != table.values).mean(axis=2)
    assert_allclose(dendrank.pdist(table, "cooccurrence"), parted[np.triu_indices(16, 1)])


@pytest.mark.parametrize(
    ("method", "call"),
    [
        ("flexible:-0.25", 'as.hclust(agnes(d, method = "flexible", par.method = 0.625))'),
        ("ward.D", 'hclust(d, "ward.D")'),
        ("ward.D2", 'hclust(d, "ward.D2")'),
        ("mcquitty", 'hclust(d, "mcquitty")'),
    ],
)
def test_the_methods_of_r_agree(method, call):
    expected = r_numbers(f'd <- vegdist(read.delim("{MITE}"), "hellinger"); cophenetic({call})')
    tree = dendrank.cluster(dendrank.read_table(MITE), method, "hellinger")
    assert_allclose(tree.cophenetic(), expected, rtol=1e-10)


@pytest.mark.parametrize("name", ["fcps_atom", "fcps_lsun", "other_hdbscan", "uci_wdbc", "wut_mk3"])
def test_genie_cuts_as_genieclust_does(name):
    x = np.loadtxt(DATA / f"labelled/{name}.data")
    tree = dendrank.cluster(x, "genie:0.3", "euclidean")
    for k in (2, 5, 20):
        expected = genieclust.Genie(n_clusters=k, gini_threshold=0.3).fit_predict(x)
        assert hierarchy.is_isomorphic(tree.cut(k=k), expected)


def test_the_empty_doubs_site_is_named_or_dropped():
    table = dendrank.read_table(DATA / "community/DoubsSpe.csv")
    with pytest.raises(ValueError, match=r'row "8" \(line 9\) is empty.*drop_empty'):
        dendrank.cluster(table, metric="braycurtis")
    with pytest.warns(dendrank.DendrankWarning, match='"8"'):
        assert len(dendrank.cluster(table, metric="braycurtis", drop_empty=True)) == 29
