"""Single cells."""

import anndata
import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import kneighbors_graph

import thermodularity as tm


@pytest.fixture
def cells():
    """Three clouds that touch. The first is cut into two clusters for no reason."""
    random = np.random.default_rng(0)
    cloud = random.permutation(np.repeat([0, 1, 2], 120))
    points = random.normal(size=(360, 8)) + 4.5 * np.eye(8)[cloud]
    cut = np.where((cloud == 0) & (points[:, 7] > 0), "d", np.array(list("abc"))[cloud])
    obs = pd.DataFrame({"cloud": cloud, "cut": cut}, index=[f"cell{it}" for it in range(360)])
    nearest = kneighbors_graph(points, 15)
    return anndata.AnnData(points, obs, obsp={"connectivities": nearest.maximum(nearest.T)})


def test_clouds_are_found_a_needless_cut_is_undone_and_all_can_be_saved(cells, tmp_path):
    analysis = tm.analyze_anndata(cells, "cut")
    obs = cells.obs
    assert analysis.verdict == cells.uns["distinct"]["verdict"] == "robust"
    assert list(obs["distinct"].cat.categories) == ["0", "1", "2"]
    assert pd.crosstab(obs["distinct"], obs["cloud"]).max().sum() > 350
    assert obs["distinct_firmness"].between(0, 1).all() and obs["distinct_firmness"].median() > 0.8
    assert obs["distinct_merged"].tolist() == obs["cut"].replace(["a", "d"], "a+d").tolist()
    cells.write_h5ad(tmp_path / "cells.h5ad")
    tested = anndata.read_h5ad(tmp_path / "cells.h5ad").uns["distinct"]["tested"]
    assert tested["distinct"].to_dict() == {"a": False, "b": True, "c": True, "d": False}
    assert tested.loc["d", "joins"] == "a"


def test_a_copy_and_another_graph(cells):
    cells.obsp["near"] = cells.obsp.pop("connectivities")
    cells.uns["mine"] = {"connectivities_key": "near"}
    with pytest.raises(ValueError, match="scanpy.pp.neighbors"):
        tm.analyze_anndata(cells)
    copy = tm.analyze_anndata(cells, neighbors_key="mine", key_added="k", copy=True, sweeps=30)
    assert "k_firmness" in copy.obs and "k" not in cells.obs
    with pytest.raises(ValueError, match="replace"):
        tm.analyze_anndata(cells, "cut", key_added="cut")
