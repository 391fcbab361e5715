"""What the commands return."""

from __future__ import annotations

import html
import io
import json
import os
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._graph import Graph
from ._labels import labels_of
from ._options import Path
from ._records import Partition, Record, Table

T = TypeVar("T")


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

    def __init__(self, outcome: _native.Outcome, graph: Graph) -> None:
        super().__init__(outcome.fields, graph._source.nodes)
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


class Illustrated(Result):
    """A result with figures. Pickling draws them, since it cannot keep what they are made from."""

    def __init__(self, outcome: _native.Outcome, graph: Graph) -> None:
        super().__init__(outcome, graph)
        self._run: tuple[_native.Outcome, Graph] | None = (outcome, graph)
        self._made: dict[str, Any] = {}

    def _live(self, what: str) -> tuple[_native.Outcome, Graph]:
        if self._run is None:
            raise ValueError(f"{what} needs the sampled partitions, which pickling does not keep")
        return self._run

    def _once(self, name: str, make: Callable[[_native.Outcome], T]) -> T:
        if name not in self._made:
            self._made[name] = make(self._live(name)[0])
        made: T = self._made[name]
        return made

    def figures(self) -> dict[str, Figure]:
        """The pictures that the command's `--figures` writes, by name."""
        return _figures(self._once("figures", lambda run: run.figures({})))

    def _make_all(self) -> None:
        self.figures()

    def __getstate__(self) -> dict[str, Any]:
        self._make_all()
        return super().__getstate__() | {"_run": None, "_made": self._made}


class Profile(Result):
    """The result of `scan`."""

    #: The best partitions by rising γ, each with the range `from_` and `to` in which it is best.
    steps: Table


class Ensemble(Illustrated):
    """The result of `sample`.

    A pickled copy keeps the fields and the figures, but not the sampled partitions.
    """

    #: The averages at each temperature, with their standard errors.
    temperatures: Table
    #: Where the heat capacity is highest, if it has a peak.
    critical_temperature: float | None
    converged: bool

    def at(self, temperature: float) -> Record:
        """The averages at any temperature that the run covers."""
        return Record(self._live("`at`")[0].at(temperature, {}), self._nodes)

    def frequencies(self, temperature: float) -> NDArray[np.float64]:
        """How often each pair of nodes is in one community, as a dense matrix."""
        return self._live("`frequencies`")[0].frequencies(temperature, {})


class Analysis(Ensemble):
    """The result of `analyze`. A notebook shows it as the report.

    A pickled copy keeps the fields, the tables, the figures and the report, but cannot draw them
    again with other annotations.
    """

    verdict: Literal["robust", "degenerate", "chance", "undecided"]
    #: The reasons for the verdict, as sentences.
    evidence: list[str]
    p_value: float
    #: The communities whose borders are real. It is one community if there are none.
    distinct: Partition
    #: The partitions at each real scale, coarsest first.
    levels: Table
    #: What good partitions agree on, real or not.
    consensus: Partition
    #: The evidence on each adjacent pair of distinct communities.
    borders: Table
    #: The test of your own `partition`, if you gave one.
    tested: Record

    @property
    def firmness(self) -> NDArray[np.float64]:
        """How often good partitions put each node with its distinct community, from 0 to 1."""
        firmness: NDArray[np.float64] = self["distinct_memberships"].column("frequency")
        return firmness

    def report(self, annotations: Any = None, name: str | None = None) -> str:
        """The report as one HTML page.

        `annotations` are labels for some of the nodes, in any form that `score` takes, which the
        page matches with the communities. `name` heads it.
        """
        if annotations is None and name is None:
            return self._once("report", lambda run: run.html(self._look(None, None)))
        return self._live("another report")[0].html(self._look(annotations, name))

    def write_report(self, path: Path, annotations: Any = None, name: str | None = None) -> None:
        """Write the `report` to a file."""
        self._check_output(path, annotations)
        _native.write_text(path, self.report(annotations, name))

    def figures(self, annotations: Any = None) -> dict[str, Figure]:
        """The figures of the report, by name."""
        if annotations is None:
            return super().figures()
        return _figures(self._live("other figures")[0].figures(self._look(annotations, None)))

    def table(self, name: str) -> Any:
        """One of the command's CSV tables as a pandas DataFrame, such as "nodes" or "borders"."""
        import pandas as pd

        tables, names = self._tables()
        if f"{name}.csv" not in tables:
            known = ", ".join(it.removesuffix(".csv") for it in tables)
            raise ValueError(f"there is no table {name!r}; there are {known}")
        text, is_text = io.StringIO(tables[f"{name}.csv"]), {"node": _text, "label": _text}
        frame = pd.read_csv(text, converters=is_text, float_precision="round_trip")
        if "node" in frame:
            own = dict(zip(names, self._nodes, strict=True))
            frame["node"] = pd.Series([own[it] for it in frame["node"]], dtype=object)
        return frame.infer_objects()

    def write_tables(self, folder: Path) -> None:
        """Write every table as a CSV file into a folder, which is made if need be."""
        files = {os.path.join(folder, name): text for name, text in self._tables()[0].items()}
        os.makedirs(folder, exist_ok=True)
        for path in files:
            self._check_output(path)
        for path, text in files.items():
            _native.write_text(path, text)

    def _check_output(self, path: Path, *inputs: Any) -> None:
        check_output(path, self._run and self._run[1]._path, *inputs)

    def _tables(self) -> tuple[dict[str, str], list[str]]:
        def make(run: _native.Outcome) -> tuple[dict[str, str], list[str]]:
            return dict(run.tables({})), self._live("a table")[1]._source.network.names()

        return self._once("tables", make)

    def _look(self, annotations: Any, name: str | None) -> dict[str, Any]:
        graph = self._live("the report")[1]
        if name is None and graph._path is not None:
            name = os.path.basename(os.fsdecode(graph._path))
        if annotations is not None:
            annotations = labels_of(graph._source, annotations, "annotations", {})
        return {"name": name, "annotations": annotations}

    def _make_all(self) -> None:
        self.figures()
        self.report()
        self._tables()

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and scripts apart from the notebook's. Without a base of
        # its own, a link to one of its sections would load the notebook into it.
        page = self.report().replace("<head>", '<head><base href="about:srcdoc">', 1)
        return (
            f'<iframe srcdoc="{html.escape(page)}" title="Report" width="100%" '
            'height="720" style="border: 0" sandbox="allow-scripts allow-downloads"></iframe>'
        )


def check_output(path: Path, *inputs: Any) -> None:
    """Refuse a file that cannot be written, or that is one of the inputs."""
    for source in inputs:
        is_file = isinstance(source, str | bytes | os.PathLike) and os.path.isfile(source)
        if is_file and os.path.exists(path) and os.path.samefile(source, path):
            raise ValueError(f"writing to {path} would replace an input; choose another name")
    _native.check_writable(path)


def _figures(pictures: list[tuple[str, str]]) -> dict[str, Figure]:
    return {name: Figure(svg) for name, svg in pictures}


def _text(cell: str) -> str:
    """A text without the apostrophe that keeps a spreadsheet from running it."""
    bare = cell.lstrip("'")
    is_formula = bare.startswith(("\t", "\r", "\n")) or bare.lstrip().startswith(tuple("=+-@"))
    return cell.removeprefix("'") if is_formula else cell
