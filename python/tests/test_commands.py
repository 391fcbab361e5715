"""Each function gives what its command prints."""

import networkx as nx
import pytest

import thermodularity as tm

CASES = [
    ("analyze", {"seed": 3}),
    ("analyze", {"partition": "club", "nulls": 5, "sweeps": 60, "prune_leaves": True}),
    ("analyze", {"communities_from": "consensus", "temperature": 0.004, "ladders": 2, "effort": 1}),
    ("borders", {"partition": "club"}),
    ("sample", {"sweeps": 100, "moves": "paper", "variant": "afg", "gamma": 0.5}),
    ("optimize", {"quick": True, "seed": 5, "gamma": 2}),
    ("optimize", {"rounds": 2, "variant": "normalized", "unweighted": True}),
    ("optimize", {"communities": 3}),
    ("optimize", {"start": "leader", "fix": True, "min_weight": 2}),
    ("scan", {"from": 0.5, "to": 2}),
    ("scan", {"variant": "rn", "quick": True}),
    ("bisect", {"shift": 0.1, "tolerance": 1e-6}),
    ("ssgb", {"refine": True, "restriction": "principal", "max_communities": 3}),
    ("ssgb", {"restriction": "corrected", "variant": "rn", "gamma": 0.3}),
]


@pytest.mark.parametrize(("name", "options"), CASES)
def test_results_equal_the_commands(name, options, command, tmp_path):
    graph, path = nx.karate_club_graph(), tmp_path / "club.graphml"
    graph.nodes[0]["leader"], graph.nodes[33]["leader"] = "teacher", "officer"
    nx.write_graphml(graph, path)
    flags = [f"--{it.replace('_', '-')}={x}".removesuffix("=True") for it, x in options.items()]
    printed = command(name, path, *flags)
    assert getattr(tm, name)(path, **options).to_dict() == printed
    from_memory = getattr(tm, name)(graph, threads=1, **options).to_dict()
    assert from_memory == printed | {"nodes": list(graph)}


LAYERS = "a b 2 1/b c 1 1/c d 2 1/a b 1 2/b c 2 2/a c 2 2/c d 1 2/d d 1 2"
SIGNS = "a b 2/a c 1/b c 1/d e 2/e f 1/c d 1/a d -1/b e -2/d f -1/c f -1"


@pytest.mark.parametrize(
    ("variant", "edges", "optimum"),
    [
        ("directed", "a b 3/b a 1/b c 1/c a 1/c d 2/d e 1/e f 2/f d 1/f f 1", 60 / 169),
        ("bipartite", "a w 2/a x 1/b w 1/b x 1/b y 1/c y 1/c z 3", 2 / 5),
        ("signed", SIGNS, 363 / 1040),
        ("multilayer", LAYERS, 41 / 112),
    ],
)
def test_every_kind_from_a_file_a_frame_and_a_graph(variant, edges, optimum, command, tmp_path):
    import pandas as pd

    path, extra = tmp_path / "edges.txt", " layer" * (variant == "multilayer")
    path.write_text(f"source target weight{extra}/{edges}".replace("/", "\n"))
    frame = pd.read_csv(path, sep=" ")
    kind = nx.DiGraph if variant == "directed" else nx.MultiGraph
    graph = nx.from_pandas_edgelist(frame, edge_attr=True, create_using=kind)
    for source in (path, frame, graph):
        assert tm.optimize(source, variant=variant).best.modularity == pytest.approx(optimum)
    printed = command("analyze", path, "--variant", variant, "--sweeps", 50)
    found = tm.analyze(frame, variant=variant, sweeps=50).to_dict()
    assert found | {"nodes": printed["nodes"]} == printed


def test_output_is_the_commands_and_reads_back(lesmis, command, tmp_path):
    path, ours, theirs = (tmp_path / name for name in ("in.gml", "ours.csv", "theirs.csv"))
    nx.write_gml(lesmis, path)
    analysis = tm.analyze(path, sweeps=50, output=ours, report=tmp_path / "page.html")
    assert "in.gml" in (tmp_path / "page.html").read_text(encoding="utf-8")
    command("analyze", path, "--sweeps", 50, "--output", theirs)
    assert ours.read_text() == theirs.read_text()
    assert tm.score(lesmis, ours).communities == analysis.distinct.communities
    with pytest.raises(ValueError, match="replace an input"):
        analysis.write_report(path)
    with pytest.raises(ValueError, match="replace an input"):
        tm.optimize(path, start=ours, output=ours)


def test_null_networks_are_matched_by_node(lesmis):
    shuffled = nx.Graph(sorted(lesmis.edges(data=True), key=str))
    same = tm.analyze(lesmis, null_networks=[shuffled] * 2, sweeps=50)
    assert same.verdict == "chance"
    assert same.significance.null_scores == pytest.approx([same.significance.score] * 2, abs=1e-3)
    rewired = [tm.generate.rewire(lesmis, seed=seed) for seed in range(19)]
    assert tm.analyze(lesmis, null_networks=rewired, sweeps=50).p_value == 0.05


def test_models_have_their_sizes():
    make = tm.generate
    graphs = [make.karate(), make.planted(2, 10, 30, 0.8), make.random(9, 12), make.ring(5)]
    graphs += [make.path(5), make.grid(3), make.torus(3), make.lattice(4), make.cliques([3, 4])]
    assert [graph.edge_count for graph in graphs] == [78, 30, 12, 5, 4, 12, 18, 48, 9]
    assert make.scale_free(3, 2, 0.7).node_count == make.apollonian(3).node_count
