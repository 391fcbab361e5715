"""Is a network's community structure real?

>>> import thermodularity as tm
>>> analysis = tm.analyze(tm.generate.karate())
>>> analysis.verdict
'robust'

Each function takes a NetworkX or igraph graph, a SciPy or NumPy matrix, a pandas edge list, an
AnnData or a path, and gives its results in the order of the input's nodes. `Graph` has the details.
"""

from . import generate
from ._anndata import analyze_anndata
from ._commands import analyze, bisect, borders, optimize, sample, scan, score, ssgb
from ._graph import Graph, ReadingWarning
from ._native import VERSION as __version__
from ._records import Partition, Record, Table
from ._results import Figure, Profile, Result
from ._runs import Analysis, Ensemble, load
from ._variants import Ingredients, Term

__all__ = [
    "Analysis",
    "Ensemble",
    "Figure",
    "Graph",
    "Ingredients",
    "Partition",
    "Profile",
    "ReadingWarning",
    "Record",
    "Result",
    "Table",
    "Term",
    "__version__",
    "analyze",
    "analyze_anndata",
    "bisect",
    "borders",
    "generate",
    "load",
    "optimize",
    "sample",
    "scan",
    "score",
    "ssgb",
]
