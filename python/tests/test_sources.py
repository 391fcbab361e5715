"""Every source gives its own library's Q, in its own order, with its own nodes."""

import igraph as ig
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

import thermodularity as tm

NODES = [1, "1", (0, 1), frozenset("ab"), 2.5, "é\ud800", "=x", -7, "NA", ""]


def messy(kind, seed):
    """A graph with loops, parallel edges, missing weights, a lone node, and odd nodes."""
    random, graph = np.random.default_rng(seed), kind()
    graph.add_nodes_from(NODES[at] for at in random.permutation(len(NODES)))
    for i, j, weight in random.integers(len(NODES) - 1, size=(30, 3)):
        graph.add_edge(NODES[i], NODES[j], **({"weight": weight / 2} if weight else {}))
    return graph


@pytest.mark.parametrize("kind", [nx.Graph, nx.MultiGraph, nx.DiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("seed", range(5))
def test_q_is_that_of_networkx_and_igraph(kind, seed):
    graph = messy(kind, seed)
    result = tm.optimize(graph, gamma=1.3)
    best = result.best
    assert result.nodes == list(graph)
    assert all(it in best.communities[at] for it, at in zip(graph, best.membership, strict=True))
    q = nx.community.modularity(graph, best.communities, resolution=1.3)
    assert best.modularity == pytest.approx(q)
    bare = nx.community.modularity(graph, best.communities, weight=None)
    assert tm.score(graph, best, weight=None).modularity == pytest.approx(bare)

    other = ig.Graph(len(graph), directed=graph.is_directed())
    for i, j, weight in graph.edges(data="weight", default=1):
        other.add_edge(result.nodes.index(i), result.nodes.index(j), weight=weight)
    ours = tm.optimize(other).best
    assert ours.modularity == pytest.approx(other.modularity(ours.membership.tolist(), "weight"))


def test_all_forms_of_one_graph_agree(lesmis):
    lesmis.add_edge("Myriel", "Myriel", weight=3)
    right, matrix = tm.optimize(lesmis).best, nx.to_scipy_sparse_array(lesmis)
    wide = sp.csr_array((matrix.data, matrix.indices.astype("i8"), matrix.indptr.astype("i8")))
    halves = sp.csr_array(
        (np.repeat(matrix.data / 2, 2), np.repeat(matrix.indices, 2), 2 * matrix.indptr)
    )
    dense = matrix.toarray()
    forms = [matrix.asformat(name) for name in ("csr", "csc", "coo", "lil", "dok")]
    forms += [wide, halves, sp.csr_matrix(matrix), sp.triu(matrix), matrix.astype("f4")]
    forms += [dense, np.asfortranarray(dense), dense.astype(">f8"), sp.csr_matrix(matrix).todense()]
    for form in forms:
        found = tm.optimize(form).best
        assert found.membership.tolist() == right.membership.tolist()
        assert found.modularity == pytest.approx(right.modularity)
    named = ig.Graph.from_networkx(lesmis, vertex_attr_hashable="name")
    edges = nx.to_pandas_edgelist(lesmis).sample(frac=1, random_state=0)
    square = nx.to_pandas_adjacency(lesmis)
    for form in (named, edges, square, square.iloc[::-1], list(lesmis.edges(data="weight"))):
        assert tm.score(form, right).modularity == pytest.approx(right.modularity)


def test_a_frame_keeps_its_nodes_in_order_of_appearance():
    frame = pd.DataFrame({"w": [1, 2, 3], "to": [30, 10, 20], "from": [20, 30, 7]})
    graph = tm.Graph(frame)
    assert (graph.nodes, graph.total_weight) == ([20, 30, 10, 7], 6)
    assert tm.Graph(frame, columns=("to", "from"), weight=None).nodes == [30, 20, 10, 7]
    assert tm.Graph(frame.astype({"to": "category"})).nodes == graph.nodes
    bare = pd.DataFrame([("a", "b", 2.0), ("b", (1, 2), 0.5)])
    assert tm.Graph(bare).total_weight == tm.Graph(bare, weight=2).total_weight == 2.5
    with pytest.warns(tm.ReadingWarning, match='weight="minutes"'):
        assert tm.Graph(frame.rename(columns={"w": "minutes"})).total_weight == 3


def test_sides_come_from_attributes_columns_and_axes():
    women = nx.davis_southern_women_graph()
    top, bottom = women.graph["top"], women.graph["bottom"]
    table = nx.bipartite.biadjacency_matrix(women, top, bottom)
    typed = ig.Graph.Biadjacency(table.toarray().tolist())
    frame = pd.DataFrame(women.edges, columns=["woman", "event"])
    for source in (women, table, table.toarray(), typed, frame, nx.to_numpy_array(women)):
        best = tm.optimize(source, variant="bipartite", rounds=20).best
        assert best.modularity == pytest.approx(0.345537, abs=1e-6)
    labelled = pd.DataFrame(table.toarray(), top, bottom)
    assert tm.Graph(labelled, "bipartite", format="matrix").nodes == top + bottom
    with pytest.warns(tm.ReadingWarning, match='variant="bipartite"'):
        assert tm.Graph(women).sides.sum() == len(bottom)
    assert tm.Graph([(0, 1), (2, 3)], "bipartite", sides=[1, 0, 0, 1]).sides.tolist() == [
        1,
        0,
        0,
        1,
    ]
    ratings = pd.DataFrame({"userId": [1, 1, 2], "movieId": [1, 2, 2]})
    assert tm.Graph(ratings, "bipartite").nodes == [(0, 1), (1, 1), (1, 2), (0, 2)]


def test_a_correlation_matrix_shows_its_factors():
    random = np.random.default_rng(0)
    data = np.repeat(random.normal(size=(200, 3)), 6, axis=1) + random.normal(size=(200, 18))
    frame = pd.DataFrame(data, columns=list("abcdefghijklmnopqr"))
    best = tm.optimize(frame.corr(), variant="signed").best
    assert best.communities == [set("abcdef"), set("ghijkl"), set("mnopqr")]
    hollow = np.corrcoef(data.T) - np.eye(18)
    assert tm.score(hollow, best.membership, variant="signed").modularity == pytest.approx(
        best.modularity
    )


def test_layers_are_graphs_or_an_attribute():
    first = nx.Graph([("a", "b", {"weight": 2}), ("b", "c"), ("c", "d", {"weight": 2})])
    second = nx.Graph([("a", "b"), ("c", "d"), ("d", "d")])
    second.add_edges_from([("b", "c"), ("a", "c")], weight=2)
    joined = nx.MultiGraph()
    for year, layer in [(2024, second), (2023, first)]:
        joined.add_edges_from(layer.edges(data=True), year=year)
    lesser = {("c", 2023), ("d", 2023), ("d", 2024)}
    for source, options in [({2023: first, 2024: second}, {}), (joined, {"layer": "year"})]:
        best = tm.optimize(source, variant="multilayer", omega=0.1, **options).best
        assert best.modularity == pytest.approx(221 / 868)
        assert lesser in best.communities
    by_node = tm.score([first, second], {"a": 0, "b": 0, "c": 1, "d": 1})
    assert by_node.membership.tolist() == [0, 0, 1, 1] * 2


def test_all_forms_of_one_partition_agree():
    club = nx.relabel_nodes(nx.karate_club_graph(), lambda node: 33 - node)
    right = tm.score(club, "club")
    labels = nx.get_node_attributes(club, "club")
    assert right.modularity == pytest.approx(nx.community.modularity(club, right.communities))
    clustering = ig.VertexClustering(ig.Graph(34), right.membership.tolist())
    forms = [labels, pd.Series(labels).sort_index(), list(labels.values()), right, clustering]
    forms += [right.membership, right.communities, map(list, right.communities), right.to_series()]
    for form in forms:
        assert tm.score(club, form).communities == right.communities
