"""The parts of a result: records, partitions and tables."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._source import Nodes

#: A `repr` shows this many fields.
SHOWN = 6


class Record:
    """Fields that are read as attributes, or by name in brackets. `from` is also `from_`."""

    def __init__(self, fields: Mapping[str, Any], nodes: Nodes) -> None:
        self._fields = fields
        self._nodes = nodes
        self._values: dict[str, Any] = {}

    def _load(self, name: str) -> Any:
        return self._fields[name]

    def keys(self) -> list[str]:
        """The names of the fields."""
        return list(self._fields)

    def __getitem__(self, name: str) -> Any:
        if name not in self._values:
            self._values[name] = wrap(self._load(name), self._nodes)
        return self._values[name]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name.removesuffix("_") not in self._fields:
            known = "" if name.startswith("_") else f"; it has {', '.join(self._fields)}"
            raise AttributeError(f"{type(self).__name__} has no field {name!r}{known}")
        return self[name.removesuffix("_")]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._fields]

    def __getstate__(self) -> dict[str, Any]:
        return {"_fields": self._fields, "_nodes": self._nodes, "_values": {}}

    def _describe(self, names: list[str]) -> str:
        parts = [f"{name}={_brief(self[name])}" for name in names[:SHOWN]]
        return ", ".join(parts + ["…"] * (len(names) > SHOWN))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._describe(self.keys())}>"


class Partition(Record):
    """A division of the nodes into communities, which are numbered in order of appearance."""

    #: The community of each node, in the order of the input's nodes.
    membership: NDArray[np.int64]
    #: Q. For a step of a scan, it is Q at either end.
    modularity: Any

    @cached_property
    def communities(self) -> list[set[Hashable]]:
        """The input's own nodes in each community, as NetworkX returns them."""
        communities: list[set[Hashable]] = [set() for _ in self.sizes]
        for node, label in zip(self._nodes, self.membership.tolist(), strict=True):
            communities[label].add(node)
        return communities

    @cached_property
    def nodes(self) -> list[Hashable]:
        """The input's own nodes, in the order of `membership`."""
        return list(self._nodes)

    @property
    def sizes(self) -> NDArray[np.int64]:
        """The number of nodes in each community."""
        return np.bincount(self.membership).astype(np.int64)

    def to_dict(self) -> dict[Hashable, int]:
        """The community of each node."""
        return dict(zip(self._nodes, self.membership.tolist(), strict=True))

    def to_series(self) -> Any:
        """The communities as a pandas Series, whose index is the nodes."""
        import pandas as pd

        index = pd.Index(list(self._nodes), name="node", tupleize_cols=False)
        return pd.Series(self.membership, index=index, name="community")

    def __repr__(self) -> str:
        count = len(self.sizes)
        others = self._describe([name for name in self if name != "membership"])
        noun = "community" if count == 1 else "communities"
        return f"<Partition: {count} {noun} of {len(self.membership)} nodes, {others}>"


class Table(list[Any]):
    """A list of records that have the same fields."""

    def column(self, name: str) -> NDArray[Any]:
        """One field of every record. A number that does not exist is NaN."""
        return np.array([np.nan if record[name] is None else record[name] for record in self])

    def to_frame(self) -> Any:
        """The table as a pandas DataFrame."""
        import pandas as pd

        return pd.DataFrame([{name: record[name] for name in record} for record in self])

    def __repr__(self) -> str:
        return f"<Table: {len(self)} rows of {', '.join(self[0])}>" if self else "[]"


def wrap(value: Any, nodes: Nodes) -> Any:
    """A parsed field as the user sees it."""
    if isinstance(value, dict):
        return (Partition if "membership" in value else Record)(value, nodes)
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        return Table(wrap(item, nodes) for item in value)
    return value


def _brief(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, np.ndarray) and len(value) <= 2:
        return f"[{', '.join(_brief(item) for item in value.tolist())}]"
    if isinstance(value, list | np.ndarray):
        return f"[{len(value)} items]"
    return "…" if isinstance(value, Record) else repr(value)
