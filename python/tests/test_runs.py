"""Saved runs and checkpoints."""

import networkx as nx
import pytest

import thermodularity as tm


@pytest.mark.parametrize("name", ["analyze", "sample"])
def test_the_command_and_python_open_each_others_runs(name, lesmis, command, tmp_path):
    path, ours, theirs = (tmp_path / it for it in ("in.gml", "ours.run", "theirs.run"))
    nx.write_gml(lesmis, path)
    result = getattr(tm, name)(path, sweeps=50, save=ours)
    printed = command(name, path, "--sweeps", 50, "--save", theirs)
    loaded = tm.load(theirs)
    assert loaded.to_dict() == printed == command("report", ours)
    assert (type(loaded), loaded.name) == (type(result), "in.gml")
    assert loaded.figures() == result.figures()
    if name == "analyze":
        warm = loaded.at_temperature(0.004).to_dict()
        assert warm == command("report", ours, "--temperature", 0.004) != printed


def test_a_run_of_ones_own_variant_opens_without_it(tmp_path):
    def damped(graph):
        return tm.Ingredients(graph.volume / (graph.degrees**0.5).sum() ** 2, graph.degrees**0.5)

    analysis = tm.analyze(nx.karate_club_graph(), variant=damped, sweeps=50, prune_leaves=True)
    analysis.save(tmp_path / "club.run")
    loaded = tm.load(tmp_path / "club.run")
    assert loaded.nodes == [str(node) for node in analysis.nodes]
    assert loaded.at_temperature(0.01).report() == analysis.at_temperature(0.01).report()


def test_a_bad_file_is_refused(tmp_path):
    tm.sample(tm.generate.karate(), sweeps=10, save=tmp_path / "whole")
    (tmp_path / "half").write_bytes((tmp_path / "whole").read_bytes()[:2000])
    with pytest.raises(ValueError, match="half"):
        tm.load(tmp_path / "half")
    with pytest.raises(FileNotFoundError):
        tm.load(tmp_path / "none")


def test_an_interrupted_run_resumes_with_the_same_result(tmp_path):
    graph, options = tm.generate.planted(4, 50, 1000, 0.7), {"sweeps": 1500, "threads": 1}
    checkpoint = tmp_path / "run.checkpoint"

    def interrupt(stage, fraction):
        if stage == "sampling" and fraction > 0:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tm.sample(graph, checkpoint=checkpoint, progress=interrupt, **options)
    assert checkpoint.stat().st_size > 1000
    resumed = tm.sample(graph, checkpoint=checkpoint, **options)
    assert resumed.to_dict() == tm.sample(graph, **options).to_dict()
    with pytest.raises(ValueError, match="another seed"):
        tm.sample(graph, checkpoint=checkpoint, seed=1, **options)
