"""Hierarchical clustering, by rank linkage and the usual ones, and principal coordinates.

>>> import dendrank
>>> tree = dendrank.cluster([1, 3, 7, 2, 6, 4], labels=["a", "b", "c", "d"])
>>> tree.to_newick()
'(d:3,(c:1,(a:0.5,b:0.5):0.5):2);'
>>> dendrank.pcoa(tree, axes=1).coordinates.shape
(4, 1)
"""

from ._clustering import cluster
from ._comparison import Agreement, Assessment, Comparison, compare, compare_trees
from ._distances import dist
from ._figures import Figure, report
from ._files import Matrix, Table, read_matrix, read_table, read_tree
from ._input import DendrankWarning
from ._native import VERSION as __version__
from ._objects import DataKeywords, ResourceKeywords
from ._ordination import Clade, Ordination, pcoa
from ._scipy import linkage, linkage_vector, optimal_leaf_ordering, pdist
from ._spectrum import Class, Eigenvalue, Gathering, Spectrum, proximity_spectrum, spectrum
from ._tables import TableKeywords
from ._trees import Dendrogram, Tree

__all__ = [
    "Agreement",
    "Assessment",
    "Clade",
    "Class",
    "Comparison",
    "DataKeywords",
    "DendrankWarning",
    "Dendrogram",
    "Eigenvalue",
    "Figure",
    "Gathering",
    "Matrix",
    "Ordination",
    "ResourceKeywords",
    "Spectrum",
    "Table",
    "TableKeywords",
    "Tree",
    "__version__",
    "cluster",
    "compare",
    "compare_trees",
    "dist",
    "linkage",
    "linkage_vector",
    "optimal_leaf_ordering",
    "pcoa",
    "pdist",
    "proximity_spectrum",
    "read_matrix",
    "read_table",
    "read_tree",
    "report",
    "spectrum",
]
