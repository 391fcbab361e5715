"""Each command as a function. An option that is None has the command's default."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from . import _native
from ._graph import Graph
from ._labels import complete_labels_of, labels_of
from ._options import Common, Labelling, Path, Reading, check_names, pick
from ._progress import shown
from ._records import Partition
from ._results import Profile, Result, check_output
from ._runs import Analysis, Ensemble
from ._variants import recipe

if TYPE_CHECKING:
    from typing_extensions import Unpack

T = TypeVar("T")


def analyze(
    graph: Any,
    *,
    partition: Any = None,
    nulls: int | None = None,
    null_networks: Iterable[Any] | Path | None = None,
    temperature: float | None = None,
    communities_from: Literal["distinct", "consensus"] | None = None,
    prune_leaves: bool = False,
    converge_curves: bool = False,
    sweeps: int | None = None,
    seconds: float | None = None,
    effort: float | None = None,
    ladders: int | None = None,
    checkpoint: Path | None = None,
    checkpoint_every: float | None = None,
    save: Path | None = None,
    output: Path | None = None,
    report: Path | None = None,
    **common: Unpack[Common],
) -> Analysis:
    """Say whether the communities are real, which are solid, and how they nest.

    Parameters
    ----------
    graph
        Any source that `Graph` takes, with its keywords.
    partition
        Communities of your own to test as well, in any form that `score` takes.
    nulls
        The number of null networks. By default they stop once the answer is clear.
    null_networks
        Your own null networks on the same nodes, as graphs or as a folder of files.
    temperature
        That of the consensus, the overlaps and the hierarchy. By default it is chosen.
    communities_from
        The communities that the report, the tables and `output` describe.
    prune_leaves
        Delete leaves first, and put each back with the node that it hung from.
    converge_curves
        Sample until the curves have converged, not just until the analysis has settled.
    sweeps, seconds, effort, ladders, checkpoint, checkpoint_every, save
        How long to sample, and how to keep the run, as for `sample`.
    output, report
        A .csv, .clu or .graphml file for the communities, and an .html file for the report. The
        result can also write the report, the tables and the figures later.

    Other Parameters
    ----------------
    variant
        "ng", "normalized", "rb", "rn", "afg", "directed", "bipartite", "signed", "multilayer", or
        a function that returns `Ingredients`. The default is "ng", or "rb" if `gamma` is given,
        but "directed" for a directed NetworkX or igraph graph.
    gamma, omega
        The resolution, and the coupling between layers.
    seed
        The seed of the random numbers, 0 by default.
    threads
        One for each core by default. The result does not depend on it.
    progress
        Whether to show a bar, or a function of the stage and the share that is done. By default,
        long work shows one in a terminal or a notebook.
    """
    analysis = Analysis(*_run(_native.analyze, locals()))
    if save is not None:
        analysis.save(save)
    if report is not None:
        analysis.write_report(report)
    return analysis


def borders(
    graph: Any, *, partition: Any = None, output: Path | None = None, **common: Unpack[Common]
) -> Result:
    """Find the communities whose borders are real, or test your own `partition`, without sampling.

    The result has `distinct` and `borders`. The other keywords are those of `analyze`.
    """
    return Result(*_run(_native.borders, locals()))


def sample(
    graph: Any,
    *,
    temperatures: Iterable[float] | None = None,
    sweeps: int | None = None,
    seconds: float | None = None,
    effort: float | None = None,
    ladders: int | None = None,
    checkpoint: Path | None = None,
    checkpoint_every: float | None = None,
    save: Path | None = None,
    frequencies: bool = True,
    moves: Literal["all", "paper"] | None = None,
    output: Path | None = None,
    **common: Unpack[Common],
) -> Ensemble:
    """Sample all partitions with weight exp(Q/T), for averages against the temperature T.

    Parameters
    ----------
    temperatures
        Report exactly these. By default they run from frozen to random.
    sweeps, seconds, effort
        Instead of running until converged, make so many sweeps or take so long; or allow so many
        times the usual work to converge.
    ladders
        The number of independent ladders, each of which can use a thread.
    checkpoint, checkpoint_every
        A file that keeps the progress, and from which the same call resumes; and the seconds
        between its writes. An interrupt waits for one, unless it is repeated.
    save
        A file to store the finished run in, for `load`.
    frequencies
        Whether to keep partitions, for the frequency matrices and λ₂.
    moves
        "paper" makes only those of the published algorithm.

    The other keywords are those of `analyze`.
    """
    if isinstance(temperatures, Iterable):
        temperatures = list(temperatures)
    ensemble = Ensemble(*_run(_native.sample, locals()))
    if save is not None:
        ensemble.save(save)
    return ensemble


def optimize(
    graph: Any,
    *,
    quick: bool = False,
    seconds: float | None = None,
    rounds: int | None = None,
    communities: int | None = None,
    start: Any = None,
    fix: bool = False,
    output: Path | None = None,
    **common: Unpack[Common],
) -> Result:
    """Find the partition with the highest modularity, which is the result's `best`.

    Parameters
    ----------
    quick
        Accept a slightly lower modularity, several times sooner.
    seconds, rounds
        Search for this long, or for so many rounds.
    communities
        Find exactly so many. The result's `gamma` is the resolution that gave them.
    start
        A partition to improve, in any form that `score` takes. Nodes without a label start alone.
    fix
        Let the nodes that `start` labels keep their groups.

    The other keywords are those of `analyze`.
    """
    return Result(*_run(_native.optimize, locals()))


def scan(
    graph: Any,
    from_: float | None = None,
    to: float | None = None,
    *,
    quick: bool = False,
    rounds: int | None = None,
    **common: Unpack[Common],
) -> Profile:
    """Find the best partition at every resolution γ from `from_` up `to` another.

    Each of the result's `steps` is a partition with `from_` and `to`. The other keywords are those
    of `optimize`.
    """
    from_ = common.pop("from", from_)  # type: ignore[typeddict-item]
    if common.get("gamma") is not None and (from_, to) != (None, None):
        raise ValueError("give `gamma` or a range, not both")
    return Profile(*_run(_native.scan, locals()))


def bisect(
    graph: Any,
    *,
    shift: float | None = None,
    tolerance: float | None = None,
    output: Path | None = None,
    **common: Unpack[Common],
) -> Result:
    """Split the graph in two by the leading `eigenvector`, which the result has beside `best`.

    `shift` widens the module by that multiple of the Perron vector, and `tolerance` is the
    eigenvector's relative residual. The other keywords are those of `analyze`.
    """
    return Result(*_run(_native.bisect, locals()))


def ssgb(
    graph: Any,
    *,
    refine: bool = False,
    restriction: Literal["corrected", "principal", "rebuilt"] | None = None,
    max_communities: int | None = None,
    tolerance: float | None = None,
    output: Path | None = None,
    **common: Unpack[Common],
) -> Result:
    """Split the graph by leading eigenvectors for as long as modularity rises.

    `refine` improves each split by moving nodes, `restriction` is the matrix that splits each part,
    and `max_communities` stops early. The other keywords are those of `bisect`.
    """
    return Result(*_run(_native.ssgb, locals()))


def score(graph: Any, partition: Any, **common: Unpack[Common]) -> Partition:
    """Give a partition with its `modularity`.

    Parameters
    ----------
    partition
        Labels in the order of the nodes; a dictionary or a pandas Series from nodes to labels;
        sets of nodes; a result's partition; igraph's clustering; the name of a node attribute; or
        a file, which takes `label_column`, `node_column` and `label_order`.

    The other keywords are those of `analyze`.
    """
    if partition is None:
        raise TypeError("`score` needs a partition")
    texts, graph = _run(_native.score, locals())
    fields = {name: _native.parse(text) for name, text in texts.items()}
    return Partition(fields, graph._source.nodes)


def _run(
    command: Callable[[_native.Network, dict[str, Any]], T],
    arguments: Mapping[str, Any],
) -> tuple[T, Graph]:
    """Run a command on the arguments of its function."""
    own = {name: value for name, value in arguments.items() if name not in ("graph", "common")}
    common = arguments["common"]
    check_names(common, Common, *own)
    graph = _graph(arguments["graph"], common)
    options = {**common, **own}
    options["chooses_gamma"] = "to" in own or own.get("communities") is not None
    variant = graph.variant if common.get("variant") is None else common["variant"]
    if variant is None or isinstance(variant, str):
        options["variant"] = variant
    elif (common.get("gamma"), common.get("omega")) != (None, None):
        raise ValueError("a variant of your own takes no `gamma` or `omega`")
    else:
        options["recipe"] = recipe(variant, graph)

    outputs = [
        own[name]
        for name in ("output", "report", "save", "checkpoint")
        if own.get(name) is not None
    ]
    for path in outputs:
        check_output(path, graph._path, own.get("partition"), own.get("start"))
    if len(set(map(os.path.realpath, outputs))) < len(outputs):
        raise ValueError("two outputs would go to one file; give each its own name")
    if own.get("fix") and own["start"] is None:
        raise ValueError("`fix` needs the labels in `start`")
    for name in ("partition", "start"):
        if own.get(name) is not None:
            read = labels_of if name == "start" else complete_labels_of
            options[name] = read(graph._source, own[name], name, pick(common, Labelling))
    if own.get("null_networks") is not None:
        options["null_networks"] = _networks(own["null_networks"], {**common, "variant": variant})
    with shown(common.get("progress")) as show:
        return command(graph._source.network, {**options, "progress": show}), graph


def _graph(source: Any, common: Mapping[str, Any]) -> Graph:
    reading = pick(common, Reading)
    if not isinstance(source, Graph):
        return Graph(source, common.get("variant"), **reading)
    if reading:
        raise TypeError(f"`{next(iter(reading))}` belongs in the call that makes the Graph")
    return source


def _networks(given: Any, common: Mapping[str, Any]) -> list[_native.Network]:
    if isinstance(given, str | os.PathLike):
        names = sorted(name for name in os.listdir(given) if not name.startswith("."))
        given = [os.path.join(given, name) for name in names]
    return [(it if isinstance(it, Graph) else _graph(it, common))._source.network for it in given]
