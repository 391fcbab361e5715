"""Variants that are written in Python."""

import networkx as nx
import numpy as np
import pytest

import thermodularity as tm


def newman(graph):
    return tm.Ingredients(1 / graph.volume, graph.degrees)


def afg(graph):
    v = graph.degrees + 0.5
    return tm.Ingredients(1 / v.sum(), v, diagonal=[0.5] * graph.node_count, norm=v.sum())


def directed(graph):
    sources, targets, weights = graph.edges
    term = tm.Term(1 / graph.total_weight, graph.out_degrees, graph.in_degrees)
    halves = (sources, targets, weights / 2)
    return tm.Ingredients(terms=[term], adjacency=halves, norm=graph.total_weight)


class Signed:
    kind = "signed"

    def ingredients(self, graph):
        plus, minus = graph.positive_degrees, graph.negative_degrees
        foes = np.flatnonzero(minus)
        terms = [tm.Term(1 / plus.sum(), plus), tm.Term(-1 / minus.sum(), minus[foes], nodes=foes)]
        return tm.Ingredients(terms=terms, signed=True)


def test_they_equal_the_built_in_ones(lesmis):
    arcs = nx.gnm_random_graph(30, 120, seed=0, directed=True)
    signs = [(i, j, (-1) ** (i * j)) for i, j in arcs.to_undirected().edges]
    for graph, own, options in [
        (lesmis, afg, {"variant": "afg", "gamma": 0.5}),
        (arcs, directed, {}),
        (signs, Signed(), {"variant": "signed"}),
    ]:
        ours, theirs = tm.optimize(graph, variant=own).best, tm.optimize(graph, **options).best
        assert ours.communities == theirs.communities
        assert ours.modularity == pytest.approx(theirs.modularity)
    assert tm.analyze(lesmis, variant=newman).to_dict() == tm.analyze(lesmis).to_dict()


def test_python_is_called_once_for_a_graph_with_its_own_nodes(lesmis):
    seen = []
    tm.sample(lesmis, variant=lambda graph: seen.append(graph) or newman(graph), sweeps=200)
    assert len(seen) == 1
    tm.ssgb(lesmis, variant=lambda it: seen.append(it) or newman(it), restriction="rebuilt")
    part = seen[-1]
    assert part.node_count < len(lesmis)
    degrees = lesmis.subgraph(part.nodes).degree(weight="weight")
    assert part.degrees.tolist() == [degrees[node] for node in part.nodes]


def test_its_exception_comes_back_from_any_thread(lesmis):
    calls = []

    def failing(graph):
        calls.append(graph)
        return newman(graph) if len(calls) < 4 else {}["age"]

    with pytest.raises(KeyError, match="age"):
        tm.analyze(lesmis, variant=failing, threads=3)
