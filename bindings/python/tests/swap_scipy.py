"""A pytest plugin that points SciPy's own installed tests at dendrank."""

import inspect
import re

import dendrank
import pytest
from scipy.spatial import distance

# Each is in the table of differences in docs/python.md.
DIFFERENCES = {
    "a square matrix is refused": r"uncondensed_distance_matrix_linkage_warning",
    "ward, centroid and median take any metric": r"euclidean_linkage_value_error",
    "ties go by keys, which for single happens to agree": r"test_linkage_ties(?!.*single)",
    "only some metrics take w": r"pdist_d?(hamming|jaccard)_random(_float32)?$|canberra_[mt]",
    "amounts cannot be negative": r"non_01_input|calling_conventions\[(bray|jaccard|jensen)",
    "dice is on presence and absence": r"gh_17703",
}


def pdist(X, metric="euclidean", **keywords):
    """SciPy's private "test_" names stand for its Python functions of two rows."""
    if isinstance(metric, str) and metric.startswith("test_"):
        metric = getattr(distance, metric.removeprefix("test_"))
    return dendrank.pdist(X, metric, **keywords)


def pytest_collection_modifyitems(items):
    def is_ours(item):
        is_distance = hasattr(item.module, "wpdist")
        called = (
            r"\bw?pdist(_no_const)?\(|TestPdist"
            if is_distance
            else r"\blinkage\(|TestLinkage|optimal_leaf"
        )
        return re.search(called, inspect.getsource(item.function) + item.function.__qualname__)

    items[:] = filter(is_ours, items)
    for module in {item.module for item in items}:
        if hasattr(module, "wpdist"):
            module.pdist = pdist
            for name in ("wpdist", "wpdist_no_const"):
                cells = getattr(module, name).__closure__
                (cell,) = (cell for cell in cells if cell.cell_contents is distance.pdist)
                cell.cell_contents = pdist
        else:
            module.linkage = dendrank.linkage
            module.optimal_leaf_ordering = dendrank.optimal_leaf_ordering
    for item in items:
        for reason, pattern in DIFFERENCES.items():
            if re.search(pattern, item.name):
                item.add_marker(pytest.mark.xfail(reason=reason, strict=True))
