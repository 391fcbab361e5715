"""The results of `sample` and `analyze`, which keep their samples."""

from __future__ import annotations

import html
import io
import os
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._graph import Graph
from ._labels import labels_of
from ._options import Path
from ._read import by_names
from ._records import Partition, Record, Table
from ._results import Figure, Result, check_output, figures_of
from ._source import Source


class Ensemble(Result):
    """The result of `sample`."""

    #: The averages at each temperature, with their standard errors.
    temperatures: Table
    #: Where the heat capacity is highest, if it has a peak.
    critical_temperature: float | None
    converged: bool

    def __init__(self, run: _native.Run, graph: Graph) -> None:
        super().__init__(run.fields(), graph)
        self._run, self._graph = run, graph
        #: The network's name, which heads a report. By default it is that of its file.
        self.name = None if graph._path is None else os.path.basename(os.fsdecode(graph._path))

    def at(self, temperature: float) -> Record:
        """The averages at any temperature that the run covers."""
        return Record(self._run.at(temperature), self._nodes)

    def frequencies(self, temperature: float) -> NDArray[np.float64]:
        """How often each pair of nodes is in one community, as a dense matrix."""
        return self._run.frequencies(temperature)

    def figures(self) -> dict[str, Figure]:
        """The pictures that the command's `--figures` writes, by name."""
        return figures_of(self._run.figures(None))

    def save(self, path: Path) -> None:
        """Store the run with its graph and samples, for `load` or the command `report`."""
        check_output(path, self._graph._path)
        self._run.save(path, self.name)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._run, self.name, self._nodes, self.notes)


class Analysis(Ensemble):
    """The result of `analyze`. A notebook shows it as the report."""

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

    def at_temperature(self, temperature: float) -> Analysis:
        """The analysis with its consensus, memberships and hierarchy at another temperature."""
        other = Analysis(self._run.at_temperature(temperature), self._graph)
        other.name, other.notes = self.name, self.notes
        return other

    def report(self, annotations: Any = None, name: str | None = None) -> str:
        """The report as one HTML page.

        `annotations` are labels for some of the nodes, in any form that `score` takes, which the
        page matches with the communities. `name` heads it.
        """
        return self._run.html(self._labels(annotations), name or self.name)

    def write_report(self, path: Path, annotations: Any = None, name: str | None = None) -> None:
        """Write the `report` to a file."""
        check_output(path, self._graph._path, annotations)
        _native.write_text(path, self.report(annotations, name))

    def figures(self, annotations: Any = None) -> dict[str, Figure]:
        """The figures of the report, by name."""
        return figures_of(self._run.figures(self._labels(annotations)))

    def table(self, name: str) -> Any:
        """One of the command's CSV tables as a pandas DataFrame, such as "nodes" or "borders"."""
        import pandas as pd

        tables = {file.removesuffix(".csv"): text for file, text in self._run.tables()}
        if name not in tables:
            raise ValueError(f"there is no table {name!r}; there are {', '.join(tables)}")
        text, is_text = io.StringIO(tables[name]), {"node": _text, "label": _text}
        frame = pd.read_csv(text, converters=is_text, float_precision="round_trip")
        if "node" in frame:
            own = dict(zip(self._run.network().names(), self._nodes, strict=True))
            frame["node"] = pd.Series([own[it] for it in frame["node"]], dtype=object)
        return frame.infer_objects()

    def write_tables(self, folder: Path) -> None:
        """Write every table as a CSV file into a folder, which is made if need be."""
        files = {os.path.join(folder, name): text for name, text in self._run.tables()}
        os.makedirs(folder, exist_ok=True)
        for path in files:
            check_output(path, self._graph._path)
        for path, text in files.items():
            _native.write_text(path, text)

    def _labels(self, given: Any) -> list[str | None] | None:
        return None if given is None else labels_of(self._graph._source, given, "annotations", {})

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and scripts apart from the notebook's. Without a base of
        # its own, a link to one of its sections would load the notebook into it.
        page = self.report().replace("<head>", '<head><base href="about:srcdoc">', 1)
        return (
            f'<iframe srcdoc="{html.escape(page)}" title="Report" width="100%" '
            'height="720" style="border: 0" sandbox="allow-scripts allow-downloads"></iframe>'
        )


def load(path: Path) -> Any:
    """Open the `Analysis` or `Ensemble` that `save`, or the command's `--save`, has stored.

    Its nodes are their names, as strings. To keep your own objects, pickle the result instead.
    """
    run, name = _native.load(path)
    result = _restore(run, name, by_names(run.network()).nodes, [])
    result._graph._path = path
    return result


def _restore(run: _native.Run, name: str | None, nodes: Any, notes: list[str]) -> Ensemble:
    graph = Graph._of(Source(run.network(), nodes))
    result = (Analysis if run.is_analysis() else Ensemble)(run, graph)
    result.name, result.notes = name, notes
    return result


def _text(cell: str) -> str:
    """A text without the apostrophe that keeps a spreadsheet from running it."""
    bare = cell.lstrip("'")
    is_formula = bare.startswith(("\t", "\r", "\n")) or bare.lstrip().startswith(tuple("=+-@"))
    return cell.removeprefix("'") if is_formula else cell
