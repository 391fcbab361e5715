"""The analysis of single cells, in scanpy's manner."""

from __future__ import annotations

from typing import Any

from ._commands import analyze
from ._read import Cells
from ._runs import Analysis
from ._source import is_a


def analyze_anndata(
    adata: Any,
    partition: str | None = None,
    *,
    key_added: str = "distinct",
    neighbors_key: str | None = None,
    obsp: str | None = None,
    copy: bool = False,
    **options: Any,
) -> Any:
    """Find the distinct communities of cells in the graph of `scanpy.pp.neighbors`.

    Parameters
    ----------
    partition
        A column of `obs` with clusters to test, such as "leiden".
    key_added
        The name under which the results are stored.
    neighbors_key, obsp
        Where another graph is, as for `scanpy.tl.leiden`.
    copy
        Whether to write to a copy, and return that.
    options
        The keywords of `analyze`.

    Returns
    -------
    The `Analysis`, or the copy. These are set:

    - `obs[key_added]`: each cell's distinct community. There is only one if none is real.
    - `obs[key_added + "_firmness"]`: how often good partitions put the cell there, from 0 to 1.
    - `obs[key_added + "_merged"]`, with `partition`: your clusters, with those that have no real
      border between them joined under a name such as "2+5".
    - `uns[key_added]`: the `verdict`, `p_value`, `evidence` and `params`, and with `partition` a
      DataFrame `tested` that has a row for each cluster.
    """
    import pandas as pd

    if not is_a(adata, "anndata", "AnnData"):
        raise TypeError(f"`adata` must be an AnnData, not {type(adata).__name__}")
    if partition is not None and partition not in adata.obs:
        raise ValueError(f"obs has no column {partition!r}; it has {', '.join(adata.obs)}")
    if partition in (key_added, f"{key_added}_firmness", f"{key_added}_merged"):
        raise ValueError(f"the results would replace obs[{partition!r}]; give another `key_added`")
    key = _graph_key(adata, neighbors_key, obsp)
    analysis = analyze(Cells(adata, key), partition=partition, **options)

    adata = adata.copy() if copy else adata
    distinct = analysis.distinct
    numbers = [str(number) for number in range(len(distinct.sizes))]
    adata.obs[key_added] = pd.Categorical.from_codes(distinct.membership, numbers)
    adata.obs[f"{key_added}_firmness"] = analysis.firmness
    given = {**options, "obsp": key, "partition": partition}
    adata.uns[key_added] = {
        "params": {name: it for name, it in given.items() if isinstance(it, str | int | float)},
        "verdict": analysis.verdict,
        "p_value": analysis.p_value,
        "evidence": list(analysis.evidence),
    }
    for stale in (key_added, f"{key_added}_merged"):
        adata.uns.pop(f"{stale}_colors", None)
    if partition is not None:
        adata.obs[f"{key_added}_merged"], adata.uns[key_added]["tested"] = _tested(analysis)
    return adata if copy else analysis


def _graph_key(adata: Any, neighbors_key: str | None, obsp: str | None) -> str:
    if obsp is not None and neighbors_key is not None:
        raise ValueError("give `obsp` or `neighbors_key`, not both")
    if neighbors_key is not None and neighbors_key not in adata.uns:
        raise ValueError(f"uns has no {neighbors_key!r}; run scanpy.pp.neighbors with that key")
    settings = adata.uns.get(neighbors_key or "neighbors", {})
    return obsp or str(settings.get("connectivities_key", "connectivities"))


def _tested(analysis: Analysis) -> tuple[Any, Any]:
    """Each cell's merged cluster, and a table that can be saved in an .h5ad file."""
    import pandas as pd

    table = analysis.tested.communities.to_frame()
    table["joins"] = ["" if pd.isna(it) else table["label"][int(it)] for it in table["joins"]]
    names = table.groupby("merged_into")["label"].agg(lambda labels: "+".join(sorted(labels)))
    table["merged_into"] = table["merged_into"].map(names)
    merged = pd.Categorical(names.to_numpy()[analysis.tested.merged.membership])
    return merged, table.set_index("label")
