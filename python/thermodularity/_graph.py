"""A graph that has been read."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._labels import complete_labels_of
from ._options import Reading, check_names
from ._read import read, usual_variant
from ._source import Edges, Source

if TYPE_CHECKING:
    from typing_extensions import Unpack


class ReadingWarning(UserWarning):
    """The graph has something that was not used, such as directions or a column of numbers."""


class Graph:
    """A graph in the library's own form. Make one to convert a source once and use it often.

    Parameters
    ----------
    source
        One of these. The order of its nodes is that of all results.

        - A NetworkX or igraph graph. Parallel edges add up. igraph's nodes are their names if
          they all differ, and else their numbers.
        - A SciPy or NumPy matrix, or a DataFrame with the same labels on both axes. Its diagonal
          holds loops. With two kinds of node, the rows come first, and then the columns.
        - A DataFrame with an edge on each row, or a list of tuples (node, node[, weight]).
        - An AnnData, for its neighbour graph.
        - A list or dictionary of graphs, which are layers. Each node is then (node, layer).
        - The path of a file in any format that the command reads. Its nodes are strings.
    variant
        The variant that the graph is meant for, which decides whether it keeps directions, sides,
        signs or layers. The default is "directed" for a directed NetworkX or igraph graph, and
        "multilayer" for layers.
    weight
        The attribute or column with the weights. None ignores them, as does `unweighted=True`.
    min_weight, drop_loops
        Drop the lighter edges, or the loops.
    repeats
        Whether several edges between one pair "add" up or count "once".
    sides
        The side of each node, as labels with two values. Otherwise they come from the node
        attribute "bipartite" or "type", or from an edge list's columns.
    two_mode
        Whether an edge list's columns, or a matrix's rows and columns, are two kinds of node.
        If both have some label, each node is (0, label) or (1, label).
    layer, coupling
        The attribute or column with the layers, and whether they are "ordered" or "unordered".
    columns
        The two columns with the ends of the edges.
    format, encoding, separator, decimal, header, no_comments, relation
        The command's options for files. A DataFrame takes `format="matrix"`.
    """

    def __init__(self, source: Any, variant: Any = None, **reading: Unpack[Reading]) -> None:
        check_names(reading, Reading)
        options: dict[str, Any] = {name: it for name, it in reading.items() if it is not None}
        if "weight" in reading and reading["weight"] is None:
            options["unweighted"] = True
        if isinstance(options.get("columns"), str):
            raise TypeError("`columns` must be two columns, such as ('from', 'to')")
        #: The variant that functions use on this graph unless they are given another.
        self.variant = usual_variant(source) if variant is None else variant
        if isinstance(self.variant, str):
            options["kind"] = _native.kind_of(self.variant)
        else:
            options["kind"] = getattr(self.variant, "kind", usual_variant(source) or "plain")
        sides = options.pop("sides", None)
        if sides is not None and options["kind"] == "bipartite":
            options["kind"] = "plain"
        self._path = source if isinstance(source, str | bytes | os.PathLike) else None
        self._source = read(source, options)
        if sides is not None:
            self._set_sides(sides)
        for option, doubt in self._source.doubts + self._source.network.doubts():
            if option != "coupling" and (option != "kind" or variant is None):
                warnings.warn(doubt, ReadingWarning, stacklevel=_frames_to_caller())

    @classmethod
    def _of(cls, source: Source, variant: Any = None) -> Graph:
        """A graph that the library made."""
        graph = cls.__new__(cls)
        graph._source, graph.variant, graph._path = source, variant, None
        return graph

    def _derived(self, network: _native.Network) -> Graph:
        """A graph that the library made on all or some of these nodes."""
        nodes = [self.nodes[node] for node in network.original_indices().tolist()]
        return self._of(Source(network, nodes), self.variant)

    def _set_sides(self, given: Any) -> None:
        labels = complete_labels_of(self._source, given, "sides", {})
        if len(set(labels)) != 2:
            raise ValueError(f"`sides` must have two values, not {len(set(labels))}")
        second = max(labels)
        network = self._source.network.with_sides([label == second for label in labels])
        self._source = replace(self._source, network=network)

    def __getstate__(self) -> dict[str, Any]:
        source = Source(self._source.network, self._source.nodes)
        return {"variant": self.variant, "_path": self._path, "_source": source}

    def __repr__(self) -> str:
        nodes, edges, weight = self._source.network.size()
        return f"<Graph: {nodes} nodes, {edges} edges, total weight {weight:g}>"

    @cached_property
    def nodes(self) -> list[Hashable]:
        """The source's own nodes, in the order of all arrays."""
        return list(self._source.nodes)

    @property
    def notes(self) -> list[str]:
        """How the source was read, and what was merged or dropped."""
        return self._source.network.notes() + [doubt for _, doubt in self._source.doubts]

    @property
    def node_count(self) -> int:
        """The number of nodes."""
        return self._source.network.node_count()

    @property
    def edge_count(self) -> int:
        """The number of pairs that are joined, loops included."""
        return self._source.network.size()[1]

    @property
    def total_weight(self) -> float:
        """The sum of the sizes of all weights."""
        return self._source.network.size()[2]

    @property
    def volume(self) -> float:
        """The sum of all degrees."""
        return 2 * self.total_weight

    @property
    def is_directed(self) -> bool:
        """Whether the edges have directions."""
        return self._source.network.is_directed()

    @property
    def edges(self) -> Edges:
        """Each edge or arc once, in three arrays: the positions of its ends, and its weight."""
        return self._source.network.edges()

    @property
    def degrees(self) -> NDArray[np.float64]:
        """The weight at each node, without signs. A loop counts twice."""
        return self._source.network.degrees("all")

    @property
    def in_degrees(self) -> NDArray[np.float64]:
        """The weight of the arcs that enter each node."""
        return self._source.network.degrees("in")

    @property
    def out_degrees(self) -> NDArray[np.float64]:
        """The weight of the arcs that leave each node."""
        return self._source.network.degrees("out")

    @property
    def positive_degrees(self) -> NDArray[np.float64]:
        """The degrees that the positive edges give."""
        return self._source.network.degrees("positive")

    @property
    def negative_degrees(self) -> NDArray[np.float64]:
        """The degrees that the negative edges give, as positive numbers."""
        return self._source.network.degrees("negative")

    @property
    def sides(self) -> NDArray[np.bool_] | None:
        """Whether each node is on the second side, if there are sides."""
        sides = self._source.network.sides()
        return None if sides is None else np.array(sides)

    @property
    def layers(self) -> NDArray[np.int64] | None:
        """The position of each node's layer among the layers, if there are any."""
        layers = self._source.network.layers()
        return None if layers is None else np.array([layer for _, layer in layers[1]], np.int64)


def _frames_to_caller() -> int:
    """The stack level, for a warning by this function's caller, of the user's own code."""
    level, frame = 1, sys._getframe(1)
    while frame.f_back is not None and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    return level
