"""What the commands return."""

from __future__ import annotations

import json
import os
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from . import _native
from ._graph import Graph
from ._options import Path
from ._records import Partition, Record, Table


@dataclass(frozen=True)
class Figure:
    """A picture as SVG, which a notebook shows."""

    svg: str = field(repr=False)

    def save(self, path: Path) -> None:
        """Write the picture to an .svg file."""
        if not os.fspath(path).lower().endswith(".svg"):
            raise ValueError(f"a figure is SVG, so its file must end in .svg, not {path!r}")
        _native.write_text(path, self.svg)

    def _repr_svg_(self) -> str:
        return self.svg


class Result(Record):
    """The result of a command, whose attributes are the fields of the command's JSON."""

    #: The best partition. Only `borders` and `scan` have none.
    best: Partition

    def __init__(self, fields: dict[str, str], graph: Graph) -> None:
        super().__init__(fields, graph._source.nodes)
        #: How the graph was read, and what was merged or dropped.
        self.notes = graph.notes

    def _load(self, name: str) -> Any:
        return _native.parse(self._fields[name])

    @cached_property
    def nodes(self) -> list[Hashable]:
        """The input's own nodes, in the order of all arrays."""
        return list(self._nodes)

    def to_dict(self) -> dict[str, Any]:
        """The command's JSON object, with the input's own nodes."""
        return {name: json.loads(it) for name, it in self._fields.items()} | {"nodes": self.nodes}

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"notes": self.notes}

    def __repr__(self) -> str:
        main = next(name for name in ("distinct", "best", "steps") if name in self._fields)
        verdict = f"{self['verdict']}, " if "verdict" in self._fields else ""
        return f"<{type(self).__name__}: {verdict}{main}={self[main]!r}>"


class Profile(Result):
    """The result of `scan`."""

    #: The best partitions by rising γ, each with the range `from_` and `to` in which it is best.
    steps: Table

    def figures(self) -> dict[str, Figure]:
        """The pictures that the command's `--figures` writes, by name."""
        fields = ",".join(f'"{name}":{text}' for name, text in self._fields.items())
        return figures_of(_native.scan_figures(f"{{{fields}}}"))


def check_output(path: Path, *inputs: Any) -> None:
    """Refuse a file that cannot be written, or that is one of the inputs."""
    for source in inputs:
        is_file = isinstance(source, str | bytes | os.PathLike) and os.path.isfile(source)
        if is_file and os.path.exists(path) and os.path.samefile(source, path):
            raise ValueError(f"writing to {path} would replace an input; choose another name")
    _native.check_writable(path)


def figures_of(pictures: list[tuple[str, str]]) -> dict[str, Figure]:
    return {name: Figure(svg) for name, svg in pictures}
