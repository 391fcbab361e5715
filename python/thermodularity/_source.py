"""What the readers of all sources share."""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native

Options = dict[str, Any]
Nodes = Sequence[Hashable]
Edges = tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float64]]


@dataclass
class Source:
    """A graph that has been read, with the user's own objects for its nodes."""

    network: _native.Network
    nodes: Nodes
    #: The values of a node attribute, in the order of the nodes, or None if there is none.
    attribute: Callable[[str], Sequence[Any] | None] | None = None
    #: Choices that an option would change: the option, and a sentence.
    doubts: list[tuple[str, str]] = field(default_factory=list)


def is_a(value: object, module: str, name: str) -> bool:
    """Whether a value is of another package's class, without importing that package."""
    kind = getattr(sys.modules.get(module), name, None)
    return isinstance(kind, type) and isinstance(value, kind)


def is_missing(value: object) -> bool:
    """Whether a value is None, NaN or one of pandas' stand-ins."""
    if isinstance(value, float | np.floating):
        return bool(np.isnan(value))
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def names_of(objects: Iterable[Hashable]) -> list[str]:
    """A different text for each of some different objects, as close to its `str` as can be."""
    objects = list(objects)
    for spell in (str, repr):
        names = list(map(spell, objects))
        if len(set(names)) == len(names):
            break
    else:
        names = [f"{name} #{number}" for number, name in enumerate(names)]
    if not "".join(names).isascii():
        names = [name.encode(errors="backslashreplace").decode() for name in names]
    return names


def coded(values: Iterable[Any]) -> tuple[list[Hashable], NDArray[np.int64]]:
    """The distinct values in order of appearance, and the place of each value, or -1 for none."""
    places: dict[Hashable, int] = {}
    codes = np.array([places.setdefault(it, len(places)) for it in values], dtype=np.int64)
    is_kept = np.array([not is_missing(it) for it in places], dtype=bool)
    renumbered = np.where(is_kept, np.cumsum(is_kept) - 1, -1)
    return [it for it in places if not is_missing(it)], renumbered[codes]


def numbers(values: Any, what: str) -> NDArray[np.float64]:
    """Real numbers as a contiguous array."""
    try:
        if np.iscomplexobj(values):
            raise TypeError("they are complex")
        return np.ascontiguousarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise TypeError(f"{what} must be real numbers: {error}") from None


def refuse_options(options: Options, source: str, *allowed: str) -> None:
    """Refuse the options that would be without effect on this source."""
    always = ("kind", "unweighted", "min_weight", "drop_loops", "repeats")
    for name in options:
        if name not in (*always, *allowed):
            raise TypeError(f"`{name}` does not apply to {source}")


def listed(
    nodes: Nodes,
    edges: Edges,
    options: Options,
    *,
    directed: bool | None = None,
    tags: tuple[list[Hashable], NDArray[np.int64]] | None = None,
    sides: Sequence[bool] | None = None,
    attribute: Callable[[str], Sequence[Any] | None] | None = None,
) -> Source:
    """Read edges between numbered nodes. `tags` are their layers or their signs."""
    names = names_of(nodes)
    words = None if tags is None else (names_of(tags[0]), tags[1])
    marks = {it: attribute(it) for it in ("side", "bipartite", "type")} if attribute else {}
    texts = {
        name: [None if is_missing(value) else str(value) for value in values]
        for name, values in marks.items()
        if values is not None
    }
    rules = {it: options[it] for it in options.keys() - {"weight", "layer", "columns"}}
    network = _native.read_edges(names, edges, directed, words, sides, texts, rules)
    layers = network.layers()
    if layers is None or tags is None or words is None:
        return Source(network, nodes, attribute)

    places = {name: place for place, name in enumerate(names)}
    originals = [places[name] for name, _ in layers[1]]
    layer_of = dict(zip(words[0], tags[0], strict=True))
    own_layers = [layer_of.get(name, name) for name in layers[0]]
    copies = [(nodes[it], own_layers[at]) for it, (_, at) in zip(originals, layers[1], strict=True)]

    def of_copies(name: str) -> list[Any] | None:
        values = attribute(name) if attribute else None
        return None if values is None else [values[original] for original in originals]

    return Source(network, copies, of_copies)
