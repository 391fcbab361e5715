"""What can be done with a result."""

import html
import pickle
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest

import thermodularity as tm


@pytest.fixture(scope="module")
def analysis():
    names = {0: "=teacher", 1: ("a", 1), 2: "NA", 3: "<script>", 4: "007"}
    return tm.analyze(nx.relabel_nodes(nx.karate_club_graph(), names), partition="club")


def test_fields_are_arrays_records_and_tables(analysis):
    assert analysis.distinct.membership.dtype == np.int64
    assert analysis.firmness.shape == (34,)
    assert [it.label for it in analysis.tested.communities] == ["Mr. Hi", "Officer"]
    curves = analysis.temperatures.to_frame()
    assert curves["modularity"].tolist() == analysis.temperatures.column("modularity").tolist()
    coldest = analysis.temperatures[0]
    assert analysis.at(coldest.temperature).modularity == pytest.approx(coldest.modularity)
    frequencies = analysis.frequencies(coldest.temperature)
    together = analysis.best.membership[:, None] == analysis.best.membership
    assert np.abs(frequencies - together).mean() < 0.05
    assert analysis.table("nodes")["node"].tolist() == analysis.nodes
    with pytest.raises(AttributeError, match="verdict"):
        _ = analysis.verdikt
    for part in [analysis, *(analysis[name] for name in analysis)]:
        assert not isinstance(part, tm.Record | tm.Table) or len(repr(part)) < 400


def test_the_report_and_the_figures_are_shown_and_saved(analysis, tmp_path):
    analysis.write_report(tmp_path / "report.html", annotations={"NA": "founder"}, name="The club")
    page = (tmp_path / "report.html").read_text()
    assert "founder" in page and "The club" in page
    assert html.escape(analysis.report().partition("<head>")[2]) in analysis._repr_html_()
    analysis.figures()["network"].save(tmp_path / "network.svg")
    assert ElementTree.parse(tmp_path / "network.svg").getroot().tag.endswith("svg")
    analysis.write_tables(tmp_path / "tables")
    assert (tmp_path / "tables" / "borders.csv").exists()


def test_results_and_graphs_are_pickled(analysis, lesmis):
    copy = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(analysis))))
    assert (copy.report(), copy.figures()) == (analysis.report(), analysis.figures())
    assert copy.table("nodes").equals(analysis.table("nodes"))
    assert copy.distinct.communities == analysis.distinct.communities
    assert (copy.frequencies(0.01) == analysis.frequencies(0.01)).all()
    assert copy.report({"NA": "founder"}) == analysis.report({"NA": "founder"})
    for result in (tm.scan(lesmis, 1, 2), tm.sample(lesmis, sweeps=20), tm.bisect(lesmis)):
        copy = pickle.loads(pickle.dumps(result))
        assert (copy.to_dict(), repr(copy)) == (result.to_dict(), repr(result))
        assert not hasattr(result, "figures") or copy.figures() == result.figures() != {}
    sided = tm.Graph(nx.davis_southern_women_graph(), "bipartite")
    for graph in (tm.Graph(nx.gn_graph(20, seed=0)), tm.Graph([lesmis, lesmis]), sided):
        copy = pickle.loads(pickle.dumps(graph))
        assert tm.optimize(copy).to_dict() == tm.optimize(graph).to_dict()
