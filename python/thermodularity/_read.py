"""Telling which kind of source a graph comes from."""

from __future__ import annotations

import os
import sys
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _native
from ._arrays import from_frame, from_matrix
from ._objects import from_igraph, from_networkx, from_tuples
from ._source import Options, Source, is_a, names_of


@dataclass
class Cells:
    """The graph that an AnnData has under a key of `obsp`."""

    adata: Any
    key: str


def read(graph: Any, options: Options) -> Source:
    """Read any source. `options` has the reader's, and the `kind` of graph."""
    if isinstance(graph, Cells):
        return _from_cells(graph, options)
    if isinstance(graph, str | bytes | os.PathLike):
        return _from_file(os.fsdecode(graph), options)
    if is_a(graph, "networkx", "Graph"):
        return from_networkx(graph, options)
    if is_a(graph, "igraph", "Graph"):
        return from_igraph(graph, options)
    if is_a(graph, "pandas", "DataFrame"):
        return from_frame(graph, options)
    if is_a(graph, "anndata", "AnnData"):
        return _from_cells(Cells(graph, "connectivities"), options)
    if isinstance(graph, np.ndarray) or _is_sparse(graph):
        return from_matrix(graph, options)
    if has_layers(graph):
        return _from_layers(graph, options)
    if isinstance(graph, list | tuple):
        return from_tuples(graph, options)
    raise TypeError(
        "the graph must be from NetworkX or igraph, a matrix, a DataFrame, an AnnData, a list of "
        f"edges or of layers, or a path, not {type(graph).__name__}"
    )


def usual_variant(graph: Any) -> str | None:
    """The variant that the type of a source calls for, if any."""
    if is_a(graph, "networkx", "Graph") or is_a(graph, "igraph", "Graph"):
        return "directed" if graph.is_directed() else None
    return "multilayer" if has_layers(graph) else None


def has_layers(graph: Any) -> bool:
    """Whether this is a list or a dictionary of graphs."""
    if not isinstance(graph, Mapping | list | tuple) or len(graph) == 0:
        return False
    first = next(iter(graph.values() if isinstance(graph, Mapping) else graph))
    is_matrix = getattr(first, "ndim", None) == 2
    is_object = is_a(first, "networkx", "Graph") or is_a(first, "igraph", "Graph")
    is_ours = isinstance(getattr(first, "_source", None), Source)
    is_named = isinstance(graph, Mapping) and isinstance(first, str | os.PathLike)
    return is_matrix or is_object or is_ours or is_named


def _from_cells(cells: Cells, options: Options) -> Source:
    adata, key = cells.adata, cells.key
    if key not in adata.obsp:
        raise ValueError(f"there is no graph in obsp[{key!r}]; run scanpy.pp.neighbors first")
    names = adata.obs_names
    source = from_matrix(adata.obsp[key], options, names.tolist() if names.is_unique else None)
    source.attribute = lambda name: adata.obs[name].tolist() if name in adata.obs else None
    return source


def _is_sparse(graph: Any) -> bool:
    sparse = sys.modules.get("scipy.sparse")
    return sparse is not None and bool(sparse.issparse(graph))


def _from_file(path: str, options: Options) -> Source:
    texts: Options = {name: str(options[name]) for name in ("weight", "layer") if name in options}
    if "columns" in options:
        texts["columns"] = [str(column) for column in options["columns"]]
    if isinstance(options.get("relation"), str | int):
        texts["relation"] = [str(options["relation"])]
    return by_names(_native.read_file(path, {**options, **texts}))


def by_names(network: _native.Network) -> Source:
    """A graph from a file, whose nodes are their names."""
    layers = network.layers()
    if layers is None:
        return Source(network, network.names())
    return Source(network, [(node, layers[0][layer]) for node, layer in layers[1]])


def _from_layers(graphs: Any, options: Options) -> Source:
    if options["kind"] != "multilayer":
        raise ValueError('several graphs are the layers of one, which needs variant="multilayer"')
    keys = list(graphs) if isinstance(graphs, Mapping) else list(range(len(graphs)))
    each = {name: value for name, value in options.items() if name != "coupling"}
    layers: list[Source] = [
        getattr(graphs[key], "_source", None) or read(graphs[key], {**each, "kind": "plain"})
        for key in keys
    ]
    everyone: list[Hashable] = list(dict.fromkeys(it for layer in layers for it in layer.nodes))
    name_of = dict(zip(everyone, names_of(everyone), strict=True))
    parts = [
        (name, layer.network, [name_of[node] for node in layer.nodes])
        for name, layer in zip(names_of(keys), layers, strict=True)
    ]

    def attribute(name: str) -> list[Any] | None:
        columns = [layer.attribute(name) if layer.attribute else None for layer in layers]
        return None if None in columns else [it for column in columns for it in column or ()]

    copies = [(node, key) for key, layer in zip(keys, layers, strict=True) for node in layer.nodes]
    return Source(_native.read_layers(parts, options), copies, attribute)
