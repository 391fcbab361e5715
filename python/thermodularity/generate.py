"""Model networks, as the command `generate` makes them. Their nodes are numbered from 0."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from . import _native
from ._graph import Graph
from ._source import Source


def _model(kind: str, **options: Any) -> Graph:
    network = _native.generate(kind, options)
    return Graph._of(Source(network, range(network.node_count())))


def karate() -> Graph:
    """Zachary's karate club."""
    return _model("karate")


def planted(groups: int, size: int, edges: int, p_in: float, *, seed: int = 0) -> Graph:
    """Equal groups, numbered one after another, with the share `p_in` of the edges inside them."""
    return _model("planted", **locals())


def scale_free(generations: int, groups: int, p_in: float, *, seed: int = 0) -> Graph:
    """The Apollonian network's degrees, with groups planted at random."""
    return _model("scale_free", **locals())


def lattice(side: int) -> Graph:
    """The periodic lattice of degree 6."""
    return _model("lattice", side=side)


def torus(side: int) -> Graph:
    """The periodic square lattice, of degree 4."""
    return _model("torus", side=side)


def grid(side: int) -> Graph:
    """A square grid with open borders."""
    return _model("grid", side=side)


def apollonian(generations: int) -> Graph:
    """The contacts between the disks of an Apollonian packing."""
    return _model("apollonian", generations=generations)


def random(nodes: int, edges: int, *, seed: int = 0) -> Graph:
    """A uniformly random graph."""
    return _model("random", **locals())


def cliques(sizes: Iterable[int]) -> Graph:
    """Separate cliques."""
    return _model("cliques", sizes=list(sizes))


def ring(nodes: int) -> Graph:
    """Nodes in a circle."""
    return _model("ring", nodes=nodes)


def path(nodes: int) -> Graph:
    """Nodes in a line."""
    return _model("path", nodes=nodes)


def rewire(graph: Any, *, seed: int = 0) -> Graph:
    """Any graph with its edges swapped at random. Each node keeps its number of neighbours."""
    given = graph if isinstance(graph, Graph) else Graph(graph)
    return given._derived(_native.rewire(given._source.network, {"seed": seed}))
