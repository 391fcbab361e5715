"""Bad input raises the usual exceptions, with the cause in Python's terms."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

import thermodularity as tm

PATH = nx.path_graph("abcd")


def broken_matrix():
    matrix = sp.csr_array(np.ones((2, 2)))
    matrix.indices[0] = -5
    return matrix


def returning(*arguments, **keywords):
    return {"variant": lambda graph: tm.Ingredients(*arguments, **keywords)}


@pytest.mark.parametrize(
    ("graph", "options", "error", "cause"),
    [
        (None, {}, TypeError, "NoneType"),
        ([[0, 1], [1, 0]], {}, TypeError, "NumPy array"),
        (nx.Graph(), {}, ValueError, "no edges"),
        (np.zeros((0, 0)), {}, ValueError, "no edges"),
        (np.ones(3), {}, ValueError, "two dimensions"),
        (np.ones((5, 2)), {}, ValueError, "two_mode=True"),
        (np.array([[0, np.nan], [np.nan, 0]]), {}, ValueError, "0 – 1 has weight NaN"),
        (np.eye(2) * 1j, {}, TypeError, "real numbers"),
        (broken_matrix(), {}, ValueError, "no node"),
        ([("a", "b", -1)], {}, ValueError, 'use variant="signed"\n.*min_weight=0'),
        (nx.Graph([(1, 2, {"weight": "heavy"})]), {}, TypeError, "heavy"),
        (nx.complete_graph("xyz"), {"variant": "bipartite"}, ValueError, "the edge . – ."),
        (pd.DataFrame({"from": ["a", None], "to": ["b", "a"]}), {}, ValueError, "row 1"),
        (pd.DataFrame({"from": [1], "to": [2]}), {"weight": "w"}, ValueError, '"w"'),
        (pd.DataFrame([(0, 1, 2), (1, 2, 1), (0, 2, 1)]), {}, ValueError, "two ways"),
        (nx.to_pandas_edgelist(PATH), {"variant": "bipartite"}, ValueError, "the edge a – b"),
        (PATH, {"start": tm.optimize(PATH)}, TypeError, "`best`"),
        ("missing.gml", {}, FileNotFoundError, "missing.gml"),
        (".", {}, IsADirectoryError, "directory"),
        (PATH, {"weight": "length"}, ValueError, "'length'"),
        (PATH, {"variant": "multilayer"}, ValueError, "'layer'"),
        (PATH, {"variant": "leiden"}, ValueError, '`variant` must be one of "ng"'),
        (PATH, {"variant": "rn"}, ValueError, "`gamma` must be given"),
        (PATH, {"variant": 3}, TypeError, "`variant`"),
        (PATH, {"gamma": float("nan")}, ValueError, "γ is NaN"),
        (PATH, {"resolution": 2}, TypeError, "'gamma'"),
        (PATH, {"seeds": 2}, TypeError, "'seed'"),
        (PATH, {"seed": -1}, ValueError, "`seed`"),
        (PATH, {"seed": "x"}, TypeError, "`seed`"),
        (PATH, {"threads": 0}, ValueError, "`threads`"),
        (PATH, {"seconds": -1}, ValueError, "`seconds`"),
        (PATH, {"quick": True, "rounds": 2}, ValueError, "not both"),
        (PATH, {"separator": ","}, TypeError, "does not apply"),
        (PATH, {"start": [0, 1]}, ValueError, "2 labels"),
        (PATH, {"start": {1: 0}}, ValueError, "none of the graph's nodes"),
        (PATH, {"start": [{"a", "b"}, {"b"}]}, ValueError, "two communities"),
        (PATH, {"start": "club"}, ValueError, "neither"),
        (PATH, {"output": "no/such/folder.csv"}, OSError, "folder"),
        (PATH, returning(1.0, [1, 2]), ValueError, "2 entries"),
        (PATH, returning(terms=[tm.Term(1, [1], nodes=[9])]), ValueError, "no node 9"),
        (PATH, {"variant": lambda graph: 1}, TypeError, "Ingredients"),
    ],
)
def test_the_cause_is_named(graph, options, error, cause):
    with pytest.raises(error, match=cause) as raised:
        tm.optimize(graph, **options)
    assert "--" not in str(raised.value)


def test_a_partition_needs_every_node():
    with pytest.raises(ValueError, match="2 nodes have no label.*'c'"):
        tm.score(PATH, [0, 0, np.nan, None])


def test_the_remedy_for_a_file_is_a_keyword(tmp_path):
    (tmp_path / "calls.csv").write_text("Ann,Bo,20\nBo,Cy,40\nAnn,Bo,60\n")
    with pytest.raises(ValueError, match='unweighted=True\n.*weight="3"'):
        tm.optimize(tmp_path / "calls.csv")
    assert tm.Graph(tmp_path / "calls.csv", weight=3).total_weight == 120
