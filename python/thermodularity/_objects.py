"""Graphs from NetworkX, from igraph, and from lists of edges."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain, compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._source import Nodes, Options, Source, coded, listed, numbers, refuse_options

Column = Callable[[Hashable], Sequence[Any] | None]


def from_networkx(graph: Any, options: Options) -> Source:
    nodes = list(graph)
    rows, places = dict(graph.adjacency()), _places(nodes)
    sources = np.repeat(places(rows), _integers(map(len, rows.values())))
    targets = places(chain.from_iterable(rows.values()))
    data: Iterable[Any] = chain.from_iterable(row.values() for row in rows.values())
    if not graph.is_directed():
        once = sources <= targets
        sources, targets, data = sources[once], targets[once], compress(data, once.tolist())
    records = list(data)
    if graph.is_multigraph():
        counts = _integers(map(len, records))
        sources, targets = np.repeat(sources, counts), np.repeat(targets, counts)
        records = [record for parallel in records for record in parallel.values()]

    def of_edges(name: Hashable) -> list[Any] | None:
        return _column(records, name)

    def of_nodes(name: str) -> list[Any] | None:
        return _column([graph.nodes[node] for node in nodes], name)

    known = set(chain.from_iterable(record for _, record in graph.nodes(data=True)))
    return _attributed(
        nodes,
        (sources, targets),
        graph.is_directed(),
        of_edges,
        lambda name: of_nodes(name) if name in known else None,
        options,
    )


def from_igraph(graph: Any, options: Options) -> Source:
    ends = _integers(chain.from_iterable(graph.get_edgelist()))
    names = graph.vs["name"] if "name" in graph.vs.attributes() else []
    are_names_usable = len(set(names)) == graph.vcount() and None not in names
    return _attributed(
        names if are_names_usable else range(graph.vcount()),
        (ends[::2].copy(), ends[1::2].copy()),
        graph.is_directed(),
        lambda name: graph.es[name] if name in graph.es.attributes() else None,
        lambda name: graph.vs[name] if name in graph.vs.attributes() else None,
        options,
    )


def from_tuples(edges: Sequence[tuple[Any, ...]], options: Options) -> Source:
    refuse_options(options, "a list of edges")
    for edge in edges:
        if not isinstance(edge, tuple) or len(edge) not in (2, 3):
            raise TypeError(
                f"an edge must be a tuple of two nodes and perhaps a weight, not {edge!r:.60}; "
                "give a matrix as a NumPy array"
            )
    nodes, ends = coded(node for edge in edges for node in edge[:2])
    if (ends < 0).any():
        raise ValueError(f"the edge {edges[int(ends.argmin()) // 2]!r} lacks a node")
    weights = numbers([edge[2] if len(edge) > 2 else 1 for edge in edges], "the weights")
    return listed(nodes, (ends[::2].copy(), ends[1::2].copy(), weights), options)


def _attributed(
    nodes: Nodes,
    ends: tuple[NDArray[np.int64], NDArray[np.int64]],
    directed: bool,
    of_edges: Column,
    of_nodes: Callable[[str], Sequence[Any] | None],
    options: Options,
) -> Source:
    """Read edges whose weights, layers and signs are attributes."""
    refuse_options(options, "a graph object", "weight", "layer", "coupling")

    def column(option: str, is_needed: bool) -> Sequence[Any] | None:
        name = options.get(option, option)
        values = of_edges(name)
        if values is None and is_needed and len(ends[0]):
            raise ValueError(f"no edge has the attribute {name!r}; choose one with `{option}`")
        return values

    is_ignored = options.get("unweighted") and options["kind"] != "signed"
    is_read = not is_ignored or "min_weight" in options
    given = column("weight", options.get("weight", "weight") != "weight") if is_read else None
    weights = np.ones(len(ends[0]))
    if given is not None:
        weights = numbers([1 if it is None else it for it in given], "the weights")
    tag = {"multilayer": "layer", "signed": "sign"}.get(options["kind"])
    tags = None if tag is None else column(tag, tag == "layer")
    return listed(
        nodes,
        (*ends, weights),
        options,
        directed=directed,
        tags=None if tags is None else coded(tags),
        attribute=of_nodes,
    )


def _places(nodes: list[Any]) -> Callable[[Iterable[Any]], NDArray[np.int64]]:
    """A function from nodes to their positions. Small numbers index a table, for speed."""
    if nodes and set(map(type, nodes)) == {int} and min(nodes) >= 0 and max(nodes) < 4 * len(nodes):
        table = np.empty(max(nodes) + 1, dtype=np.int64)
        table[nodes] = np.arange(len(nodes))
        return lambda some: table[_integers(some)]
    place = dict(zip(nodes, range(len(nodes)), strict=True))
    return lambda some: _integers(map(place.__getitem__, some))


def _column(records: list[Any], name: Hashable) -> list[Any] | None:
    values = [record.get(name) for record in records] if any(records) else []
    return values if any(value is not None for value in values) else None


def _integers(values: Iterable[int]) -> NDArray[np.int64]:
    return np.fromiter(values, dtype=np.int64)
