"""Graphs from SciPy's and NumPy's matrices, and from pandas' frames."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

import numpy as np

from . import _native
from ._source import Nodes, Options, Source, listed, names_of, numbers, refuse_options

#: As many rows as the reader of files looks at to choose the columns.
SAMPLE_ROWS = 1000


def from_matrix(
    matrix: Any, options: Options, rows: Nodes | None = None, columns: Nodes | None = None
) -> Source:
    """Read a sparse or dense matrix, whose `rows` and `columns` may have labels."""
    refuse_options(options, "a matrix", "two_mode")
    if matrix.ndim != 2:
        raise ValueError(f"a matrix must have two dimensions, not {matrix.ndim}")
    height, width = matrix.shape
    if height != width and not (options.get("two_mode") or options["kind"] == "bipartite"):
        raise ValueError(
            f"the matrix is {height} by {width}, so it is no adjacency matrix; if its rows and "
            'columns are two kinds of node, use variant="bipartite" or two_mode=True; '
            "if its rows are edges, give them as a pandas DataFrame"
        )
    if isinstance(matrix, np.ndarray):
        dense = numbers(np.ma.filled(matrix, 0), "a matrix's entries")
        offsets = np.concatenate([[0], np.cumsum(np.count_nonzero(dense, axis=1))])
        places = np.flatnonzero(dense)
        indices, data = places % max(width, 1), dense.ravel()[places]
    else:
        sparse = matrix.tocsr()
        offsets, used = sparse.indptr, sparse.indptr[-1]
        indices, data = sparse.indices[:used], sparse.data[:used]
    is_unweighted = data.dtype.kind in "biuf" and bool((data[:1] == 1).all() and (data == 1).all())
    nodes = rows if rows is None or columns is None else two_sides(rows, columns)
    network = _native.read_matrix(
        np.ascontiguousarray(offsets, dtype=np.int64),
        np.ascontiguousarray(indices, dtype=np.int32 if indices.itemsize <= 4 else np.int64),
        None if is_unweighted else numbers(data, "a matrix's entries"),
        width,
        None if nodes is None else names_of(nodes),
        options,
    )
    if rows is not None and columns is None and network.node_count() > height:
        nodes = two_sides(rows, rows)
    return Source(network, range(network.node_count()) if nodes is None else nodes)


def two_sides(first: Nodes, second: Nodes) -> list[Hashable]:
    """The nodes of both sides. If they share one, each becomes (side, node)."""
    if set(first).isdisjoint(second):
        return [*first, *second]
    return [(side, node) for side, nodes in enumerate([first, second]) for node in nodes]


def from_frame(frame: Any, options: Options) -> Source:
    """Read a frame as a matrix if its labels or the options say so, and else as an edge list."""
    rows, columns = frame.index, frame.columns
    form = options.pop("format", None)
    if form not in (None, "matrix", "edge-list"):
        raise ValueError(f'`format` must be "matrix" or "edge-list" for a DataFrame, not {form!r}')
    is_square = len(rows) == len(columns) and rows.is_unique and set(rows) == set(columns)
    is_unlabelled = is_square and len(rows) in (2, 3) and list(columns) == list(range(len(rows)))
    if is_unlabelled and form is None and "columns" not in options and not frame.equals(frame.T):
        raise ValueError('these rows can be read in two ways; use format="edge-list" or "matrix"')
    if form == "edge-list" or (form is None and ("columns" in options or not is_square)):
        return _from_edge_list(frame, options)
    if not (rows.is_unique and columns.is_unique):
        raise ValueError("the labels of a matrix's rows, and of its columns, must all differ")
    if is_square and not options.get("two_mode"):
        return from_matrix(frame[rows].to_numpy(), options, rows.tolist())
    return from_matrix(
        frame.to_numpy(), {**options, "two_mode": True}, rows.tolist(), columns.tolist()
    )


def _from_edge_list(frame: Any, options: Options) -> Source:
    import pandas as pd

    refuse_options(options, "a DataFrame", "weight", "layer", "coupling", "columns", "two_mode")
    if frame.empty:
        raise ValueError("the DataFrame has no edges")
    sample = frame.head(SAMPLE_ROWS).to_csv(index=False)
    try:
        choice = _native.choose_columns(sample, _by_number(frame, options))
    except ValueError as error:
        advice = '\n  for a matrix, use format="matrix"' if frame.shape[1] > 3 else ""
        raise ValueError(f"{error}{advice}") from None
    ends, weight, tag, two_mode, doubts = choice
    if ends[0] == ends[1]:
        raise ValueError("the ends of the edges must be in two columns; choose them with `columns`")
    pair = [frame.iloc[:, column] for column in ends]
    for column in pair:
        if column.isna().any():
            raise ValueError(f"row {column.isna().idxmax()!r} has no node in {column.name!r}")

    if options["kind"] == "bipartite" and not two_mode:
        two_mode = _are_numbered_apart(*pair)

    # The nodes are numbered as they appear, row by row, like those of a file.
    sides = None
    if two_mode:
        (first, firsts), (second, seconds) = map(pd.factorize, pair)
        everyone = two_sides(firsts.tolist(), seconds.tolist())
        codes, order = pd.factorize(np.column_stack([first, second + len(firsts)]).ravel())
        nodes, sides = [everyone[it] for it in order], (order >= len(firsts)).tolist()
    else:
        is_plain = pair[0].dtype == pair[1].dtype and pair[0].dtype.kind in "iuf"
        both = [column.to_numpy(dtype=None if is_plain else object) for column in pair]
        codes, distinct = pd.factorize(np.column_stack(both).ravel())
        nodes = distinct.tolist()
    weights = np.ones(len(frame))
    if weight is not None:
        weights = numbers(frame.iloc[:, weight], f"the weights in {frame.columns[weight]!r}")
    tags = None if tag is None else pd.factorize(frame.iloc[:, tag])
    source = listed(
        nodes,
        (codes[::2].astype(np.int64), codes[1::2].astype(np.int64), weights),
        options,
        tags=None if tags is None else (tags[1].tolist(), tags[0].astype(np.int64)),
        sides=sides,
    )
    source.doubts = doubts
    return source


def _are_numbered_apart(first: Any, second: Any) -> bool:
    """Whether two sides that share labels have their own numbers, by the rule for files."""
    is_shared = second.isin(first)
    if not is_shared.any():
        return False
    if first.dtype.kind in "iuf" and second.dtype.kind in "iuf" and (first == second).any():
        return True
    row = int(is_shared.argmax())
    raise ValueError(
        f"each column must be one side, but the edge {first.iloc[row]} – {second.iloc[row]} ends "
        "at a node of the first; if each column has its own labels, use two_mode=True"
    )


def _by_number(frame: Any, options: Options) -> Options:
    """The options, with each column that they label given as the reader counts them."""
    labels = frame.columns.tolist()

    def number(label: Hashable) -> str:
        if label in labels:
            return label if isinstance(label, str) else str(labels.index(label) + 1)
        if isinstance(label, str):
            return label
        raise ValueError(f"there is no column {label!r}; the DataFrame has {labels!r:.200}")

    chosen: Options = {
        name: number(options[name]) for name in ("weight", "layer") if name in options
    }
    ends = {"columns": [number(it) for it in options["columns"]]} if "columns" in options else {}
    return {**options, **chosen, **ends}
