"""Variants of modularity that are written in Python."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._graph import Graph
from ._source import numbers


@dataclass
class Term:
    """One term σ(uvᵀ + vuᵀ)/2 of a null model, or σuuᵀ without `v`. All may have any sign.

    If `nodes` lists some positions, the vectors list only those, and are zero elsewhere.
    """

    sigma: float
    u: ArrayLike
    v: ArrayLike | None = None
    _: KW_ONLY
    nodes: ArrayLike | None = None


@dataclass
class Ingredients:
    """The parts of the matrix M = A + W − σvvᵀ, which a variant of your own returns for a graph.

    Q is the sum of M within each community, divided by the norm. The variant is called once for
    each graph, such as a null network, so the search runs as fast as with a built-in one. Look up
    any data of your own by `graph.nodes`, since the graph may have only some of them.

    >>> import thermodularity as tm
    >>> def damped(graph):
    ...     v = graph.degrees**0.5
    ...     return tm.Ingredients(graph.volume / v.sum() ** 2, v)
    >>> len(tm.optimize(tm.generate.karate(), variant=damped).best.communities) > 1
    True

    Give the function an attribute `kind`, such as "signed", to have the graph read as that
    variant reads it.

    Parameters
    ----------
    sigma, v
        A positive number, and a vector without negative entries.
    terms
        Further terms of the null model, or all of them.
    adjacency
        The edges of A, in the form of `Graph.edges`. The default is the graph's own.
    diagonal
        The diagonal of W. The default is zero.
    norm
        The default is the graph's volume.
    signed
        Whether A may have negative entries.
    """

    sigma: float | None = None
    v: ArrayLike | None = None
    _: KW_ONLY
    terms: Sequence[Term] = ()
    adjacency: tuple[ArrayLike, ArrayLike, ArrayLike] | None = None
    diagonal: ArrayLike | None = None
    norm: float | None = None
    signed: bool = False


def recipe(variant: Any, graph: Graph) -> Callable[[_native.Network], dict[str, Any]]:
    """The user's variant, as the compiled part calls it."""
    ingredients = getattr(variant, "ingredients", variant)
    if not callable(ingredients):
        raise TypeError(f"`variant` must be a name or a function of a graph, not {variant!r:.60}")
    return lambda network: _parts(ingredients(graph._derived(network)))


def _parts(given: object) -> dict[str, Any]:
    if not isinstance(given, Ingredients):
        raise TypeError(f"a variant must return Ingredients, not {type(given).__name__}")
    if (given.sigma is None) != (given.v is None):
        raise ValueError("Ingredients need both `sigma` and `v`, or neither")
    if not all(isinstance(term, Term) for term in given.terms):
        raise TypeError("each of `terms` must be a Term")
    terms = [
        (float(it.sigma), _vector(it.u, "u"), _vector(it.v, "v"), _list(it.nodes))
        for it in given.terms
    ]
    edges = given.adjacency
    return {
        "first": None if given.sigma is None else (float(given.sigma), _vector(given.v, "v")),
        "terms": terms,
        "adjacency": edges and (*map(_positions, edges[:2]), _vector(edges[2], "adjacency")),
        "diagonal": _vector(given.diagonal, "diagonal"),
        "norm": None if given.norm is None else float(given.norm),
        "signed": bool(given.signed),
    }


def _vector(values: ArrayLike | None, name: str) -> NDArray[np.float64] | None:
    if values is not None and np.ndim(values) != 1:
        raise ValueError(f"`{name}` must have one dimension, not {np.ndim(values)}")
    return None if values is None else numbers(values, f"the entries of `{name}`")


def _positions(values: ArrayLike) -> NDArray[np.int64]:
    array = np.asarray(values)
    if array.ndim != 1 or (array.size and (array.dtype.kind not in "iu" or array.min() < 0)):
        raise ValueError("a variant must give nodes by their positions, as whole numbers from 0")
    return np.ascontiguousarray(array, dtype=np.int64)


def _list(nodes: ArrayLike | None) -> list[int] | None:
    return None if nodes is None else [int(node) for node in _positions(nodes)]
