"""A label for each node, from whatever the user has."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Mapping, Set
from typing import Any

import numpy as np

from ._records import Partition, Record
from ._source import Options, Source, coded, is_a, names_of


def labels_of(source: Source, given: Any, what: str, options: Options) -> list[str | None]:
    """Each node's label as text, or None if it has none."""
    values = values_of(source, given, what, options)
    if len(values) != len(source.nodes):
        raise ValueError(
            f"`{what}` has {len(values)} labels, but the graph has {len(source.nodes)} nodes"
        )
    try:
        distinct, codes = coded(values)
    except TypeError as error:
        raise TypeError(f"the labels of `{what}` must be hashable: {error}") from None
    names = [*names_of(distinct), None]
    return [names[code] for code in codes.tolist()]


def complete_labels_of(source: Source, given: Any, what: str, options: Options) -> list[Any]:
    """Like `labels_of`, but every node must have a label."""
    labels = labels_of(source, given, what, options)
    if None in labels:
        node = source.nodes[labels.index(None)]
        raise ValueError(f"{labels.count(None)} nodes have no label in `{what}`, such as {node!r}")
    return labels


def values_of(source: Source, given: Any, what: str, options: Options) -> list[Any]:
    if isinstance(given, str | os.PathLike):
        return _named(source, given, what, options)
    if isinstance(given, Partition):
        return _by_node(source, given.to_dict(), what)
    if isinstance(given, Record):
        raise TypeError(f"`{what}` must be one partition of a result, such as its `best`")
    if is_a(given, "igraph", "Clustering"):
        return list(given.membership)
    if is_a(given, "pandas", "Series"):
        by_node = given.to_dict()
        is_positional = given.index.tolist() == list(range(len(source.nodes)))
        if is_positional and not all(node in by_node for node in source.nodes):
            return list(given)
        return _by_node(source, by_node, what) if given.index.is_unique else list(given)
    if isinstance(given, Mapping):
        return _by_node(source, given, what)
    if not isinstance(given, Iterable):
        raise TypeError(
            f"`{what}` must be labels in the order of the nodes, a dictionary, sets of nodes, "
            f"an attribute's name or a path, not {type(given).__name__}"
        )
    values = given.tolist() if isinstance(given, np.ndarray) and given.ndim == 1 else list(given)
    if values and isinstance(values[0], Set | list | range | np.ndarray):
        return _by_node(source, _invert(values, what), what)
    return list(values)


def _named(source: Source, name: Any, what: str, options: Options) -> list[Any]:
    """The labels in a node attribute, or else in a file."""
    if isinstance(name, str):
        values = source.attribute(name) if source.attribute else source.network.attribute(name)
        if values is not None:
            return list(values)
        if not os.path.splitext(name)[1] and not os.path.exists(name):
            raise ValueError(f"`{what}` is {name!r}, which is neither a node attribute nor a file")
    return source.network.read_labels(name, options)


def _invert(communities: list[Any], what: str) -> dict[Hashable, int]:
    labels: dict[Hashable, int] = {}
    for label, community in enumerate(communities):
        for node in community:
            if labels.setdefault(node, label) != label:
                raise ValueError(f"the node {node!r} is in two communities of `{what}`")
    return labels


def _by_node(source: Source, labels: Mapping[Any, Any], what: str) -> list[Any]:
    keys: Iterable[Any] = source.nodes
    if source.network.layers() is not None:
        # The label of a node goes to those of its copies that have none of their own.
        keys = [copy if copy in labels else copy[0] for copy in keys]
    if labels and not any(key in labels for key in keys):
        raise ValueError(
            f"`{what}` has none of the graph's nodes: it has {next(iter(labels))!r}, and the "
            f"graph has {next(iter(source.nodes), None)!r}"
        )
    return [labels.get(key) for key in keys]
