"""The keywords that several functions share."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from difflib import get_close_matches
from os import PathLike
from typing import Any, Literal, TypedDict

Path = str | PathLike[str]
Show = Callable[[str, float], object]


class Reading(TypedDict, total=False):
    """How a graph is read. `Graph` explains these."""

    weight: Hashable | None
    unweighted: bool
    min_weight: float
    drop_loops: bool
    repeats: Literal["auto", "add", "once"]
    sides: Any
    two_mode: bool
    layer: Hashable
    coupling: Literal["ordered", "unordered"]
    columns: Sequence[Hashable]
    format: str
    encoding: str
    separator: str
    decimal: Literal["point", "comma"]
    header: bool
    no_comments: bool
    relation: str | Sequence[str]


class Labelling(TypedDict, total=False):
    """How a file of labels is read."""

    label_column: str
    node_column: str
    label_order: Literal["number", "appearance"]


class Common(Reading, Labelling, total=False):
    """What every command takes. `analyze` explains these."""

    variant: Any
    gamma: float | None
    omega: float | None
    seed: int
    threads: int | None
    progress: bool | Show | None


def check_names(options: Mapping[str, Any], known: type, *others: str) -> None:
    """Refuse a keyword that is neither one of `known` nor of `others`."""
    names = [*known.__annotations__, *others]
    for name in options:
        if name not in names:
            advice = "".join(f"; did you mean {it!r}?" for it in get_close_matches(name, names, 1))
            if name == "resolution":
                advice = "; the resolution is 'gamma'"
            raise TypeError(f"there is no keyword argument {name!r}{advice}")


def pick(options: Mapping[str, Any], known: type) -> dict[str, Any]:
    """Those of the options that belong to `known`."""
    return {name: value for name, value in options.items() if name in known.__annotations__}
